"""Gadgets for the shortcuts that a checker takes before or instead of a search, and for the search's own order."""

from .races import spinner
from .sketch import Sketch, Values


def _barrier(sketch: Sketch, kind: int) -> Values:
    """A guard that never holds, for one of five reasons."""
    if kind == 0:  # nothing writes the field
        name, (_, other) = sketch.choice("constant", 2)
        return {name: other}
    if kind == 1:  # the field is written, but never with this value
        name, (_, other) = sketch.walk("latch", 1, spare=1)
        return {name: other}
    if kind == 2:  # a counter steps over it
        name, start = sketch.counter("level")
        sketch.rule("leap", {name: start}, {name: sketch.add(2)})
        return {name: start + 1}
    if kind == 3:  # each value waits for the other
        (first, (_, one)), (second, (_, two)) = sketch.choice("hen", 2), sketch.choice("egg", 2)
        sketch.rule("lay", {first: one}, {second: two})
        sketch.rule("hatch", {second: two}, {first: one})
        return {first: one}
    name, (before, after) = sketch.choice("switch", 2)  # both hold, but never together
    return {name: before} | sketch.once("flipper", {}, {name: after})


def _link(sketch: Sketch, role: str, when: Values, kind: int) -> Values:
    """A step that waits for `when`, and that looks idle, dead or beside the point in one of nine ways."""
    if kind in (1, 2):  # all it does is count, so no rule assigns the value that is tested next
        (name, start), amount = sketch.counter(role), sketch.stream.pick([1, -1, 2])
        if kind == 2:  # and each update, read as an assignment, repeats a guard
            sketch.initial[name] = start = amount
        other, (same,) = sketch.choice(f"{role}_fixed", 1) if kind == 2 else ("", [None])
        kept = {other: same} if other else {}
        sketch.rule(f"{role}_counts", when | kept | {name: start}, kept | {name: sketch.add(amount)})
        return {name: start + amount}
    name, (before, after) = sketch.choice(role, 2)
    extra: Values = {}
    if kind == 3:  # it also writes what nothing reads
        extra = {sketch.counter(f"{role}_log")[0]: sketch.add(sketch.stream.pick([0, 1, -2]))}
    elif kind == 4:  # it tests a constant
        fixed, (same,) = sketch.choice(f"{role}_fixed", 1)
        when = when | {fixed: same}
    elif kind == 5:  # another rule writes the field too, but changes nothing
        sketch.rule(f"{role}_stays", {name: before}, {name: before})
    elif kind == 6:  # what matters is that it puts a field back to its first value
        done = sketch.once(f"{role}_setter", when, {name: after})
        sketch.rule(f"{role}_resets", done, {name: before})
        return done | {name: before}
    elif kind == 7:  # it has no guard of its own
        sketch.rule(f"{role}_sets", when, {name: after})
        return {name: after}
    elif kind == 8:  # the value is carried past a step that doesn't look at it
        done = sketch.once(f"{role}_carrier", when, {name: after})
        return sketch.once(f"{role}_reader", sketch.once(f"{role}_waiter", done, {}) | {name: after}, {})
    sketch.rule(f"{role}_sets", when | {name: before}, extra | {name: after})
    return {name: after}


def _chain(sketch: Sketch, kinds: list[int], barrier: int | None) -> Values:
    when = {} if barrier is None else _barrier(sketch, barrier)
    for number, kind in enumerate(kinds):
        when = _link(sketch, f"link{'abcdefghijklmnopqrst'[number]}", when, kind)
    return when


def dependency_chain(sketch: Sketch, turn: int, violated: bool) -> Values:
    """The goal depends on its far end only through every link. In a safe task, that end is barred."""
    stream, length = sketch.stream, (3, 5, 10, 2, 4, 7, 18, 6)[turn % 8]
    goal = _chain(sketch, [stream.pick([0, 0, 1, 3, 4, 7]) for _ in range(length)], None if violated else turn % 5)
    sketch.is_ordered = turn % 3 < 2
    sketch.rules[:] = sketch.rules[:: -1 if turn % 3 else 1]
    return goal


def looks_idle(sketch: Sketch, turn: int, violated: bool) -> Values:
    """Every step is needed, though a simplifier may take any for dead or idle. In a safe task, one is dead."""
    kinds = [1 + turn % 8, *sketch.stream.sample(range(1, 9), 3 if violated else sketch.stream.between(0, 1))]
    return _chain(sketch, sketch.stream.shuffled(kinds), None if violated else turn % 5)


def near_duplicates(sketch: Sketch, turn: int, violated: bool) -> Values:
    """A violated task has the pair in both orders, since a checker may drop either the earlier rule or the later."""
    sketch.is_ordered = True
    goal = _pair(sketch, turn, violated, sketch.stream.shuffled([0, 1]) if not violated else [0, 1])
    sketch.prefix += "other_"
    return goal | _pair(sketch, turn, violated, [1, 0]) if violated else goal


