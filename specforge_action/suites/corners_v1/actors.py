"""The gadget for symmetry reduction: actors that are alike, or alike but for one thing."""

from collections.abc import Callable, Iterator
from itertools import permutations

from .explore import Space, State, explore
from .sketch import Rule, Sketch, Values, add

_FLAWS = (
    "property",
    "tested value",
    "none",
    "amount",
    "assigned value",
    "extra rule",
    "start",
    "owner",
    "trace",
    "ring",
)


def alike_actors(sketch: Sketch, turn: int, violated: bool) -> Values | None:
    stream, flaw = sketch.stream, _FLAWS[turn % len(_FLAWS)]
    size = 3 if flaw == "ring" or stream.chance(0.35) else 2
    has_counts = flaw in ("amount", "none", "trace") or (size == 2 and stream.chance(0.4))
    own = _build(sketch, size, has_counts, flaw)
    space = explore(sketch.initial, sketch.rules, 150)
    if not space.is_whole or space.overflowing:
        return None
    fields, width = list(sketch.initial), len(own[0])

    def orbit(state: State) -> State:
        return state if flaw == "property" else _sorted(state, size, width, False, False)

    truth = dict.fromkeys(map(orbit, space.parents))
    beliefs = [dict.fromkeys(map(orbit, rival.parents)) for rival in _reductions(sketch, size, width)]
    candidates = truth if violated else {state: None for each in beliefs for state in each if state not in truth}
    tests_trace = violated and flaw in ("trace", "start")
    if violated and not tests_trace:  # merging alone must lose it, for then no trace gives the bug away
        candidates = {state: None for state in truth if state not in beliefs[-1 if flaw == "none" else 2]}
    ranked = [(sum((state in each) != violated for each in beliefs), state) for state in candidates]
    wrong, state = max(reversed(ranked), key=lambda pair: pair[0], default=(0, ()))
    if not wrong and not tests_trace:
        return None
    goal = dict(zip(fields, state, strict=True))
    if flaw == "property":
        return goal
    alarm, (quiet, raised) = sketch.choice("alarm", 2)
    for number, order in enumerate(permutations(own)):  # one for each order, so that the property is symmetric
        renamed = dict(zip(sum(own, []), sum(order, []), strict=True))  # noqa: RUF017
        sketch.rule(
            f"watch{number}",
            {renamed.get(name, name): value for name, value in goal.items()} | {alarm: quiet},
            {alarm: raised},
        )
    return {alarm: raised}


def _build(sketch: Sketch, size: int, has_counts: bool, flaw: str) -> list[list[str]]:
    """Each actor's fields. They come first in the state, and the shared field last."""
    stream, places, settings = sketch.stream, sketch.values(sketch.stream.between(3, 4)), sketch.values(size + 1)
    odd, start = stream.between(0, size - 1), stream.between(-3, 3)
    own = [
        [sketch.field(f"pc{actor}", places[flaw == "start" and actor == odd])]
        + ([sketch.field(f"n{actor}", start)] if has_counts else [])
        for actor in range(size)
    ]
    shared = sketch.field("shared", settings[0])
    moves = [(place, place + 1) for place in range(len(places) - 1)]
    moves += stream.sample([(0, len(places) - 1), (0, 1), (0, 2), *([] if has_counts else [(len(places) - 1, 0)])], 1)
    flawed = stream.between(0, len(moves) - 1)
    for number, (before, after) in enumerate(moves):
        is_flawed = number == flawed
        reads = stream.chance(0.4) or (is_flawed and flaw == "tested value")
        writes = stream.chance(0.5) or (is_flawed and flaw in ("assigned value", "owner"))
        tested, assigned, amount = stream.between(0, 1), stream.between(0, 2), stream.pick([0, 1, 1, 2, -1])
        for actor, (pc, *count) in enumerate(own):
            differs = flaw if is_flawed and actor == odd else ""
            when, update = Values({pc: places[before]}), Values({pc: places[after]})
            if reads:
                when[shared] = settings[tested + (differs == "tested value")]
            if writes:
                code = actor + 1 if is_flawed and flaw == "owner" else (assigned + (differs == "assigned value")) % 3
                update[shared] = settings[code]
            if count and (amount or is_flawed):
                update[count[0]] = add(amount + (differs == "amount"))
            if is_flawed and flaw == "ring":
                when[own[(actor + 1) % size][0]] = places[tested]
            if not is_flawed or flaw != "extra rule" or (actor == odd) == bool(tested):
                sketch.rule(f"move{number + 1}_of_{actor}", when, update)
    if stream.chance(0.6):
        sketch.rules.sort(key=_actor_of)
    sketch.is_ordered = True
    return own


def _actor_of(rule: Rule) -> str:
    return rule.label[-1]


def _sorted(state: State, size: int, width: int, descending: bool, by_field: bool) -> State:
    def order(value: object) -> tuple[int, str]:
        return (value, "") if isinstance(value, int) else (1000, repr(value))

    rows = [state[actor * width : (actor + 1) * width] for actor in range(size)]
    if by_field:
        rows = list(
            zip(*(sorted(column, key=order, reverse=descending) for column in zip(*rows, strict=True)), strict=True)
        )
    else:
        rows.sort(key=lambda row: list(map(order, row)), reverse=descending)
    return (*(value for row in rows for value in row), *state[size * width :])


def _reductions(sketch: Sketch, size: int, width: int) -> Iterator[Space]:
    """What a checker finds that takes the actors for alike: sorting them either way, or only to look a state up."""
    for by_field in (False, True)[:width]:
        for descending in (False, True):
            yield explore(sketch.initial, sketch.rules, 150, settle=_sorter(size, width, descending, by_field))
        yield explore(sketch.initial, sketch.rules, 150, key=_sorter(size, width, False, by_field))


def _sorter(size: int, width: int, descending: bool, by_field: bool) -> Callable[[State], State]:
    return lambda state: _sorted(state, size, width, descending, by_field)
