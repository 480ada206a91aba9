"""Draws places and expressions that are always in range."""

from collections.abc import Callable, Collection, Iterator

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import BOOLEAN, IllFormed, arithmetic_type, fits, is_like, values_of
from .features import may_measure_channels
from .sketch import Actor, Sketch

Test = Callable[[m.Type], bool]
_Route = tuple[
    str, tuple[str | m.Array, ...], m.Type
]  # a variable, the fields and arrays on the way, and what is there

_LARGEST_RESULT = 1 << 24


def _routes(name: str, steps: tuple[str | m.Array, ...], of_type: m.Type) -> Iterator[_Route]:
    yield name, steps, of_type
    if isinstance(of_type, m.Array):
        yield from _routes(name, (*steps, of_type), of_type.item)
    elif isinstance(of_type, m.Record):
        for field in of_type.fields:
            yield from _routes(name, (*steps, field.name), field.type)


def is_data(of_type: m.Type) -> bool:
    return isinstance(of_type, m.Boolean | m.Integer | m.Enumeration)


class Expressions:
    def __init__(self, sketch: Sketch, actor: Actor) -> None:
        self.sketch, self.actor, self.stream = sketch, actor, sketch.stream
        self.may_poll = True
        self._avoided: Collection[str] = ()  # arrays whose index is being drawn

    def type_of(self, expression: m.Expression) -> m.Type:
        return self.sketch.scope(self.actor).type_of(expression)

    def place(self, test: Test, is_target: bool = False, is_fixed: bool = False) -> m.Place | None:
        """With `is_fixed`, its indexes are constants."""
        barred = {*self._avoided, *(self.sketch.reserved | self.actor.reserved if is_target else ())}
        variables = [each for each in self.sketch.visible(self.actor) if each.name not in barred]
        routes = [route for each in variables for route in _routes(each.name, (), each.type) if test(route[2])]
        if not routes:
            return None
        recent = [route for route in routes if route[0] in (each.name for each in self.actor.borrowed)]
        name, steps, _ = self.stream.pick(recent if recent and self.stream.chance(0.5) else routes)
        outer, self._avoided = self._avoided, {*self._avoided, name}
        path = tuple(step if isinstance(step, str) else self._index(step.index, is_fixed) for step in steps)
        self._avoided = outer
        return m.Place(name, path)

    def _index(self, scalar: m.Scalar, is_fixed: bool) -> m.Expression:
        if is_fixed or self.stream.chance(0.45):
            return self.sketch.value(scalar)
        return self.of(scalar, self.stream.pick([0, 0, 1]))

    def of(self, wanted: m.Type, depth: int) -> m.Expression:
        if isinstance(wanted, m.Integer):
            return self.fitted(self.integer(depth), wanted)
        if wanted == BOOLEAN:
            return self.sketch.value(BOOLEAN) if self.stream.chance(0.2) else self.condition(depth)
        if isinstance(wanted, m.Link):
            return m.LinkTo(wanted.family, self.of(m.Integer(0, wanted.size - 1), 0))
        if isinstance(wanted, m.Enumeration):
            if depth and self.sketch.wants("conditionals", 0.3):
                return m.operation("if", self.condition(depth - 1), self.of(wanted, 0), self.of(wanted, 0))
            if self.stream.chance(0.6):
                return self.sketch.value(wanted)
        return self.place(lambda found: found == wanted) or self._new(wanted)

    def _new(self, wanted: m.Type) -> m.Expression:
        return self.sketch.value(wanted) if is_data(wanted) else self.sketch.add_global(self.sketch.variable(wanted))

    def fitted(self, number: m.Expression, wanted: m.Integer) -> m.Expression:
        """Wrapped into the range, if it could leave it."""
        found, size = self._bounds(number), wanted.high - wanted.low + 1
        if fits(found, wanted):
            return number
        if isinstance(number, m.Number) or size == 1:
            return m.Number(wanted.low + (found.low - wanted.low) % size)
        if wanted.low < 0 < wanted.high and self.stream.chance(0.5):
            return m.operation("remainder", number, m.Number(min(-wanted.low, wanted.high) + 1))
        natural = self._natural(number)
        if size & (size - 1) == 0 and self.sketch.wants("bit-operators"):
            wrapped = m.operation("&", natural, m.Number(size - 1))
        else:
            wrapped = m.operation("%", natural, m.Number(size))
        return (
            m.operation("+" if wanted.low > 0 else "-", wrapped, m.Number(abs(wanted.low))) if wanted.low else wrapped
        )

    def _bounds(self, number: m.Expression) -> m.Integer:
        values = values_of(self.type_of(number))
        return m.Integer(values[0], values[-1])

    def _natural(self, number: m.Expression) -> m.Expression:
        low = self._bounds(number).low
        return m.operation("+", number, m.Number(-low)) if low < 0 else number

    def integer(self, depth: int) -> m.Expression:
        stream, sketch = self.stream, self.sketch
        if not depth:
            return self._integer_leaf()
        if sketch.wants("conditionals", 0.15):
            return m.operation("if", self.condition(depth - 1), self.integer(depth - 1), self.integer(0))
        if stream.chance(0.3) and (applied := self._applied(m.Integer(0, 0))):
            return applied
        if sketch.wants("negative-numbers", 0.1):
            return m.operation("negative", self.integer(depth - 1))
        if stream.chance(0.06):
            return m.operation("count", self.condition(depth - 1))
        left = self.integer(depth - 1)
        right = self.integer(depth - 1) if stream.chance(0.5) else m.Number(stream.between(1, 3))
        if sketch.wants("wide-numbers", 0.15):
            right = m.Number(stream.pick([85, 127, 200, 1000]))
        return self._arithmetic(left, right)

    def _arithmetic(self, left: m.Expression, right: m.Expression) -> m.Expression:
        symbols = ["+", "+", "-", "-", "*", "/", "%"]
        symbols += ["quotient", "remainder"] if self.sketch.has("negative-numbers") else []
        symbols += ["&", "|", "^", "<<", ">>", "complement"] if self.sketch.has("bit-operators") else []
        types = self._bounds(left), self._bounds(right)
        for symbol in self.stream.shuffled(symbols):
            try:
                result = arithmetic_type(symbol, *types)
            except IllFormed:
                continue
            is_small = max(-result.low, result.high) <= _LARGEST_RESULT
            if is_small and (result.low >= 0 or self.sketch.has("negative-numbers")):
                return m.operation(symbol, left, right)
        return left

    def _integer_leaf(self) -> m.Expression:
        stream, actor = self.stream, self.actor
        if actor.knows_itself and stream.chance(0.2 if actor.copies > 1 else 0.04):
            return m.SELF
        if stream.chance(0.12) and (channel := self._buffered()):
            return m.operation("len", channel)
        place = self.place(lambda found: isinstance(found, m.Integer)) if stream.chance(0.8) else None
        return place or m.Number(stream.between(-2 if self.sketch.has("negative-numbers") else 0, 4))

    def _buffered(self) -> m.Place | None:
        if not may_measure_channels(self.sketch.features):
            return None
        return self.place(lambda found: isinstance(found, m.Channel) and found.capacity > 0)

    def _applied(self, like: m.Type) -> m.Expression | None:
        scope = self.sketch.scope(self.actor)
        functions = [
            each
            for each in self.sketch.functions
            if is_like(scope.with_variables(each.parameters).type_of(each.result), like)
            and m.names_in(each).isdisjoint(self._avoided)
            and not self.actor.is_private
        ]
        if not functions:
            return None
        function = self.stream.pick(functions)
        return m.Apply(
            function.name, tuple(self.of(each.type, self.stream.between(0, 1)) for each in function.parameters)
        )

    def condition(self, depth: int) -> m.Expression:
        stream = self.stream
        if depth and stream.chance(0.45):
            symbol = stream.pick(["and", "and", "or", "or", "not", "implies", "==", "!="])
            count = 1 if symbol == "not" else stream.pick([2, 2, 3]) if symbol in ("and", "or") else 2
            return m.operation(symbol, *(self.condition(depth - 1) for _ in range(count)))
        special: list[Callable[[], m.Expression | None]] = [
            self._within_bounds,
            self._quantified,
            self._poll,
            self._fullness,
            self._sameness,
            lambda: self._applied(BOOLEAN),
        ]
        if stream.chance(0.5) and (found := stream.pick(special)()):
            return found
        place = self.place(is_data)
        if place and not isinstance(of_type := self.type_of(place), m.Integer):
            if of_type == BOOLEAN and stream.chance(0.8):
                return place if stream.chance(0.5) else m.operation("not", place)
            return m.operation(stream.pick(["==", "!="]), place, self.of(of_type, 0))
        left = place if place and not depth else self.integer(depth)
        right = self.integer(0) if stream.chance(0.35) else self.sketch.value(self._bounds(left))
        return m.operation(stream.pick(["==", "!=", "<", "<=", ">", ">="]), left, right)

    def _within_bounds(self) -> m.Expression | None:
        """It reads an array only if the index is in range."""
        array = self.place(lambda found: isinstance(found, m.Array) and is_data(found.item), is_fixed=True)
        if not array or not isinstance(of_type := self.type_of(array), m.Array) or type(of_type.index) is not m.Integer:
            return None
        size = of_type.index.high + 1
        index = self.place(lambda found: isinstance(found, m.Integer) and found.low == 0 and found.high >= size)
        if not index or index.path or index.name == array.name:
            return None
        test = m.operation("!=", m.Place(array.name, (*array.path, index)), self.sketch.value(of_type.item))
        return m.operation(self.stream.pick(["and", "implies"]), m.operation("<", index, m.Number(size)), test)

    def _quantified(self) -> m.Expression | None:
        if not self.sketch.has("quantifiers"):
            return None
        array = self.place(lambda found: isinstance(found, m.Array) and is_data(found.item), is_fixed=True)
        if not array or not isinstance(of_type := self.type_of(array), m.Array):
            return None
        index = m.Variable(self.sketch.name("k"), of_type.index)
        item = m.Place(array.name, (*array.path, m.Place(index.name)))
        symbols = ["==", "!=", "<", ">="] if isinstance(of_type.item, m.Integer) else ["==", "!="]
        return m.Quantified(
            self.stream.chance(0.5),
            index,
            m.operation(self.stream.pick(symbols), item, self.sketch.value(of_type.item)),
        )

    def _poll(self) -> m.Expression | None:
        channel = self._buffered() if self.sketch.has("polls") and self.may_poll else None
        if not channel or not isinstance(of_type := self.type_of(channel), m.Channel):
            return None
        if not all(isinstance(field, m.Scalar) for field in of_type.fields):
            return None
        pattern = [self.of(each, 0) if is_data(each) and self.stream.chance(0.5) else None for each in of_type.fields]
        return m.Poll(channel, tuple(map(m.Match, pattern)), self.sketch.wants("random-receives"))

    def _fullness(self) -> m.Expression | None:
        if not (channel := self._buffered()) or not isinstance(of_type := self.type_of(channel), m.Channel):
            return None
        symbol, size = self.stream.pick([("==", 0), (">", 0), ("==", of_type.capacity), ("<", of_type.capacity)])
        return m.operation(symbol, m.operation("len", channel), m.Number(size))

    def _sameness(self) -> m.Expression | None:
        pair = self.twins()
        return m.operation(self.stream.pick(["==", "!="]), *pair) if pair else None

    def twins(self, is_target: bool = False) -> tuple[m.Place, m.Place] | None:
        """Two records or arrays of one type."""
        one = self.place(
            lambda found: not isinstance(found, m.Scalar) and not m.every(m.Channel, found), is_target, True
        )
        wanted = one and self.type_of(one)
        other = self.place(lambda found: found == wanted, is_fixed=True)
        return (one, other) if one and other and one != other else None
