"""Tells whether a version of the solver has one particular fault."""

import re
import time
from collections.abc import Callable, Sequence
from math import ceil, log, sqrt

from ..basics.causes import Cause
from ..scoring.assess import ScoringPolicy
from ..scoring.outcomes import Judgement
from ..shrink.failures import failure_of
from ..solvers.judging import generous_limit, judging_with
from ..solvers.solver import Solver
from ..submission.answer import read_answer
from ..task import Task

SecondsLeft = Callable[[], float]  # raises OutOfTime

_MOST_SAMPLES, _SAMPLING_SECONDS = 30, 1
_CHANCE_OF_A_LUCKY_PASS = 0.001
_TIMED_RUNS, LONG_RUN_SECONDS = 3, 1.0


class Probe:
    def knows_the_base(self, base: Solver) -> bool:
        """Is called first. False if the base has the fault too."""
        raise NotImplementedError

    def reproduces(self, head: Solver) -> bool:
        """Is called second."""
        raise NotImplementedError

    def is_fixed(self, solver: Solver) -> bool | None:
        """None if this version goes wrong in another way."""
        raise NotImplementedError

    def is_fixed_in(self, build: Solver | None) -> bool | None:
        """Also None if the build failed."""
        return self.is_fixed(build) if build else None


def _symptom(judgement: Judgement) -> str:
    """Without numbers, since the line of a crash moves as edits are put back."""
    return re.sub("[0-9]+", "", repr((failure_of(judgement), judgement.answer.violated)))


def is_as_good(judgement: Judgement, at_base: Judgement) -> bool:
    return judgement.credited or _symptom(judgement) == _symptom(at_base)


class BadAnswer(Probe):
    def __init__(self, failed: Judgement, usual_seconds: float, policy: ScoringPolicy, left: SecondsLeft) -> None:
        self._failed, self._limit, self._policy, self._left = failed, generous_limit(usual_seconds), policy, left
        self._symptoms, self._repeats = {_symptom(failed)}, 1

    def ask(self, solver: Solver) -> Judgement:
        solver.limit_time(min(self._limit, self._left()))
        judgement = judging_with(solver, self._policy)(self._failed.task)
        self._left()
        return judgement

    def knows_the_base(self, base: Solver) -> bool:
        self._at_base = self.ask(base)
        return not is_as_good(self._failed, self._at_base)

    def reproduces(self, head: Solver) -> bool:
        """Also learns how often it fails, and so how many good answers it takes to trust a flaky solver."""
        started, runs, failures = time.monotonic(), 0, 0
        while runs < _MOST_SAMPLES and not (failures and time.monotonic() - started > _SAMPLING_SECONDS):
            judgement, runs = self.ask(head), runs + 1
            if not is_as_good(judgement, self._at_base) and judgement.outcome is self._failed.outcome:
                self._symptoms.add(_symptom(judgement))
                failures += 1
        if failures:
            rate = failures / (runs + 1) / (1 if failures == runs else 2)  # on the low side
            self._repeats = ceil(log(_CHANCE_OF_A_LUCKY_PASS) / log(1 - rate))
        return bool(failures)

    def is_fixed(self, solver: Solver) -> bool | None:
        for _ in range(self._repeats):
            if not is_as_good(judgement := self.ask(solver), self._at_base):
                return False if _symptom(judgement) in self._symptoms else None
        return True


class Slowdown(Probe):
    """A version is slow if its time is nearer to the head's than to the base's, as a ratio."""

    def __init__(self, tasks: Sequence[Task], limit: float, left: SecondsLeft) -> None:
        self._tasks, self._limit, self._left = tasks, limit, left
        self._base = self._half_way = 0.0

    def _seconds(self, solver: Solver) -> float | None:
        """The best of several runs, since noise only adds time. None if a verdict is wrong."""
        total = 0.0
        for task in self._tasks:
            times: list[float] = []
            while len(times) < _TIMED_RUNS and sum(times) < LONG_RUN_SECONDS:
                solver.limit_time(self._left())
                solved = solver.timed(task.problem)
                self._left()
                answer = read_answer(solved.entry)
                if answer.violated is not task.key.expected and answer.cause is not Cause.TIMED_OUT:
                    return None
                times.append(solved.cpu_seconds if answer.is_given else solved.seconds)
            total += min(times)
        return total

    def knows_the_base(self, base: Solver) -> bool:
        self._base = self._seconds(base) or 0.0
        return self._base > 0

    def reproduces(self, head: Solver) -> bool:
        seconds = self._seconds(head) or 0.0
        self._half_way = sqrt(self._base * seconds)
        return seconds > sqrt(self._limit) * self._base

    def is_fixed(self, solver: Solver) -> bool | None:
        seconds = self._seconds(solver)
        return None if seconds is None else seconds < self._half_way
