"""Gadgets for reading the language: values, names, counters, and small machines that mix everything."""

from collections.abc import Iterator
from itertools import pairwise

from .explore import explore, telling_goal
from .sketch import BOUND, Rule, Sketch, Value, Values, add

_LONG = "waiting_for_the_reply_of_the_other_side_"
# Each row holds values that some careless reading or packing takes for one another.
_LOOK_ALIKES: tuple[tuple[Value, ...], ...] = (
    (None, 0, "", "null", "0", -1),
    (True, False, None, "true", "false", ""),
    ("wait", "waiting", "Wait", "wait ", "await", "wiat"),
    (1, "1", "01", "1.0", "-1", -1),
    ("idle", "busy", None, 0, 1, 2, 3, 64, -64),
    ('a"b', "a\\b", "a\nb", "anb", "ab", "a\\nb", "a\tb", "a\\"),
    (0, 64, -64, 32, -32, 16, 63),
    ("é", "è", "ǩ", "?", "u00e9", "😀", "😁", "中"),
    (_LONG + "a", _LONG + "b", _LONG * 2 + "a", _LONG * 2 + "b", "a" + _LONG, "b" + _LONG),
    (1, 11, -1, -11, -2, 2, 10, 12),
    ("Aa", "BB", "ab", "ba", "a,b", "a", "{", "]", "a b"),
)
_NAMES = (
    ("x", "x1", "x10", "X", "xx", "x_"),
    ("set", "when", "label", "incr", "decr", "forbid", "initial"),
    (_LONG + "a", _LONG + "b", _LONG * 2 + "a", _LONG * 2 + "b"),
    ("a b", "a_b", "a-b", "2", "10", "é", "è", 'a"b', "constructor"),
)


def look_alike_values(sketch: Sketch, turn: int, violated: bool) -> Values:
    """One field takes each value in turn. Confusing any two skips a step, or takes one that doesn't exist."""
    stream = sketch.stream
    *taken, last = stream.shuffled(_LOOK_ALIKES[turn % len(_LOOK_ALIKES)])
    name = sketch.field("mode", taken[0])
    for step, (before, after) in enumerate(pairwise([*taken, last] if violated else taken)):
        sketch.rule(f"next{step + 1}", {name: before}, {name: after})
    if not violated and stream.chance(0.4):
        sketch.rule("stay", {name: last}, {name: last})
    return {name: last}


def look_alike_names(sketch: Sketch, turn: int, violated: bool) -> Values:
    """Each field waits for the one before it. In a safe task one of them never moves."""
    names, (off, on) = sketch.stream.shuffled(_NAMES[turn % len(_NAMES)]), sketch.values(2)
    sketch.initial |= dict.fromkeys(names, off)
    stuck = None if violated else sketch.stream.pick(names[1:])
    for step, name in enumerate(names):
        if name != stuck:
            sketch.rule(f"next{step + 1}", {name: off} | dict.fromkeys(names[step - 1 : step], on), {name: on})
    return {names[-1]: on}


def arithmetic(sketch: Sketch, turn: int, violated: bool) -> Values:
    """A short sum, with every sign of amount. By turn it touches the bound, or passes through text and null."""
    stream, kind = sketch.stream, turn % 4
    stops: list[Value] = list(stream.sample(range(-12, 13), stream.between(3, 4)))
    if kind == 1:
        stops[1:1] = stream.shuffled([BOUND, -BOUND])
        stops.insert(stream.between(0, 3), stream.pick([BOUND - 1, 1 - BOUND]))
    elif kind == 2:
        stops.insert(stream.between(0, 2), None)
        stops.append(stream.pick(["unset", "5"]))
        stops = stops[-2:] if turn % 8 == 6 and violated else stops
    total, has_clock = sketch.field("total", stops[0]), kind >= 2 or stream.chance(0.4)
    steps: list[tuple[Value, Values | Value]] = []
    for before, after in pairwise(stops):
        if has_clock and (type(before) is not int or (kind == 3 and stream.chance(0.5))):  # these change nothing
            steps.append((before, add(0 if type(before) is int else stream.pick([1, -1, 2]), stream.chance(0.5))))
        counts = type(before) is int and type(after) is int and stream.chance(0.85)
        steps.append((before, add(after - before, stream.chance(0.35)) if counts else after))  # type: ignore[operator]
    if type(stops[-1]) is not int:
        steps.append((stops[-1], add(stream.pick([1, -1]))))
    clock, ticks = sketch.choice("clock", len(steps) + 1) if has_clock else ("", [])
    for number, (before, update) in enumerate(steps):
        when: Values = {total: before} if not clock or stream.chance(0.6) else {}
        when, tick = (when | {clock: ticks[number]}, {clock: ticks[number + 1]}) if clock else (when, {})
        sketch.rule(f"op{number + 1}", when, {total: update, **tick})
    if stream.chance(0.3):  # an overflow that can't happen leaves nothing undetermined
        sketch.rule("overshoot", {total: 40}, {total: add(stream.pick([40, 100, 200, -110]))})
    if violated:
        return {total: stops[-1]} | ({clock: ticks[-1]} if clock else {})
    numbers = [stop for stop in stops if type(stop) is int]
    slips = [2 * numbers[0] - numbers[1], numbers[1] - numbers[0], numbers[0] + 1, -numbers[-1], numbers[-1] + 1, 0]
    return {total: max(-BOUND, min(BOUND, stream.pick(slips)))}


