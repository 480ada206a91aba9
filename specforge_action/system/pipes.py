"""Reads what a program prints, until it ends or its time is up."""

import contextlib
import os
import select
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from typing import IO

from ..basics.errors import InputError

Process = subprocess.Popen[bytes]

_STDERR_END_BYTES = 10_000  # kept from each end: a sanitiser's verdict comes first, and an exception's last
_CHUNK_BYTES = 1 << 16
_LAST_CHUNKS = 64  # after it has ended; a process that it left behind may write for ever


class Output:
    def __init__(self, most_bytes: int) -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        self.timed_out = False
        self._most_bytes, self._stderr_bytes = most_bytes, 0

    def add_stdout(self, chunk: bytes) -> None:
        self.stdout += chunk

    def add_stderr(self, chunk: bytes) -> None:
        self.stderr += chunk
        self._stderr_bytes += len(chunk)
        del self.stderr[_STDERR_END_BYTES:-_STDERR_END_BYTES]

    @property
    def has_flooded(self) -> bool:
        return len(self.stdout) > self._most_bytes

    @property
    def has_logged_too_much(self) -> bool:
        return self._stderr_bytes > self._most_bytes


def following(
    process: Process, output: Output, deadline: float | None, kill: Callable[[Process], None]
) -> contextlib.AbstractContextManager[None]:
    """Round the wait for a process. It is killed if it floods or its time runs out. Afterwards `output` is whole."""
    assert process.stdout and process.stderr
    pipes: dict[IO[bytes], Callable[[bytes], None]] = {
        process.stdout: output.add_stdout,
        process.stderr: output.add_stderr,
    }
    try:
        ending = os.pidfd_open(process.pid)
    except (AttributeError, OSError):
        return _in_threads(pipes, output, deadline, lambda: kill(process))
    try:
        output.timed_out = _poll(ending, {pipe.fileno(): add for pipe, add in pipes.items()}, output, deadline)
        if output.timed_out or output.has_flooded:
            kill(process)
        return contextlib.nullcontext()
    finally:
        os.close(ending)
        for pipe in pipes:
            pipe.close()


def _poll(ending: int, pipes: dict[int, Callable[[bytes], None]], output: Output, deadline: float | None) -> bool:
    """True if its time ran out. On Linux, where starting threads would cost more than a small solver's whole run."""
    poller = select.poll()
    for descriptor in (ending, *pipes):
        poller.register(descriptor, select.POLLIN)

    def read(ready: list[tuple[int, int]]) -> None:
        for descriptor in pipes.keys() & dict(ready):
            if chunk := os.read(descriptor, _CHUNK_BYTES):
                pipes[descriptor](chunk)
            else:
                poller.unregister(descriptor)

    while not output.has_flooded:
        left = None if deadline is None else max(0.0, deadline - time.monotonic())
        read(ready := poller.poll(None if left is None else 1000 * left))
        if ending in dict(ready):
            poller.unregister(ending)
            for _ in range(_LAST_CHUNKS):
                if not (ready := poller.poll(0)):
                    break
                read(ready)
            return False
        if left == 0:
            return True
    return False


@contextlib.contextmanager
def _in_threads(
    pipes: dict[IO[bytes], Callable[[bytes], None]], output: Output, deadline: float | None, kill: Callable[[], None]
) -> Iterator[None]:
    def collect(pipe: IO[bytes]) -> None:
        with pipe:
            while not output.has_flooded and (chunk := pipe.read(_CHUNK_BYTES)):
                pipes[pipe](chunk)
        if output.has_flooded:
            kill()

    def time_out() -> None:
        output.timed_out = True
        kill()

    timer = threading.Timer(threading.TIMEOUT_MAX if deadline is None else deadline - time.monotonic(), time_out)
    readers = [threading.Thread(target=collect, args=[pipe]) for pipe in pipes]
    try:
        for thread in (timer, *readers):
            thread.daemon = True
            thread.start()
    except RuntimeError:
        raise InputError("the system can't start another thread. Lower --jobs, or raise its limits.") from None
    try:
        yield
    finally:
        timer.cancel()
        kill()  # what it left running may hold the pipes open
    for reader in readers:
        reader.join(1)  # and so may a process that has left its group
