"""A program's answer key. Its evidence is a shortest trace."""

from ..key import Key
from .evidence.exhaustive import Outcome, search
from .evidence.interpreter import Interpreter
from .evidence.wellformed import check_program
from .model import Program


def key_of(outcome: Outcome) -> Key:
    trace = outcome.trace
    return Key(trace is not None, evidence=trace, states=outcome.states, steps=None if trace is None else len(trace))


def searched_key(program: Program, most_states: int) -> Key:
    """Raises IllFormed or TooLarge."""
    check_program(program)
    return key_of(search(Interpreter(program), most_states))
