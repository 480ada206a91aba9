"""Expressions and types in Promela."""

from collections.abc import Collection, Sequence
from string import ascii_letters

from .. import model as m
from ..evidence.scope import BOOLEAN, Scope, instances, named, values_of
from ..evidence.wellformed import has_fixed_pids
from .text import ATOM, Sizes, Text, infix

_INFIX = {
    "or": ("||", 1), "and": ("&&", 2), "|": ("|", 3), "^": ("^", 4), "&": ("&", 5), "==": ("==", 6), "!=": ("!=", 6),
    "<": ("<", 7), "<=": ("<=", 7), ">": (">", 7), ">=": (">=", 7), "<<": ("<<", 8), ">>": (">>", 8), "+": ("+", 9),
    "-": ("-", 9), "*": ("*", 10), "/": ("/", 10), "%": ("%", 10), "quotient": ("/", 10), "remainder": ("%", 10),
}  # fmt: skip
PASSED = "in_"  # before the name of a channel that is a parameter
_PREFIX = 11
_ZERO = m.Number(0)
_BYTE, _SHORT = range(256), range(-(2**15), 2**15)


def first_pids(program: m.Program) -> dict[str, int]:
    """Of each process that always has the same."""
    unknown, pids, count = set() if has_fixed_pids(program) else m.started(program), {}, 0
    for process in program.processes:
        if process.name not in unknown:
            pids[process.name] = count
            count += process.copies
    return pids


def is_mtype(of_type: m.Type, program: m.Program) -> bool:
    """An mtype doesn't count from 0, so an enumeration that indexes an array is written as macros."""
    if not isinstance(of_type, m.Enumeration) or "defined-enums" in program.spellings:
        return False
    return all(array.index != of_type for array in m.every(m.Array, program))