def repetition(sketch: Sketch, turn: int, violated: bool) -> Values:
    """One rule, many times in a row. It could go on past the bound, but only after the violation."""
    stream = sketch.stream
    times = (stream.between(2, 4), stream.between(5, 10), 2 * BOUND, stream.between(4, 10), stream.between(21, 60))[
        turn % 5
    ]
    amount = stream.pick([1, -1] if times > 10 else [1, -1, 2, -3, 5, -6])
    ends_at_bound = times == 2 * BOUND or stream.chance(0.4)
    start = (BOUND if amount > 0 else -BOUND) - times * amount if ends_at_bound else stream.between(-3, 3)
    count = sketch.field("count", start)
    when = sketch.once("starter", {}, {}) if stream.chance(0.5) else {}
    sketch.rule("tick", when, {count: sketch.add(amount)})
    return {count: start + times * amount}


def blocked_step(sketch: Sketch, turn: int, violated: bool) -> Values:
    """The short way to the goal would leave the bound, so it can't be taken, clamped or wrapped. The long way can."""
    stream, sign = sketch.stream, 1 if turn % 2 == 0 else -1
    room = stream.between(0, 3)
    count, (way, places) = sketch.field("fuel", sign * (BOUND - room)), sketch.choice("way", 4)
    amount = sign * (room + 1) if turn % 3 < 2 else sign * (256 - stream.between(0, 2))  # nothing, to a byte
    sketch.rule("short_cut", {way: places[0]}, {way: places[-1], count: sketch.add(amount)})
    for step in range(3):
        sketch.rule(f"long_way{step + 1}", {way: places[step]}, {way: places[step + 1]})
    sketch.is_ordered = True
    return {way: places[-1]}


def swarm(sketch: Sketch, turn: int, violated: bool) -> Values | None:
    """A random machine with a random few features, so that a rare one isn't drowned out by the rest."""
    stream = sketch.stream
    counts, is_blind, misses, idles = (stream.chance(share) for share in (0.5, 0.4, 0.4, 0.4))
    domains = dict(sketch.choice(role, stream.between(2, 4)) for role in "abcd"[: stream.between(2, 4)])
    counters = [name for name, values in domains.items() if counts and bool not in map(type, values)][: 1 + turn % 2]
    known = [dict(sketch.initial)]
    for number in range(stream.between(3, 7)):
        state = stream.pick(known[-2:] if stream.chance(0.7) else known)  # so that most rules can fire
        when = {name: state[name] for name in stream.sample(domains, stream.between(0 if is_blind else 1, 3))}
        if misses and when and stream.chance(0.2):
            missed = stream.pick(list(when))
            when[missed] = stream.pick(domains[missed])
        update: Values = {}
        after = dict(state)
        for name in stream.sample(domains, stream.pick([1, 1, 2, 3])):
            if name in counters and stream.chance(0.7):
                amount = stream.pick([1, 1, -1, 2, -2, 3, 5, 0 if idles else 1])
                when[name], update[name] = state[name], sketch.add(amount)
                after[name] = state[name] + amount if type(state[name]) is int else state[name]
            else:
                options = [value for value in domains[name] if idles or value != state[name]]
                after[name] = update[name] = stream.pick(options)
        if all(type(value) is not int or abs(value) <= BOUND for value in after.values()):
            known.append(after)
        sketch.rule(f"r{number + 1}", when, update)
    space = explore(sketch.initial, sketch.rules, 60)
    if not space.is_whole or space.overflowing or len(space.parents) < 3:
        return None
    rivals = (explore(sketch.initial, rules, 60) for rules in _misreadings(sketch, violated))
    return telling_goal(sketch, space, rivals, violated, 3)


def _misreadings(sketch: Sketch, violated: bool) -> Iterator[list[Rule]]:
    """The rules, each time with one of them lost or misread."""
    for number, rule in enumerate(sketch.rules):
        part = "when" if rule.when and sketch.stream.chance(0.6) else "update"
        terms = dict(sketch.stream.shuffled(getattr(rule, part).items())[1:])
        misread = [] if violated else [rule._replace(**{part: terms})]  # type: ignore[arg-type]
        yield [*sketch.rules[:number], *misread, *sketch.rules[number + 1 :]]
