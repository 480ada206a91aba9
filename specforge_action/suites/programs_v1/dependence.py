"""Episodes in which one variable is read exactly once, from an odd corner of the grammar.

A checker decides from such reads what is dead, what is never read and what is safe to reorder. If it overlooks this
one, the value that is seen at the other end is wrong, or one of the two values is never seen.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.operators import BINARY
from ...kinds.program.evidence.scope import BOOLEAN, values_of
from .sketch import Sketch
from .statements import Statements, Writer

_ZERO, _ONE = m.Number(0), m.Number(1)
_SMALL = m.Integer(0, 3)


class _Reading(NamedTuple):
    expression: m.Expression
    before: int  # its value before the store, and after it
    after: int


def _private(writer: Writer, of_type: m.Type, *initial: m.Expression) -> m.Place:
    sketch = writer.sketch
    place = sketch.add_local(writer.actor, m.Variable(sketch.name("h"), of_type, initial))
    sketch.unread.add(place.name)
    return place


def _holder(sketch: Sketch, first: int) -> tuple[m.Variable, m.Place]:
    """A variable, and the small integer somewhere in it."""
    variable, path = m.Variable(sketch.name("f"), _SMALL, (m.Number(first),)), list[m.Expression | str]()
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
    sketch, assign = writer.sketch, m.Assign(place, m.Number(value))
    ways: list[Callable[[], Statements]] = [lambda: [assign]] * 2
    if sketch.has("channels"):
        ways.append(lambda: _through_a_channel(writer, _SMALL, assign.value, place))
    ways += [lambda: _after_a_private_step(writer, [assign])]
    return writer.stream.pick(ways)()


def _through_a_channel(writer: Writer, field: m.Type, value: m.Expression, target: m.Place) -> Statements:
    channel = _private(writer, m.Channel(1, (field,)))
    return [m.Send(channel, (value,)), m.Receive(channel, (target,))]


def _after_a_private_step(writer: Writer, statements: Statements) -> Statements:
    body = (m.Assign(_private(writer, BOOLEAN), m.TRUE), *statements)
    holders = [holder for feature, holder in (("blocks", m.Block), ("atomic", m.Atomic)) if writer.sketch.has(feature)]
    return [writer.stream.pick(holders)(body)] if holders else list(body)


def _may_index(sketch: Sketch, index: m.Expression) -> bool:
    is_local = m.names_in(index).isdisjoint(each.name for each in sketch.variables)
    return sketch.has("arrays") and (is_local or sketch.has("global-indexes"))


def _wrappings(writer: Writer, reading: _Reading) -> Iterator[Callable[[], _Reading]]:
    """Each gives a larger expression round the reading, which is never negative. Its two values may have become one."""
    sketch, stream, (inner, before, after) = writer.sketch, writer.stream, reading
    top = values_of(writer.draw.type_of(inner))[-1]

    def with_constant(symbol: str, number: int, is_first: bool) -> _Reading:
        order = 1 if is_first else -1
        values = (int(BINARY[symbol](*(each, number)[::order])) for each in (before, after))
        whole = m.Operation(symbol, (inner, m.Number(number))[::order])
        return _Reading(m.operation("count", whole) if writer.draw.type_of(whole) == BOOLEAN else whole, *values)

    def compared() -> _Reading:
        return with_constant(
            stream.pick(["==", "!=", "<", "<=", ">", ">="]), stream.pick([before, after]), stream.chance(0.5)
        )

    def logical() -> _Reading:
        symbol, test = stream.pick(["and", "or", "not"]), m.operation("==", inner, m.Number(after))
        if symbol == "not":
            return _Reading(m.operation("count", m.operation("not", test)), 1, 0)
        operands = stream.shuffled([test, _private(writer, BOOLEAN, m.Truth(symbol == "and"))])
        return _Reading(m.operation("count", m.operation(symbol, *operands)), 0, 1)

    def conditional() -> _Reading:
        if (position := stream.between(0, 2)) == 0:
            return _Reading(m.operation("if", m.operation("==", inner, m.Number(after)), m.Number(2), _ONE), 1, 2)
        branches = (inner, _ZERO) if position == 1 else (_ZERO, inner)
        return reading._replace(
            expression=m.operation("if", _private(writer, BOOLEAN, m.Truth(position == 1)), *branches)
        )

    def looked_up() -> _Reading:
        table = stream.shuffled(range(top + 1))
        array = _private(writer, m.Array(m.Integer(0, top), m.Integer(0, top)), *map(m.Number, table))
        return _Reading(m.Place(array.name, (inner,)), table[before], table[after])

    def applied() -> _Reading:
        parameter = m.Variable(sketch.name("p"), m.Integer(0, top))
        sketch.functions.append(
            m.Function(sketch.name("fn"), (parameter,), m.operation("+", m.Place(parameter.name), _ONE))
        )
        return _Reading(m.Apply(sketch.functions[-1].name, (inner,)), before + 1, after + 1)

    yield from (compared, logical)
    yield lambda: with_constant(stream.pick(["+", "*"]), stream.between(1, 3), stream.chance(0.5))
    yield lambda: with_constant(stream.pick(["/", "%"]), stream.between(2, 3), True)
    yield lambda: with_constant("-", top, False)
    if sketch.has("negative-numbers"):
        yield lambda: _Reading(
            m.operation("+", m.operation("negative", inner), m.Number(top)), top - before, top - after
        )
    if sketch.has("bit-operators"):
        yield lambda: with_constant(stream.pick(["&", "|", "^"]), stream.between(1, 3), stream.chance(0.5))
        yield lambda: with_constant(stream.pick(["<<", ">>", "complement"]), 1, True)
    for feature, wrapping in (("conditionals", conditional), ("conditionals", conditional), ("functions", applied)):
        if sketch.has(feature):
            yield wrapping
    if _may_index(sketch, inner) and 0 < top <= _SMALL.high:
        yield looked_up


def _wrapped(writer: Writer, reading: _Reading) -> _Reading:
    for _ in range(writer.stream.pick([0, 1, 1, 2])):
        larger = writer.stream.pick(list(_wrappings(writer, reading)))()
        reading = larger if larger.before != larger.after else reading
    return reading


def _sinks(writer: Writer, reading: _Reading) -> Iterator[Callable[[], Statements]]:
    """Each gives statements that leave a local with a different value for each of the reading's two."""
    sketch, stream, (value, before, after) = writer.sketch, writer.stream, reading
    found = m.Integer(0, max(values_of(writer.draw.type_of(value))[-1], 2))
    is_late, is_early = (m.operation(symbol, value, m.Number(after)) for symbol in ("==", "!="))

    def seen(of_type: m.Type = found) -> m.Place:
        return sketch.add_local(writer.actor, m.Variable(sketch.name("seen"), of_type), is_reserved=True)

    def branch() -> Statements:
        target = seen()
        other = m.Else() if stream.chance(0.5) else m.Await(is_early)
        return [m.If(((m.Await(is_late), m.Assign(target, _ONE)), (other, m.Assign(target, m.Number(2)))))]

    def indexed() -> Statements:
        index = m.operation("count", is_late)
        target = m.Place(
            seen(m.Array(m.Integer(0, 1), _SMALL)).name,
            (index if found.high > 2 else m.operation("%", value, m.Number(2)),),
        )
        return (
            _through_a_channel(writer, _SMALL, _ONE, target)
            if sketch.wants("channels", 0.3)
            else [m.Assign(target, _ONE)]
        )

    def matched() -> Statements:
        channel, pattern, target = _private(writer, m.Channel(1, (found,))), (m.Match(value),), seen()
        anywhere = sketch.wants("random-receives", 0.4)
        look = (
            m.Await(m.Poll(channel, pattern, anywhere))
            if sketch.wants("polls")
            else m.Receive(channel, pattern, anywhere)
        )
        return [m.Send(channel, (m.Number(after),)), m.If(((look, m.Assign(target, _ONE)), (m.SKIP,)))]

    def scoped() -> Statements:
        variable = m.Variable(sketch.name("t"), found, (value,))
        return [m.Scoped(variable, (m.Assign(seen(), m.Place(variable.name)),))]

    def escaped() -> Statements:
        target = seen()
        return [m.Unless((m.Assign(target, _ONE),), (m.Await(is_late), m.Assign(target, m.Number(2))))]

    def counted() -> Statements:
        high = m.operation("count", is_late)
        if sketch.has("for-loops"):
            return [
                m.For(
                    writer.counter(2),
                    0,
                    high,
                    (m.Assign(target := seen(_SMALL), writer.draw.fitted(m.operation("+", target, _ONE), _SMALL)),),
                )
            ]
        return [m.CountUp(seen(), 0, high)]

    yield from (lambda: [m.Assign(seen(), value)], branch)
    yield lambda: _after_a_private_step(writer, stream.pick([lambda: [m.Assign(seen(), value)], branch])())
    features = (("channels", matched), ("scoped-variables", scoped), ("escapes", escaped))
    yield from (sink for feature, sink in (*features, ("choices", counted)) if sketch.has(feature))
    if _may_index(sketch, value):
        yield indexed
    if sketch.has("channels"):
        yield lambda: _through_a_channel(writer, found, value, seen())


