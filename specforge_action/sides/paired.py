"""Runs the head's solver and the base's back to back on each task, so that both meet the same load."""

import random
from collections.abc import Sequence

from ..solvers.solver import Solved, Solver
from ..system.console import progress
from ..task import Problem


class Paired(Solver):
    def __init__(self, head: Solver, base: Solver) -> None:
        self._head, self._base = head, base
        self._at_base: list[Solved] = []

    def stop(self) -> None:
        self._head.stop()
        self._base.stop()

    def timed(self, problem: Problem) -> Solved:
        base_is_first = random.random() < 0.5
        solved = None if base_is_first else self._head.timed(problem)
        self._at_base.append(self._base.timed(problem))
        return solved or self._head.timed(problem)

    def run(self, problems: Sequence[Problem], jobs: int, doing: str) -> tuple[list[Solved], list[Solved]]:
        """The head's answers and the base's."""
        self._at_base = []
        return list(progress(self.solve_all(problems, jobs), len(problems), doing)), self._at_base
