"""A claim in Promela: an LTL formula, a never claim or a monitor process."""

from .. import model as m
from .promela_expressions import Expressions
from .text import ATOM, separate_claims

MONITOR = "the_monitor"


def has_monitor(program: m.Program) -> bool:
    """One more process would be noticed by a time-out, a join, a priority or a new pid, and it can't remember."""
    claim = program.claim
    if not claim or claim.after or claim.until or "monitors" not in program.spellings:
        return False
    is_noticed = any(isinstance(node, m.Timeout | m.Join | m.Start) for node in m.walk(program))
    return not is_noticed and not m.has_priorities(program)


def claim_lines(claim: m.Claim, write: Expressions) -> list[str]:
    holds, broken = write.text(claim.holds), write.text(m.operation("not", claim.holds))
    if has_monitor(write.program):
        body = f"end: atomic {{ {broken} -> assert({holds}) }}" if write.has("braces") else f"assert({holds})"
        return [f"active proctype {MONITOR}() {{ {body} }}"]
    if write.has("never-claims"):
        return _never(claim, write, holds, broken)
    conjuncts = separate_claims(write.program, claim)
    formulas = [_Formulas(write).of(m.Claim(each, claim.after, claim.until)) for each in conjuncts]
    if len(formulas) == 1 and write.has("few-brackets"):
        return [f"ltl {{ {formulas[0]} }}"]
    return [f"ltl claim_{number} {{ {formula} }}" for number, formula in enumerate(formulas)]


def _never(claim: m.Claim, write: Expressions, holds: str, broken: str) -> list[str]:
    if not claim.after and not claim.until:
        if write.has("braces"):  # a claim that reaches its end is matched
            return ["never {", "  do", f"  :: {broken} -> break", "  :: else", "  od", "}"]
        return [f"never {{ do :: assert({holds}) od }}"]
    in_force = m.operation("not", claim.until) if claim.until else m.TRUE
    lines = ["never {"]
    if claim.after:
        starts = write.text(m.joined("and", [claim.after, in_force]))
        lines += ["  do", f"  :: atomic {{ {starts} -> assert({holds}) }}; break", "  :: true", "  od;"]
    return [*lines, f"  do :: atomic {{ {write.text(in_force)} -> assert({holds}) }} od", "}"]


class _Formulas:
    def __init__(self, write: Expressions) -> None:
        self._write, self._has_words = write, write.has("ltl-words")

    def of(self, claim: m.Claim) -> str:
        holds = self._proposition(claim.holds)
        formula = self._unless(holds, self._proposition(claim.until)) if claim.until else self._always(holds)
        if claim.after:
            formula = self._always(f"({self._proposition(claim.after)} {self._word('->', 'implies')} ({formula}))")
        return formula

    def _word(self, symbol: str, word: str) -> str:
        return word if self._has_words else symbol

    def _always(self, formula: str) -> str:
        if self._write.has("ltl-duals"):
            return f"!({self._word('<>', 'eventually')} (!{formula}))"
        if self._write.has("ltl-releases"):
            return f"false {self._word('V', 'release')} {formula}"
        return f"{self._word('[]', 'always')} {formula}"

    def _unless(self, holds: str, until: str) -> str:
        if self._write.has("ltl-duals"):
            return f"!((!{until}) {self._word('U', 'until')} (!{holds} && !{until}))"
        if self._write.has("ltl-releases"):
            return f"{until} {self._word('V', 'release')} ({holds} || {until})"
        return f"{holds} {self._word('W', 'weakuntil')} {until}"

    def _proposition(self, condition: m.Expression) -> str:
        """In brackets, unless it is one word."""
        match condition:
            case m.Operation("implies", operands):
                symbol = self._word("->", "implies")
            case m.Operation("==", operands) if self._write.is_truth(operands[0]):
                symbol = self._word("<->", "equivalent")
            case m.Operation("and" | "or" as name, operands):
                symbol = "&&" if name == "and" else "||"
            case m.Operation("not", (operand,)):
                return f"(!{self._proposition(operand)})"
            case _:
                return self._write.written(condition).above(ATOM - 1)
        return f"({f' {symbol} '.join(map(self._proposition, operands))})"
