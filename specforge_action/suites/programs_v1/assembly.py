"""Draws a whole program, but for its property."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from ...kinds.program import model as m
from ..stream import Stream
from .episodes import EPISODES, RELAY
from .processes import add_actors, add_spinner, add_starts, finish
from .sketch import Sketch
from .statements import Writer, add_function, add_procedure

_MOST_EPISODES, _MOST_ALONE = 12, 5
_JUMPED_FROM = (m.Loop, m.While, m.For, m.Each, m.CountUp)


def drawn_program(stream: Stream, features: Collection[str], shape: str, room: int) -> tuple[m.Program, set[str]]:
    """With the variables that no property may read. `room` limits the product of the processes' lengths."""
    sketch = Sketch(stream, features)
    for _ in range(stream.between(2, 4)):
        sketch.add_global(sketch.variable(sketch.data_type()))
    for feature, add in (("functions", add_function), ("procedures", add_procedure)):
        for _ in range(stream.between(0, 2) if sketch.has(feature) else 0):
            add(sketch)
    add_actors(
        sketch, [2] if shape == RELAY else [2, 2, 2, 2, 3] if EPISODES[shape].needs_two else [1, 2, 2, 2, 2, 2, 3]
    )
    writers = [Writer(sketch, actor) for actor in sketch.actors]
    if shape == RELAY:
        EPISODES[shape].episode(*stream.shuffled(writers))
    else:
        if len(writers) > 1 and stream.chance(0.8):
            _add_prologue(writers)
        _add_episodes(writers, shape, room)
    for writer in writers:
        finish(writer)
    add_starts(sketch)
    if stream.chance(0.12) and not any(map(sketch.has, ("timeouts", "priorities", "started-processes"))):
        add_spinner(sketch)
    return m.rewritten(_without_unused(sketch.program()), _with_landings), sketch.unread


def _usable(sketch: Sketch, has_two: bool) -> list[str]:
    kinds = {name: kind for name, kind in EPISODES.items() if has_two or not kind.needs_two}
    return [name for name, kind in kinds.items() if all(map(sketch.has, kind.needs)) for _ in range(kind.weight)]


def _add_prologue(writers: Sequence[Writer]) -> None:
    """One process works alone while the others wait, which adds statements without multiplying states."""
    first, sketch = writers[-1], writers[-1].sketch
    for _ in range(first.stream.between(2, _MOST_ALONE)):
        EPISODES[first.stream.pick(_usable(sketch, has_two=False))].episode(first, first)
    ready = sketch.add_global(m.Variable(sketch.name("ready"), m.Boolean()), is_reserved=True)
    for writer in writers:
        writer.actor.body.append(m.Assign(ready, m.TRUE) if writer is first else m.Await(ready))


def _add_episodes(writers: Sequence[Writer], shape: str, room: int) -> None:
    stream, usable = writers[0].stream, _usable(writers[0].sketch, len(writers) > 1)
    starts = [_length(each.actor.body) for each in writers]
    for name in [shape, *(stream.pick(usable) for _ in range(_MOST_EPISODES))]:
        one, *others = stream.shuffled(writers)
        is_alone = not others or (not EPISODES[name].needs_two and stream.chance(0.2))
        EPISODES[name].episode(one, one if is_alone else others[0])
        lengths = [_length(each.actor.body) - start + 1 for each, start in zip(writers, starts, strict=True)]
        if prod(length**each.actor.copies for length, each in zip(lengths, writers, strict=True)) > room:
            break


def _length(body: m.Body | list[m.Statement]) -> int:
    """About how many steps other processes can see."""
    return sum(1 if isinstance(it, m.Block | m.Atomic) else 1 + sum(map(_length, m.bodies_of(it))) for it in body)


def _without_unused(program: m.Program) -> m.Program:
    """Without the functions and procedures that nothing calls."""
    kept: list[Any] = []
    used = {node.name for node in m.walk(program.processes) if isinstance(node, m.Apply | m.Call)}
    for each in (*program.functions, *program.procedures)[::-1]:
        if m.parts(each)[0] in used:
            kept.insert(0, each)
            used |= {node.name for node in m.walk(each) if isinstance(node, m.Apply | m.Call)}
    functions = tuple(each for each in kept if isinstance(each, m.Function))
    return replace(program, functions=functions, procedures=tuple(kept[len(functions) :]))


def _with_landings(node: m.Node) -> m.Node:
    """Promela allows no jump to a block, so a step goes between a block and a loop that may come before it."""

    def padded(body: m.Body) -> m.Body:
        new: list[m.Statement] = []
        for statement in body:
            may_be_jumped_to = isinstance(statement, m.Block) and new and not isinstance(new[-1], m.Block)
            if may_be_jumped_to and any(isinstance(each, _JUMPED_FROM) for each in m.walk(new[-1])):
                new.append(m.SKIP)
            new.append(statement)
        return tuple(new)

    if isinstance(node, m.If | m.Loop):
        return type(node)(tuple(map(padded, node.options)))
    has_body = isinstance(node, m.Statement | m.Process) and hasattr(node, "body")
    return replace(node, body=padded(node.body)) if has_body else node  # type: ignore[attr-defined, call-arg]
