"""Runs a program with a time limit, bounded output, a scrubbed environment and, where possible, no network.

This keeps an honest solver from depending on things by accident. It does not contain a hostile one.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, NamedTuple

from ...base.errors import InputError, Notice
from ...base.limits import MIB, SOLVER_OUTPUT_BYTES
from ...base.text import redact, shorten, show
from ...settings.definitions import Settings
from ...system import console

_KEPT_VARIABLES = (
    *("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "JAVA_HOME", "VIRTUAL_ENV", "PYENV_VERSION"),
    *("SYSTEMROOT", "PATHEXT", "COMSPEC"),
)
_PROGRAM_SECONDS = 60.0
_STDERR_BYTES = 20_000
_NO_NETWORK = (["--net"], ["--user", "--map-current-user", "--net"], ["--user", "--map-root-user", "--net"])
_LIMITER = "specforge-limit"


class Finished(NamedTuple):
    stdout: str
    stderr: str
    code: int
    stopped_for: str | None

    def failure(self, good_codes: Sequence[int] = (0,)) -> str | None:
        if self.stopped_for:
            return self.with_stderr(self.stopped_for)
        if self.code in good_codes:
            return None
        return self.with_stderr(f"crashed: {f'signal {-self.code}' if self.code < 0 else f'exit code {self.code}'}")

    def with_stderr(self, problem: str) -> str:
        tail = " | ".join(line.strip() for line in self.stderr.splitlines() if line.strip())[-400:]
        return f"{problem}; stderr ends: {tail}" if tail else problem


def _network_wrapper() -> list[str]:
    unshare = shutil.which("unshare")
    for flags in _NO_NETWORK if unshare else ():
        wrapper = [str(unshare), *flags, "--"]
        if subprocess.run([*wrapper, "true"], capture_output=True, check=False).returncode == 0:
            return wrapper
    return []


class Sandbox:
    def __init__(
        self,
        timeout: float,
        memory: int | None = None,
        variables: Mapping[str, str] | None = None,
        allow_network: bool = False,
        shows_stderr: bool = False,
    ) -> None:
        self._timeout, self._shows_stderr = timeout, shows_stderr
        self._environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        self._passed_on = dict(variables or {})
        self._wrapper = [] if allow_network else _network_wrapper()
        self.has_network = not self._wrapper
        exposed = Notice("notice", "This system can't take the network from the solver without privileges.")
        self.notices = [exposed] if self.has_network and not allow_network else []
        if memory is not None:
            if sys.platform != "linux":
                raise InputError("--memory works only on Linux. Leave it out.")
            # The data limit, not the address space: Node and Java reserve far more than they use.
            self._wrapper[:0] = ["/bin/sh", "-c", f'ulimit -d {memory * 1024} && exec "$@"', _LIMITER]
        self._lock = threading.Lock()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._folders: set[str] = set()
        self._stopped = False

    @contextlib.contextmanager
    def folder(self) -> Iterator[str]:
        try:
            with tempfile.TemporaryDirectory(prefix="specforge-", ignore_cleanup_errors=True) as path:
                self._folders.add(path)
                yield path
                self._folders.discard(path)
        except OSError as error:
            raise InputError(
                f"a solver's temporary folder failed: {error.strerror}. Free some space, or set TMPDIR."
            ) from None

    def deadline(self) -> float:
        return time.monotonic() + self._timeout

    def redact(self, text: str) -> str:
        """What --env passes on may be a key, and errors end up in files that are committed."""
        for value in self._passed_on.values():
            text = redact(text, value)
        return text

    def show_stderr(self, source: str, finished: Finished) -> None:
        if self._shows_stderr:
            with self._lock:
                for line in finished.stderr.splitlines():
                    console.err(f"[{shorten(source)}] {line}")

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._running:
                _kill_group(process)
        for path in list(self._folders):
            shutil.rmtree(path, ignore_errors=True)

    def run(self, command: Sequence[str], folder: str, deadline: float, stdin: bytes = b"") -> Finished:
        process = self._start(command, folder, stdin)
        stopped_for: list[str] = []

        def halt(why: str) -> None:
            stopped_for.append(why)
            _kill_group(process)

        stdout, stderr = bytearray(), bytearray()

        def collect(stream: IO[bytes], kept: bytearray) -> None:
            with stream:
                while chunk := stream.read(1 << 16):
                    kept += chunk
                    if kept is stderr:
                        del kept[:-_STDERR_BYTES]
                    elif len(kept) > SOLVER_OUTPUT_BYTES:
                        halt(f"too much output: more than {SOLVER_OUTPUT_BYTES // MIB} MiB")
                        return

        timer = threading.Timer(
            deadline - time.monotonic(), halt, [f"timed out: still running after {self._timeout:g} s (--timeout)"]
        )
        pipes = ((process.stdout, stdout), (process.stderr, stderr))
        readers = [threading.Thread(target=collect, args=pipe) for pipe in pipes]
        for thread in (timer, *readers):
            thread.daemon = True
            thread.start()
        code = process.wait()
        timer.cancel()
        with self._lock:
            _kill_group(process)  # whatever it left running
            self._running.discard(process)
        for reader in readers:
            reader.join(1)  # a process that left the group may hold the pipe open
        errors = self.redact(stderr.decode(errors="replace")).replace(folder, ".").replace(os.getcwd() + os.sep, "")
        if code in (126, 127) and errors.startswith(("unshare:", f"{_LIMITER}:")):
            raise _cannot_start(command, errors.strip().rpartition(": ")[2])
        text = "" if stopped_for else stdout.decode("utf-8-sig", "replace")
        return Finished(text, errors, code, next(iter(stopped_for), None))

    def _start(self, command: Sequence[str], folder: str, stdin: bytes) -> subprocess.Popen[bytes]:
        environment = self._environment | dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), folder) | self._passed_on
        with tempfile.TemporaryFile() as given, self._lock:  # a file can't block as a full pipe does
            given.write(stdin)
            given.seek(0)
            if self._stopped:
                raise KeyboardInterrupt
            try:
                process = subprocess.Popen(
                    [*self._wrapper, *command],
                    bufsize=0,
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    cwd=folder,
                    env=environment,
                    start_new_session=True,
                )
            except OSError as error:
                raise _cannot_start(command, str(error.strerror)) from None
            self._running.add(process)
        return process


def sandbox_for(settings: Settings) -> Sandbox:
    if unset := [variable for variable in settings.env if variable not in os.environ]:
        name = show(unset[0].partition("=")[0])
        raise InputError(f"--env takes the name of a variable that is set, and {name} is not one.")
    variables = {variable: os.environ[variable] for variable in settings.env}
    variables |= {"SPECFORGE_REQUIRE_PROOFS": "1"} if settings.require_proofs else {}
    timeout = settings.timeout or _PROGRAM_SECONDS
    return Sandbox(timeout, settings.memory, variables, settings.allow_network, settings.show_stderr)


def _cannot_start(command: Sequence[str], why: str) -> InputError:
    name = show(os.path.basename(command[0]))
    return InputError(f"the command {name} can't be started: {shorten(why)}. Check it and its #! line.")


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
