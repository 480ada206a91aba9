"""Feeds a solver new small tasks until the time is up."""

import itertools
import math
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ..basics.causes import Cause
from ..basics.text import count
from ..scoring.assess import ScoringPolicy
from ..scoring.outcomes import Judgement
from ..settings.definitions import Settings
from ..shrink.failures import crash_site, failure_of
from ..solvers.judging import judging_with
from ..solvers.solver import Solver
from ..submission.answer import read_answer
from ..suites import CORNERS, SUITES
from ..suites.fuzzing.mix import fuzzed
from ..system import console
from ..task import Task
from .select_tasks import request_for
from .shrinking import shows_a_bug

_BATCH = 32  # tasks for each job
_REPORT_EVERY_SECONDS = 10


def small_tasks(settings: Settings, kept: Sequence[Task] = ()) -> Iterator[Task]:
    made = SUITES[settings.suite].generator().small(request_for(settings))
    own = (task.frozen().shown_in(settings.own_suffix) for task in made)
    return fuzzed(settings.seed, own, kept) if settings.suite == CORNERS.name else itertools.chain(kept, own)


class Fuzzer:
    def __init__(self, solver: Solver, tasks: Iterator[Task], policy: ScoringPolicy) -> None:
        self._solver, self._tasks, self._policy = solver, tasks, policy
        self.tried, self.slowest = 0, 0.0
        self.causes: Counter[str] = Counter()  # of the tasks with no verdict
        self.failures: dict[Hashable, Judgement] = {}  # the smallest of each kind and shape

    def run(self, seconds: float, jobs: int, until_one_fails: bool = False) -> None:
        deadline, reported = time.monotonic() + seconds, time.monotonic()
        self._solver.limit_time(max(seconds, 1))  # so that one slow task can't hold up the end for long
        while time.monotonic() < deadline and not (until_one_fails and any(map(shows_a_bug, self.failures.values()))):
            tasks = {task.id: task for task in itertools.islice(self._tasks, _BATCH * jobs)}
            problems = [task.problem for task in tasks.values()]
            for solved in self._solver.solve_all(problems, jobs, deadline):
                self._note(self._policy.judge(tasks[solved.id], read_answer(solved.entry)), solved.seconds)
            if time.monotonic() - reported > _REPORT_EVERY_SECONDS:
                console.err(f"Fuzzing: {count(self.tried, 'task')}, {count(len(self.failures), 'kind')} of failure")
                reported = time.monotonic()

    def confirmed_hang(self) -> list[Judgement]:
        """The smallest task that timed out, if it does so alone and with the user's own limit too."""
        late = [each for each in self.failures.values() if each.cause == Cause.TIMED_OUT]
        if not late:
            return []
        self._solver.limit_time(math.inf)
        again = judging_with(self._solver, self._policy)(min(late, key=lambda each: each.task.size.rank).task)
        return [again] if again.cause == Cause.TIMED_OUT else []

    def _note(self, judgement: Judgement, seconds: float) -> None:
        self.tried += 1
        if judgement.answer.violated is None:
            self.causes[judgement.cause] += 1
        if judgement.cause != Cause.TIMED_OUT:
            self.slowest = max(self.slowest, seconds)
        if not judgement.credited:
            kind = crash_site(judgement) or (failure_of(judgement), judgement.task.shape)
            known = self.failures.setdefault(kind, judgement)
            self.failures[kind] = min(known, judgement, key=lambda each: each.task.size.rank)
