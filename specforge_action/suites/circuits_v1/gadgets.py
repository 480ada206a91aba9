"""Small parts that each tempt one technique. A gadget gives goals, and a search later says which can be reached.

A goal is a list of literals that must be 1 together. Only those that are chosen become gates, so that an input or a
latch has no more readers than its gadget meant it to.
"""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise

from .sketch import FALSE, TRUE, Sketch

Goal = list[int]
Gadget = Callable[[Sketch], list[Goal]]


def event(sketch: Sketch) -> int:
    """Something that happens seldom, late, once or never."""
    stream = sketch.stream
    makers: list[Callable[[], int]] = [
        sketch.input,
        lambda: sketch.all(sketch.some_inputs(stream.between(2, 4))),
        lambda: sketch.pulse(stream.between(0, 3)),
        lambda: sketch.level(stream.between(1, 4)),
        lambda: sketch.both(sketch.pulse(stream.between(0, 2)), sketch.input()),
        lambda: sketch.latch(FALSE),
    ]
    return stream.pick(makers)()


def soup(sketch: Sketch) -> list[Goal]:
    """Random logic, wired directly, in which gates often share operands."""
    stream = sketch.stream
    latches = [sketch.latch(sketch.any_start()) for _ in range(stream.between(2, 4))]
    signals = [*latches, *(sketch.input() for _ in range(stream.between(0, 2)))]
    for _ in range(stream.between(2, 9)):
        signals.append(sketch.both(sketch.signed(stream.pick(signals)), sketch.signed(stream.pick(signals[-4:]))))
    for latch in latches:
        sketch.connect(latch, sketch.signed(stream.pick([*signals, *signals[-3:], FALSE])))
    return [[sketch.signed(each) for each in stream.sample(signals, stream.between(1, 3))] for _ in range(8)]


def stuck(sketch: Sketch) -> list[Goal]:
    """A latch, or a ring of them, that looks constant."""
    stream = sketch.stream
    start = sketch.any_start() if stream.chance(0.4) else FALSE
    ring = [sketch.latch(start), *(sketch.latch(int(stream.chance(0.15))) for _ in range(stream.pick([0, 0, 1, 2])))]
    for earlier, later in pairwise(ring):
        sketch.connect(later, earlier)
    last = ring[-1]
    nexts: list[Callable[[], int]] = [
        lambda: last,
        lambda: last ^ 1,
        lambda: FALSE,
        lambda: TRUE,
        lambda: sketch.both(last, sketch.input()),
        lambda: sketch.both(last ^ 1, event(sketch)),
        lambda: sketch.either(last, event(sketch)),
        lambda: sketch.choose(event(sketch), sketch.input(), last),
    ]
    sketch.connect(ring[0], stream.pick(nexts)())
    copy = sketch.latch(stream.between(FALSE, TRUE), last)
    return [[last], [last], [last ^ 1], [last, copy ^ 1], [last ^ 1, copy], [copy], [copy ^ 1]]


def twins(sketch: Sketch) -> list[Goal]:
    """Two latches that are equal, but perhaps for a reset, a sign or a rare event."""
    stream = sketch.stream
    start = sketch.any_start()
    one = sketch.latch(start)
    other = sketch.latch(stream.pick([start, start, start, one, one ^ 1, sketch.any_start()]))
    drive, step = sketch.signal(), stream.pick([None, None, sketch.both, sketch.either, sketch.differ])
    nexts = [step(latch, drive) if step else drive for latch in stream.pick([(one, other), (other, one)])]
    slip = stream.between(0, 5)
    if slip == 0:
        nexts[1] ^= 1
    elif slip <= 2:
        nexts[1] = stream.pick([sketch.either, sketch.differ])(nexts[1], event(sketch))
    sketch.connect(one, nexts[0])
    sketch.connect(other, nexts[1])
    goals = [[one, other ^ 1], [one ^ 1, other]]
    if stream.chance(0.4):
        later = sketch.level(1)
        goals = [[*goal, each] for goal in (*goals, [one, other]) for each in (later, later ^ 1)]
    return goals


