"""A program's processes: their variables, how they start and how they end."""

from ...kinds.program import model as m
from .expressions import Expressions, is_data
from .sketch import Actor, Sketch
from .statements import PROBE, Statements, Writer

_NAMES = ("P", "Q", "R")
_PRIORITIES = m.Integer(1, 3)


def add_actors(sketch: Sketch, counts: list[int]) -> None:
    stream = sketch.stream
    names = _NAMES[: stream.pick(counts)]
    sketch.has_fixed_pids = sketch.wants("atomic", 0.5)
    for name in names:
        has_copies = name == names[0] and len(names) < len(_NAMES) and sketch.has("copies")
        actor = Actor(name, 1 + has_copies, is_started=sketch.wants("started-processes", 0.7))
        actor.knows_itself = (sketch.has_fixed_pids or not actor.is_started) and not (
            has_copies and sketch.has("symmetry")
        )
        for _ in range(stream.between(0, 3) if actor.is_started else 0):
            if not m.every(m.Array, of_type := sketch.data_type(0, 0.15)):
                actor.parameters.append(m.Variable(sketch.name("p"), of_type))
        for _ in range(stream.between(0, 2)):
            sketch.add_local(actor, sketch.variable(sketch.data_type(0.2, 0.15)))
        if actor.knows_itself and (has_copies or stream.chance(0.15)):
            sketch.add_local(actor, m.Variable(sketch.name("seen"), m.Integer(0, 1), (m.SELF,)), is_reserved=True)
        if stream.chance(0.3):
            _add_computed_local(sketch, actor)
        if sketch.wants("priorities", 0.8):
            sketch.add_local(
                actor, m.Variable(m.PRIORITY, _PRIORITIES, (sketch.value(_PRIORITIES),)), stream.chance(0.5)
            )
        sketch.actors.append(actor)


def _add_computed_local(sketch: Sketch, actor: Actor) -> None:
    """From its parameters, or from globals if the process runs from the start."""
    of_type = sketch.integer()
    draw = Expressions(sketch, Actor("", borrowed=actor.parameters, is_process=False, is_private=actor.is_started))
    value = draw.of(of_type, 1)
    if not m.every(m.Apply, value):
        sketch.add_local(actor, m.Variable(sketch.name("seen"), of_type, (value,)))


def finish(writer: Writer) -> None:
    sketch, actor, stream = writer.sketch, writer.actor, writer.stream
    if not actor.body:
        actor.body += writer.some(1)
    if actor.body[-1] != PROBE:
        actor.body.append(PROBE)
    if stream.chance(0.15):  # it stays, as a server does
        actor.body.append(m.Labelled(sketch.name("end"), (m.Loop(((writer.guard(), writer.assignment()),)),)))
    kinds = (m.Assign, m.Await, m.Receive, m.Send, m.If, m.Atomic, m.Call)
    plain = [at for at, each in enumerate(actor.body) if isinstance(each, kinds) and not m.every(m.LinkTo, each)]
    for at in stream.sample(plain, 2) if sketch.has("label-references") else ():
        actor.body[at] = m.Labelled(sketch.name("L"), (actor.body[at],))


def add_spinner(sketch: Sketch) -> None:
    """It can always take a step that nothing else sees, so a reduction must take care to let the others move."""
    actor, stream = Actor("Spinner"), sketch.stream
    flag = sketch.add_local(actor, m.Variable(sketch.name("b"), m.Boolean()))
    steps: m.Body = (m.Assign(flag, m.operation("not", flag)),)
    if stream.chance(0.6):
        steps += (m.If(((m.Await(flag),), (m.Await(m.operation("not", flag)),))),)
    if sketch.wants("atomic", 0.6):
        steps = (m.Atomic(steps),)
    elif sketch.wants("blocks"):
        steps = (m.Block(steps),)
    actor.body.append(m.Loop((steps,)))
    sketch.actors.insert(stream.pick([0, *[len(sketch.actors)] * 3]), actor)


def add_starts(sketch: Sketch) -> None:
    started, stream = [actor for actor in sketch.actors if actor.is_started], sketch.stream
    if not started:
        return
    active, starter = [actor for actor in sketch.actors if not actor.is_started], Actor(m.STARTER)
    if not sketch.has_fixed_pids and len(started) > 1 and started[-1].copies == 1 and stream.chance(0.4):
        parent = started[-2]
        if parent.copies == 1:  # it starts the last, before anything that may wait for that one
            links = sum(isinstance(each.type, m.Link) for each in parent.variables)
            parent.body[links:links] = _starts(Writer(sketch, parent), [started.pop()])
    writer = Writer(sketch, starter)
    starter.body += writer.one(1) if stream.chance(0.5) else []
    starts = _starts(writer, started)
    if sketch.has_fixed_pids:
        starter.body += [m.Atomic(tuple(starts)), PROBE] if len(starts) > 1 else [*starts, PROBE]
        sketch.actors[:] = [*active, starter, *started]
    else:
        if len(starts) == 1 and stream.chance(0.4):
            starts = [m.If((tuple(starts), (m.SKIP, PROBE)))]
        starter.body += (
            [m.Atomic(tuple(starts))] if sketch.wants("atomic", 0.4) and PROBE not in m.walk(tuple(starts)) else starts
        )
        sketch.actors.insert(stream.pick([0, stream.between(0, len(sketch.actors))]), starter)
    can_wait = (
        not sketch.has("priorities")
        and not sketch.has("invariants")
        and not any(actor.provided for actor in sketch.actors)
    )
    if can_wait and sketch.actors[0] is starter and stream.chance(0.6):
        starter.body += [m.Join(), PROBE]


def _starts(writer: Writer, actors: list[Actor]) -> Statements:
    sketch, starts = writer.sketch, Statements()
    for actor in actors:
        for copy in range(actor.copies):
            arguments, result = tuple(_argument(writer, each.type) for each in actor.parameters), None
            if sketch.has_fixed_pids and writer.stream.chance(0.6):
                result = sketch.add_local(
                    writer.actor, m.Variable(sketch.name("seen"), m.Integer(0, 7)), is_reserved=True
                )
            starts.append(m.Start(actor.name, copy, arguments, result))
    return starts


def _argument(writer: Writer, of_type: m.Type) -> m.Expression:
    sketch = writer.sketch
    if not is_data(of_type) or writer.stream.chance(0.3):
        own = sketch.add_local(writer.actor, sketch.variable(of_type))
        return own if not isinstance(of_type, m.Enumeration) or sketch.has("enum-arguments") else sketch.value(of_type)
    value = writer.draw.of(of_type, writer.stream.between(0, 1))
    is_barred = isinstance(of_type, m.Enumeration) and not sketch.has("enum-arguments")
    is_barred |= bool(m.names_in(value) or m.every(m.Apply, value)) and not sketch.has("global-arguments")
    return sketch.value(of_type) if is_barred else value
