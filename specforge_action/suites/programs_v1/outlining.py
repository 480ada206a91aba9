"""Moves runs of statements into procedures, so that every kind of statement and argument turns up in one."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ...kinds.program import model as m
from ...kinds.program.evidence.scope import IllFormed, Scope
from ...kinds.program.evidence.statements import Context, check_body
from ..stream import Stream

_STAYS = (m.Labelled, m.Goto, m.Start, m.Join, m.Each, m.Choose, m.Link, m.LinkTo)
_MOST_PARAMETERS = 6


def with_a_run_outlined(stream: Stream, program: m.Program, features: Collection[str]) -> m.Program:
    """It means the same. The program is unchanged if the run that was drawn can't be moved."""
    process = stream.pick(program.processes)
    start = stream.between(0, len(process.body) - 1)
    run = process.body[start : start + stream.between(1, 3)]
    if any(isinstance(node, _STAYS) for node in m.walk(run)):
        return program
    name = f"step{len(program.procedures) + 1}"
    try:
        body, arguments = _Abstraction(stream, Scope(program).inside(process), process, name).of(run)
        call, procedure = m.Call(name, tuple(arguments)), m.Procedure(name, tuple(arguments.values()), body)
        shorter = replace(process, body=(*process.body[:start], call, *process.body[start + len(run) :]))
        processes = tuple(shorter if each is process else each for each in program.processes)
        outlined = replace(program, processes=processes, procedures=(*program.procedures, procedure))
        scope = Scope(outlined, checks_ranges=True)
        check_body(body, Context(scope.with_variables(procedure.parameters)))
        scope.copies = process.copies
        check_body((call,), Context(scope.with_variables([*process.parameters, *process.variables])))
    except IllFormed:
        return program
    has_conditional = any(each.symbol == "if" for each in m.every(m.Operation, call))
    is_allowed = len(arguments) <= _MOST_PARAMETERS and (not has_conditional or "conditional-arguments" in features)
    return outlined if is_allowed else program


class _Abstraction:
    def __init__(self, stream: Stream, scope: Scope, process: m.Process, name: str) -> None:
        self._stream, self._scope, self._name = stream, scope, name
        self._locals = {each.name for each in (*process.parameters, *process.variables)}
        self._inner: set[str] = set()  # the variables that the run declares itself
        self._arguments: dict[m.Expression, m.Variable] = {}

    def of(self, run: m.Body) -> tuple[m.Body, dict[m.Expression, m.Variable]]:
        """The body, and for each argument its parameter. Each local must be passed, and anything else may be."""
        self._inner = {each.variable.name for each in m.walk(run) if isinstance(each, m.Scoped | m.Quantified)}
        return self._abstracted(run), self._arguments

    def _abstracted(self, tree: Any) -> Any:
        if self._is_passed(tree):
            parameter = m.Variable(f"{self._name}p{len(self._arguments)}", self._scope.type_of(tree))
            return m.Place(self._arguments.setdefault(tree, parameter).name)
        if isinstance(tree, m.Node | tuple) and not isinstance(tree, m.Type):
            return m.with_parts(tree, [self._abstracted(each) for each in m.parts(tree)])
        return tree

    def _is_passed(self, tree: Any) -> bool:
        if not isinstance(tree, m.Place | m.Operation) or not self._inner.isdisjoint(m.names_in(tree)):
            return False
        if tree == m.SELF or (isinstance(tree, m.Place) and tree.name in self._locals):
            is_array = isinstance(self._scope.type_of(tree), m.Array)
            return not is_array  # then the procedure isn't valid
        is_whole = isinstance(self._scope.type_of(tree), m.Array) or m.every(m.Poll, tree)
        return not is_whole and len(m.walk(tree)) < 12 and self._stream.chance(0.4)
