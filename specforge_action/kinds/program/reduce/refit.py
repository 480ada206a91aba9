"""An edit changes what a program computes, and so may change its label. This fits the property to the new values."""

from dataclasses import replace

from .. import model as m
from ..evidence.evaluation import Evaluator
from ..evidence.exhaustive import TooLarge
from ..evidence.interpreter import Interpreter, State
from ..evidence.scope import BOOLEAN, constant

_MOST_LISTED = 4


def refitted(program: m.Program, violated: bool, most_states: int) -> m.Program | None:
    """For a valid program whose one property is an assertion or an invariant. Raises IllFormed or TooLarge."""
    assertions, claim = m.every(m.Assert, program), program.claim
    if len(assertions) + bool(claim) != 1 or (claim and (claim.after or claim.until)):
        return None
    condition = claim.holds if claim else assertions[0].condition

    def with_condition(new: m.Expression) -> m.Program:
        if claim:
            return replace(program, claim=m.Claim(new))
        return m.rewritten(program, lambda node: m.Assert(new) if isinstance(node, m.Assert) else node)

    gauges, sightings = list(dict.fromkeys(_gauges(condition))), _sightings(with_condition(m.TRUE), most_states)
    if not gauges or not sightings:
        return None
    types = [sightings[0][0].scope.type_of(each) for each in gauges]
    rows = list(dict.fromkeys(tuple(int(own.value(each)(state)) for each in gauges) for own, state in sightings))

    def tests(row: tuple[int, ...], is_true: bool) -> list[m.Expression]:
        return [
            (gauge if bool(value) == is_true else m.operation("not", gauge))
            if of_type == BOOLEAN
            else m.operation("==" if is_true else "!=", gauge, constant(of_type, value))
            for gauge, of_type, value in zip(gauges, types, row, strict=True)
        ]

    if violated:
        return with_condition(m.joined("or", tests(rows[-1], False)))
    listed = m.joined("or", [m.joined("and", tests(row, True)) for row in rows])
    return with_condition(listed) if len(rows) <= _MOST_LISTED else None


def _gauges(condition: m.Expression) -> list[m.Expression]:
    if isinstance(condition, m.Operation) and condition.symbol != "len":
        return [gauge for operand in condition.operands for gauge in _gauges(operand)]
    return [condition] if isinstance(condition, m.Place | m.Operation | m.At) else []


def _sightings(program: m.Program, most_states: int) -> list[tuple[Evaluator, State]]:
    """The states in which the property is checked, nearest to the start first."""
    interpreter, found = Interpreter(program), []
    asserts = {
        (r.number, at) for r in interpreter.runners for at, e in enumerate(r.flow.edges) if m.every(m.Assert, e.action)
    }
    queue, seen = [interpreter.initial], {interpreter.initial}
    for state in queue:
        if program.claim and interpreter.is_observed(state):
            found.append((interpreter.globals, state))
        for move in interpreter.moves(state):
            after = interpreter.after(state, move) or state
            if (move[0].runner.number, move[0].number) in asserts:
                found.append((move[0].runner.evaluator, after))
            if after not in seen:
                seen.add(after)
                queue.append(after)
        if len(queue) > most_states:
            raise TooLarge
    return found
