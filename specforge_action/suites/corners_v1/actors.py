"""The gadget for symmetry reduction: actors that are alike, or alike but for one thing."""

from collections.abc import Callable, Iterator
from functools import cache
from operator import itemgetter

from .explore import Space, State, explore
from .sketch import Rule, Sketch, Values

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
    """By turn, an actor is one field or two. Its place is then a counter, or it has a counter beside its place."""
    flaws = _FLAWS if violated else _FLAWS[1:6]  # with the others, sorting seldom invents a state
    stream, flaw, is_plain = sketch.stream, flaws[turn % len(flaws)], turn // len(flaws) % 2 == 1
    size = 3 if flaw == "ring" or stream.chance(0.35) else 2
    has_counts = flaw == "none" or (not is_plain and (size == 2 or flaw == "amount"))
    own = _build(sketch, size, has_counts, flaw)
    space = explore(sketch.initial, sketch.rules, 150)
    if not space.is_whole or space.overflowing:
        return None
    width, shared = len(own[0]), list(sketch.initial)[-1]
    # A goal names one actor and the shared field: a rule that tested several would hide from some checkers where one
    # actor ends. Only the flaw in the property names a particular actor, or all of them.
    views = [range(actor * width, (actor + 1) * width) for actor in range(size)]
    if flaw == "property":
        views = [stream.pick(views) if is_plain else range(size * width)]

    looks = [itemgetter(*view, -1) for view in views]

    def sights(found: Space) -> dict[State, None]:
        return {look(state): None for state in found.parents for look in looks}

    truth = sights(space)
    candidates = list(truth)
    if violated and flaw not in ("trace", "start"):  # merging alone must lose it, for then no trace gives the bug away
        merged = sights(explore(sketch.initial, sketch.rules, 150, key=_sorter(size, width, False, flaw == "none")))
        if not (candidates := [seen for seen in truth if seen not in merged]):
            return None
    beliefs = list(map(sights, _reductions(sketch, size, width)))
    if not violated and not (candidates := [seen for each in beliefs for seen in each if seen not in truth]):
        return None
    *values, setting = max(reversed(candidates), key=lambda seen: sum((seen in each) != violated for each in beliefs))
    goals = [
        {list(sketch.initial)[field]: value for field, value in zip(view, values, strict=True)} | {shared: setting}
        for view in views
    ]
    if flaw == "property":
        return goals[0]
    alarm, (_, raised) = sketch.choice("alarm", 2)
    for actor, goal in enumerate(goals):
        sketch.rule(f"watch{actor}", goal, {alarm: raised})
    return {alarm: raised}


def _build(sketch: Sketch, size: int, has_counts: bool, flaw: str) -> list[list[str]]:
    """Each actor's fields. They come first in the state, and the shared field last."""
    stream, settings = sketch.stream, sketch.values(4)
    odd, start, length = stream.between(0, size - 1), stream.between(-3, 3), stream.between(3, 4)
    place_counts = not has_counts and (flaw == "amount" or stream.chance(0.3))
    places = list(range(start, start + length)) if place_counts else sketch.values(length)
    own = [
        [sketch.field(f"pc{actor}", places[flaw == "start" and actor == odd])]
        + ([sketch.field(f"n{actor}", start)] if has_counts else [])
        for actor in range(size)
    ]
    shared = sketch.field("shared", settings[0])
    moves = [(place, place + 1) for place in range(length - 1)]
    moves += stream.sample([(0, length - 1), (0, 1), (0, 2), (1, 2), *([] if has_counts else [(length - 1, 0)])], 2)
    flawed = stream.between(0, len(moves) - 1)
    for number, (before, after) in enumerate(moves):
        is_flawed = number == flawed
        reads = stream.chance(0.6) or (is_flawed and flaw == "tested value")
        writes = stream.chance(0.6) or (is_flawed and flaw in ("assigned value", "owner"))
        tested = stream.between(0, min(2, number))
        assigned, amount = stream.between(tested, 3), stream.pick([0, 1, 1, 2, -1])
        for actor, (pc, *count) in enumerate(own):
            differs = flaw if is_flawed and actor == odd else ""
            when, update = Values({pc: places[before]}), Values({pc: places[after]})
            if place_counts:
                update[pc] = {"incr": after - before + (differs == "amount")}
            if reads:
                when[shared] = settings[tested + (differs == "tested value")]
            if writes:
                code = actor + 1 if is_flawed and flaw == "owner" else (assigned + (differs == "assigned value")) % 4
                update[shared] = settings[code]
            if count and (amount or is_flawed):
                update[count[0]] = {"incr": amount + (differs == "amount")}
            if is_flawed and flaw == "ring":
                when[own[(actor + 1) % size][0]] = places[tested % 2]
            if not is_flawed or flaw != "extra rule" or (actor == odd) == bool(tested):
                sketch.rule(f"move{number + 1}_of_{actor}", when, update)
    if stream.chance(0.6):
        sketch.rules.sort(key=_actor_of)
    sketch.is_ordered = True
    return own


def _actor_of(rule: Rule) -> str:
    return rule.label[-1]


@cache
def _order(value: object) -> tuple[int, str]:
    return (value, "") if isinstance(value, int) else (1000, repr(value))


@cache
def _row_order(row: State) -> tuple[tuple[int, str], ...]:
    return tuple(map(_order, row))


def _sorted(state: State, size: int, width: int, descending: bool, by_field: bool) -> State:
    end = size * width
    if by_field or width == 1:
        values = list(state)
        for column in range(width):
            values[column:end:width] = sorted(state[column:end:width], key=_order, reverse=descending)
        return tuple(values)
    rows = [state[start : start + width] for start in range(0, end, width)]
    rows.sort(key=_row_order, reverse=descending)
    return sum(rows, ()) + state[end:]


def _reductions(sketch: Sketch, size: int, width: int) -> Iterator[Space]:
    """What a checker finds that takes the actors for alike, and sorts them one way or the other."""
    for by_field in (False, True)[:width]:
        for descending in (False, True):
            yield explore(sketch.initial, sketch.rules, 150, settle=_sorter(size, width, descending, by_field))


def _sorter(size: int, width: int, descending: bool, by_field: bool) -> Callable[[State], State]:
    return lambda state: _sorted(state, size, width, descending, by_field)
