"""Finds two edits of a sound design that look alike, of which one breaks its requirement and the other does no harm."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..stream import Stream
from .compose import Plan
from .design import IDLE, Design
from .edits import MOVED, Edit, edits_of
from .explore import Explorer, Graph

_FOR_A_THING = 5  # steps that it may take to give a shared thing its forbidden value
_TRIES = 3  # edits of one look; after that, a new design is the better bet


class Variant(NamedTuple):
    design: Design
    graph: Graph


class Twins(NamedTuple):
    sound: Variant
    faulty: Variant
    harmless: Variant

    def edited_deeds(self) -> set[str]:
        """What the steps do that either edit touches."""
        rows = zip(*(variant.design.steps for variant in self), strict=True)
        return {sound.does for sound, faulty, harmless in rows if not sound == faulty == harmless}


def _least_steps(design: Design) -> int:
    """What the requirement's parts need to reach their forbidden stages, if nothing held them up."""
    total = 0
    for actor, stage in design.requirements[0].forbidden.items():
        distance = {IDLE: 0}
        for step in design.steps:  # a routine lists each stage's first way in before its ways out
            if step.actor == actor:
                distance.setdefault(step.target, distance[step.source] + 1)
        total += distance.get(stage, 0)
    return total


def is_promising(design: Design, plan: Plan) -> bool:
    """Whether its size and depth are right, as far as that shows without a search."""
    fewest, most = plan.steps
    slack = plan.detour if design.requirements[0].forbidden.keys().isdisjoint(design.shared) else _FOR_A_THING
    return len(design.steps) <= plan.most_rules and fewest - slack <= _least_steps(design) < most


def _pair(explorer: Explorer, near: list[Edit], others: list[Edit], steps: range) -> list[tuple[Edit, Graph]]:
    """A faulty edit and a harmless one, or nothing.

    A fault must lie in the requirement's own protocol. Harmless edits there are the hardest to tell from faults, so the
    other protocols' are tried only after them.
    """
    faulty = harmless = None
    for edit in near:
        graph = explorer.search(edit)
        if graph and graph.bad is None:
            harmless = harmless or (edit, graph)
        elif graph and graph.bad is not None and len(graph.path_to(graph.bad)) in steps:
            faulty = faulty or edit
        if faulty and harmless:
            break
    for edit in others if faulty else ():
        if not harmless and (graph := explorer.search(edit)) and graph.bad is None:
            harmless = edit, graph
    if not faulty or not harmless or not harmless[1].can_always_return():
        return []
    whole = explorer.search(faulty, stops_when_bad=False)
    return [(faulty, whole), harmless] if whole else []


def find_twins(stream: Stream, design: Design, plan: Plan, is_subtle: bool) -> Iterator[Twins]:
    requirement, (fewest, most) = design.requirements[0], plan.steps
    explorer = Explorer(design, requirement.forbidden, plan.most_states)
    if not (sound := explorer.search(None)) or sound.bad is not None:
        return
    alike: dict[tuple[Hashable, ...], list[Edit]] = {}
    for edit in edits_of(design, requirement, is_subtle):
        alike.setdefault(edit.look, []).append(edit)
    # The same slip by two parts in the same step has the same effect, so it needs no search to rule those out as twins.
    looks = stream.shuffled(
        look for look, edits in alike.items() if len({design.steps[edit.at].does for edit in edits}) > 1
    )
    # A move nearly always has a twin, so the rarer kinds get the first chance.
    for look in sorted(looks, key=lambda look: look[0] == MOVED):
        edits = stream.shuffled(alike[look])
        near = [edit for edit in edits if edit.thing in requirement.things]
        others = [edit for edit in edits if edit.thing not in requirement.things]
        if pair := _pair(explorer, near[:_TRIES], others[:_TRIES], range(fewest, most + 1)):
            twins = (Variant(edit.applied_to(design), graph) for edit, graph in pair)
            if not sound.can_always_return():
                return
            yield Twins(Variant(design, sound), *twins)
