"""A solver as the source of a run's answers."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

from ..baseline.fetch import fetch_baseline
from ..basics.errors import InputError
from ..github.runner import Runner
from ..settings.definitions import Settings
from ..solvers.choose import Choice, choose_solver, refuse_idle_settings
from ..solvers.journal import locked
from ..solvers.programs.checkout import words_of
from ..solvers.programs.locator import named_files
from ..solvers.solving import SolvingJob, solve_tasks
from ..submission.reader import read_submission
from ..task import Task, TaskSet
from .publish import announce
from .source import Answers, Source


class SolverRun(Source):
    def __init__(self, settings: Settings, runner: Runner, choice: Choice, output: str | None, resume: bool) -> None:
        """With no name or command in `choice`, it is the solver of the settings, which runs as `check` runs it."""
        super().__init__(settings, runner)
        self._is_own = bool(settings.solver) and not choice.name and not choice.command
        self.solver_words = [] if self._is_own else choice._replace(adapter=None).words
        self._choice = choice._replace(command=words_of(settings.solver)) if self._is_own else choice
        self._output, self._resume = output, resume
        self.patterns = self.writes = [output] if output else []
        self.reads = named_files(self._choice.command)
        self.title = " ".join(word for word in self._choice.words if word != "--")

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        settings = self.settings
        if self._resume and not self._output:
            raise InputError("--resume needs -o, which says where the answers are saved.")
        refuse_idle_settings(self._choice, settings)
        if self._is_own:
            from .own_solver import built_solver, refuse_misfit_before_building

            refuse_misfit_before_building(settings)
            self._solver = built_solver(settings, self.runner, ())
        elif settings.solver:
            raise InputError("run was given two solvers. Leave out --solver, or the other.")
        else:
            self._solver = choose_solver(self._choice, settings)
        self.use = self._solver.use
        announce(self.runner, self._solver.notices)
        self._baseline = fetch_baseline(settings, self.patterns, self.runner)
        with locked(self._output):
            yield

    def answers(self, task_set: TaskSet, tasks: Sequence[Task]) -> Answers:
        choice, settings = self._choice, self.settings
        job = SolvingJob(self._solver, choice.solver_name(settings), choice.words, self._output, self._resume)
        text, costs, seconds = solve_tasks(job, task_set, tasks, settings, partial(announce, self.runner))
        submission = read_submission([(self._output or "the solver's output", text.encode())])
        return Answers(submission, self._baseline, costs, seconds)
