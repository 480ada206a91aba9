"""Episodes in which one variable is read exactly once, from an odd corner of the grammar.

A checker decides from such reads what is dead, what is never read and what is safe to reorder. If it overlooks this
one, the value that is seen at the other end is wrong, or one of the two values is never seen.
"""

from collections.abc import Callable

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN, values_of
from .features import may_measure_channels
from .readings import SMALL, Reading, wrapped
from .sinks import Sink, Sinks, after_a_private_step, seen_by, through_a_channel
from .sketch import Sketch
from .statements import PROBE, Statements, Writer

_ONE = m.Number(1)

Scene = tuple[Statements, Sink]  # what the storer does, and what the reader does


def _holder(sketch: Sketch, first: int) -> tuple[m.Variable, m.Place]:
    """A variable, and the small integer somewhere in it."""
    variable, path = m.Variable(sketch.name("f"), SMALL, (m.Number(first),)), list[m.Expression | str]()
    for _ in range(2):
        if sketch.wants("arrays", 0.25) and not isinstance(variable.type, m.Array):
            variable = m.Variable(variable.name, m.Array(m.Integer(0, 1), variable.type), variable.initial)
            path.insert(0, m.Number(sketch.stream.between(0, 1)))
        if sketch.wants("records", 0.2):
            path.insert(0, variable.name)
            fields = sketch.stream.shuffled([variable, sketch.variable(sketch.scalar(), "f")])
            variable = m.Variable(sketch.name("f"), m.Record(sketch.name("Rec"), tuple(fields)))
    name = sketch.name("h")
    sketch.unread.add(name)
    return m.Variable(name, variable.type, variable.initial), m.Place(name, tuple(path))


def _stored(writer: Writer, place: m.Place, value: int) -> Statements:
    assign = m.Assign(place, m.Number(value))
    ways: list[Callable[[], Statements]] = [lambda: [assign], lambda: after_a_private_step(writer, [assign])]
    if writer.sketch.has("channels"):
        ways.append(lambda: through_a_channel(writer, SMALL, assign.value, place))
    return writer.stream.pick(ways)()


def _through_a_variable(reader: Writer, storer: Writer) -> Scene:
    sketch, stream = reader.sketch, reader.stream
    before, after = stream.sample(values_of(SMALL), 2)
    variable, place = _holder(sketch, before)
    is_local = reader is storer and stream.chance(0.8)
    (reader.actor.variables if is_local else sketch.variables).append(variable)
    store = _stored(storer, place, after)
    if is_local and stream.chance(0.4):  # a checker may clear a local after what it takes for the last read
        store.append(m.Await(m.operation("==", place, m.Number(after))))
    return store, Sinks(reader, wrapped(reader, Reading(place, before, after))).drawn()


def _through_a_channel(reader: Writer, storer: Writer) -> Scene:
    """The store is a send, which the reader measures or may receive."""
    sketch = reader.sketch
    channel = sketch.add_global(m.Variable(sketch.name("c"), m.Channel(1, (BOOLEAN,))))
    sketch.unread.add(channel.name)
    send: Statements = [m.Send(channel, (m.TRUE,))]
    if not may_measure_channels(sketch.features) or sketch.stream.chance(0.3):
        seen = seen_by(reader)
        options = (m.Receive(channel, (m.Match(m.TRUE),)), m.Assign(seen, _ONE)), (m.SKIP,)
        return send, Sink([m.If(tuple(sketch.stream.shuffled(options)))], seen, 1)
    look = m.operation("len", channel)
    if sketch.wants("polls", 0.4):
        look = m.operation("count", m.Poll(channel, (m.Match(m.TRUE),), sketch.wants("random-receives")))
    return send, Sinks(reader, wrapped(reader, Reading(look, 0, 1))).drawn()


def _through_a_window(reader: Writer, storer: Writer) -> Scene:
    """The storer sets a variable at the very end of an atomic block, and clears it in its next step."""
    sketch, seen = reader.sketch, seen_by(reader)
    shared = sketch.add_global(m.Variable(sketch.name("h"), SMALL))
    sketch.unread.add(shared.name)
    last = storer.ending_with(m.Assign(shared, _ONE))
    window: Statements = [m.Atomic((m.Assign(shared, m.Number(2)), last)), m.Assign(shared, m.Number(0))]
    return window, Sink([m.Assign(seen, shared)], seen, 1)


def _scene(reader: Writer, storer: Writer) -> Scene:
    if reader is not storer and reader.sketch.wants("channels", 0.2):
        return _through_a_channel(reader, storer)
    if reader is not storer and reader.sketch.wants("atomic", 0.25):
        return _through_a_window(reader, storer)
    return _through_a_variable(reader, storer)


def dependence(reader: Writer, storer: Writer) -> None:
    """With two processes the store may come before or after the read. With one, the variable may be a local."""
    store, sink = _scene(reader, storer)
    storer.actor.body += store
    reader.add(sink.statements)


def relay(reader: Writer, storer: Writer) -> None:
    """Many of those in a row. The reader goes on only after one order of each, so its end needs them all.

    A step that is wrongly taken for safe is taken at once. That loses an order only if the other process could not have
    moved earlier, so each suspect step comes straight after the step that lets the other process go.
    """
    sketch, stream = reader.sketch, reader.stream
    turn = sketch.add_global(m.Variable(sketch.name("turn"), m.Integer(0, 15)))
    sketch.unread.add(turn.name)
    for number in range(1, stream.between(5, 7) + 1):
        if stream.chance(0.45):
            store, sink = _scene(reader, reader)
            reader.actor.body += [*store, *sink.statements, PROBE]
        store, sink = _scene(reader, storer)
        wanted = sink.if_late if sink.if_early is None or stream.chance(0.75) else sink.if_early
        first, second = (reader, storer) if wanted == sink.if_late else (storer, reader)
        if first is storer:  # it waits until the reader has finished the round before
            reader.actor.body.append(m.Assign(turn, m.Number(2 * number - 1)))
            storer.actor.body.append(m.Await(m.operation("==", turn, m.Number(2 * number - 1))))
        first.actor.body.append(m.Assign(turn, m.Number(2 * number)))
        second.actor.body.append(m.Await(m.operation(">=", turn, m.Number(2 * number))))
        storer.actor.body += store
        reader.actor.body += [*sink.statements, m.Await(m.operation("==", sink.seen, m.Number(wanted)))]
