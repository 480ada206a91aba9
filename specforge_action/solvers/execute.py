"""The one place that runs an adapter's steps, for `run`, `check`, `shrink` and `fuzz`: the folder, clock and limits."""

import contextlib
import json
import os
import re
import shutil
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ..basics.causes import Cause
from ..basics.errors import InputError
from ..basics.limits import SOLVER_OUTPUT_BYTES
from ..kinds.answer import unanswered
from ..kinds.translation import OwnFile, Translation
from ..kinds.uses import Use
from ..submission.answer import read_answer
from ..system.files import read_bytes
from ..system.processes import scratch_folder
from ..system.tracing import Usage
from ..task import Problem
from .adapters.protocol import Adapter, Command, Job, Placing
from .programs.binaries import build_key, shared_binaries
from .programs.finished import Finished, LeftFile
from .programs.launcher import Launcher
from .programs.locator import Locator
from .programs.own_files import copied_into, is_plain
from .solver import Solved, Solver

_MOST_FILES = 8
_START_BYTES = 200
_WRITING = threading.Lock()  # one for both sides, which may name the same file


@dataclass
class _Clock:
    """Of one task."""

    deadline: float
    compiling: float = 0.0


class Checker(Solver):
    def __init__(
        self, adapter: Adapter, launcher: Launcher, words: Sequence[str] = (), exit_codes: Collection[int] = ()
    ) -> None:
        self._adapter, self._launcher, self.use = adapter, launcher, adapter.reads.use
        self._tool = adapter.locate(Locator(launcher.checkout), words)
        self._placing, self._exit_codes = adapter.place_for_own_file(self._tool), exit_codes
        self._traces_in_place = False
        self.notices = launcher.notices if words else ()  # a known program doesn't use the network

    def stop(self) -> None:
        self._launcher.stop()

    def limit_time(self, seconds: float) -> None:
        self._launcher.limit_time(seconds)

    def version(self) -> str:
        if not (query := self._adapter.version_query):
            return ""
        with scratch_folder() as folder:
            finished = self._launcher.run([*self._tool.words, *query.arguments], folder, self._launcher.deadline())
        found = re.search(query.pattern, finished.stdout)
        return f"{self._adapter.name} {found[1].strip()}" if found else ""

    def usage(self, problems: Sequence[Problem], in_place: bool = False) -> Usage | None:
        self._traces_in_place = in_place
        with self._launcher.tracing() as tracer:
            for problem in problems:
                self.timed(problem)
            return tracer.usage()

    def timed(self, problem: Problem) -> Solved:
        """Runs that write one file take turns. The wait comes first, so that it is no part of a task's time."""
        with _WRITING if self._tool.result_files else contextlib.nullcontext():
            self._launcher.take_costs()  # of anything that ran before
            return super().timed(problem)

    def solve(self, problem: Problem) -> Solved:
        try:
            translation = self._translate(problem)
        except InputError as error:
            return Solved(problem.id, unanswered(Cause.GAVE_UP, str(error)))
        clock = _Clock(self._launcher.deadline())
        solved = self._ask(problem, translation, clock)
        if translation.fallback and read_answer(solved.entry).cause is Cause.UNDETERMINED:
            again = self._ask(problem, translation.fallback(), clock)
            if again.entry["violated"] is True:
                solved = again
        cpu_seconds, peak_bytes = self._launcher.take_costs()
        return solved._replace(cpu_seconds=cpu_seconds, peak_bytes=peak_bytes, compiler_seconds=clock.compiling)

    def solve_without(self, problem: Problem, hidden: Collection[str]) -> Solved:
        translation = self._translate(problem)
        if own := translation.own:
            neighbours = [path for path in own.neighbours() if path not in hidden]
            translation = translation._replace(own=OwnFile(own.path, read_bytes(own.path), lambda: neighbours))
        return self._ask(problem, translation, _Clock(self._launcher.deadline()))

    def _translate(self, problem: Problem) -> Translation:
        if self.use is Use.JSON:  # every kind's answers are JSON already
            return Translation({".json": json.dumps(problem.blind_row()).encode() + b"\n"}, lambda _: None)
        return problem.kind.translate(problem.model, self._adapter.reads, self._adapter.stem or "")

    def _ask(self, problem: Problem, translation: Translation, clock: _Clock) -> Solved:
        stem, own = self._adapter.stem, translation.own
        needs_copy = own is not None and self._needs_copy(own)
        needs_folder = stem or needs_copy or not self._launcher.checkout
        with scratch_folder() if needs_folder else contextlib.nullcontext("") as folder:
            given = {stem + suffix: data for suffix, data in translation.files.items()} if stem else {}
            for name, data in given.items():
                with open(os.path.join(folder, name), "wb") as file:
                    file.write(data)
            model = next(iter(given), "")
            if own:
                model = copied_into(folder, own, self._placing is Placing.AT_A_PLAIN_PATH) if needs_copy else own.path
            job = Job(problem.id, problem.wants_machine, translation, folder, model, self._launcher.redact)
            return self._drive(job, partial(self._run, job, given.keys(), clock))

    def _needs_copy(self, own: OwnFile) -> bool:
        """A traced run usually gets one, or the base would seem to use the head's files."""
        hides_its_place = self._launcher.is_tracing and not self._traces_in_place
        if own.edited is not None or hides_its_place or self._placing is Placing.AS_A_COPY:
            return True
        return self._placing is Placing.AT_A_PLAIN_PATH and not is_plain(own.path)

    def _drive(self, job: Job, run: Callable[[Command], Finished]) -> Solved:
        steps = self._adapter.steps(self._tool, job)
        try:
            command = next(steps)
            while True:
                command = steps.send(run(command))
        except StopIteration as end:
            solved: Solved = end.value
            return solved

    def _run(self, job: Job, given: Collection[str], clock: _Clock, command: Command) -> Finished:
        launcher = self._launcher
        if command.builds:
            return self._compile(job, clock, command)
        if command.is_users and not launcher.checkout:
            _link([*self._tool.links, *launcher.links], job.folder)
        with _moving_results(self._tool.result_files, job.folder):
            deadline = clock.deadline + clock.compiling
            finished = launcher.run(command.words, job.folder, deadline, command.stdin, command.is_users)
        launcher.show_stderr(job.id, finished)
        files = _left_in(job.folder, given) if command.collects else {}
        return finished._replace(files=files, normal_codes=self._exit_codes)

    def _compile(self, job: Job, clock: _Clock, command: Command) -> Finished:
        """With a time limit of its own, since only the side that comes first may have to do it."""
        launcher, started = self._launcher, time.monotonic()
        key = build_key(command.words, job.folder, launcher.environment_in(job.folder))
        program, finished = os.path.join(job.folder, command.builds), Finished("")
        if not shared_binaries().fetch(key, program):
            finished = launcher.run(command.words, job.folder, launcher.deadline(), is_solver=False)
            if not finished.failure():
                shared_binaries().keep(key, program)
        clock.compiling += time.monotonic() - started
        return finished


