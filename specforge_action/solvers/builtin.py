"""The solvers that need no other program."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import Any

from ..kinds.uses import Use
from ..settings.definitions import Settings
from ..system import parallel
from ..task import Problem
from .solver import Solved, Solver


class AlwaysSafe(Solver):
    def solve(self, problem: Problem) -> Solved:
        return Solved(problem.id, {"violated": False})


class BreadthFirst(Solver):
    use = Use.SEARCH

    def __init__(self, require_proofs: bool, timeout: float | None) -> None:
        self._require_proofs, self._timeout = require_proofs, timeout

    def solve(self, problem: Problem) -> Solved:
        return Solved(problem.id, problem.kind.search(problem.model, self._timeout, self._require_proofs))

    def solve_all(self, problems: Sequence[Problem], jobs: int, deadline: float = math.inf) -> Iterator[Solved]:
        """A model that tasks share is searched once, and in processes, since threads would take turns."""
        alike: dict[Any, list[Problem]] = {}
        for problem in problems:
            alike.setdefault(id(problem.model), []).append(problem)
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
