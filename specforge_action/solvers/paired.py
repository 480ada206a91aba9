"""Runs the head's solver and the base's back to back on each task, so that both meet the same load."""

import random
from collections import Counter
from collections.abc import Sequence

from ..base.errors import InputError
from ..formats.entries import unanswered
from ..system.console import progress
from .base import Problem, Solved, Solver

_HOPELESS_TIME_OUTS = 8  # before any answer
_HOPELESS_RETRIES = 3  # in a row


def timed_out(solved: Solved) -> bool:
    return str(solved.entry.get("error", "")).startswith("timed out")


class Paired(Solver):
    def __init__(self, head: Solver, base: Solver | None, jobs: int) -> None:
        self._head, self._base, self._jobs = head, base, jobs
        self._at_base: dict[str, Solved] = {}
        self._ends: Counter[tuple[Solver, bool]] = Counter()

    def stop(self) -> None:
        for solver in filter(None, (self._head, self._base)):
            solver.stop()

    def timed(self, problem: Problem) -> Solved:
        base_is_first = random.random() < 0.5
        solved = None if base_is_first else self._once(self._head, problem)
        if self._base:
            try:
                self._at_base[problem.id] = self._once(self._base, problem)
            except InputError as error:
                self._at_base[problem.id] = Solved(problem.id, unanswered(f"crashed: {error}"))
        return solved or self._once(self._head, problem)

    def _once(self, solver: Solver, problem: Problem) -> Solved:
        """A solver that hangs on everything would otherwise hold the job for hours."""
        if self._ends[solver, True] >= _HOPELESS_TIME_OUTS and not self._ends[solver, False]:
            return Solved(problem.id, unanswered(f"not run: its first {_HOPELESS_TIME_OUTS} tasks all timed out"))
        solved = solver.timed(problem)
        self._ends[solver, timed_out(solved)] += 1
        return solved

    def run(self, problems: Sequence[Problem], doing: str) -> tuple[dict[str, Solved], dict[str, Solved]]:
        """The head's answers and the base's."""
        self._at_base = {}
        found = {each.id: each for each in progress(self.solve_all(problems, self._jobs), len(problems), doing)}
        return found, self._at_base

    def retry(self, problems: Sequence[Problem], head: dict[str, Solved], base: dict[str, Solved]) -> None:
        """A busy machine can cause a time-out, so each is tried again alone, unless the base had one too."""
        late = [each for each in problems if timed_out(head[each.id]) and not (base and timed_out(base[each.id]))]
        in_vain = 0
        for problem in progress(late, len(late), "Trying time-outs again"):
            if in_vain < _HOPELESS_RETRIES:
                head[problem.id] = self._head.timed(problem)
                in_vain = in_vain + 1 if timed_out(head[problem.id]) else 0