def _pair(sketch: Sketch, turn: int, violated: bool, order: list[int]) -> Values:
    """Two rules that differ in one thing. The goal needs one in the first round, and the other in the second.

    In a safe task it needs one of them in a round that neither allows.
    """
    stream, kind = sketch.stream, 4 if turn % 8 == 5 and not violated else turn % 8
    (step, (idle, done)), (lap, laps) = sketch.choice("step", 2), sketch.choice("round", 3)
    name, start = sketch.counter("result")
    tests: list[Values] = [{}, {}]
    writes: list[Values] = [{}, {}]
    results: list[Values] = [{}, {}]
    if kind < 4:  # in an assigned value, an amount, a sign, or assigning against adding
        size = stream.between(2, 4)
        moves = (
            ((size, False), (-size, False)),
            ((1, True), (size, True)),
            ((size, True), (-size, True)),
            ((size, True), (size, False)),
        )[kind]
        sketch.initial[name] = start = start or 9
        writes = [{name: sketch.add(number) if adds else number} for number, adds in moves]
        results = [{name: number + start * adds} for number, adds in moves]
    elif kind < 6:  # in a tested value, or in having a test at all
        tests = [{lap: laps[0]}, {lap: laps[1]} if kind == 4 else {}]
    else:  # in having one more update, or in which field it goes to
        other = sketch.field("other", start)
        writes = [{name: start + 1} if kind == 7 else {}, {other: start + 1}]
        results = [{name: start, other: start} | each for each in writes]
    if not violated and kind != 4:
        tests = [{lap: laps[0]}, {lap: laps[2]}]
    for side in order:
        sketch.rule(
            "act" if stream.chance(0.7) else f"act{side}", {step: idle, **tests[side]}, {step: done, **writes[side]}
        )
    again = {step: idle, name: start}
    sketch.rule("next_round", {step: done, lap: laps[0], **results[0]}, again | {lap: laps[1]})
    if violated or kind != 4:
        return {step: done, **results[1]} | ({lap: laps[1]} if violated else {})
    sketch.rule("last_round", {step: done, lap: laps[1], **results[1]}, again | {lap: laps[2]})
    return {step: done, lap: laps[2]}


def base_case(sketch: Sketch, turn: int, violated: bool) -> Values:
    """A short run to the goal that nothing else leads into, so the step of an induction holds and only its base fails.

    A safe task has that run too, but starts beside it. Its step then fails at every depth, round an unreachable loop.
    """
    stream, depth = sketch.stream, (0, 1, 2, 0, 3, 4, 0, 6, 9)[turn % 9] + (not violated)
    name, places = sketch.choice("phase", depth + 3)
    for step in range(depth + (turn % 2 == 0 or turn % 9 == 0)):
        sketch.rule(f"advance{step + 1}", {name: places[step]}, {name: places[step + 1]})
    if not violated:
        sketch.initial[name] = places[-1]
        sketch.rule("linger", {name: places[depth - 1]}, {name: places[0]})
    if not sketch.rules or (depth and stream.chance(0.6)):
        spinner(sketch, "idler", stream.between(1, 3))
    return {name: places[depth]}


def detour(sketch: Sketch, turn: int, violated: bool) -> Values:
    """The long way reaches a room at the very depth where a bounded search stops; the short way must open it again."""
    depth = (2, 4, 8, 2)[turn % 4]
    name, (fork, side, room, goal) = sketch.walk("room", depth - 2, spare=3)
    doors = [(fork, side), (side, room), (fork, room), (room, goal)]
    for number, (before, after) in enumerate(doors[:: -1 if turn % 4 == 3 else 1]):
        sketch.rule(f"door{number + 1}", {name: before}, {name: after})
    sketch.is_ordered = True
    return {name: goal}


def maze(sketch: Sketch, turn: int, violated: bool) -> Values:
    """One way through, among dead ends, ways back, and detours that reach a room later than its shortest way does."""
    stream, length = sketch.stream, sketch.stream.between(3, 7)
    name, rooms = sketch.choice("room", length + 6)
    spare, cut = list(range(length + 1, length + 6)), None if violated else stream.between(1, length - 1)
    doors = [(room, room + 1) if room != cut else (room + 1, room) for room in range(length)]
    for room in range(length):
        for kind in stream.sample(["dead end", "back", "loop", "detour"], stream.between(1, 2)):
            if kind in ("back", "loop"):
                doors.append((room, stream.between(0, room) if kind == "back" else room))
            elif spare:
                side = spare.pop()
                doors += [(room, side), *([(side, room + 1)] if kind == "detour" and room != cut else [])]
    for number, (before, after) in enumerate(dict.fromkeys(doors)):
        sketch.rule(f"door{number + 1}", {name: rooms[before]}, {name: rooms[after]})
    return {name: rooms[length]}
