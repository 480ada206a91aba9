"""Statements that use a reading once, and leave a local to show which of its two values they met."""

from collections.abc import Callable
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN, values_of
from .readings import SMALL, Reading, may_index, private
from .statements import Statements, Writer, plus

_ONE, _TWO = m.Number(1), m.Number(2)


class Sink(NamedTuple):
    statements: Statements
    seen: m.Place
    if_late: int  # what that local can be only if the store came first
    if_early: int | None = None  # and only if it didn't


def own_channel(writer: Writer, field: m.Type) -> m.Place:
    """Only this process uses it, so a global one can be declared exclusive."""
    channel, sketch = m.Channel(1, (field,)), writer.sketch
    if not sketch.wants("channel-assertions", 0.8):
        return private(writer, channel)
    place = sketch.add_global(m.Variable(sketch.name("c"), channel))
    sketch.unread.add(place.name)
    return place


def through_a_channel(writer: Writer, field: m.Type, value: m.Expression, target: m.Place) -> Statements:
    channel = own_channel(writer, field)
    return [m.Send(channel, (value,)), m.Receive(channel, (target,))]


def after_a_private_step(writer: Writer, statements: Statements) -> Statements:
    body = (m.Assign(private(writer, BOOLEAN), m.TRUE), *statements)
    holders = [holder for feature, holder in (("blocks", m.Block), ("atomic", m.Atomic)) if writer.sketch.has(feature)]
    return [writer.stream.pick(holders)(body)] if holders else list(body)


def seen_by(writer: Writer, of_type: m.Type = SMALL) -> m.Place:
    sketch = writer.sketch
    return sketch.add_local(writer.actor, m.Variable(sketch.name("seen"), of_type), is_reserved=True)


class Sinks:
    def __init__(self, writer: Writer, reading: Reading) -> None:
        self._writer, self._sketch, self._stream = writer, writer.sketch, writer.stream
        self._value, self._before, self._after = reading
        self._type = m.Integer(0, values_of(writer.draw.type_of(self._value))[-1])
        self._is_late = m.operation("==", self._value, m.Number(self._after))

    def drawn(self) -> Sink:
        ways: list[tuple[str, Callable[[], Sink]]] = [
            *(("", self._assigned), ("", self._assigned), ("", self._branch), ("", self._grouped), ("", self._grouped)),
            *(("channels", self._matched), ("channels", self._sent), ("channels", self._sent)),
            *(("scoped-variables", self._scoped), ("escapes", self._escaped)),
            *(("for-loops", self._looped), ("choices", self._counted)),
        ]
        ways += [("", self._indexed)] * 2 * may_index(self._sketch, self._value)
        return self._stream.pick([way for feature, way in ways if not feature or self._sketch.has(feature)])()

    def _copied(self, statements: Callable[[m.Place], Statements]) -> Sink:
        seen = seen_by(self._writer, self._type)
        return Sink(statements(seen), seen, self._after, self._before)

    def _assigned(self) -> Sink:
        return self._copied(lambda seen: [m.Assign(seen, self._value)])

    def _sent(self) -> Sink:
        return self._copied(lambda seen: through_a_channel(self._writer, self._type, self._value, seen))

    def _scoped(self) -> Sink:
        variable = m.Variable(self._sketch.name("t"), self._type, (self._value,))
        return self._copied(lambda seen: [m.Scoped(variable, (m.Assign(seen, m.Place(variable.name)),))])

    def _branch(self) -> Sink:
        seen, is_early = seen_by(self._writer), m.operation("!=", self._value, m.Number(self._after))
        other = m.Else() if self._stream.chance(0.5) else m.Await(is_early)
        options = (m.Await(self._is_late), m.Assign(seen, _ONE)), (other, m.Assign(seen, _TWO))
        return Sink([m.If(options)], seen, 1, 2)

    def _grouped(self) -> Sink:
        inner = self._stream.pick([self._assigned, self._branch])()
        if self._stream.chance(0.5):  # in an option that is not the first
            never = private(self._writer, BOOLEAN)
            guard = m.Else() if self._stream.chance(0.5) else m.Await(m.operation("not", never))
            inner = inner._replace(statements=[m.If(((m.Await(never),), (guard, *inner.statements)))])
        return inner._replace(statements=after_a_private_step(self._writer, inner.statements))

    def _indexed(self) -> Sink:
        index, late, last = self._value, self._after, self._type.high
        if last > SMALL.high:
            index, late, last = m.operation("count", self._is_late), 1, 1
        name = seen_by(self._writer, m.Array(m.Integer(0, last), SMALL)).name
        store: Statements = [m.Assign(m.Place(name, (index,)), _ONE)]
        if self._sketch.wants("channels", 0.25):
            store = through_a_channel(self._writer, SMALL, _ONE, m.Place(name, (index,)))
        return Sink(store, m.Place(name, (m.Number(late),)), 1, 0)

    def _matched(self) -> Sink:
        channel, pattern, seen = own_channel(self._writer, self._type), (m.Match(self._value),), seen_by(self._writer)
        anywhere = self._sketch.wants("random-receives", 0.4)
        look: m.Statement = m.Receive(channel, pattern, anywhere)
        if self._sketch.wants("polls") and "channel-assertions" not in self._sketch.features:
            look = m.Await(m.Poll(channel, pattern, anywhere))
        return Sink(
            [m.Send(channel, (m.Number(self._after),)), m.If(((look, m.Assign(seen, _ONE)), (m.SKIP,)))], seen, 1
        )

    def _escaped(self) -> Sink:
        seen = seen_by(self._writer)
        return Sink([m.Unless((m.Assign(seen, _ONE),), (m.Await(self._is_late), m.Assign(seen, _TWO)))], seen, 2, 1)

    def _looped(self) -> Sink:
        seen, last = seen_by(self._writer), m.operation("count", self._is_late)
        return Sink([m.For(self._writer.counter(2), 1, last, (plus(seen, 1),))], seen, 1, 0)

    def _counted(self) -> Sink:
        seen = seen_by(self._writer)
        return Sink([m.CountUp(seen, 0, m.operation("count", self._is_late))], seen, 1)
