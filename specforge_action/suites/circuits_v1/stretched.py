"""Circuits with one large dimension. Each keeps its states few, or brings its evidence, so that its label is cheap."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import xor
from typing import NamedTuple

from .goals import arrange
from .sketch import FALSE, TRUE, Sketch


class Known(NamedTuple):
    """For a circuit that is too large to search, in the sketch's literals. A safe one's property is inductive."""

    frames: Sequence[Sequence[int]]  # of its witness: the inputs that are 1 in each


def token(sketch: Sketch, latches: int, violated: bool) -> None:
    """Many latches that matter, and as many frames."""
    stream = sketch.stream
    stages = [sketch.latch(TRUE, FALSE)]
    for _ in range(latches - 1):
        stages.append(sketch.delayed(stages[-1], 1))
    if stream.chance(0.5):
        sketch.connect(stages[0], stages[-1])
    turn = stream.between(1, 8)  # here an input must let the token pass
    sketch.connect(stages[-turn], sketch.both(stages[-turn - 1], sketch.input()))
    never = [sketch.both(stages[-1 - at], stream.pick(stages[: latches // 2])) for at in range(2)]
    sketch.latches.reverse()  # so that one pass over them moves the token by one stage only
    arrange(sketch, never, stages[-1] if violated else None)


def deep(sketch: Sketch, frames: int, violated: bool) -> None:
    """A long shortest counterexample."""
    value = sketch.counter((frames + 1).bit_length(), sketch.stream.pick([TRUE, sketch.input()]), frames)
    last = sketch.both(sketch.equals(value, frames), sketch.input())
    arrange(sketch, [sketch.equals(value, frames + 1)], last if violated else None)


def _parities(sketch: Sketch, gates: int) -> tuple[list[int], list[tuple[int, int]]]:
    """Four signals, and a chain of parities over them. Each link comes with the signals that count in it, as bits."""
    signals = [*sketch.some_inputs(3), sketch.delayed(sketch.input(), 1)]
    links = [(signals[0], 1)]
    for _ in range(gates // 3):
        at, (chain, counted) = sketch.stream.between(0, 3), links[-1]
        links.append((sketch.differ(chain, signals[at]), counted ^ 1 << at))
    return signals, links


def _short_parity(sketch: Sketch, signals: list[int], counted: int) -> int:
    return reduce(sketch.differ, (signal for at, signal in enumerate(signals) if counted >> at & 1), FALSE)


def _watch_equal(sketch: Sketch, long: int, short: int, signals: list[int], violated: bool) -> None:
    point = sketch.all([sketch.differ(long, short ^ 1), *signals])
    arrange(sketch, [sketch.differ(long, short)], point if violated else None)


def levels(sketch: Sketch, gates: int, violated: bool) -> None:
    """A long chain, in which operands lie far from their gates. It is beside a short one."""
    signals, links = _parities(sketch, gates)
    chain, counted = links[-1]
    _watch_equal(sketch, chain, _short_parity(sketch, signals, counted), signals, violated)


def many_readers(sketch: Sketch, gates: int, violated: bool) -> None:
    """Many gates that differ in their earlier operand only, and all count."""
    signals, links = _parities(sketch, gates)
    hub = sketch.either(links[-1][0], signals[0])
    long = reduce(sketch.differ, [sketch.both(hub, link) for link, _ in links])
    short = _short_parity(sketch, signals, reduce(xor, (counted for _, counted in links)))
    _watch_equal(sketch, long, sketch.both(hub, short), signals, violated)


def rare(sketch: Sketch, choices: int, violated: bool) -> None:
    """One value of many inputs, which random simulation won't find, and then its opposite."""
    stream = sketch.stream
    inputs = sketch.some_inputs(choices)
    seldom, again = sketch.all(inputs), sketch.all(stream.shuffled(inputs))
    plain, slipped = sketch.latch(FALSE, inputs[0]), sketch.latch(FALSE, sketch.both(inputs[0], seldom ^ 1))
    before = stream.pick([sketch.both(plain, slipped ^ 1), sketch.delayed(seldom, 1)])
    target = sketch.all([before, *(each ^ 1 for each in inputs)])
    arrange(sketch, [sketch.both(seldom, again ^ 1), sketch.both(plain ^ 1, slipped)], target if violated else None)


def free_start(sketch: Sketch, choices: int, violated: bool) -> None:
    """One value of many free latches."""
    latches = [sketch.latch("free", FALSE) for _ in range(choices - 1)]
    # Nearly all must be 1, since a checker that gives up on them takes 0.
    latches = [latch & ~1 | (at == 1) for at, latch in enumerate(latches)]
    pattern = sketch.all(latches)
    matched = sketch.delayed(pattern, 1)
    arrange(sketch, [sketch.both(matched, latches[0])], sketch.both(matched, sketch.input()) if violated else None)