def _from_table(sketch: Sketch, table: list[int], signals: list[int]) -> int:
    """The function with this truth table, in which the last signal is the highest bit."""
    if len(set(table)) == 1:
        return table[0]
    low, high, top = table[: len(table) // 2], table[len(table) // 2 :], signals[-1]
    if low == high:
        return _from_table(sketch, low, signals[:-1])
    if len(set(low)) == len(set(high)) == 1:
        return top ^ low[0]
    return sketch.choose(top, _from_table(sketch, high, signals[:-1]), _from_table(sketch, low, signals[:-1]))


def rewriting(sketch: Sketch) -> list[Goal]:
    """Gates of two levels that share operands, each beside its truth table."""
    stream, signals = sketch.stream, sketch.some_inputs(3)
    if len({signal >> 1 for signal in signals} - {0}) < len(signals):
        signals = [sketch.latch("free", sketch.signal()) for _ in signals]
    tables = {FALSE: [0] * 8} | {signal: [row >> bit & 1 for row in range(8)] for bit, signal in enumerate(signals)}

    def table(literal: int) -> list[int]:
        return tables[literal] if literal in tables else [1 - value for value in tables[literal ^ 1]]

    def gate(first: int, second: int) -> int:
        tables[made := sketch.both(first, second)] = [a & b for a, b in zip(table(first), table(second), strict=True)]
        return sketch.signed(made)

    goals = []
    for _ in range(stream.between(4, 8)):
        a, b, c = map(sketch.signed, stream.shuffled(signals))
        inner = gate(a, stream.pick([b] * 8 + [a, a ^ 1, TRUE, FALSE]))
        beside = stream.pick([b, b ^ 1, b ^ 1, c, c, None, None])
        top = gate(inner, sketch.signed(a) if beside is None else gate(sketch.signed(a), beside))
        meant, row = _from_table(sketch, table(top), signals), stream.between(0, 7)
        point = [signal ^ 1 ^ (row >> bit & 1) for bit, signal in enumerate(signals)]
        goals += [[top, meant ^ 1], [top ^ 1, meant], [top ^ 1 ^ table(top)[row], *point]]
    return goals


def lone_input(sketch: Sketch) -> list[Goal]:
    """An input with one reader or one polarity, and perhaps one more reader of some other kind."""
    stream, lone = sketch.stream, sketch.lone_input()
    partner = sketch.signal() if stream.chance(0.5) else sketch.level(stream.between(1, 2))
    first = stream.pick([sketch.both, sketch.both, sketch.either, sketch.differ])(lone, partner)
    if stream.chance(0.25):
        first = sketch.latch(stream.between(FALSE, TRUE), stream.pick([first, lone]))
    again, reader = lone ^ stream.chance(0.8), stream.pick(["gate", "next", "bad", "constraint", "reset", "none"])
    if reader == "constraint":
        sketch.assume(stream.pick([again, sketch.either(again, event(sketch))]))
    others: dict[str, Callable[[], int]] = {
        "gate": lambda: sketch.both(again, sketch.signal()),
        "next": lambda: sketch.latch(FALSE, again),
        "bad": lambda: again,
        "reset": lambda: sketch.latch(again, stream.pick([None, FALSE])),
    }
    if reader not in others:
        return [[first], [first], [first ^ 1], [first, sketch.delayed(first ^ 1, 1)]]
    other = others[reader]()
    return [[first, other], [first, other], [first ^ 1, other], [first, other ^ 1], [other]]


def hidden_sources(sketch: Sketch) -> list[Goal]:
    """Inputs and latches that only a reset reads. The goal needs one of them at 0 and another at 1."""
    stream = sketch.stream
    makers: list[Callable[[], int]] = [
        sketch.lone_input,
        lambda: sketch.latch("free", stream.pick([None, FALSE])),
    ]
    make, goal = stream.pick(makers), []
    for value in (0, 1):
        source = make() & ~1 | value
        if stream.chance(0.3):
            source = sketch.both(source, sketch.latch(TRUE, FALSE))
        if stream.chance(0.3):
            source = sketch.latch(source, FALSE)
        goal.append(sketch.latch(source, stream.pick([None, None, FALSE])))
    never = sketch.latch(sketch.latch(FALSE, TRUE), None)
    return [goal, [*goal, sketch.level(1)], [never], [*goal, never]]


def lone_resets(sketch: Sketch) -> list[Goal]:
    """An input that a reset needs at one value, and the goal later at the other."""
    lone = sketch.lone_input()
    kept = sketch.latch(lone)
    return [[kept, lone ^ 1], [kept, lone ^ 1, sketch.pulse(0)]]


def idle_resets(sketch: Sketch) -> list[Goal]:
    """Latches that no goal reads. A witness must still start them as their resets say, from what the goal needs."""
    stream = sketch.stream
    goal = [sketch.lone_input() & ~1, sketch.lone_input() | 1, sketch.latch("free")]
    idle = [sketch.latch(sketch.signed(source), FALSE) for source in (*goal, sketch.both(goal[0], goal[2]))]
    sketch.latch(sketch.signed(stream.pick(idle)))
    return [goal, [*goal, sketch.level(1)], [sketch.latch(FALSE)]]


def input_pair(sketch: Sketch) -> list[Goal]:
    """A gate over two inputs looks like one input, but latches read them too, with no gate in between."""
    stream, pair = sketch.stream, [sketch.lone_input(), sketch.lone_input()]
    is_reset = "reset-functions" in sketch.features and stream.chance(0.4)
    copies = [sketch.latch(each) if is_reset else sketch.latch(TRUE, each) for each in pair]
    gate = sketch.both(*pair)
    before = sketch.latch(gate) if is_reset else sketch.latch(TRUE, gate)
    return [[gate, copies[0] ^ 1, copies[1] ^ 1], *([before, copy ^ 1] for copy in copies)]


def twin_pipelines(sketch: Sketch) -> list[Goal]:
    """Equal stages, none of them constant, so that a difference at the start takes as many rounds to show."""
    stream, (beside, data, other) = sketch.stream, sketch.some_inputs(3)
    ends = [data, stream.pick([data, other, sketch.both(data, other)])]
    for _ in range(stream.between(3, 5)):
        ends = [sketch.latch(FALSE, sketch.either(end, beside)) for end in ends]
    return [[ends[0], ends[1] ^ 1], [ends[0] ^ 1, ends[1]]]


def assumed_lone_inputs(sketch: Sketch) -> list[Goal]:
    """A constraint that needs an input at the value which no goal asks for, or which nothing else reads."""
    stream, goal = sketch.stream, []
    for value in (0, 1):
        lone, moment = sketch.lone_input() & ~1 | value, stream.between(0, 1)
        sketch.assume(sketch.either(lone, sketch.pulse(moment) ^ 1) if stream.chance(0.7) else lone)
        goal.append(stream.pick([lone ^ 1, TRUE]))
    return [[*goal, sketch.level(2)], [*goal, sketch.pulse(stream.between(0, 2))], [sketch.constraints[-1] ^ 1]]


def ballast(sketch: Sketch, inputs: int) -> int:
    """A signal that is never 1, but keeps that many inputs alive through any cheap simplification."""
    watched = sketch.some_inputs(inputs)
    if sketch.stream.chance(0.5):  # then whole runs of input vectors are excluded, before the one that counts
        sketch.assume(sketch.either(sketch.level(1), sketch.all(each & ~1 for each in watched)))
    twins = [sketch.latch(FALSE, reduce(sketch.differ, order)) for order in (watched, watched[::-1])]
    return sketch.differ(*twins)


def timing(sketch: Sketch) -> list[Goal]:
    """Goals that can be met in one frame only: the first, the edge of start-up, or when two clocks agree."""
    stream = sketch.stream
    stages = [sketch.latch(TRUE, FALSE)]
    for _ in range(stream.pick([0, 0, 1, 1, 2, 3, 4, 6])):
        stages.append(sketch.delayed(stages[-1], 1))
    last, is_ring = stages[-1], len(stages) > 1 and stream.chance(0.3)
    if is_ring:
        sketch.connect(stages[0], last)
    makers: list[Callable[[], int]] = [
        sketch.input,
        lambda: sketch.delayed(sketch.input(), stream.between(1, 2)),
        lambda: sketch.level(len(stages) - stream.between(0, 1)),
        lambda: sketch.counter(1)[0],
    ]
    other = stream.pick(makers)()
    return [[last], [last, other], [last, other ^ 1], [last, stream.pick(stages)]]


def lock(sketch: Sketch) -> list[Goal]:
    """Opens after one sequence of inputs, which may have to start in frame 0."""
    stream = sketch.stream
    stages = [sketch.pulse(0) if stream.chance(0.6) else TRUE]
    for _ in range(stream.between(1, 4)):
        key = sketch.all(sketch.some_inputs(stream.between(1, 2)))
        stages.append(sketch.latch(FALSE, sketch.both(stages[-1], key)))
    return [[stages[-1]], [stages[-1], sketch.input()], [stages[-1], stages[-2]]]


def counting(sketch: Sketch) -> list[Goal]:
    """Safe only from its reset, and not by induction over a few steps, since it can stand still."""
    stream, bits = sketch.stream, sketch.stream.between(2, 3)
    last = stream.between(1, 2**bits - 2)
    value = sketch.counter(bits, stream.pick([TRUE, sketch.input()]), last)
    numbers = (last, last, last + 1, 2**bits - 1)
    return [[bit ^ 1 ^ (number >> place & 1) for place, bit in enumerate(value)] for number in numbers]


def resets(sketch: Sketch) -> list[Goal]:
    """Every kind, with goals that hang on frame 0 and on particular free values."""
    stream = sketch.stream
    sources = [sketch.latch(stream.pick(["free", "free", TRUE])), stream.pick([sketch.input(), sketch.latch("free")])]
    goals = [list(map(sketch.signed, sources)) for _ in range(2)]
    for _ in range(stream.between(1, 3)):
        source = sketch.signed(stream.pick(sources[-2:]))
        if stream.chance(0.35):
            source = sketch.both(source, sketch.signed(stream.pick(sources)))
        latch = sketch.latch(source, stream.pick([None, None, FALSE, TRUE, source]))
        sources.append(sketch.signed(latch))
        goals += [[latch], [latch ^ 1], [latch, source ^ 1], [latch ^ 1, source]]
    if stream.chance(0.5):
        moment = sketch.pulse(stream.between(0, 1))
        goals = [[*goal, moment] for goal in goals]
    return goals


def assumed_inputs(sketch: Sketch) -> list[Goal]:
    """A constraint on an input or a gate, which holds in the failing frame and in each before it."""
    stream, (a, b) = sketch.stream, sketch.some_inputs(2)
    makers: list[Callable[[], int]] = [
        lambda: a,
        lambda: sketch.both(a, b),
        lambda: sketch.either(a, b),
        lambda: sketch.differ(a, b),
        lambda: sketch.both(a, event(sketch)),
    ]
    forbidden = stream.pick(makers)()
    sketch.assume(forbidden ^ 1)
    watched = stream.pick([forbidden, a])
    past = sketch.once_was(watched) if stream.chance(0.5) else sketch.delayed(watched, stream.between(1, 2))
    return [[forbidden], [past], [a, b], [a], [a ^ 1, b]]


def deadline(sketch: Sketch) -> list[Goal]:
    """A constraint on logic of its own, which fails before, in or just after a goal's frame, and may recover."""
    stream, frame = sketch.stream, sketch.stream.between(1, 3)
    ends = stream.pick([sketch.pulse, sketch.level])(frame)
    sketch.assume(ends ^ 1 if stream.chance(0.7) else sketch.either(ends ^ 1, sketch.input()))
    stages = [stream.pick([sketch.pulse(0), sketch.level(0)])]
    for _ in range(frame + 1):
        stages.append(sketch.delayed(stages[-1], 1))
    return [[stage] for stage in stages[-3:]]


def assumed_latches(sketch: Sketch) -> list[Goal]:
    """A constraint on a latch, which narrows its reset or makes a dead end of the frame before."""
    stream, cause = sketch.stream, sketch.input()
    start = stream.pick([FALSE, FALSE, "free", "free", sketch.any_start()])
    latch = sketch.latch(start, stream.pick([cause, cause, None, FALSE]))
    sketch.assume(latch ^ 1 if stream.chance(0.7) else sketch.either(latch ^ 1, event(sketch)))
    copy = sketch.delayed(stream.pick([latch, cause]), 1)
    return [[latch], [cause], [copy], [cause, sketch.pulse(stream.between(0, 1))]]


def constant_constraints(sketch: Sketch) -> list[Goal]:
    """A constraint that always holds or never does, plainly or after one step of folding."""
    signal = sketch.input()
    sketch.assume(sketch.stream.pick([FALSE, FALSE, sketch.both(signal, signal ^ 1)]) ^ sketch.stream.chance(0.5))
    return [[sketch.input()], [sketch.level(1), signal]]


GADGETS: dict[str, Gadget] = {
    "random_logic": soup,
    "stuck_latches": stuck,
    "twin_latches": twins,
    "rewriting": rewriting,
    "lone_inputs": lone_input,
    "timing": timing,
    "lock": lock,
    "counter": counting,
    "resets": resets,
    "hidden_sources": hidden_sources,
    "lone_resets": lone_resets,
    "idle_resets": idle_resets,
    "input_pairs": input_pair,
    "twin_pipelines": twin_pipelines,
    "assumed_lone_inputs": assumed_lone_inputs,
    "assumed_inputs": assumed_inputs,
    "deadline": deadline,
    "constant_constraints": constant_constraints,
    "assumed_latches": assumed_latches,
}
NEED_CONSTRAINTS = ("assumed_lone_inputs", "assumed_inputs", "deadline", "assumed_latches", "constant_constraints")
NEVER_BESIDE_ANOTHER = ("constant_constraints",)  # which would leave that one nothing to show
ABOUT_RESETS = ("resets", "hidden_sources", "lone_resets", "idle_resets")
