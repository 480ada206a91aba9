"""Makes a sketch's bad signals from its gadgets' goals, so that the answer is fragile."""

from ...kinds.circuit.evidence.exhaustive import layers
from .gadgets import Goal
from .sketch import FALSE, TRUE, Sketch

_MOST_CUBE_LITERALS = 6


class Runs:
    """All that a sketch can do. Raises TooLarge."""

    def __init__(self, sketch: Sketch, most_lanes: int) -> None:
        circuit, self._moved = sketch.circuit()
        self._layers = list(layers(circuit, most_lanes))
        self.last_frame = max((frame for frame, layer in enumerate(self._layers) if layer.allowed), default=0)

    def _happens_in(self, goal: Goal, frame: int) -> bool:
        values, lanes, *_ = self._layers[frame]
        for literal in goal:
            lanes &= values[self._moved[literal]]
        return lanes != 0

    def first_frame(self, goal: Goal) -> int | None:
        return next((frame for frame in range(len(self._layers)) if self._happens_in(goal, frame)), None)

    def narrowed(self, goal: Goal, frame: int, signals: list[int]) -> Goal:
        """With more literals, until it can happen in that frame but in no earlier one."""
        for signal in signals:
            if self.first_frame(goal) == frame:
                break
            goal = next(each for each in ([*goal, signal], [*goal, signal ^ 1]) if self._happens_in(each, frame))
        return goal

    def impossible(self, signals: list[int]) -> Goal | None:
        """The shortest start of these literals that never holds together."""
        starts = (signals[:length] for length in range(1, min(len(signals), _MOST_CUBE_LITERALS) + 1))
        return next((start for start in starts if self.first_frame(start) is None), None)


def choose_bad_signals(
    sketch: Sketch, gadgets: list[list[Goal]], violated: bool, most_lanes: int, kept: list[int]
) -> bool:
    """False if these gadgets have no goal of that kind. The first gadget is the one that the task is about.

    `kept` are signals that are never 1, and are watched in any case.
    """
    stream, runs = sketch.stream, Runs(sketch, most_lanes)
    missed = [[goal for goal in goals if runs.first_frame(goal) is None] for goals in gadgets]
    reached = [[goal for goal in goals if goal not in never] for goals, never in zip(gadgets, missed, strict=True)]
    if not (reached if violated else missed)[0]:
        return False
    # With few goals, most of the circuit is outside the cone. With many, any wrong step shows.
    breadth = stream.pick(["one", "one", "own", "all"] if violated else ["one", "own", "all", "all", "all"])
    never = [goal for goals in missed[: None if breadth == "all" else 1] for goal in goals]
    if breadth == "all":
        cubes = (runs.impossible(list(map(sketch.signed, stream.shuffled(sketch.latches)))) for _ in range(4))
        never += filter(None, cubes)
    if breadth == "one":
        never = [] if violated else [stream.pick(never)]
    signals = [*map(sketch.all, never), *kept]
    if violated and signals and "several-properties" in sketch.features and stream.chance(0.15):
        # All that fails is the constant 1, or the negation of a property that holds.
        sketch.bad = [*signals[-2:], stream.pick([TRUE, signals[-1] ^ 1, signals[-1] ^ 1])]
        sketch.bad = stream.pick([sketch.bad, sketch.bad, stream.shuffled(sketch.bad)])
    else:
        arrange(sketch, signals, _target(sketch, runs, reached) if violated else None)
    return True


def _target(sketch: Sketch, runs: Runs, reached: list[list[Goal]]) -> int:
    stream, style = sketch.stream, sketch.stream.between(0, 9)

    def late(goals: list[Goal]) -> Goal:
        return max(stream.sample(goals, 2), key=lambda goal: runs.first_frame(goal) or 0)

    if style < 1:  # the last state that a search finds
        signals = list(map(sketch.signed, [*stream.shuffled(sketch.latches), *sketch.inputs]))
        return sketch.all(runs.narrowed([], runs.last_frame, signals))
    if style < 3:  # something of every gadget, each at any time
        signals = [sketch.all(late(goals)) for goals in reached if goals]
        return sketch.all([stream.pick([signals[0], sketch.once_was(signals[0])]), *map(sketch.once_was, signals[1:])])
    goal = late(reached[0])
    if stream.chance(0.4):  # and of the others in the same frame, so that no latch stands between
        for other in (late(goals) for goals in reached[1:] if goals):
            if runs.first_frame([*goal, *other]) is not None:
                goal = [*goal, *other]
    if style < 5:  # with particular inputs
        for literal in sketch.inputs:
            if runs.first_frame([*goal, literal]) == runs.first_frame(goal):
                goal = [*goal, literal]
    return sketch.delayed(sketch.all(goal), stream.pick([0, 0, 0, 0, 1, 2]))


def arrange(sketch: Sketch, never: list[int], target: int | None) -> None:
    """As one bad signal, or as several in any order: constant, repeated, implied, or failing together."""
    stream = sketch.stream
    signals = never if target is None else [*never, target]
    if "several-properties" not in sketch.features:
        sketch.bad = [sketch.any(stream.shuffled(signals))]
        return
    if len(never) > 4:
        signals = [sketch.any(never[:-3]), *signals[len(never) - 3 :]]
    for _ in range(stream.between(len(signals) == 1, 3)):
        known, other = stream.pick(signals), sketch.signal()
        extra = stream.between(0, 4)
        if extra == 0:
            signals.append(sketch.both(known, other))
        elif extra == 1:
            signals.append(sketch.both(other, other ^ 1))
        else:
            signals.append(stream.pick([known, FALSE, *never[:1]]))
    if target is not None and sketch.inputs and stream.chance(0.3):  # two fail in one frame, but never together
        side = sketch.signed(stream.pick(sketch.inputs))
        signals = [
            *(each for each in signals if each != target),
            sketch.both(target, side),
            sketch.both(target, side ^ 1),
        ]
    sketch.bad = stream.shuffled(signals)
