"""Runs a program with a time limit, bounded output, a scrubbed environment and, where possible, no network.

This keeps an honest solver from depending on things by accident. It does not contain a hostile one.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence

from ...basics.causes import Cause, Failure
from ...basics.errors import InputError, Notice
from ...basics.limits import MIB, SOLVER_OUTPUT_BYTES
from ...basics.text import redact, shorten, show
from ...settings.definitions import PROGRAM_SECONDS, Settings
from ...system import console
from ...system.processes import Processes, scratch_folder
from ...system.tracing import Tracer
from .checkout import Checkout, passed_on
from .finished import Finished
from .locator import names_to_link

_KEPT_VARIABLES = (
    *("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "JAVA_HOME", "VIRTUAL_ENV", "PYENV_VERSION"),
    *("SYSTEMROOT", "PATHEXT", "COMSPEC"),
)
# Toolchains that live under HOME, which a solver doesn't get: each one's variable, and its usual folder.
_TOOLCHAINS = {"RUSTUP_HOME": ".rustup", "CARGO_HOME": ".cargo", "PYTHONUSERBASE": ".local", "PYENV_ROOT": ".pyenv"}
_COULD_NOT_EXECUTE = (126, 127)
_TRACING_SECONDS = 30  # on top of the limit, since tracing slows every system call
_NO_NETWORK = (["--net"], ["--user", "--map-current-user", "--net"], ["--user", "--map-root-user", "--net"])
_LIMITER = "specforge-limit"


def _with_absolute_paths(variables: Mapping[str, str]) -> dict[str, str]:
    """In a search path, such as PYTHONPATH, a relative folder would mean nothing from the folder of a task."""

    def absolute(search_path: str) -> str:
        folders = search_path.split(os.pathsep)
        return os.pathsep.join(os.path.abspath(each) if os.path.exists(each) else each for each in folders)

    return {name: absolute(value) if name.endswith("PATH") else value for name, value in variables.items()}


def _network_wrapper() -> list[str]:
    unshare = shutil.which("unshare")
    for flags in _NO_NETWORK if unshare else ():
        wrapper = [str(unshare), *flags, "--"]
        if subprocess.run([*wrapper, "true"], capture_output=True, check=False).returncode == 0:
            return wrapper
    return []


class Launcher:
    def __init__(
        self,
        timeout: float,
        memory: int | None = None,
        variables: Mapping[str, str] | None = None,
        allow_network: bool = False,
        shows_stderr: bool = False,
        checkout: Checkout | None = None,
    ) -> None:
        """With a `checkout`, programs get its environment."""
        self.checkout, self._used = checkout, threading.local()
        self._timeout = self._users_timeout = timeout
        self._shows_stderr = shows_stderr
        self._environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        for name, usual in _TOOLCHAINS.items():
            if os.path.isdir(folder := os.environ.get(name) or os.path.expanduser(f"~/{usual}")):
                self._environment[name] = folder
        self._passed_on = dict(variables or {})
        self.links = names_to_link(list(self._passed_on.values()))  # files here that those variables name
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
        self._processes = Processes()
        self._tracer: Tracer | None = None

    def limit_time(self, seconds: float) -> None:
        self._timeout = min(self._users_timeout, seconds)

    def take_costs(self) -> tuple[float, int]:
        """The processor seconds and peak bytes of this thread's programs, since it last asked."""
        costs: tuple[float, int] = self._used.__dict__.pop("costs", (0.0, 0))
        return costs

    @contextlib.contextmanager
    def tracing(self) -> Iterator[Tracer]:
        """Traces what is run meanwhile."""
        with scratch_folder() as folder:
            self._tracer = Tracer(folder)
            try:
                yield self._tracer
            finally:
                self._tracer = None

    @property
    def is_tracing(self) -> bool:
        return self._tracer is not None

    def deadline(self) -> float:
        return time.monotonic() + self._timeout + (_TRACING_SECONDS if self._tracer else 0)

    def redact(self, text: str) -> str:
        """What --env passes on may be a key, and errors end up in files that are committed."""
        for value in self._passed_on.values():
            text = redact(text, value)
        return text

    def show_stderr(self, source: str, finished: Finished) -> None:
        if self._shows_stderr and not self._tracer:
            with self._lock:
                for line in finished.stderr.splitlines():
                    console.err(f"[{shorten(source)}] {line}")

    def stop(self) -> None:
        self._processes.stop()

    def run(
        self,
        command: Sequence[str],
        folder: str,
        deadline: float,
        stdin: bytes = b"",
        in_checkout: bool = False,
        is_solver: bool = True,
    ) -> Finished:
        """`in_checkout` runs it there instead of in `folder`, if there is a checkout.

        What is not the solver isn't traced, and has no limit on its memory. Its costs aren't counted.
        """
        scratch = folder
        if self.checkout and in_checkout:
            folder = self.checkout.folder
        wrapped, environment = [*(self._wrapper if is_solver else ()), *command], self.environment_in(folder)
        if self._tracer and is_solver:
            wrapped, environment = self._tracer.wrap(wrapped, environment)
        try:
            ended = self._processes.run(wrapped, folder, environment, deadline, SOLVER_OUTPUT_BYTES, stdin)
        except OSError as error:
            raise _cannot_start(command, str(error.strerror)) from None
        if is_solver:
            seconds, peak_bytes = self.take_costs()
            self._used.costs = seconds + ended.cpu_seconds, max(peak_bytes, ended.peak_bytes)
        errors = self.redact(ended.stderr.decode(errors="replace"))
        errors = errors.replace(scratch or folder, ".").replace(folder, ".").replace(os.getcwd() + os.sep, "")
        if ended.code in _COULD_NOT_EXECUTE and errors.startswith(("unshare:", f"{_LIMITER}:")):
            raise _cannot_start(command, errors.strip().rpartition(": ")[2])
        if ended.flooded:
            flood = Failure(Cause.TOO_MUCH_OUTPUT, f"more than {SOLVER_OUTPUT_BYTES // MIB} MiB")
            return Finished("", errors, ended.code, flood)
        if ended.timed_out:
            whose = "--timeout" if self._timeout == self._users_timeout else "a shorter limit, for small tasks"
            late = Failure(Cause.TIMED_OUT, f"still running after {self._timeout:.4g} s ({whose})")
            return Finished("", errors, ended.code, late)
        return Finished(ended.stdout.decode("utf-8-sig", "replace"), errors, ended.code)

    def environment_in(self, folder: str) -> Mapping[str, str]:
        if self.checkout:
            return {**self._passed_on, **self.checkout.environment, "PWD": folder}
        own_folders = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), folder)
        return _with_absolute_paths(self._environment | own_folders | self._passed_on)


def launcher_for(settings: Settings, checkout: Checkout | None = None) -> Launcher:
    variables = passed_on(settings.env)
    variables |= {"SPECFORGE_REQUIRE_PROOFS": "1"} if settings.require_proofs else {}
    timeout = settings.timeout or PROGRAM_SECONDS
    return Launcher(timeout, settings.memory, variables, settings.allow_network, settings.show_stderr, checkout)


def _cannot_start(command: Sequence[str], why: str) -> InputError:
    name = show(os.path.basename(command[0]))
    return InputError(f"the command {name} can't be started: {shorten(why)}. Check it and its #! line.")