def _many_impossible(sketch: Sketch, count: int) -> tuple[list[int], list[int]]:
    """Different signals that are never 1, and a counter that they read."""
    value, inputs = sketch.counter(4, TRUE, 10), sketch.some_inputs(3)
    beyond = [sketch.equals(value, number) for number in range(11, 16)]
    signals = [*inputs, *value]
    never = [sketch.stream.pick(beyond) for _ in range(count)]
    return [sketch.all([each, *map(sketch.signed, sketch.stream.sample(signals, 2))]) for each in never], value


def many_properties(sketch: Sketch, count: int, violated: bool) -> None:
    """Only a late one fails."""
    never, value = _many_impossible(sketch, count)
    if violated:
        never[-sketch.stream.between(1, 2)] = sketch.both(sketch.equals(value, 5), sketch.input())
    sketch.bad = never if "several-properties" in sketch.features else [sketch.any(never)]


def many_constraints(sketch: Sketch, count: int, violated: bool) -> None:
    """Only the late ones matter."""
    never, value = _many_impossible(sketch, count)
    forbidden = sketch.some_inputs(2)
    for literal in (*never, *forbidden):
        sketch.assume(literal ^ 1)
    missed = [sketch.delayed(literal, 1) for literal in forbidden] if sketch.constraints else never
    arrange(sketch, missed, sketch.equals(value, 3) if violated else None)


def many_inputs(sketch: Sketch, count: int, violated: bool, read: int | None = None) -> Known:
    """Too many to enumerate, unless only a few are `read` and the checker drops the others."""
    inputs = sketch.some_inputs(count)
    watched = sketch.stream.sample(inputs, read or count)
    first, second = sketch.delayed(sketch.all(watched), 1), sketch.delayed(sketch.any(watched) ^ 1, 1)
    arrange(sketch, [sketch.both(first, second)], sketch.both(first, watched[0] ^ 1) if violated else None)
    return Known([watched, [watched[0] ^ 1]])


def many_states(sketch: Sketch, bits: int, violated: bool) -> Known:
    """Three rounds of filling a shift register, each ended by one pattern. The last state is among the deepest."""
    stream, data = sketch.stream, sketch.new_input()
    register, rounds = [sketch.latch() for _ in range(bits)], [sketch.latch(), sketch.latch()]
    pattern = [*(stream.between(0, 1) for _ in range(bits - 1)), 1]
    is_full = sketch.all(latch ^ 1 ^ bit for latch, bit in zip(register, pattern, strict=True))
    for latch, before in zip(register, [data, *register[:-1]], strict=True):
        sketch.connect(latch, sketch.both(before, is_full ^ 1))
    sketch.connect(rounds[0], sketch.choose(is_full, sketch.both(rounds[0] ^ 1, rounds[1] ^ 1), rounds[0]))
    sketch.connect(rounds[1], sketch.choose(is_full, rounds[0], rounds[1]))
    arrange(sketch, [sketch.both(*rounds)], sketch.both(is_full, rounds[1]) if violated else None)
    return Known([[data ^ 1 ^ bit] for bit in (*reversed(pattern), 0)] * 3)


class Stretch(NamedTuple):
    build: Callable[[Sketch, int, bool], Known | None]
    sizes: Sequence[int]  # at `medium`, each once safe and once violated
    harder: Sequence[int]  # and at `hard` too
    needs: str = ""  # a feature
    has_size_in_choices: bool = False


STRETCHES = {
    "many_latches": Stretch(token, (34, 67, 131, 259), (520,)),
    "deep": Stretch(deep, (70, 270, 1030), (2100,)),
    "many_levels": Stretch(levels, (450, 9000), (3300, 20_000)),
    "many_readers": Stretch(many_readers, (1800,), (6000,)),
    "rare_inputs": Stretch(rare, (9, 12, 14), (7, 13), has_size_in_choices=True),
    "free_start": Stretch(free_start, (8, 14), (12,), "free-latches", has_size_in_choices=True),
    "many_properties": Stretch(many_properties, (35, 70, 260), (1030,), "several-properties"),
    "many_constraints": Stretch(many_constraints, (33, 66), (260,), "constraints"),
    "many_inputs": Stretch(many_inputs, (70,), (40, 270), "many-inputs", has_size_in_choices=True),
    "idle_inputs": Stretch(partial(many_inputs, read=6), (100, 1100), (4200,), "many-inputs", has_size_in_choices=True),
    "many_states": Stretch(many_states, (10, 12, 13, 14, 15), (11, 14, 15)),
}
