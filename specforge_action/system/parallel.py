"""Pure computation on every core, with the results in order."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_PARENT_CHECK_SECONDS = 0.5
_LARGEST_BATCH = 8


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(work: Callable[[Item], Outcome], items: Sequence[Item], workers: int) -> Iterator[Outcome]:
    """What a worker doesn't return, because it couldn't start, was killed or raised an error, is done here."""
    if workers < 2 or len(items) < 2:
        yield from map(work, items)
        return
    size = max(1, min(_LARGEST_BATCH, len(items) // (workers * 16)))
    batches = [range(start, min(start + size, len(items))) for start in range(0, len(items), size)]
    with contextlib.closing(_Pool(work, items, batches, min(workers, len(batches)))) as pool:
        for batch in batches:
            yield from pool.result_of(batch) or (work(items[index]) for index in batch)


class _Pool:
    """Only processes and pipes. The standard pools also need threads and /dev/shm, and fail whole with one worker."""

    def __init__(self, work: Callable[[Any], Any], items: Sequence[Any], batches: list[range], workers: int) -> None:
        import multiprocessing

        self._waiting = batches[::-1]
        self._busy: dict[Any, range] = {}
        self._results: dict[range, list[Any]] = {}
        self._processes = []
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        with contextlib.suppress(OSError):
            # A data loader's worker may not have children.
            for _ in range(0 if multiprocessing.current_process().daemon else workers):
                ours, theirs = context.Pipe()
                with theirs:
                    process = context.Process(target=_serve, args=(work, items, theirs, os.getpid()), daemon=True)
                    process.start()
                self._processes.append(process)
                self._feed(ours)

    def _feed(self, connection: "Connection") -> None:
        if self._waiting:
            self._busy[connection] = self._waiting.pop()
            connection.send(self._busy[connection])

    def result_of(self, batch: range) -> list[Any] | None:
        from multiprocessing.connection import wait

        while (
            batch not in self._results and self._busy and (batch in self._busy.values() or batch in self._waiting[-1:])
        ):
            ready: list[Any] = wait(list(self._busy))
            for connection in ready:
                finished = self._busy.pop(connection)
                with contextlib.suppress(EOFError, OSError):
                    self._results[finished] = connection.recv()
                    self._feed(connection)
        return self._results.pop(batch, None)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.join()


def _serve(work: Callable[[Any], Any], items: Sequence[Any], connection: "Connection", parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(0))
        signal.setitimer(signal.ITIMER_REAL, _PARENT_CHECK_SECONDS, _PARENT_CHECK_SECONDS)
    with contextlib.suppress(BaseException):
        while True:
            connection.send([work(items[index]) for index in connection.recv()])
    os._exit(0)
