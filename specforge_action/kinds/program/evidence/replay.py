"""Checks that a trace is a run of a program which ends in a violation."""

from typing import Any, NamedTuple

from ....basics.text import count, shorten, show
from .interpreter import Interpreter, Move, State, name_of

FAILED_ASSERTION = "an assertion fails"


class Replayed(NamedTuple):
    moves: list[Move]  # that could be made
    states: list[State]  # the first, and the one after each move in which no assertion failed
    fault: str = ""  # that it reaches. If none, `cause` and `reason` say why not
    cause: str = ""
    reason: str = ""


def replay(interpreter: Interpreter, trace: Any) -> Replayed:
    run = Replayed([], [interpreter.initial])
    if not isinstance(trace, list):
        return run._replace(cause="the trace is not a list", reason=f"the trace is {show(trace)}, not a list of steps")
    for number, name in enumerate(trace, 1):
        is_name = isinstance(name, list) and all(type(each) is int for each in name)
        move = next((each for each in interpreter.moves(run.states[-1]) if is_name and name_of(each) == name), None)
        if move is None:
            shown = shorten(str(name[:8]), 60) if is_name else show(name)
            return run._replace(cause="a step can't be taken", reason=f"step {number}, {shown}, can't be taken")
        run.moves.append(move)
        if (after := interpreter.after(run.states[-1], move)) is None:
            if number < len(trace):
                return run._replace(cause="the trace goes on", reason=f"the trace goes on after step {number} fails")
            return run._replace(fault=FAILED_ASSERTION)
        run.states.append(after)
    if fault := interpreter.fault_in(run.states[-1]):
        return run._replace(fault=fault)
    return run._replace(cause="it ends in a good state", reason=f"nothing is wrong after {count(len(trace), 'step')}")
