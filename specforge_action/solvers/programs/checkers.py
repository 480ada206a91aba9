"""Model checkers that read AIGER or Promela."""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...base.errors import InputError
from ...base.limits import SOLVER_OUTPUT_BYTES
from ...base.text import show
from ...formats.aiger import Encoding, to_aiger
from ...formats.entries import LEAVES_BOUND, Entry, follow, unanswered
from ...formats.promela import IGNORE_BOUND, STEP_MARK, to_promela
from ...formats.witness import read_result
from ...machine.compiled import Machine
from ...settings.definitions import Settings
from ..base import Problem, Solved, Solver
from .checkout import Checkout
from .command_line import CommandLine
from .sandbox import SAT_EXIT_CODES, Program, Sandbox, sandbox_for

_MOST_FILES = 8
_RESULT_SUFFIXES = (".txt", ".pla", ".cex", ".wit", ".witness", ".aiw", ".out")  # written by the checker, not read
_ABC_SCRIPT = "read model.aig; pdr -d -I invariant.pla; write_cex -a witness.txt"


def _written_at(path: str) -> int | None:
    return os.stat(path).st_mtime_ns if os.path.isfile(path) else None


def _program(hint: str, *names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return os.path.abspath(path)
    raise InputError(f"{names[0]} isn't installed. On Debian or Ubuntu: sudo apt-get install {hint}")


class _Checker(Program):
    def check(self, machine: Machine, folder: str, deadline: float, flag_overflow: bool) -> Entry:
        raise NotImplementedError

    def solve(self, problem: Problem) -> Solved:
        deadline = self._sandbox.deadline()
        with self._sandbox.folder() as folder:
            entry = self.check(problem.machine, folder, deadline, True)
        if entry.get("error") == LEAVES_BOUND:
            # It met the bound first. A violation within the bound still counts; "safe" no longer can.
            with self._sandbox.folder() as folder:
                again = self.check(problem.machine, folder, deadline, False)
            entry = again if again["violated"] is True else entry
        return Solved(problem.id, entry)


class AigerCommand(_Checker):
    def __init__(self, command: CommandLine, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self._command, self._writing = command, threading.Lock()

    @contextlib.contextmanager
    def _collecting(self, folder: str) -> Iterator[None]:
        """In a checkout, a witness that the command names is written there. It is moved out, one run at a time."""
        checkout = self._sandbox.checkout
        names = re.findall(r"""[^\s'";=<>]+""", " ".join(self._command.words[1:])) if checkout else []
        home = checkout.folder if checkout else ""
        named = [os.path.join(home, name) for name in names if name.endswith(_RESULT_SUFFIXES) and "{}" not in name]
        with self._writing if named else contextlib.nullcontext():
            before = {path: _written_at(path) for path in named}
            try:
                yield
            finally:
                for number, (path, earlier) in enumerate(before.items()):
                    if _written_at(path) not in (earlier, None):
                        (shutil.move if earlier is None else shutil.copy)(path, os.path.join(folder, f"result{number}"))

    @classmethod
    def abc(cls, sandbox: Sandbox) -> "AigerCommand":
        program = _program("berkeley-abc", "berkeley-abc", "yosys-abc", "abc")
        return cls(CommandLine([program], ["-c", _ABC_SCRIPT]), sandbox)

    def check(self, machine: Machine, folder: str, deadline: float, flag_overflow: bool) -> Entry:
        model = Path(folder, "model.aig")
        model.write_bytes(to_aiger(machine, flag_overflow))
        self._command.prepare(folder, _RESULT_SUFFIXES)
        words = [word.replace("{}", str(model)) for word in self._command.words]
        with self._collecting(folder):
            finished = self._sandbox.run(words, folder, deadline)
        self._sandbox.show_stderr(os.path.basename(words[0]), finished)
        if failure := finished.failure(SAT_EXIT_CODES):
            return unanswered(failure)
        left = [
            path
            for path in sorted(Path(folder).iterdir())
            if path != model and path.is_file() and not path.is_symlink()
        ]
        texts = [path.read_text("latin-1") for path in left[:_MOST_FILES] if path.stat().st_size <= SOLVER_OUTPUT_BYTES]
        entry = read_result(Encoding(machine), finished.stdout, texts)
        last_words = show(finished.stdout.strip().rpartition("\n")[2])
        return entry or unanswered(
            finished.with_stderr(f"unreadable output: no AIGER witness or verdict in {last_words}")
        )


class Spin(_Checker):
    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self._spin, self._compiler = _program("spin", "spin"), _program("gcc", "gcc", "cc")

    def check(self, machine: Machine, folder: str, deadline: float, flag_overflow: bool) -> Entry:
        Path(folder, "model.pml").write_text(to_promela(machine))
        spin = [self._spin, *([] if flag_overflow else [f"-D{IGNORE_BOUND}"])]
        # Breadth-first, since a depth-first trail can run to a million steps. -E allows dead ends.
        options = ["-w", "-DSAFETY", "-DBFS", "-DNOREDUCE", f"-DVECTORSZ={1024 + 2 * len(machine.fields)}"]
        commands = [[*spin, "-a", "model.pml"], [self._compiler, *options, "-o", "pan", "pan.c"]]
        commands.append([os.path.join(folder, "pan"), "-E", "-m1000000", "-w22"])
        for command in commands:
            finished = self._sandbox.run(command, folder, deadline)
            if failure := finished.failure():
                return unanswered(failure)
        if "assertion violated" in finished.stdout:
            trail = self._sandbox.run([*spin, "-t", "-T", "model.pml"], folder, deadline)
            if trail.stopped_for:
                return unanswered(trail.stopped_for)
            return follow(machine, map(int, re.findall(rf"{STEP_MARK} ([0-9]+)", trail.stdout)))
        cut_short = re.search("too small|not completed|out of memory|MEMLIM", finished.stdout)
        if cut_short or not re.search(r"errors: 0\b", finished.stdout):
            return unanswered(f"gave up: SPIN's search was incomplete ({cut_short[0] if cut_short else 'no result'})")
        return {"violated": False}


def abc(settings: Settings) -> Solver:
    return AigerCommand.abc(sandbox_for(settings))


def spin(settings: Settings) -> Solver:
    return Spin(sandbox_for(settings))


def aiger_command(settings: Settings, words: Sequence[str], checkout: Checkout | None = None) -> Solver:
    if not any("{}" in word for word in words):
        raise InputError("with --format aiger, the command needs {} where the model's path goes.")
    sandbox = sandbox_for(settings, checkout)
    solver = AigerCommand(CommandLine(words, checkout=checkout), sandbox)
    solver.notices = sandbox.notices
    return solver
