"""Expressions and types in Murphi."""

from collections.abc import Sequence

from .. import model as m
from ..evidence.operators import ARITHMETIC, BITWISE
from .rules.layout import Copies
from .rules.system import System
from .text import ATOM, Sizes, Text, infix

_COMPARING, _NEGATING, _SIGN = 5, 4, 8
_INFIX = {
    "implies": ("->", 1), "or": ("|", 2), "and": ("&", 3), "==": ("=", _COMPARING), "+": ("+", 6), "-": ("-", 6),
    "*": ("*", 7), "/": ("/", 7), "%": ("%", 7), "quotient": ("/", 7), "remainder": ("%", 7),
    **{symbol: (symbol, _COMPARING) for symbol in ("!=", "<", "<=", ">", ">=")},
}  # fmt: skip
_UNICODE = {
    "->": "→",
    "|": "\N{LOGICAL OR}",
    "&": "∧",
    "!=": "≠",
    "<=": "≤",
    ">=": "≥",
    "!": "¬",
    ":=": "≔",
    "forall": "∀",
    "exists": "∃",
}
_AS_IN_C = {"|": "||", "&": "&&", "=": "=="}


class Expressions:
    def __init__(self, system: System) -> None:
        self.scope, self._spellings = system.scope, system.source.spellings
        self.sizes = Sizes(self._spellings)
        self.aliases: dict[m.Place, str] = {}
        self._symbols = _UNICODE if self.has("unicode") else _AS_IN_C if self.has("c-operators") else {}
        self.becomes = self._symbols.get(":=", ":=")
        self._names: dict[m.Type, str] = {}
        self._types: list[str] = []
        self._declared, self._computed = [0], [0]  # the ends of ranges

    def has(self, spelling: str) -> bool:
        return spelling in self._spellings

    def end(self, keyword: str) -> str:
        return f"end{keyword}" if self.has("long-ends") else "end"

    def type_declarations(self) -> list[str]:
        """Call it last. Rumur computes in a type that is just wide enough for the ranges that a model declares."""
        low, high = min(self._computed), max(self._computed)
        if low < min(self._declared) or high > max(self._declared):
            return [*self._types, f"arithmetic_: {low}..{high};"]
        return self._types

    def type_text(self, of_type: m.Type) -> str:
        if of_type in self._names:
            return self._names[of_type]
        name, text = self._definition(of_type)
        if not name:
            return text
        self._names[of_type] = name
        self._types.append(f"{name}: {text};")
        return name

    def _definition(self, of_type: m.Type) -> tuple[str, str]:
        """Its name, if it is to have one, and its text."""
        match of_type:
            case Copies(name=name, is_symmetric=True):
                return name, f"scalarset({self.sizes.computed(of_type.high + 1)})"
            case m.Integer(low, high):
                self._declared += [low, high]
                last = (
                    f"{self.sizes.computed(high + 1)} - 1"
                    if 0 == low < high < 4 and self.has("named-constants")
                    else high
                )
                name = f"range_{len(self._types)}" if self.has("named-types") else ""
                return getattr(of_type, "name", name), f"{low}..{last}"
            case m.Enumeration(name, members):
                return name, f"enum {{ {', '.join(members)} }}"
            case m.Array(index, item):
                text = f"array [{self.type_text(index)}] of {self.type_text(item)}"
                return f"array_{len(self._types)}" if self.has("named-types") else "", text
            case m.Record(name, fields):
                return name, self._record([(each.name, self.type_text(each.type)) for each in fields])
            case m.Channel(capacity, types):
                message = self._record([(f"f_{at}", self.type_text(each)) for at, each in enumerate(types)])
                count, slots = self.type_text(m.Integer(0, capacity)), self.type_text(m.Integer(0, capacity - 1))
                return f"queue_{len(self._types)}", self._record(
                    [("count", count), ("slots", f"array [{slots}] of {message}")]
                )
        return "", "boolean"

    def _record(self, fields: Sequence[tuple[str, str]]) -> str:
        return f"record {' '.join(f'{name}: {text};' for name, text in fields)} {self.end('record')}"

    def text(self, expression: m.Expression) -> str:
        return self._written(expression).text

    def _written(self, expression: m.Expression) -> Text:
        match expression:
            case m.Number(value):
                self._computed += [value, abs(value)]
                return Text(str(value), _SIGN if value < 0 else ATOM)
            case m.Truth(value):
                return Text(str(value).lower())
            case m.Member(name):
                self.type_text(self.scope.enumerations[name])
                return Text(name)
            case m.Place():
                return Text(self._place(expression))
            case m.Apply(name, arguments):
                return Text(f"{name}({', '.join(map(self.text, arguments))})")
            case m.Quantified(is_all, variable, body):
                outer, word = self.scope, "forall" if is_all else "exists"
                self.scope = outer.with_variables([variable])
                inner, self.scope = self.text(body), outer
                heading = f"{self._symbols.get(word, word)} {variable.name}: {self.type_text(variable.type)}"
                return Text(f"{heading} do {inner} {self.end(word)}")
            case m.Operation(symbol, operands):
                if isinstance(found := self._arithmetic_type(expression), m.Integer):
                    self._computed += [found.low, found.high]
                return self._operation(symbol, operands)
        raise TypeError(expression)

    def _arithmetic_type(self, operation: m.Operation) -> m.Type | None:
        return self.scope.type_of(operation) if operation.symbol in (*ARITHMETIC, "negative") else None

    def _place(self, place: m.Place) -> str:
        name, path = place.name, place.path
        for start, alias in self.aliases.items():
            if name == start.name and path[: len(start.path)] == start.path:
                name, path = alias, path[len(start.path) :]
        return name + "".join(f".{part}" if isinstance(part, str) else f"[{self.text(part)}]" for part in path)

    def _operation(self, symbol: str, operands: Sequence[m.Expression]) -> Text:
        first, *others = (self._written(each) for each in operands)
        match symbol:
            case "len":
                return Text(f"{first.text}.count")
            case "field":
                return Text(f"{first.text}.slots[{others[0].text}].f_{others[1].text}")
            case "not":
                return Text(self._symbols.get("!", "!") + first.above(ATOM - 1), _NEGATING)
            case "negative":
                return Text(f"-{first.above(_SIGN)}", _SIGN)
            case "count":
                return Text(f"({first.above(ATOM - 1)} ? 1 : 0)")
            case "if":
                return Text(f"({first.above(ATOM - 1)} ? {others[0].text} : {others[1].text})")
            case "complement":
                self._computed.append(-1 - max(self._computed + self._declared))
                return Text(f"((~{first.above(ATOM - 1)}) & {others[0].above(ATOM - 1)})")
        if symbol in BITWISE:  # these share their symbols with logic, and so its precedence
            may_be_named = self.has("named-types") or "copy_" in first.text
            if symbol in "&|" and may_be_named and not self.has("bare-masks"):  # Rumur 2022 takes that for logic
                first = Text(f"({first.above(ATOM - 1)} + 0)")
            return Text(infix(symbol, 0, [first, *others], False).above(ATOM))
        text, level = _INFIX[symbol]
        # `&&` and `||` don't have the precedence of `&` and `|`.
        has_few = self.has("few-brackets") and not (text in ("&", "|", "->") and self._symbols is _AS_IN_C)
        return infix(self._symbols.get(text, text), level, [first, *others], has_few, level not in (1, _COMPARING))