def dependence(reader: Writer, storer: Writer) -> None:
    """With two processes the store may come before or after the read. With one, the variable may be a local."""
    sketch, stream = reader.sketch, reader.stream
    before, after = stream.sample(values_of(_SMALL), 2)
    if reader is not storer and sketch.wants("channels", 0.2):
        reading, store = _channel_state(reader)
    else:
        variable, place = _holder(sketch, before)
        is_local = reader is storer and stream.chance(0.7)
        (reader.actor.variables if is_local else sketch.variables).append(variable)
        reading, store = _Reading(place, before, after), _stored(storer, place, after)
    storer.actor.body += store
    if reader is storer and stream.chance(0.5):
        reader.actor.body.append(m.Assign(_private(reader, BOOLEAN), m.TRUE))
    reader.actor.body += stream.pick(list(_sinks(reader, _wrapped(reader, reading))))()
    sketch.unread |= m.names_in(reading.expression)


def _channel_state(reader: Writer) -> tuple[_Reading, Statements]:
    sketch = reader.sketch
    channel = sketch.add_global(m.Variable(sketch.name("c"), m.Channel(1, (BOOLEAN,))))
    look = m.operation("len", channel)
    if sketch.wants("polls", 0.3):
        look = m.operation("count", m.Poll(channel, (m.Match(m.TRUE),), sketch.wants("random-receives")))
    return _Reading(look, 0, 1), [m.Send(channel, (m.TRUE,))]
