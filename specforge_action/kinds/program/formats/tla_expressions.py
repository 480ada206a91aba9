"""Expressions, types and values in TLA+."""

from collections.abc import Collection, Sequence
from typing import Any

from .. import model as m
from ..evidence.scope import BOOLEAN, constant, values_of
from .rules.layout import Copies
from .rules.system import System
from .text import ATOM, Sizes, Text, infix, one_of

_LOOSE, _LOGIC, _NEGATING, _COMPARING = 0, 3, 4, 5
_INFIX = {
    "implies": ("=>", 1), "or": ("\\/", _LOGIC), "and": ("/\\", _LOGIC), "==": ("=", _COMPARING),
    "!=": ("#", _COMPARING), "+": ("+", 7), "-": ("-", 7), "*": ("*", 8), "/": ("\\div", 6), "%": ("%", 6),
    **{symbol: (symbol, _COMPARING) for symbol in ("<", "<=", ">", ">=")},
}  # fmt: skip
_SYNONYMS = {"/\\": "\\land", "\\/": "\\lor", "~": "\\lnot ", "#": "/=", "<=": "\\leq", ">=": "\\geq", "=>": "=>"}
_BIT_BY_BIT = "IF a_ + b_ = 0 THEN 0 ELSE 2 * {0}(a_ \\div 2, b_ \\div 2) + (IF (a_ % 2) + (b_ % 2) {1} THEN 1 ELSE 0)"
# For each operator that the standard modules lack: its name, parameters and definition.
_DEFINED = {
    "&": ("Bit_and", "a_, b_", _BIT_BY_BIT.format("Bit_and", "= 2")),
    "|": ("Bit_or", "a_, b_", _BIT_BY_BIT.format("Bit_or", "> 0")),
    "^": ("Bit_xor", "a_, b_", _BIT_BY_BIT.format("Bit_xor", "= 1")),
    "quotient": ("Quotient_", "a_, b_", "IF a_ < 0 THEN -((-a_) \\div b_) ELSE a_ \\div b_"),
    "remainder": ("Remainder_", "a_, b_", "IF a_ < 0 THEN -((-a_) % b_) ELSE a_ % b_"),
    "without": ("Without_", "q_, k_", "SubSeq(q_, 1, k_) \\o SubSeq(q_, k_ + 2, Len(q_))"),
    "insert": (
        "Insert_",
        "q_, m_",
        "LET Above(n_) == \\E f_ \\in DOMAIN m_ : n_[f_] > m_[f_] /\\ \\A g_ \\in 1..(f_ - 1) : n_[g_] = m_[g_]\n"
        "      Stops(k_) == IF k_ > Len(q_) THEN TRUE ELSE Above(q_[k_])\n"
        "      at_ == CHOOSE k_ \\in 1..(Len(q_) + 1) : Stops(k_) /\\ \\A j_ \\in 1..(k_ - 1) : ~Stops(j_)\n"
        "  IN SubSeq(q_, 1, at_ - 1) \\o <<m_>> \\o SubSeq(q_, at_, Len(q_))",
    ),
}


