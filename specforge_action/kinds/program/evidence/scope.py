"""Names and types. An integer expression's type holds its bounds, which rules out overflow and bad indexes."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import product
from typing import TypeVar

from .. import model as m
from .operators import ARITHMETIC, DIVISIONS, EQUALITIES, ORDERS, UNSIGNED

T = TypeVar("T")

LARGEST, _LONGEST_SHIFT = 2**31 - 1, 30
BOOLEAN = m.Boolean()


class IllFormed(Exception):
    """Its text says why this is no valid program."""


def need(condition: object, problem: str) -> None:
    if not condition:
        raise IllFormed(problem)


def named(items: Iterable[T], name: str) -> T:
    for item in items:
        if item.name == name:  # type: ignore[attr-defined]
            return item
    raise IllFormed(f"{name} is not declared")


def values_of(scalar: m.Type) -> range:
    """As a state holds them."""
    match scalar:
        case m.Boolean():
            return range(2)
        case m.Integer(low, high):
            return range(low, high + 1)
        case m.Enumeration(_, members):
            return range(len(members))
        case m.Link(_, size):
            return range(size)
    raise IllFormed("a single value is needed")


def constant(scalar: m.Type, value: int) -> m.Expression:
    match scalar:
        case m.Boolean():
            return m.Truth(bool(value))
        case m.Enumeration(_, members):
            return m.Member(members[value])
        case m.Link(family):
            return m.LinkTo(family, m.Number(value))
    return m.Number(value)


def leaves(place: m.Place, of_type: m.Type) -> Iterator[tuple[m.Place, m.Type]]:
    """The single values and channels in it, in the order in which a state holds them."""
    match of_type:
        case m.Array(index, item):
            for value in values_of(index):
                yield from leaves(m.Place(place.name, (*place.path, constant(index, value))), item)
        case m.Record(_, fields):
            for field in fields:
                yield from leaves(m.Place(place.name, (*place.path, field.name)), field.type)
        case _:
            yield place, of_type


def width(of_type: m.Type) -> int:
    """How many leaves it has."""
    match of_type:
        case m.Array(index, item):
            return len(values_of(index)) * width(item)
        case m.Record(_, fields):
            return sum(width(field.type) for field in fields)
    return 1


def fits(found: m.Type, wanted: m.Type) -> bool:
    if isinstance(found, m.Integer) and isinstance(wanted, m.Integer):
        return wanted.low <= found.low and found.high <= wanted.high
    return found == wanted


def is_like(found: m.Type, wanted: m.Type) -> bool:
    return found == wanted or (isinstance(found, m.Integer) and isinstance(wanted, m.Integer))


def bound(parameters: Sequence[m.Variable], arguments: Sequence[m.Expression]) -> dict[str, m.Expression]:
    need(len(parameters) == len(arguments), "a call has the wrong number of arguments")
    return {parameter.name: argument for parameter, argument in zip(parameters, arguments, strict=True)}


def instances(quantified: m.Quantified) -> m.Expression:
    """The same without a quantifier."""
    name, scalar = quantified.variable.name, quantified.variable.type
    cases = [m.substituted(quantified.body, {name: constant(scalar, value)}) for value in values_of(scalar)]
    return m.joined("and" if quantified.is_all else "or", cases)


def arithmetic_type(symbol: str, left: m.Integer, right: m.Integer) -> m.Integer:
    need(symbol not in DIVISIONS or right.low > 0, "a divisor may be 0 or less")
    need(symbol not in UNSIGNED or min(left.low, right.low) >= 0, f"an operand of {symbol} may be negative")
    need(symbol not in ("<<", ">>") or right.high <= _LONGEST_SHIFT, "a shift may be too long")
    if symbol in ("%", "remainder"):
        return m.Integer(max(min(left.low, 0), 1 - right.high), min(max(left.high, 0), right.high - 1))
    if symbol == "&":
        return m.Integer(0, min(left.high, right.high))
    if symbol in ("|", "^"):
        return m.Integer(0, 2 ** max(left.high, right.high).bit_length() - 1)
    if symbol == "complement":
        return m.Integer(0, right.high)
    corners = [ARITHMETIC[symbol](*pair) for pair in product((left.low, left.high), (right.low, right.high))]
    need(max(map(abs, corners)) <= LARGEST, "a result may overflow")
    return m.Integer(min(corners), max(corners))


def _allowed(symbol: str, left: m.Integer, right: m.Integer) -> tuple[m.Integer, m.Integer]:
    """The parts of the operands' ranges that a valid program can use."""
    if symbol in UNSIGNED:
        left, right = (m.Integer(max(each.low, 0), each.high) for each in (left, right))
    low = max(right.low, 1) if symbol in DIVISIONS else right.low
    return left, m.Integer(low, min(right.high, _LONGEST_SHIFT) if symbol in ("<<", ">>") else right.high)


