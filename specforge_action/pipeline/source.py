"""Where a run's answers come from."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..baseline.fetch import Baseline, fetch_baseline
from ..github.runner import Runner
from ..kinds.uses import Use
from ..report.culprit import Located
from ..report.result import Result, Shrunk
from ..scoring.gates import Gate
from ..settings.definitions import Settings
from ..submission.reader import Submission, load_submission
from ..task import Task, TaskSet

if TYPE_CHECKING:
    from ..scoring.speed import Speed


class Answers(NamedTuple):
    submission: Submission
    baseline: Baseline
    solver: Mapping[str, Any] | None = None  # what solving cost
    seconds: Mapping[str, float] = {}
    speed: "Speed | None" = None
    gates: Sequence[Gate] = ()  # that only this source can judge
    build_log: Sequence[str] | None = None  # the end of a build that failed


class Source:
    """Making one must not fail, since it also names the run that a failure has to take back."""

    patterns: Sequence[str] = ()  # the files that hold the answers; none if a solver's aren't saved
    command = "run"  # that repeats it, if the answers aren't in files
    title = ""  # names it, if they aren't
    anchor: str | None = None  # a file for findings to point at, if they aren't
    use: Use | None = None  # that its tasks must have; known once it is opened
    writes: Sequence[str] = ()
    reads: Sequence[str] = ()
    solver_words: Sequence[str] = ()  # that name the solver on the command line

    def __init__(self, settings: Settings, runner: Runner) -> None:
        self.settings, self.runner = settings, runner

    def opened(self) -> contextlib.AbstractContextManager[None]:
        """Does all that may fail before there are tasks, so that no time is spent in vain."""
        raise NotImplementedError

    def answers(self, task_set: TaskSet, tasks: Sequence[Task]) -> Answers:
        raise NotImplementedError

    def shrink(self, result: Result) -> Sequence[Shrunk]:
        return ()

    def locate(self, result: Result) -> Located:
        return Located()


class Files(Source):
    def __init__(self, settings: Settings, runner: Runner) -> None:
        super().__init__(settings, runner)
        self.patterns = settings.submission

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        self._answers = Answers(
            load_submission(self.patterns), fetch_baseline(self.settings, self.patterns, self.runner)
        )
        yield

    def answers(self, task_set: TaskSet, tasks: Sequence[Task]) -> Answers:
        return self._answers
