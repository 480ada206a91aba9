"""The solvers that need no other program."""

import math
import time
from collections.abc import Iterator, Sequence

from ..kinds.machine.formats.entries import unanswered, violation
from ..kinds.machine.model import Machine
from ..kinds.machine.search.invariant import prove
from ..kinds.machine.search.settle import settle_past_overflow
from ..settings.definitions import Settings
from ..system import parallel
from .solver import Problem, Solved, Solver


class AlwaysSafe(Solver):
    def solve(self, problem: Problem) -> Solved:
        return Solved(problem.id, {"violated": False})


class BreadthFirst(Solver):
    """minicheck's search."""

    def __init__(self, require_proofs: bool, timeout: float | None) -> None:
        self._require_proofs, self._timeout = require_proofs, timeout

    def solve(self, problem: Problem) -> Solved:
        machine = problem.machine
        violated, trace, _, obstacle = settle_past_overflow(machine, self._timeout)
        if violated is None:
            return Solved(problem.id, unanswered(f"gave up: {obstacle}"))
        if trace:
            steps = [(step["label"], tuple(step["state"].values())) for step in trace]
            return Solved(problem.id, violation(machine, steps))
        return Solved(problem.id, {"violated": False} | ({"proof": prove(machine)} if self._require_proofs else {}))

    def solve_all(self, problems: Sequence[Problem], jobs: int, deadline: float = math.inf) -> Iterator[Solved]:
        """Identical machines are searched once, and in processes, since threads would take turns."""
        alike: dict[Machine, list[Problem]] = {}
        for problem in problems:
            alike.setdefault(problem.machine, []).append(problem)
        searches = parallel.ordered_map(self.timed, [group[0] for group in alike.values()], jobs)
        for group, solved in zip(alike.values(), searches, strict=True):
            if time.monotonic() > deadline:
                return
            yield solved
            yield from (Solved(problem.id, solved.entry) for problem in group[1:])


def always_safe(settings: Settings) -> Solver:
    return AlwaysSafe()


def breadth_first(settings: Settings) -> Solver:
    return BreadthFirst(settings.require_proofs, settings.timeout)
