"""A program's label, from a breadth-first search of every state."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from .. import model as m
from .interpreter import Interpreter, Move, Runner, State, name_of


class TooLarge(Exception):
    pass


class Outcome(NamedTuple):
    states: int
    trace: list[list[int]] | None  # a shortest one, if the program is violated


def search(interpreter: Interpreter, most_states: int) -> Outcome:
    """It goes on past a violation, so that a store out of range is found wherever it is."""
    outcomes = [_search_group(interpreter, group, most_states) for group in _independent_groups(interpreter)]
    traces = [each.trace for each in outcomes if each.trace is not None]
    return Outcome(prod(each.states for each in outcomes), min(traces, key=len, default=None))


def _search_group(interpreter: Interpreter, runners: Sequence[Runner], most_states: int) -> Outcome:
    parents: dict[State, tuple[State, Move] | None] = {interpreter.initial: None}
    queue, traces = [interpreter.initial], list[list[list[int]]]()

    def path_to(state: State) -> list[list[int]]:
        path = []
        while parent := parents[state]:
            state, move = parent
            path.append(name_of(move))
        return path[::-1]

    for state in queue:
        if not traces and interpreter.fault_in(state):
            traces.append(path_to(state))
        for move in interpreter.moves(state, runners):
            after = interpreter.after(state, move)
            if after is None:
                traces = traces or [[*path_to(state), name_of(move)]]
            elif after not in parents:
                parents[after] = state, move
                queue.append(after)
        if len(queue) > most_states:
            raise TooLarge
    return Outcome(len(queue), next(iter(traces), None))


def _independent_groups(interpreter: Interpreter) -> list[list[Runner]]:
    """Runners that share no variable can't affect each other, so each group is searched while the others stand still.

    The claim counts as one more reader, and joins all that it reads. Anything that looks at every process joins all.
    """
    program, scope = interpreter.program, interpreter.scope
    looks_at_all = any(isinstance(node, m.Timeout | m.Join | m.Start | m.At) for node in m.walk(program))
    if looks_at_all or program.forbids_deadlock or m.has_priorities(program):
        return [interpreter.runners]

    def globals_in(tree: object) -> set[str]:
        functions = program.functions if m.every(m.Apply, tree) else ()
        return m.names_in((tree, functions)).intersection(scope.types)

    groups: list[tuple[set[str], list[Runner]]] = [(globals_in(program.claim), [])]
    for runner in interpreter.runners:
        names, members = globals_in(scope.expanded(runner.process)), [runner]
        for other in [group for group in groups if group[0] & names]:
            groups.remove(other)
            names, members = names | other[0], other[1] + members
        groups.append((names, members))
    return [sorted(members, key=lambda runner: runner.number) for _, members in groups if members]
