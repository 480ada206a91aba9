"""Gadgets with few states, but more fields, values or rules than fit in a word or a byte."""

from itertools import pairwise

from .sketch import BOUND, Rule, Sketch, Value, Values, add

_WORD = 64


def _stops(sketch: Sketch, counts: bool, sizes: tuple[int, ...]) -> list[Value]:
    if not counts:
        return sketch.values(sketch.stream.pick(sizes))
    # Pairs that differ only in their top bit, whether a field is stored from 0 or from the lower bound.
    return list(sketch.stream.pick([(0, BOUND, -BOUND, 1), (-BOUND, BOUND, 0, 32), (1, 33, 1 - BOUND, -31)]))


def dominoes(sketch: Sketch, turn: int, violated: bool) -> Values:
    """Each step changes one field and nothing else, so a checker that loses any part of the state stops short."""
    size, sizes, counters = ((70, (2,), 0), (26, (3, 5), 0.5), (270, (2,), 0), (44, (5,), 0), (20, (9,), 0.8))[turn % 5]
    size += sketch.stream.between(0, 5)
    stuck, ready = None if violated else size - sketch.stream.between(1, 3), Values()
    for number in range(size):
        counts = sketch.stream.chance(counters)
        stops = _stops(sketch, counts, sizes)
        name = sketch.field(f"f{number}_", stops[0])
        for step, (before, after) in enumerate(pairwise(stops[:-1] if number == stuck else stops)):
            update = add(after - before) if counts else after  # type: ignore[operator]
            sketch.rule(f"push{number}_{step + 1}", ready | {name: before}, {name: update})
        ready = {name: stops[-1]}
    return ready


def long_rules(sketch: Sketch, turn: int, violated: bool) -> Values:
    """One rule writes many fields, a few steps change single ones far into the state, and one rule tests them all."""
    stream = sketch.stream
    fields = dict(
        sketch.choice(f"f{number}_", 3) for number in range(stream.between(*((34, 40), (66, 80), (130, 140))[turn % 3]))
    )
    loaded = sketch.once("loader", {}, {name: values[1] for name, values in fields.items()})
    moved = [*stream.sample(list(fields)[len(fields) // 2 : -1], 3), list(fields)[-1]]
    for step, name in enumerate(moved if violated else moved[:-1]):
        earlier = {each: fields[each][2] for each in moved[step - 1 : step]}
        sketch.rule(f"nudge{step + 1}", loaded | earlier | {name: fields[name][1]}, {name: fields[name][2]})
    sketch.is_ordered = True
    return sketch.once("checker", {name: values[1 + (name in moved)] for name, values in fields.items()}, {})


def fan(sketch: Sketch, turn: int, violated: bool) -> Values:
    """Hundreds of rules are enabled at once, each with a value of its own. The goal needs an early and a late one."""
    stream, size = sketch.stream, sketch.stream.between(*((262, 280), (68, 80))[turn % 2])
    names = [f"{stream.pick(['k', 'key', 'v'])}{number}" for number in range(size + 1)]
    pick = sketch.field("pick", names[0])
    for name in names[1 : None if violated else -1]:
        sketch.rule(f"choose_{name}", {pick: names[0]}, {pick: name})
    first = sketch.once("first", {pick: names[stream.between(1, 5)]}, {pick: names[0]})
    sketch.is_ordered = True
    return sketch.once("second", first | {pick: names[-1 - violated * stream.between(0, 2)]}, {})


def far_apart(sketch: Sketch, turn: int, violated: bool) -> Values:
    """A small race whose rules and fields lie a word's width apart, so that a bit mask takes them for one another."""
    name, (before, after) = sketch.choice("shared", 2)
    goal = sketch.once("writer", {}, {name: after}) | sketch.once("reader", {name: before}, {})
    goal |= sketch.once("bystander", {}, {})
    goal = sketch.once("observer", goal | {name: after if violated else before}, {})
    live, fields, (off, on) = sketch.stream.shuffled(sketch.rules), sketch.initial, sketch.values(2)
    sketch.rules, sketch.initial, sketch.is_ordered = [], {}, True
    gap = _WORD // (1 + turn % 2) - 1
    for own, start in fields.items():
        sketch.initial |= {f"unused{len(sketch.initial) + number}_": off for number in range(gap)} | {own: start}
    unused = [each for each in sketch.initial if each not in fields]
    for rule in live:
        for _ in range(gap):
            at = len(sketch.rules) % len(unused)
            sketch.rules.append(Rule(f"never{len(sketch.rules)}", {unused[at]: on}, {unused[at - 1]: on}))
        sketch.rules.append(rule)
    return goal