def _link(names: Sequence[str], folder: str) -> None:
    """So that relative paths work in the task's folder as they were typed in this one."""
    for name in names:
        with contextlib.suppress(OSError):  # Windows allows links only with a privilege
            os.symlink(os.path.abspath(name), os.path.join(folder, name))


def _written_at(path: str) -> int | None:
    return os.stat(path).st_mtime_ns if os.path.isfile(path) else None


@contextlib.contextmanager
def _moving_results(paths: Sequence[str], folder: str) -> Iterator[None]:
    """In a checkout, a witness that the command names is written there. It is moved out, or copied if it was there."""
    before = {path: _written_at(path) for path in paths}
    try:
        yield
    finally:
        for number, (path, earlier) in enumerate(before.items()):
            if _written_at(path) not in (earlier, None):
                transfer = shutil.move if earlier is None else shutil.copy
                transfer(path, os.path.join(folder, f"result{number}"))


def _left_in(folder: str, given: Collection[str]) -> dict[str, LeftFile]:
    entries = [
        entry for entry in os.scandir(folder) if entry.is_file(follow_symlinks=False) and entry.name not in given
    ]
    files = {}
    for entry in sorted(entries, key=lambda entry: entry.name)[:_MOST_FILES]:
        is_whole = entry.stat().st_size <= SOLVER_OUTPUT_BYTES
        with open(entry, "rb") as file:
            files[entry.name] = LeftFile(file.read(-1 if is_whole else _START_BYTES), is_whole)
    return files
