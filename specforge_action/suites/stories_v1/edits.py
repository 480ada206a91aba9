"""The slips that an engineer might make in a design. Only a search can say which of them do harm."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from .design import IDLE, Design, Requirement, Step

MOVED = "moved"
_PARTS = ("when", "then")


class Edit(NamedTuple):
    """Takes one condition or update out of a step, and may put one into that step or another."""

    look: tuple[Hashable, ...]  # edits with one look change a description's counts and words in the same way
    part: str  # "when" or "then"
    at: int
    thing: str
    put: tuple[int, str, Any] | None = None  # the step, the thing and the value

    def steps(self, design: Design) -> dict[int, Step]:
        """Those that it changes, by their place in the design."""
        terms = {self.at: dict(getattr(design.steps[self.at], self.part))}
        del terms[self.at][self.thing]
        if self.put:
            index, thing, value = self.put
            terms.setdefault(index, dict(getattr(design.steps[index], self.part)))[thing] = value
        return {
            index: design.steps[index]._replace(when=own)
            if self.part == "when"
            else design.steps[index]._replace(then=own)
            for index, own in terms.items()
        }

    def applied_to(self, design: Design) -> Design:
        changed = self.steps(design)
        return design._replace(steps=tuple(changed.get(index, step) for index, step in enumerate(design.steps)))


def edits_of(design: Design, requirement: Requirement, is_subtle: bool) -> Iterator[Edit]:
    """Stages, and the things that the requirement names, are left alone: they record what really happens.

    With `is_subtle`, edits look alike only if they also lie alike beside the forbidden stage.
    """
    doers = Counter(step.does for step in design.steps)

    def place(step: Step) -> tuple[bool, ...]:
        """Whether it leads into what is forbidden, or out of it. A guesser would count the terms of those steps."""
        after, before = {step.actor: step.target, **step.then}, {step.actor: step.source}
        return tuple(
            is_subtle and any(requirement.forbidden.get(key) == value for key, value in each.items())
            for each in (after, before)
        )

    has_sibling = any(other.protocol == requirement.protocol for other in design.requirements[1:])
    places = list(map(place, design.steps))
    for index, step in enumerate(design.steps):
        for part in _PARTS:
            terms = getattr(step, part)
            for field, value in terms.items():
                if field in requirement.forbidden:
                    continue
                # Whether others take this step too decides if a note can state its terms once for all.
                common = part, doers[step.does] > 1, len(terms), places[index]
                words = design.shared[field].role, _word(design, value)
                for other, neighbour in _neighbours(design, step):
                    if field not in (there := getattr(neighbour, part)):
                        yield Edit(
                            (MOVED, common, len(there), places[other]), part, index, field, (other, field, value)
                        )
                if part == "then" and not has_sibling:  # without one, these next have no harmless twin
                    continue
                yield Edit(("left out", common, words), part, index, field)
                for wrong_field, wrong in _mix_ups(design, field, value):
                    if wrong_field == field or wrong_field not in terms:
                        look = "mixed up", common, words, _word(design, wrong)
                        yield Edit(look, part, index, field, (index, wrong_field, wrong))


def _word(design: Design, value: Any) -> Any:
    return "a part" if value in design.actors else value


def _neighbours(design: Design, step: Step) -> Iterator[tuple[int, Step]]:
    """The step before and the step after, where there is just one, within a lap."""
    own = [(index, each) for index, each in enumerate(design.steps) if each.actor == step.actor]
    before = [pair for pair in own if pair[1].target == step.source != IDLE]
    after = [pair for pair in own if pair[1].source == step.target != IDLE]
    yield from (found[0] for found in (before, after) if len(found) == 1)


def _mix_ups(design: Design, field: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Another value, or another thing of the same kind, such as the other part's flag."""
    thing = design.shared[field]
    yield from ((field, other) for other in thing.values if other != value)
    for name, other in design.shared.items():
        if name != field and other.role == thing.role and (not other.values or value in other.values):
            yield name, value
