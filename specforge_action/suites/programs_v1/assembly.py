"""Draws a whole program, but for its property."""

from collections.abc import Collection
from math import prod
from typing import Any

from ...kinds.program import model as m
from ..stream import Stream
from .episodes import EPISODES
from .expressions import Expressions, is_data
from .sketch import Actor, Sketch
from .statements import PROBE, Writer, add_function, add_procedure

_NAMES = ("P", "Q", "R")
_MOST_EPISODES = 12
_JUMPED_FROM = (m.Loop, m.While, m.For, m.CountUp)


def drawn_program(stream: Stream, features: Collection[str], shape: str, room: int) -> m.Program:
    """`room` limits the product of the processes' lengths, which is a guess at the number of states."""
    sketch = Sketch(stream, features)
    for _ in range(stream.between(2, 4)):
        sketch.add_global(sketch.variable(sketch.data_type()))
    for feature, add in (("functions", add_function), ("procedures", add_procedure)):
        for _ in range(stream.between(1, 2) if sketch.has(feature) else 0):
            add(sketch)
    _add_actors(sketch, EPISODES[shape].needs_two)
    writers = [Writer(sketch, actor) for actor in sketch.actors]
    usable = [name for name, kind in EPISODES.items() if all(map(sketch.has, kind.needs))]
    usable = [name for name in usable if len(writers) > 1 or not EPISODES[name].needs_two]
    for name in [shape, *(stream.pick(usable) for _ in range(_MOST_EPISODES))]:
        one, *others = stream.shuffled(writers)
        EPISODES[name].episode(one, next(iter(others), one))
        if prod((_length(each.actor.body) + 1) ** each.actor.copies for each in writers) > room:
            break
    for writer in writers:
        _finish(writer)
    _add_starter(sketch)
    return m.rewritten(_without_unused(sketch.program()), _with_landings)


def _length(body: Any) -> int:
    """About how many steps other processes can see."""
    steps = (1 if isinstance(each, m.Block | m.Atomic) else 1 + sum(map(_length, m.bodies_of(each))) for each in body)
    return sum(steps)


def _add_actors(sketch: Sketch, needs_two: bool) -> None:
    stream = sketch.stream
    names = _NAMES[: stream.pick([2, 2, 2, 2, 3] if needs_two else [1, 1, 2, 2, 2, 2, 3])]
    for name in names:
        has_copies = name == names[0] and len(names) < len(_NAMES) and sketch.has("copies")
        actor = Actor(name, 1 + has_copies, is_started=sketch.wants("started-processes", 0.7))
        for _ in range(stream.between(0, 2) if actor.is_started else 0):
            if not m.every(m.Array, of_type := sketch.data_type(0, 0.15)):
                actor.parameters.append(m.Variable(sketch.name("p"), of_type))
        for _ in range(stream.between(0, 2)):
            sketch.add_local(actor, sketch.variable(sketch.data_type(0.2, 0.15)))
        if has_copies and not actor.is_started and not sketch.wants("symmetry", 1):
            sketch.add_local(actor, m.Variable(sketch.name("me"), m.Integer(0, 1), (m.SELF,)), is_reserved=True)
        actor.priority = stream.between(1, 3) if sketch.has("priorities") else 1
        sketch.actors.append(actor)


def _finish(writer: Writer) -> None:
    sketch, actor, stream = writer.sketch, writer.actor, writer.stream
    if not actor.body:
        actor.body += writer.some(1)
    if actor.body[-1] != PROBE:
        actor.body.append(PROBE)
    if sketch.wants("provided", 0.5):
        draw = Expressions(sketch, Actor("", is_process=False))
        draw.may_poll = False
        actor.provided = m.operation("or", draw.condition(0), draw.condition(0))
    if stream.chance(0.15):  # it stays, as a server does
        actor.body.append(m.Labelled(sketch.name("end"), (m.Loop(((writer.guard(), writer.assignment()),)),)))
    plain = [at for at, each in enumerate(actor.body) if at and isinstance(each, m.Assign | m.Await | m.Receive)]
    plain = [at for at in plain if not m.every(m.LinkTo, actor.body[at])]
    for at in stream.sample(plain, 2):
        may_rest = not isinstance(actor.body[at], m.Assign) and sketch.wants("deadlock", 0.4)
        if may_rest or sketch.has("label-references"):
            actor.body[at] = m.Labelled(sketch.name("end" if may_rest else "L"), (actor.body[at],))


def _add_starter(sketch: Sketch) -> None:
    started, stream = [actor for actor in sketch.actors if actor.is_started], sketch.stream
    if not started:
        return
    starter = Actor(m.STARTER)
    writer = Writer(sketch, starter)
    starts: list[m.Statement] = [
        m.Start(actor.name, copy, tuple(_argument(writer, each.type) for each in actor.parameters))
        for actor in started
        for copy in range(actor.copies)
    ]
    starter.body += [writer.assignment()] if stream.chance(0.3) else []
    starter.body += [m.Atomic(tuple(starts))] if sketch.wants("atomic", 0.7) else starts
    can_wait = not sketch.has("priorities") and not any(actor.provided for actor in sketch.actors)
    if can_wait and stream.chance(0.5):
        starter.body += [m.Join(), PROBE]
    sketch.actors.insert(0 if m.Join() in starter.body else stream.between(0, len(sketch.actors)), starter)


def _argument(writer: Writer, of_type: m.Type) -> m.Expression:
    value, sketch = writer.draw.of(of_type, 0), writer.sketch
    is_length = isinstance(value, m.Operation) and value.symbol == "len"
    is_barred = isinstance(of_type, m.Enumeration) and not sketch.has("enum-arguments")
    is_barred |= is_length and not sketch.has("length-arguments")
    is_barred |= bool(m.names_in(value)) and not sketch.has("global-arguments")
    if not is_barred:
        return value
    return sketch.value(of_type) if is_data(of_type) else sketch.add_local(writer.actor, sketch.variable(of_type))


def _without_unused(program: m.Program) -> m.Program:
    """Without the functions and procedures that nothing calls."""
    kept: list[Any] = []
    for each in (*program.functions, *program.procedures)[::-1]:
        uses = [node for node in m.walk((program.processes, *kept)) if isinstance(node, m.Apply | m.Call)]
        if any(use.name == each.name for use in uses):
            kept.insert(0, each)
    functions = tuple(each for each in kept if isinstance(each, m.Function))
    return m.Program(program.processes, program.variables, functions, tuple(kept[len(functions) :]))


def _with_landings(node: m.Node) -> m.Node:
    """Promela allows no jump to a block, so a step goes between a block and a loop that may come before it."""

    def padded(body: m.Body) -> m.Body:
        new: list[m.Statement] = []
        for statement in body:
            if new and isinstance(statement, m.Block) and any(isinstance(n, _JUMPED_FROM) for n in m.walk(new[-1])):
                new += [] if isinstance(new[-1], m.Block) else [m.SKIP]
            new.append(statement)
        return tuple(new)

    if isinstance(node, m.If | m.Loop):
        return type(node)(tuple(map(padded, node.options)))
    fields = [
        padded(value) if name in ("body", "escape") and isinstance(value, tuple) else value
        for name, value in vars(node).items()
    ]
    return m.with_parts(node, fields)
