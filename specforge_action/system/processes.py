"""Runs programs with a time limit and bounded output, and leaves nothing of them running."""

import atexit
import contextlib
import functools
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, NamedTuple

from ..basics.errors import InputError
from . import watchdog
from .pipes import Output, following

_MOST_SWEEPS = 20
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024
_BECOME_REAPER = 36  # Linux's PR_SET_CHILD_SUBREAPER


class Ended(NamedTuple):
    stdout: bytes
    stderr: bytes
    code: int
    timed_out: bool
    flooded: bool  # it wrote more than the limit to stdout, or to stderr until its time ran out
    cpu_seconds: float  # of every process in its session; on Windows, the time on the clock
    peak_bytes: int  # of its largest process, but never below `own_peak_bytes`; 0 on Windows


@contextlib.contextmanager
def scratch_folder() -> Iterator[str]:
    try:
        folder = tempfile.TemporaryDirectory(prefix="specforge-", ignore_cleanup_errors=True)
    except OSError as error:
        raise InputError(
            f"no temporary folder can be made: {error.strerror}. Free some space, or set TMPDIR."
        ) from None
    with watchdog.watching(folder.name), folder as path:
        yield path


def lasting_folder() -> str:
    """A scratch folder that stays until this process ends."""
    stack = contextlib.ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(scratch_folder())


@functools.cache
def _adopt_orphans() -> bool:
    """So that a helper which its parent never waits for still has its time counted. False if that can't be done."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):
            import ctypes

            return bool(ctypes.CDLL(None).prctl(_BECOME_REAPER, 1, 0, 0, 0) == 0)
    return False


class Processes:
    """May be used from several threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = False
        watchdog.start()
        _adopt_orphans()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _kill_group(process)

    def run(
        self,
        command: Sequence[str],
        folder: str,
        environment: Mapping[str, str],
        deadline: float | None,
        most_output: int,
        stdin: bytes = b"",
    ) -> Ended:
        """Raises OSError if it can't be started."""
        started, process = time.monotonic(), self._start(command, folder, environment, stdin)
        output = Output(most_output)
        with watchdog.watching(process.pid):
            try:
                with following(process, output, deadline, _kill_group):
                    cpu_seconds, peak_bytes = _wait(process, started)
            finally:
                with self._lock:
                    _kill_group(process)  # whatever it left running
                    self._running.discard(process)
            cpu_seconds += _end_session(process.pid)
        if self._stopped:
            raise KeyboardInterrupt
        flooded = output.has_flooded or (output.timed_out and output.has_logged_too_much)
        stdout, stderr = bytes(output.stdout), bytes(output.stderr)
        return Ended(stdout, stderr, process.returncode, output.timed_out, flooded, cpu_seconds, peak_bytes)

    def _start(
        self, command: Sequence[str], folder: str, environment: Mapping[str, str], stdin: bytes
    ) -> subprocess.Popen[bytes]:
        with _holding(stdin) as given, self._lock:
            if self._stopped:
                raise KeyboardInterrupt
            pipe = subprocess.PIPE
            process = subprocess.Popen(
                command, 0, stdin=given, stdout=pipe, stderr=pipe, cwd=folder, env=environment, start_new_session=True
            )
            self._running.add(process)
        return process


@contextlib.contextmanager
def _holding(data: bytes) -> Iterator[IO[bytes]]:
    """A file to read it from, which can't block as a full pipe does."""
    in_memory = hasattr(os, "memfd_create")  # which is several times quicker
    with open(os.memfd_create("task"), "w+b") if in_memory else tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file


def _wait(process: subprocess.Popen[bytes], started: float) -> tuple[float, int]:
    if sys.platform == "win32":
        process.wait()
        return time.monotonic() - started, 0
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return used.ru_utime + used.ru_stime, used.ru_maxrss * _PEAK_UNIT


def own_peak_bytes() -> int:
    """A program starts as a copy of this process, so the system reports at least this as its peak."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _PEAK_UNIT


def _end_session(session: int) -> float:
    """Also ends what has left the process group, as GNU `timeout` does. Gives the time of all that was left."""
    seconds = 0.0
    for _ in range(_MOST_SWEEPS if sys.platform == "linux" and _has_children() else 0):
        members = _members(session)
        if not members:
            break
        for pid in members:
            with contextlib.suppress(OSError):  # one that isn't our child yet will be by the next sweep
                os.kill(pid, signal.SIGKILL)
                used = os.wait4(pid, 0)[2]
                seconds += used.ru_utime + used.ru_stime
    return seconds


def _has_children() -> bool:
    """Orphans become ours, so without any child nothing is left. That is far quicker to ask than to list processes."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return not _adopt_orphans()
    return True


def _members(session: int) -> list[int]:
    found = []
    for name in os.listdir("/proc") if os.path.isdir("/proc") else ():
        try:
            if name.isdecimal() and os.getsid(int(name)) == session:
                found.append(int(name))
        except OSError:
            continue
    return found


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
