"""What the three writers share: brackets, indentation, and the names of sizes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import model as m

ATOM = 100


class Text(NamedTuple):
    """An expression, and how tightly its outermost operator binds."""

    text: str
    level: int = ATOM

    def above(self, level: int) -> str:
        return self.text if self.level > level else f"({self.text})"


def infix(symbol: str, level: int, operands: Sequence[Text], has_few_brackets: bool, is_chain: bool = True) -> Text:
    """In a chain, the left operand may have this level without brackets."""
    if not has_few_brackets:
        return Text(f" {symbol} ".join(each.above(ATOM - 1) for each in operands), level)
    first, *others = operands
    return Text(f" {symbol} ".join([first.above(level - is_chain), *(each.above(level) for each in others)]), level)


def indented(lines: Iterable[str], by: int = 2) -> list[str]:
    return [" " * by + line for line in lines]


def step_of(assign: m.Assign) -> tuple[str, m.Expression] | None:
    """The operator and amount, if it adds to its target or takes from it."""
    value = assign.value
    if isinstance(value, m.Operation) and value.symbol in ("+", "-") and value.operands[0] == assign.target:
        return value.symbol, value.operands[1]
    return None


def switched(options: Sequence[m.Body]) -> tuple[m.Expression, list[list[m.Expression]]] | None:
    """The subject and each option's values, if every guard but the else compares one place with constants."""
    subjects, cases = set(), []
    for guard, *_ in options[:-1]:
        tests = [guard.condition] if isinstance(guard, m.Await) else []
        if (membership := tests and one_of(tests[0])) is None or not membership:
            return None
        subjects.add(membership[0])
        cases.append(membership[1])
    values = [value for case in cases for value in case]
    return (subjects.pop(), cases) if len(subjects) == 1 and len(set(values)) == len(values) else None


def one_of(condition: m.Expression) -> tuple[m.Expression, list[m.Expression]] | None:
    """The place and the constants, if it says that the place has one of them."""
    tests = condition.operands if isinstance(condition, m.Operation) and condition.symbol == "or" else (condition,)
    pairs = [each.operands for each in tests if isinstance(each, m.Operation) and each.symbol == "=="]
    if len(pairs) < len(tests) or len({left for left, _ in pairs}) > 1 or not isinstance(pairs[0][0], m.Place):
        return None
    values = [right for _, right in pairs]
    return (pairs[0][0], values) if all(isinstance(each, m.Number | m.Member) for each in values) else None


class Sizes:
    """Writes a length or a count, by a name if the program is spelt with named constants."""

    def __init__(self, spellings: Sequence[str]) -> None:
        self._has_names, self._computes = "named-constants" in spellings, "constant-expressions" in spellings
        self.names: dict[str, int] = {}

    def plain(self, size: int) -> str:
        if not self._has_names:
            return str(size)
        self.names[f"N_{size}"] = size
        return f"N_{size}"

    def computed(self, size: int, division: str = "/") -> str:
        if not self._computes:
            return self.plain(size)
        forms = ("{} * 2 - {}", f"({{}} + {{}}) {division} 2", "(({} + 7) % 7) + {} * 0", "-1 + {} + ({} % 1) + 1")
        return forms[size % len(forms) if size < 7 else 0].format(self.plain(size), size)


def separate_claims(program: m.Program, claim: m.Claim) -> tuple[m.Expression, ...]:
    """What must hold, as one condition or as several."""
    is_conjunction = isinstance(claim.holds, m.Operation) and claim.holds.symbol == "and"
    return m.parts(claim.holds)[1] if is_conjunction and "several-claims" in program.spellings else (claim.holds,)
