"""One side's solver, with its answers."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..basics.causes import Cause
from ..basics.errors import InputError
from ..kinds.answer import unanswered
from ..solvers.solver import Solved, Solver
from ..submission.answer import read_answer
from ..system.console import progress
from ..task import Problem

_HOPELESS_TIME_OUTS = 8  # before any answer
_HOPELESS_RETRIES = 3  # in a row


def timed_out(solved: Solved) -> bool:
    return "error" in solved.entry and read_answer(solved.entry).cause is Cause.TIMED_OUT


class Side(Solver):
    def __init__(self, name: str, solver: Solver, jobs: int, may_not_start: bool = False) -> None:
        """With `may_not_start`, a command that can't be started costs its tasks, and doesn't end the run."""
        self.name, self.solver, self._jobs, self._may_not_start = name, solver, jobs, may_not_start
        self.answers: dict[str, Solved] = {}
        self.recovered: list[str] = []  # ids that timed out at first, and not when they were tried again
        self._retried: set[str] = set()
        self._time_outs: Counter[bool] = Counter()

    def stop(self) -> None:
        self.solver.stop()

    def limit_time(self, seconds: float) -> None:
        self.solver.limit_time(seconds)

    def timed(self, problem: Problem) -> Solved:
        """A solver that hangs on everything would otherwise hold the job for hours."""
        if self._time_outs[True] >= _HOPELESS_TIME_OUTS and not self._time_outs[False]:
            return Solved(problem.id, unanswered(Cause.NOT_RUN, f"its first {_HOPELESS_TIME_OUTS} tasks all timed out"))
        solved = self._once(problem)
        self._time_outs[timed_out(solved)] += 1
        return solved

    def _once(self, problem: Problem) -> Solved:
        try:
            return self.solver.timed(problem)
        except InputError as error:
            if not self._may_not_start:
                raise
            return Solved(problem.id, unanswered(Cause.CRASHED, str(error)))

    def run(self, problems: Sequence[Problem], doing: str) -> list[Solved]:
        return list(progress(self.solve_all(problems, self._jobs), len(problems), f"{doing} with {self.name}"))

    def answer(self, problems: Sequence[Problem]) -> None:
        found = {each.id: each for each in self.run(problems, "Solving")}
        self.answers = {problem.id: found[problem.id] for problem in problems}

    def late(self, problems: Iterable[Problem]) -> list[Problem]:
        """Those that timed out, and haven't been tried again."""
        return [each for each in problems if timed_out(self.answers[each.id]) and each.id not in self._retried]

    def retry(self, problems: Iterable[Problem]) -> None:
        """A busy machine can cause a time-out, so each is tried again, alone."""
        late, in_vain = self.late(problems), 0
        for problem in progress(late, len(late), "Trying time-outs again"):
            if in_vain == _HOPELESS_RETRIES:
                return
            again = self._once(problem)
            self._retried.add(problem.id)
            in_vain = in_vain + 1 if timed_out(again) else 0
            if not timed_out(again):
                self.recovered.append(problem.id)
                self.answers[problem.id] = again._replace(seconds=again.seconds + self.answers[problem.id].seconds)
