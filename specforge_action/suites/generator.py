"""What a suite's generator is asked, and what it may say about its tasks."""

import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..basics.progress import Progress, silently
from ..system import parallel
from .public_task import PublicTask as Task

_SMALL_BATCH = 20


class Request(NamedTuple):
    n: int
    seed: int | str
    difficulty: str
    progress: Progress = silently
    may_spawn: bool = False  # allows workers where they can't be forked, which needs a guarded main module
    shapes: Sequence[str] = ()
    balance: bool = True
    ids_by_index: list[str] | None = None  # filled in, for `Generator.task_at`
    view: str = "table"
    ask: str = "verdict"
    skipped: Sequence[str] = ()  # features

    def distinct_tasks(self, make: Callable[..., Task], worth_a_pool: int) -> list[Task]:
        """`make(index, retry=0)` for each index, again wherever it repeats a task. FROZEN with the suites."""
        if self.shapes or not self.balance:
            raise ValueError("shapes and balance apply only to classic")
        in_parallel = self.n >= worth_a_pool and (self.may_spawn or sys.platform == "linux")
        made: Iterator[Task] = parallel.ordered_map(make, range(self.n), parallel.cores() if in_parallel else 1)
        tasks: dict[str, Task] = {}
        for index, task in enumerate(self.progress(made, self.n, "Generating tasks")):
            retries = itertools.count(1)
            while task.id in tasks:
                task = make(index, next(retries))
            tasks[task.id] = task
        if self.ids_by_index is not None:
            self.ids_by_index[:] = tasks
        return [tasks[task_id] for task_id in sorted(tasks)]  # ids are hashes, so this order hides the label


class Generator:
    def generate(self, request: Request) -> list[Task]:
        raise NotImplementedError

    def sizes(self) -> Mapping[str, Mapping[str, int | None]]:
        """For `info`: a few figures about each difficulty."""
        raise NotImplementedError

    def task_at(self, request: Request, index: int) -> Task | None:
        """One task of the set, if it can be made without the others."""
        return None

    def endless(self, request: Request) -> Iterator[Task]:
        """`n` at a time, shuffled, since a task's position may show its label."""
        from .stream import Stream

        for start in itertools.count(0, request.n):
            indexes = Stream("order", request.seed, start).shuffled(range(start, start + request.n))
            yield from filter(None, (self.task_at(request, index) for index in indexes))

    def small(self, request: Request) -> Iterator[Task]:
        """Small tasks without end, for `fuzz`. Their order is no promise."""
        return self.endless(request._replace(n=_SMALL_BATCH, difficulty="easy"))

    def still_probes(self, shape: str, model: Any) -> bool:
        """Whether a task that was shrunk from one of this shape still has what the shape's advice is about."""
        return False

    def unrelated(self, request: Request) -> Request:
        """The set that someone would build a lookup table from, to cheat on this one."""
        return request._replace(seed=f"{request.seed}+1")

    def from_id(self, task_id: str) -> Task | None:
        """The task, if its id says all that is needed to make it."""
        return None

    def likely_request(self, ids: Sequence[str]) -> Request | None:
        """The set that these ids come from, if they show it."""
        return None