class Expressions:
    def __init__(self, system: System) -> None:
        self._spellings = system.source.spellings
        self.sizes = Sizes(self._spellings)
        self.symmetric = {each for each in m.every(Copies, tuple(system.variables)) if each.is_symmetric}
        self.model_values = set(system.interpreter.scope.enumerations) if self.has("named-types") else set()
        # While a rule's body is written, these variables are read from the record of this name.
        self.changing: Collection[str] = ()
        self.record = ""
        self._used: set[str] = set()

    def has(self, spelling: str) -> bool:
        return spelling in self._spellings

    def definitions(self) -> list[str]:
        """Call it last."""
        lines = []
        for symbol, (name, parameters, text) in _DEFINED.items():
            if symbol in self._used:
                lines += [f"RECURSIVE {name}(_, _)"] * (name in text)
                lines += f"{name}({parameters}) == {text}".split("\n")
        return lines

    def set_of(self, of_type: m.Type) -> str:
        match of_type:
            case Copies(name=name, is_symmetric=True):
                return name
            case m.Integer(low, high):
                return (
                    f"0..({self.sizes.computed(high + 1, chr(92) + 'div')} - 1)"
                    if self._is_sized(of_type)
                    else f"{low}..{high}"
                )
            case m.Enumeration(_, members):
                return f"{{{', '.join(self.text(m.Member(each)) for each in members)}}}"
            case m.Array(index, item):
                return f"[{self.set_of(index)} -> {self.set_of(item)}]"
            case m.Record(_, fields):
                return f"[{', '.join(f'{each.name} : {self.set_of(each.type)}' for each in fields)}]"
            case m.Channel(_, (only,)):
                return f"Seq([{{1}} -> {self.set_of(only)}])"
            case m.Channel(_, types):
                return "Seq({})".format(" \\X ".join(f"({self.set_of(each)})" for each in types))
        return "BOOLEAN"

    def _is_sized(self, integer: m.Integer) -> bool:
        return 0 == integer.low < integer.high < 4 and self.has("named-constants")

    def literal(self, of_type: m.Type, value: Any, depth: int = 0) -> str:
        match of_type:
            case m.Array(index, item) if all(each == value[0] for each in value):
                return f"[each_{depth} \\in {self.set_of(index)} |-> {self.literal(item, value[0], depth + 1)}]"
            case m.Array(index, item):
                pairs = (
                    f"{self.literal(index, at)} :> {self.literal(item, value[at], depth)}" for at in values_of(index)
                )
                return f"({' @@ '.join(pairs)})"
            case m.Record(_, fields):
                return f"[{', '.join(f'{f.name} |-> {self.literal(f.type, value[f.name], depth)}' for f in fields)}]"
            case m.Channel():
                return "<<>>"
        return self.text(constant(of_type, value))

    def printed(self, of_type: m.Type, value: Any) -> Any:
        """As `tla_values.parse` gives what TLC prints."""
        match of_type:
            case m.Array(index, item):
                return {self.printed(index, at).strip('"'): self.printed(item, value[at]) for at in values_of(index)}
            case m.Record(_, fields):
                return {each.name: self.printed(each.type, value[each.name]) for each in fields}
            case m.Channel(_, types):
                messages = [
                    {str(at): self.printed(*it) for at, it in enumerate(zip(types, each, strict=True), 1)}
                    for each in value
                ]
                return {str(at): each for at, each in enumerate(messages, 1)}
            case Copies(name=name, is_symmetric=True):
                return f"{name}_{value}"
        return self.text(constant(BOOLEAN if of_type == BOOLEAN else of_type, value))

    def text(self, expression: m.Expression) -> str:
        return self.written(expression).text

    def path(self, place: m.Place) -> str:
        return "".join(f".{part}" if isinstance(part, str) else f"[{self.text(part)}]" for part in place.path)

    def written(self, expression: m.Expression) -> Text:
        match expression:
            case m.Number(value):
                return Text(str(value), _COMPARING + 1 if value < 0 else ATOM)
            case m.Truth(value):
                return Text(str(value).upper())
            case m.Member(name):
                return Text(name if name in self.model_values else f'"{name}"')
            case m.Place(name):
                return Text((f"{self.record}." if name in self.changing else "") + name + self.path(expression))
            case m.Apply(name, arguments):
                return Text(f"{name}({', '.join(map(self.text, arguments))})" if arguments else name)
            case m.Quantified(is_all, variable, body) if self.has("sets"):
                whole = self.set_of(variable.type)
                part = f"{{{variable.name} \\in {whole} : {self.text(body)}}}"
                return Text(f"({whole}) \\subseteq {part}" if is_all else f"{part} # {{}}", _COMPARING)
            case m.Operation("!=", (m.Place() as place, m.Number() | m.Member() as value)) if self.has("sets"):
                return Text(f"{self.text(place)} \\notin {{{self.text(value)}}}", _COMPARING)
            case m.Quantified(is_all, variable, body):
                heading = f"\\{'A' if is_all else 'E'} {variable.name} \\in {self.set_of(variable.type)}"
                return Text(f"{heading} : {self.text(body)}", _LOOSE)
            case m.Operation("or") if self.has("sets") and (membership := one_of(expression)):
                return Text(
                    f"{self.text(membership[0])} \\in {{{', '.join(map(self.text, membership[1]))}}}", _COMPARING
                )
            case m.Operation("field", (channel, position, m.Number(field))):
                queue = self.text(channel)
                message = f"Head({queue})" if position == m.Number(0) else f"{queue}[{self.text(position)} + 1]"
                return Text(f"{message}[{field + 1}]")
            case m.Operation(symbol, operands):
                return self._operation(symbol, [self.written(each) for each in operands])
        raise TypeError(expression)

    def _symbol(self, text: str) -> str:
        return _SYNONYMS.get(text, text) if self.has("synonyms") else text

    def _operation(self, symbol: str, operands: Sequence[Text]) -> Text:
        texts, tight = [each.text for each in operands], [each.above(ATOM - 1) for each in operands]
        if symbol in _DEFINED:
            self._used.add(symbol)
            return Text(f"{_DEFINED[symbol][0]}({', '.join(texts)})")
        if symbol in _INFIX:
            text, level = _INFIX[symbol]
            # Only sums and products have the precedence that other languages give them.
            has_few = self.has("few-brackets") and symbol not in ("/", "%")
            return infix(self._symbol(text), level, operands, has_few, is_chain=symbol == "*")
        match symbol:
            case "len" | "append" | "tail":
                return Text(f"{symbol.title()}({', '.join(texts)})")
            case "message":
                return Text(f"<<{', '.join(tight)}>>")
            case "not":
                return Text(self._symbol("~") + tight[0], _NEGATING)
            case "negative":
                return Text(f"-{tight[0]}", _COMPARING + 1)
            case "count":
                return Text(f"IF {texts[0]} THEN 1 ELSE 0", _LOOSE)
            case "if":
                return Text(f"IF {texts[0]} THEN {operands[1].above(_LOOSE)} ELSE {texts[2]}", _LOOSE)
            case "complement":
                return Text(f"{tight[1]} - {self._operation('&', operands).text}", _INFIX["-"][1])
        return Text(f"{tight[0]} {'*' if symbol == '<<' else chr(92) + 'div'} (2^{tight[1]})", _INFIX["/"][1])