class Scope:
    def __init__(self, program: m.Program, checks_ranges: bool = False) -> None:
        """Ranges can be checked only by a caller that narrows each loop's counter inside that loop."""
        self.program, self.copies, self._fits = program, 0, fits if checks_ranges else is_like
        self.types = {variable.name: variable.type for variable in program.variables}
        self.enumerations = {name: each for each in m.every(m.Enumeration, program) for name in each.members}

    def with_variables(self, variables: Iterable[m.Variable]) -> "Scope":
        inner = copy(self)
        inner.types = self.types | {variable.name: variable.type for variable in variables}
        return inner

    def inside(self, process: m.Process) -> "Scope":
        inner = self.with_variables(self.locals_of(process))
        inner.copies = process.copies
        return inner

    def locals_of(self, process: m.Process) -> list[m.Variable]:
        """Scoped variables with one name are one variable."""
        scoped = {each.variable.name: each.variable.type for each in m.every(m.Scoped, self.expanded(process.body))}
        return [*process.parameters, *process.variables, *(m.Variable(*each) for each in scoped.items())]

    def called(self, call: m.Call) -> m.Body:
        procedure = named(self.program.procedures, call.name)
        return m.substituted(procedure.body, bound(procedure.parameters, call.arguments))

    def applied(self, apply: m.Apply) -> m.Expression:
        function = named(self.program.functions, apply.name)
        return m.substituted(function.result, bound(function.parameters, apply.arguments))

    def expanded(self, tree: T) -> T:
        """For looking through: each call becomes an `If` of one option."""
        if not self.program.procedures or not m.every(m.Call, tree):
            return tree
        return m.rewritten(
            tree, lambda node: m.If((self.expanded(self.called(node)),)) if type(node) is m.Call else node
        )

    def type_of(self, expression: m.Expression) -> m.Type:
        match expression:
            case m.Number(value):
                need(abs(value) <= LARGEST, "a number is too large")
                return m.Integer(value, value)
            case m.Member(name):
                need(name in self.enumerations, f"{name} is not declared")
                return self.enumerations[name]
            case m.Place():
                return self._type_at(expression)
            case m.Operation("field", (m.Place() as channel, _, m.Number(field))) if self._fits is is_like:
                return self.channel(channel).fields[field]  # only a program's rules have this
            case m.Operation("and" | "implies" as symbol, (first, *others)):
                inner = self._knowing(first)
                return self._result_of(symbol, [self.type_of(first), *map(inner.type_of, others)])
            case m.Operation(symbol, operands):
                return self._result_of(symbol, [self.type_of(each) for each in operands])
            case m.LinkTo(family, index):
                self.channel(m.Place(family, (index,)))
                return m.Link(family, width(self.types[family]))
            case m.Poll(channel, pattern):
                need(self.channel(channel).capacity, "a rendezvous channel is polled")
                self.check_message(channel, pattern, stores=True)
            case m.Apply(name, arguments):
                function = named(self.program.functions, name)
                self.check_arguments(function.parameters, arguments)
                return self.with_variables(function.parameters).type_of(function.result)
            case m.Quantified(_, variable, body):
                self.with_variables([variable]).check(body, BOOLEAN)
        return BOOLEAN

    def check(self, expression: m.Expression, wanted: m.Type) -> None:
        need(self._fits(self.type_of(expression), wanted), "a value has the wrong type, or may be out of range")

    def check_arguments(self, parameters: Sequence[m.Variable], arguments: Sequence[m.Expression]) -> None:
        for name, argument in bound(parameters, arguments).items():
            self.check(argument, named(parameters, name).type)

    def check_message(self, channel: m.Place, items: Sequence[m.Expression | m.Match], stores: bool = False) -> None:
        fields = self.channel(channel).fields
        need(len(items) == len(fields), "a message has the wrong number of fields")
        for item, field in zip(items, fields, strict=True):
            if isinstance(item, m.Match):
                need(isinstance(field, m.Scalar), "a record is matched")
                need(item.value is None or self._fits(self.type_of(item.value), field), "a match has the wrong type")
            elif stores:
                need(self._fits(field, self.type_of(item)), "a field doesn't fit the place that receives it")
            else:
                self.check(item, field)

    def channel(self, place: m.Place) -> m.Channel:
        found = self.type_of(place)
        if not isinstance(found, m.Channel):
            raise IllFormed(f"{place.name} is no channel")
        return found

    def leaves_of(self, whole: m.Expression) -> list[m.Place]:
        if not isinstance(whole, m.Place):
            raise IllFormed("an array or a record is needed")
        return [place for place, _ in leaves(whole, self.type_of(whole))]

    def is_rendezvous(self, node: m.Node) -> bool:
        return isinstance(node, m.Send | m.Receive) and not self.channel(node.channel).capacity

    def _knowing(self, condition: m.Expression) -> "Scope":
        """So that `i < 2 && a[i]` is in range."""
        match condition:
            case m.Operation("<", (m.Place(name, ()), m.Number(limit))):
                if isinstance(found := self.types.get(name), m.Integer) and found.low < limit <= found.high:
                    return self.with_variables([m.Variable(name, m.Integer(found.low, limit - 1))])
        return self

    def _type_at(self, place: m.Place) -> m.Type:
        need(place.name in self.types, f"{place.name} is not declared")
        found = self.types[place.name]
        for part in place.path:
            if isinstance(part, str) and isinstance(found, m.Record):
                found = named(found.fields, part).type
            elif not isinstance(part, str) and isinstance(found, m.Array):
                index = self.type_of(part)
                is_link = isinstance(index, m.Link) and index.family == place.name
                need(is_link or self._fits(index, found.index), f"an index of {place.name} may be out of range")
                found = found.item
            else:
                raise IllFormed(f"{place.name} has no such part")
        return found

    def _result_of(self, symbol: str, types: list[m.Type]) -> m.Type:
        match symbol, types:
            case _, [m.Integer() as left, m.Integer() as right] if symbol in ARITHMETIC:
                return arithmetic_type(
                    symbol, *((left, right) if self._fits is fits else _allowed(symbol, left, right))
                )
            case _, [m.Integer(), m.Integer()] if symbol in ORDERS:
                return BOOLEAN
            case _, [one, other] if symbol in EQUALITIES and is_like(one, other) and not m.every(m.Channel, one):
                return BOOLEAN
            case ("and" | "or", [_, _, *_]) | ("implies", [_, _]) | ("not", [_]) if set(types) == {BOOLEAN}:
                return BOOLEAN
            case "if", [m.Boolean(), m.Integer() as left, m.Integer() as right]:
                return m.Integer(min(left.low, right.low), max(left.high, right.high))
            case "if", [m.Boolean(), m.Boolean() | m.Enumeration() as one, other] if one == other:
                return one
            case "negative", [m.Integer(low, high)]:
                return m.Integer(-high, -low)
            case "count", [m.Boolean()]:
                return m.Integer(0, 1)
            case "len", [m.Channel(capacity)] if capacity:
                return m.Integer(0, capacity)
            case "self", [] if self.copies:
                return m.Integer(0, self.copies - 1)
        raise IllFormed(f"{symbol} has the wrong operands")