class Expressions:
    def __init__(self, scope: Scope, sizes: Sizes) -> None:
        self.scope, self.sizes, self.program = scope, sizes, scope.program
        self.first_pid = 0  # of the process that is being written
        self.macro_parameters: Sequence[str] = ()
        self.scoped_names: dict[str, str] = {}
        self.passed: Collection[str] = ()  # the channels that this process has as parameters
        self._spellings = scope.program.spellings
        self.mtypes = {each for each in scope.enumerations.values() if is_mtype(each, scope.program)}

    def has(self, spelling: str) -> bool:
        return spelling in self._spellings

    def type_name(self, of_type: m.Type) -> str:
        match of_type:
            case m.Boolean():
                return "bit" if self.has("narrow-types") else "bool"
            case m.Enumeration(name) if of_type in self.mtypes:
                return f"mtype:{name}" if self.has("named-types") else "mtype"
            case m.Link() | m.Channel():
                return "chan"
            case m.Record(name):
                return name
            case m.Array(_, item):
                return self.type_name(item)
        low, high = values_of(of_type)[0], values_of(of_type)[-1]
        if low in _BYTE and high in _BYTE and not self.has("wide-types"):
            return "byte" if not self.has("narrow-types") else "bit" if high <= 1 else "pid"
        is_widened = self.has("wide-types") and not (low in _BYTE and high in _BYTE)
        return "short" if low in _SHORT and high in _SHORT and not is_widened else "int"

    def text(self, expression: m.Expression) -> str:
        return self.written(expression).text

    def argument(self, expression: m.Expression) -> str:
        """Safe after "!" and in place of an inline's parameter."""
        return self.written(expression).above(ATOM - 1)

    def condition(self, expression: m.Expression, may_probe: bool = False) -> Text:
        """Where only its truth matters. Promela allows a probe such as `nfull` only under "and" and "or"."""
        match expression:
            case m.Operation("and" | "or" as symbol, operands):
                return self._infix(symbol, [self.condition(each, may_probe) for each in operands])
            case m.Operation(symbol, (m.Operation("len", (m.Place() as channel,)), m.Number(size))) if may_probe:
                capacity = self.scope.channel(channel).capacity
                probes = {("==", 0): "empty", (">", 0): "nempty", ("==", capacity): "full", ("<", capacity): "nfull"}
                if self.has("channel-probes") and (symbol, size) in probes:
                    return Text(f"{probes[symbol, size]}({self.text(channel)})")
            case m.Poll(channel, pattern, anywhere):
                return Text(f"{self.text(channel)}{'??' if anywhere else '?'}[{self.message(pattern)}]", _PREFIX)
            case m.Operation("!=" | "==" as symbol, (left, right)) if right == _ZERO and self.has("bare-truths"):
                return self.written(left) if symbol == "!=" else _prefixed("!", self.written(left))
        return self.written(expression)

    def written(self, expression: m.Expression) -> Text:
        match expression:
            case m.Number(value):
                is_letter = self.has("characters") and value in _BYTE and chr(value) in ascii_letters
                return Text(f"'{chr(value)}'") if is_letter else Text(str(value), _PREFIX if value < 0 else ATOM)
            case m.Truth(value):
                return Text(str(int(value)) if self.has("bare-truths") else str(value).lower())
            case m.Member(name):
                return Text(name)
            case m.Place():
                return Text(self._place(expression))
            case m.LinkTo(family, index):
                return self.written(m.Place(family, (index,)))
            case m.Poll():  # in SPIN 6.5.2 its value may be neither 0 nor 1
                poll = self.condition(expression)
                return poll if self.has("bare-polls") else Text(f"({poll.text} -> 1 : 0)")
            case m.At(process, copy, label):
                is_alone = named(self.program.processes, process).copies == 1 and self.has("few-brackets")
                return Text(f"{process}{'' if is_alone else f'[{first_pids(self.program)[process] + copy}]'}@{label}")
            case m.Apply(name, arguments):
                return Text(f"{name}({', '.join(map(self.text, arguments))})")
            case m.Quantified():
                return self.written(instances(expression))
            case m.Operation(symbol, operands):
                return self._operation(symbol, operands)

    def message(self, items: Sequence[m.Expression | m.Match]) -> str:
        first, *others = map(self._field, items)
        if others and self.has("message-brackets"):
            return f"{first}({', '.join(others)})"
        return ", ".join([first, *others])

    def _field(self, item: m.Expression | m.Match) -> str:
        if not isinstance(item, m.Match):
            return self.argument(item)
        if item.value is None:
            return "_"
        is_constant = isinstance(item.value, m.Number | m.Truth | m.Member)
        return self.text(item.value) if is_constant else f"eval({self.text(item.value)})"

    def _place(self, place: m.Place) -> str:
        if place.name == m.PRIORITY:
            return "get_priority(_pid)" if self.has("synonyms") else "_priority"
        if place.name in self.scoped_names:
            return self.scoped_names[place.name]
        if place.name in self.passed:
            return PASSED + place.name
        first = place.path[0] if place.path else None
        if isinstance(first, m.Place) and isinstance(self.scope.types.get(first.name), m.Link):
            return first.name
        parts = (f".{part}" if isinstance(part, str) else f"[{self.text(part)}]" for part in place.path)
        return f"({place.name})" if place.name in self.macro_parameters else place.name + "".join(parts)

    def _infix(self, symbol: str, operands: Sequence[Text]) -> Text:
        return infix(*_INFIX[symbol], operands, self.has("few-brackets"))

    def _operation(self, symbol: str, operands: Sequence[m.Expression]) -> Text:
        match symbol, operands:
            case "self", _:
                return Text(f"_pid - {self.first_pid}", _INFIX["-"][1]) if self.first_pid else Text("_pid")
            case "len", [channel]:
                return Text(f"len({self.text(channel)})")
            case "count", [truth]:
                return self.written(truth)
            case "not", [truth]:
                return _prefixed("!", self.condition(truth))
            case "negative", [number]:
                return _prefixed("-", self.written(number))
            case "complement", [number, mask]:
                return self._infix("&", [_prefixed("~", self.written(number)), self.written(mask)])
            case "implies", [premise, conclusion]:
                return self.written(m.operation("or", m.operation("not", premise), conclusion))
            case "if", [test, one, other]:
                return Text(f"({self.condition(test).text} -> {self.text(one)} : {self.text(other)})")
            case "and" | "or", _:
                return self.condition(m.Operation(symbol, tuple(operands)))
            case "==" | "!=", [m.Place() as left, right] if not isinstance(self.scope.type_of(left), m.Scalar):
                pairs = zip(self.scope.leaves_of(left), self.scope.leaves_of(right), strict=True)
                tests: list[m.Expression] = [m.operation(symbol, *pair) for pair in pairs]
                return self.written(m.joined("and" if symbol == "==" else "or", tests))
        return self._infix(symbol, [self.written(each) for each in operands])

    def is_truth(self, expression: m.Expression) -> bool:
        return self.scope.type_of(expression) == BOOLEAN


def _prefixed(symbol: str, operand: Text) -> Text:
    """With brackets round another prefix, since "!!" and "--" are other tokens."""
    return Text(symbol + operand.above(_PREFIX), _PREFIX)
