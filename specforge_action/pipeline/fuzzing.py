"""Feeds a solver new small tasks until the time is up."""

import itertools
import time
from collections import Counter
from collections.abc import Hashable

from ..basics.text import count
from ..scoring.outcomes import Judgement, judge
from ..shrink.shrinker import failure_of
from ..solvers.solver import Problem, Solver
from ..submission.answer import read_answer
from ..suites.corners_v1.generate import make_task
from ..suites.corners_v1.rota import slot_of
from ..system import console

_BATCH = 16  # tasks for each job
_REPORT_EVERY_SECONDS = 10
_MOST_STATES = 5000
_ROUND = 300


class Fuzzer:
    def __init__(self, solver: Solver, seed: str, require_proofs: bool) -> None:
        self._solver, self._seed, self._require_proofs = solver, seed, require_proofs
        self.tried, self.slowest = 0, 0.0
        self.causes: Counter[str] = Counter()  # of the tasks with no verdict
        self.failures: dict[Hashable, Judgement] = {}  # the smallest of each kind and shape

    def run(self, seconds: float, jobs: int, until_one_fails: bool = False) -> None:
        deadline, reported = time.monotonic() + seconds, time.monotonic()
        indexes = (index for index in itertools.count() if slot_of("medium", index % _ROUND).states <= _MOST_STATES)
        self._solver.limit_time(max(seconds, 1))
        while time.monotonic() < deadline and not (until_one_fails and self.failures):
            made = (make_task(self._seed, "medium", index) for index in itertools.islice(indexes, _BATCH * jobs))
            tasks = {task.id: task for task in made}
            problems = [Problem(task.id, task.machine) for task in tasks.values()]
            for solved in self._solver.solve_all(problems, jobs, deadline):
                self._note(judge(tasks[solved.id], read_answer(solved.entry), self._require_proofs), solved.seconds)
            if time.monotonic() - reported > _REPORT_EVERY_SECONDS:
                console.err(f"Fuzzing: {count(self.tried, 'task')}, {count(len(self.failures), 'kind')} of failure")
                reported = time.monotonic()

    def _note(self, judgement: Judgement, seconds: float) -> None:
        self.tried += 1
        if judgement.answer.violated is None:
            self.causes[judgement.cause] += 1
        if judgement.cause != "timed out":
            self.slowest = max(self.slowest, seconds)
        if not judgement.credited:
            kind = (failure_of(judgement), judgement.task.shape)
            known = self.failures.setdefault(kind, judgement)
            self.failures[kind] = min(known, judgement, key=lambda each: len(each.task.machine.rules))
