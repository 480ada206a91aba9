"""A solver as the source of a run's answers."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

from ..baseline.fetch import fetch_baseline
from ..basics.errors import InputError
from ..github.runner import Runner
from ..settings.definitions import Settings
from ..solvers.choose import Choice, choose_solver
from ..solvers.journal import locked
from ..solvers.programs.command_line import named_files
from ..solvers.solving import SolvingJob, solve_tasks
from ..submission.reader import read_submission
from ..task import Task, TaskSet
from .publish import announce
from .source import Answers, Source


class SolverRun(Source):
    def __init__(self, settings: Settings, runner: Runner, choice: Choice, output: str | None, resume: bool) -> None:
        super().__init__(settings, runner)
        self._choice, self._output, self._resume = choice, output, resume
        self.patterns = self.writes = [output] if output else []
        self.reads, self.solver_words = named_files(choice.command), choice.words
        self.title = " ".join(word for word in choice.words if word != "--")

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        if self._resume and not self._output:
            raise InputError("--resume needs -o, which says where the answers are saved.")
        self._solver = choose_solver(self._choice, self.settings)
        announce(self.runner, self._solver.notices)
        self._baseline = fetch_baseline(self.settings, self.patterns, self.runner)
        with locked(self._output):
            yield

    def answers(self, task_set: TaskSet, tasks: Sequence[Task]) -> Answers:
        run = SolvingJob(
            self._solver, self._choice.solver_name(self.settings), self.solver_words, self._output, self._resume
        )
        text, costs, seconds = solve_tasks(run, task_set, tasks, self.settings, partial(announce, self.runner))
        return Answers(
            read_submission([(self._output or "the solver's output", text.encode())]), self._baseline, costs, seconds
        )
