"""Tasks with too many states to search while generating. Each comes with its trace or its proof."""

from collections.abc import Callable
from itertools import combinations
from math import prod
from typing import NamedTuple

from .sketch import Sketch, Values


class Known(NamedTuple):
    goal: Values
    states: int
    labels: list[str] | None = None  # of a shortest counterexample
    cubes: list[Values] | None = None


Builder = Callable[[Sketch, int, bool], Known]  # takes the number of states to aim for


def _sizes(sketch: Sketch, states: int, low: int, high: int) -> list[int]:
    """Factors from `low` to about `high`, whose product is `states` or up to a fifteenth more."""
    while True:
        sizes: list[int] = []
        while prod(sizes) * (high + 2) < states:
            sizes.append(sketch.stream.between(low, high))
        sizes.append(max(2, -(-states // prod(sizes))))
        if 15 * prod(sizes) <= 16 * states + 60:
            return sizes


def needle(sketch: Sketch, states: int, violated: bool) -> Known:
    """An odometer: one path through every state, so a search that loses any state loses the violation."""
    stream, sizes = sketch.stream, _sizes(sketch, states, *((7, 11) if states > 2000 else (3, 7)))
    digits, labels = list[tuple[str, list[int]]](), list[str]()
    for place, size in enumerate(sizes):
        stride, first = stream.pick([1, 1, -1, 2, 3, -5]), stream.between(-4, 4)
        name, values = sketch.field("abcdefghij"[place], first), [first + stride * step for step in range(size)]
        full, wrapped = {each: own[-1] for each, own in digits}, {each: own[0] for each, own in digits}
        counts, lower, labels = stream.chance(0.5), labels, list(labels)
        for step in range(1, size):
            update = sketch.add(stride) if counts else values[step]
            sketch.rule(f"{name}{step}", {name: values[step - 1], **full}, {name: update, **wrapped})
            labels += [f"{name}{step}", *lower]
        digits.append((name, values))
    return Known({name: values[-1] for name, values in digits}, prod(sizes), labels)


def tree(sketch: Sketch, states: int, violated: bool) -> Known:
    """Choices made one after another: a shallow search with a wide frontier, and one way to each state."""
    stream, sizes = sketch.stream, _sizes(sketch, states * 3 // 4, 3, 6)
    turn, turns = sketch.choice("turn", len(sizes) + 1)
    goal, labels, cubes = Values(), list[str](), list[Values]()
    for level, size in enumerate(sizes):
        name, (unset, *options) = sketch.choice(f"pick{'abcdefghijkl'[level]}", size + 1)
        for number, option in enumerate(options):
            sketch.rule(f"{name}{number}", {turn: turns[level], name: unset}, {turn: turns[level + 1], name: option})
        wanted = stream.between(0, size - 1)
        goal[name] = options[wanted] if violated or level else unset
        labels.append(f"{name}{wanted}")
        cubes += [{turn: turns[: level + 1], name: options}, {turn: turns[level + 1 :], name: unset}]
    total = sum(prod(sizes[:level]) for level in range(len(sizes) + 1))
    return Known(goal, total, labels) if violated else Known(goal, total, cubes=cubes)


def crowd(sketch: Sketch, states: int, violated: bool) -> Known:
    """Workers that go their own ways, and share one lock. It is safe, so a search must see every interleaving."""
    stream, sizes = sketch.stream, _sizes(sketch, states * 4 // 9, 3, 6)
    lock, (free, *owners) = sketch.choice("lock", len(sizes) + 1)
    inside, cubes = {}, list[Values]()
    for number, (size, me) in enumerate(zip(sizes, owners, strict=True)):
        name, places = sketch.choice(f"worker_{'abcdefghijkl'[number]}", size + 1)
        for step in range(size - 1):
            sketch.rule(f"{name}_step{step + 1}", {name: places[step]}, {name: places[step + 1]})
        sketch.rule(f"{name}_enters", {name: places[size - 1], lock: free}, {name: places[size], lock: me})
        sketch.rule(f"{name}_leaves", {name: places[size]}, {name: places[stream.between(0, 1)], lock: free})
        inside[name] = places[size]
        cubes.append({name: places[size], lock: [other for other in (free, *owners) if other != me]})
    total = prod(sizes) + sum(prod(sizes) // size for size in sizes)
    return Known(dict(stream.pick(list(combinations(inside.items(), 2)))), total, cubes=cubes)
