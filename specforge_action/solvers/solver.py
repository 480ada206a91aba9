"""What every solver is given and gives back."""

import math
import queue
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..kinds.answer import Entry
from ..kinds.uses import Use
from ..task import Problem

if TYPE_CHECKING:
    from ..system.tracing import Usage


class Solved(NamedTuple):
    id: str
    entry: Entry
    seconds: float = 0.0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cpu_seconds: float = 0.0
    stats: Mapping[str, float] = {}  # the solver's own figures, which never reach the submission
    peak_bytes: int = 0
    compiler_seconds: float = 0.0  # on the clock, for the C that a checker wrote; no other figure includes it


def tokens_of(solved: Sequence[Solved]) -> tuple[int, int]:
    return sum(each.prompt_tokens for each in solved), sum(each.completion_tokens for each in solved)


class Outage(InputError):
    """The solver's server has stopped working, and had perhaps done so when it was given these tasks."""

    def __init__(self, message: str, task_ids: Iterable[str]) -> None:
        super().__init__(message)
        self.task_ids = set(task_ids)


class Solver:
    use: Use | None = None  # that a task must have
    notices: Sequence[Notice] = ()  # what the user should know before it runs
    sampling: Mapping[str, Any] = {}  # the settings that shape a language model's replies

    def solve(self, problem: Problem) -> Solved:
        raise NotImplementedError

    def resume(self, saved: Mapping[str, Entry]) -> None:
        """Is given its own earlier entries, by task id, before it is asked for some of those again."""

    def may_do_better(self, entry: Entry) -> bool:
        """Whether a limit that this saved entry met has grown since."""
        return False

    def version(self) -> str:
        """With its name, if it has one."""
        return ""

    def stop(self) -> None:
        """Ends whatever is still running."""

    def limit_time(self, seconds: float) -> None:
        """Sets its time limit for later tasks, if it has one. That is never above the user's."""

    def usage(self, problems: Sequence[Problem], in_place: bool = False) -> "Usage | None":
        """What it uses to solve these. None if that can't be seen. A user's file is copied first, unless `in_place`."""
        return None

    def solve_without(self, problem: Problem, hidden: Collection[str]) -> Solved:
        """On a copy of a user's file, which lacks these of its neighbours."""
        return self.solve(problem)

    def timed(self, problem: Problem) -> Solved:
        started = time.monotonic()
        solved = self.solve(problem)
        return solved._replace(seconds=time.monotonic() - started - solved.compiler_seconds)

    def solve_all(self, problems: Sequence[Problem], jobs: int, deadline: float = math.inf) -> Iterator[Solved]:
        """In the order that they finish; none starts after the deadline.

        The threads are daemons, so that Ctrl-C needn't wait for a reply.
        """
        waiting, stopping = list(reversed(problems)), threading.Event()
        finished: queue.SimpleQueue[Solved | BaseException | None] = queue.SimpleQueue()

        def work() -> None:
            while not stopping.is_set():
                try:
                    problem = waiting.pop()
                except IndexError:
                    return
                try:
                    finished.put(self.timed(problem) if time.monotonic() < deadline else None)
                except BaseException as error:
                    stopping.set()
                    finished.put(error)

        for started in range(min(jobs, len(problems))):
            try:
                threading.Thread(target=work, daemon=True).start()
            except RuntimeError:  # the system has no more threads
                if not started:
                    yield from map(self.timed, problems)
                    return
                break
        try:
            for _ in problems:
                outcome = finished.get()
                if isinstance(outcome, BaseException):
                    raise outcome
                if outcome:
                    yield outcome
        except BaseException:
            stopping.set()
            self.stop()
            raise
