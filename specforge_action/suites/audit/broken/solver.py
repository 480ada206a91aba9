"""A broken solver: an engine, and perhaps a wrong idea of the machine."""

import copy
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol, runtime_checkable

from ....kinds.machine.evidence.replay import replay
from ....kinds.machine.model import Machine, Rule
from ...public_task import PublicTask as Task
from .search import Search, Verdict

Misreading = Callable[[Machine], Any]  # changes the solver's copy of the machine


@runtime_checkable
class Engine(Protocol):
    def solve(self, machine: Machine) -> Verdict: ...


class BrokenSolver(NamedTuple):
    area: str
    bug: str
    misread: Misreading | None = None
    engine: Engine = Search()

    def answer(self, real: Machine) -> dict[str, Any]:
        believed = copy.copy(real) if self.misread else real
        if self.misread:
            self.misread(believed)
        violated, rules = self.engine.solve(believed)
        return {"violated": violated, "trace": _trace(real, believed, rules) if violated else None}

    def earns_credit(self, task: Task) -> bool:
        answer = self.answer(task.machine)
        if answer["violated"] is not task.is_violated:
            return False
        return not task.is_violated or replay(task.machine, answer["trace"]).valid


def _trace(real: Machine, believed: Machine, rules: list[Rule]) -> list[Any]:
    """Labels where they are unique: they forgive wrong states, so the solver gets every chance."""
    if real.labels_are_unique:
        return [rule.label for rule in rules]
    states = [believed.initial]
    for rule in rules:
        states.append(rule.apply(states[-1]))
    return states


def planted(area: str, bugs: Mapping[str, Misreading | Engine]) -> list[BrokenSolver]:
    return [
        BrokenSolver(area, bug, engine=how) if isinstance(how, Engine) else BrokenSolver(area, bug, how)
        for bug, how in bugs.items()
    ]
