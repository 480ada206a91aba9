"""Draws a design: a few protocols, strung along the routines of a few parts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..stream import Stream
from .design import IDLE, Design, Requirement, Step
from .protocols import END, PROTOCOLS, START, Protocol, Sketch, arbiter
from .themes import CHORES, LAST_CHORES, ONLY_AT_FIRST, SECOND_THOUGHTS, THEMES


class Plan(NamedTuple):
    steps: tuple[int, int]  # in the shortest counterexample
    protocols: tuple[int, int]
    actors: tuple[int, int]
    chores: float  # the chance of one before each stretch of a routine
    most_rules: int
    most_states: int
    detour: int  # steps that a counterexample may have to make up, beyond each part's straight way
    kinds: Sequence[Protocol]
    plain_faults: float  # the share of tasks whose fault may show in the counts of the steps at the forbidden stage


_ARRANGEMENTS = 4
_SMALL = [protocol for protocol in PROTOCOLS if protocol.draw is not arbiter]  # which brings a part of its own
# fmt: off
PLANS = {
    "easy": Plan(steps=(3, 7), protocols=(1, 2), actors=(2, 2), chores=0.25, most_rules=16, most_states=150,
                 detour=5, kinds=_SMALL, plain_faults=1),
    "medium": Plan(steps=(8, 13), protocols=(2, 2), actors=(2, 3), chores=0.24, most_rules=28, most_states=130,
                   detour=0, kinds=_SMALL, plain_faults=0.08),
    "hard": Plan(steps=(14, 20), protocols=(2, 3), actors=(2, 3), chores=0.45, most_rules=36, most_states=900,
                 detour=5, kinds=PROTOCOLS, plain_faults=0.08),
}
# fmt: on


def compose(stream: Stream, plan: Plan, first: Protocol, is_subtle: bool) -> Iterator[Design]:
    """A few arrangements of one choice of protocols. The first requirement is `first`'s.

    All routines take the protocols in one order, which avoids deadlocks.
    """
    theme = stream.pick(THEMES)
    cast = stream.sample(theme.words("actors"), stream.between(*plan.actors))
    sketches, requirements, nouns = [], [], set[str]()
    for number in range(stream.between(*plan.protocols)):
        protocol = first if not number or stream.chance(0.25) else stream.pick(plan.kinds)
        nouns.add(noun := stream.pick([word for word in theme.words(protocol.about) if word not in nouns]))
        sketch = Sketch(stream, theme, noun, stream.sample(cast, protocol.most_users if stream.chance(0.3) else 2))
        requirements.append(protocol.draw(sketch))
        if is_subtle and not number:
            _secure_first(sketch, requirements[0])
        if stream.chance(0.5):
            _check_twice(stream, sketch)
        sketches.append(sketch)
    if sum(len(sketch.steps) for sketch in sketches) > plan.most_rules:
        return
    actors = stream.shuffled(dict.fromkeys(step.actor for sketch in sketches for step in sketch.steps))
    shared = {name: each for sketch in sketches for name, each in sketch.shared.items()}
    for _ in range(_ARRANGEMENTS):
        order = stream.shuffled(sketches)
        steps = [step for actor in actors for step in _routine(stream, actor, order, plan.chores * (actor in cast))]
        yield Design(theme.title, tuple(actors), shared, tuple(steps), tuple(requirements))


def _secure_first(sketch: Sketch, requirement: Requirement) -> None:
    """Gives the way into a forbidden stage a step of its own, after the step that has the conditions.

    A fault can then spare the steps into and out of that stage, where counting conditions would give it away.
    """
    secured = sketch.spelt("holding *")
    for actor, stage in requirement.forbidden.items():
        entries = [step for step in sketch.steps if (step.actor, step.target) == (actor, stage)]
        if not stage.split()[0].endswith("ing") or not any(step.when for step in entries):
            continue
        for step in entries:
            does = sketch.spelt("secures *") if step.does.startswith("starts ") else step.does
            at = sketch.steps.index(step)
            sketch.steps[at] = step._replace(does=does, target=secured)
        sketch.steps.insert(at + 1, Step(actor, f"starts {stage}", secured, stage, {}, {}))


def _check_twice(stream: Stream, sketch: Sketch) -> None:
    """Careful designs also look before they act. That look is redundant, which gives edits a way to be harmless."""
    exits = Counter((step.actor, step.source) for step in sketch.steps)
    looks = [
        (before.does, step.does)
        for step in sketch.steps
        if step.when and exits[step.actor, step.source] == 1
        for before in sketch.steps
        if (before.actor, before.target) == (step.actor, step.source) and not before.when and not before.then
    ]
    if not looks:
        return
    earlier, later = stream.pick(looks)
    checks = {step.actor: step.when for step in sketch.steps if step.does == later}
    sketch.steps = [
        step._replace(when={**step.when, **checks.get(step.actor, {})}) if step.does == earlier else step
        for step in sketch.steps
    ]


def _routine(stream: Stream, actor: str, sketches: list[Sketch], chore_chance: float) -> list[Step]:
    own = [sketch for sketch in sketches if any(step.actor == actor for step in sketch.steps)]
    chores, regrets, steps, stage = list(CHORES), list(SECOND_THOUGHTS), [], IDLE
    winds_down = stream.chance(chore_chance / 2)
    for sketch in own:
        while chores and stream.chance(chore_chance):
            does, target = chores.pop(stream.between(0, len(chores) - 1))
            if stage == IDLE or does not in ONLY_AT_FIRST:
                steps.append(Step(actor, does, stage, target, {}, {}))
                stage = target
                if regrets and stream.chance(0.4):
                    steps.append(Step(actor, regrets.pop(stream.between(0, len(regrets) - 1)), stage, IDLE, {}, {}))
        ends = {START: stage, END: IDLE if sketch is own[-1] and not winds_down else sketch.spelt("done with *")}
        steps += [
            Step(actor, does, ends.get(source, source), ends.get(target, target), when, then)
            for doer, does, source, target, when, then in sketch.steps
            if doer == actor
        ]
        if ends[END] != IDLE and stream.chance(chore_chance):
            steps.append(Step(actor, sketch.spelt("opts to revisit *"), ends[END], stage, {}, {}))
        stage = ends[END]
    return [*steps, Step(actor, stream.pick(LAST_CHORES), stage, IDLE, {}, {})] if winds_down else steps
