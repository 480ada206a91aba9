"""Expressions that read one variable once, and have a different value for each of its two."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...kinds.program import model as m
from ...kinds.program.evidence.operators import BINARY
from ...kinds.program.evidence.scope import BOOLEAN, values_of
from .sketch import Sketch
from .statements import Writer

_ZERO, _ONE = m.Number(0), m.Number(1)
SMALL = m.Integer(0, 3)


class Reading(NamedTuple):
    expression: m.Expression
    before: int  # its value before the store, and after it
    after: int


def private(writer: Writer, of_type: m.Type, *initial: m.Expression) -> m.Place:
    sketch = writer.sketch
    place = sketch.add_local(writer.actor, m.Variable(sketch.name("h"), of_type, initial))
    sketch.unread.add(place.name)
    return place


def may_index(sketch: Sketch, index: m.Expression) -> bool:
    is_local = m.names_in(index).isdisjoint(each.name for each in sketch.variables)
    return sketch.has("arrays") and (is_local or sketch.has("global-indexes"))


def _wrappings(writer: Writer, reading: Reading) -> Iterator[Callable[[], Reading]]:
    """Each gives a larger expression round the reading, which is never negative. Its two values may have become one."""
    sketch, stream, (inner, before, after) = writer.sketch, writer.stream, reading
    top = values_of(writer.draw.type_of(inner))[-1]

    def with_constant(symbol: str, number: int, is_first: bool) -> Reading:
        order = 1 if is_first else -1
        values = (int(BINARY[symbol](*(each, number)[::order])) for each in (before, after))
        whole = m.Operation(symbol, (inner, m.Number(number))[::order])
        return Reading(m.operation("count", whole) if writer.draw.type_of(whole) == BOOLEAN else whole, *values)

    def compared() -> Reading:
        return with_constant(
            stream.pick(["==", "!=", "<", "<=", ">", ">="]), stream.pick([before, after]), stream.chance(0.5)
        )

    def logical() -> Reading:
        symbol, test = stream.pick(["and", "or", "not"]), m.operation("==", inner, m.Number(after))
        if symbol == "not":
            return Reading(m.operation("count", m.operation("not", test)), 1, 0)
        operands: list[m.Expression] = stream.shuffled([test, private(writer, BOOLEAN, m.Truth(symbol == "and"))])
        return Reading(m.operation("count", m.operation(symbol, *operands)), 0, 1)

    def conditional() -> Reading:
        if (position := stream.between(0, 2)) == 0:
            return Reading(m.operation("if", m.operation("==", inner, m.Number(after)), m.Number(2), _ONE), 1, 2)
        branches = (inner, _ZERO) if position == 1 else (_ZERO, inner)
        return reading._replace(
            expression=m.operation("if", private(writer, BOOLEAN, m.Truth(position == 1)), *branches)
        )

    def looked_up() -> Reading:
        table = stream.shuffled(range(top + 1))
        array = private(writer, m.Array(m.Integer(0, top), m.Integer(0, top)), *map(m.Number, table))
        return Reading(m.Place(array.name, (inner,)), table[before], table[after])

    def applied() -> Reading:
        parameter = m.Variable(sketch.name("p"), m.Integer(0, top))
        sketch.functions.append(
            m.Function(sketch.name("fn"), (parameter,), m.operation("+", m.Place(parameter.name), _ONE))
        )
        return Reading(m.Apply(sketch.functions[-1].name, (inner,)), before + 1, after + 1)

    yield from (compared, logical)
    yield lambda: with_constant(stream.pick(["+", "*"]), stream.between(1, 3), stream.chance(0.5))
    yield lambda: with_constant(stream.pick(["/", "%"]), stream.between(2, 3), True)
    yield lambda: with_constant("-", top, False)
    if sketch.has("negative-numbers"):
        yield lambda: Reading(
            m.operation("+", m.operation("negative", inner), m.Number(top)), top - before, top - after
        )
    if sketch.has("bit-operators"):
        yield lambda: with_constant(stream.pick(["&", "|", "^"]), stream.between(1, 3), stream.chance(0.5))
        yield lambda: with_constant(stream.pick(["<<", ">>", "complement"]), 1, True)
    for feature, wrapping in (("conditionals", conditional), ("conditionals", conditional), ("functions", applied)):
        if sketch.has(feature):
            yield wrapping
    if may_index(sketch, inner) and 0 < top <= SMALL.high:
        yield looked_up


def wrapped(writer: Writer, reading: Reading) -> Reading:
    for _ in range(writer.stream.pick([0, 1, 1, 2])):
        larger = writer.stream.pick(list(_wrappings(writer, reading)))()
        reading = larger if larger.before != larger.after else reading
    return reading
