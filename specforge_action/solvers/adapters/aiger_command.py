"""ABC, and any other checker that reads AIGER."""

import contextlib
import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from ...basics.errors import InputError
from ...basics.limits import CERTIFICATE_VARIABLES, MIB, SOLVER_OUTPUT_BYTES
from ...basics.text import show
from ...kinds.circuit.model import Circuit
from ...kinds.circuit.plain import PlainCircuit
from ...kinds.circuit.reader import read_aiger
from ...kinds.circuit.results import read_circuit_result, read_result
from ...kinds.machine.formats.aiger import Encoding, to_aiger
from ...kinds.machine.formats.entries import Entry, unanswered
from ...kinds.machine.model import Machine
from ...settings.definitions import Settings
from ..programs.checker import Checker, installed
from ..programs.checkout import Checkout
from ..programs.command_line import CommandLine
from ..programs.launcher import SAT_EXIT_CODES, Launcher, launcher_for
from ..solver import Problem, Solved, Solver

_MOST_FILES, _SHOWN_CHARACTERS = 8, 200
_RESULT_SUFFIXES = (".txt", ".pla", ".cex", ".wit", ".witness", ".aiw", ".out")  # written by the checker, not read
_ABC_SCRIPT = "read model.aig; pdr -d -I invariant.pla; write_cex -a witness.txt"
_WRITING = threading.Lock()  # one for both sides, which may name the same file
_PLACEHOLDER = re.compile(r"\{(?:witness|certificate|)\}")


def _as_text(data: bytes) -> str:
    """Some checkers write a binary certificate, whatever the path's suffix."""
    with contextlib.suppress(InputError):
        if data.startswith(b"aig "):
            circuit = read_aiger(data, "the certificate")
            if circuit.variables <= CERTIFICATE_VARIABLES:
                return circuit.ascii()
    return data.decode("latin-1")


def _unusable_evidence(path: Path, is_witness: bool) -> Entry:
    """What the checker wrote but we couldn't read must not be reported as missing."""
    if not path.is_file() or not path.stat().st_size:
        return {}
    with path.open(encoding="latin-1") as file:
        start = file.read(_SHOWN_CHARACTERS)
    if path.stat().st_size > SOLVER_OUTPUT_BYTES:
        return unanswered(f"too much output: its evidence has more than {SOLVER_OUTPUT_BYTES // MIB} MiB")
    return {"witness_error": f"{show(start)} is not an AIGER witness"} if is_witness else {"certificate": start}


def _written_at(path: str) -> int | None:
    return os.stat(path).st_mtime_ns if os.path.isfile(path) else None


class AigerCommand(Checker):
    def __init__(self, command: CommandLine, launcher: Launcher, wants_plain: bool = False) -> None:
        super().__init__(launcher)
        self._wants_plain = wants_plain
        self._command, self._results = command, list[str]()
        if launcher.checkout:
            names = re.findall(r"""[^\s'";=<>]+""", " ".join(command.words[1:]))
            results = [name for name in names if name.endswith(_RESULT_SUFFIXES) and "{}" not in name]
            self._results = [os.path.join(launcher.checkout.folder, name) for name in results]

    def timed(self, problem: Problem) -> Solved:
        """Runs that write one file take turns. The wait comes first, so that it is no part of a task's time."""
        with _WRITING if self._results else contextlib.nullcontext():
            return super().timed(problem)

    @contextlib.contextmanager
    def _collecting(self, folder: str) -> Iterator[None]:
        """In a checkout, a witness that the command names is written there. It is moved out."""
        before = {path: _written_at(path) for path in self._results}
        try:
            yield
        finally:
            for number, (path, earlier) in enumerate(before.items()):
                if _written_at(path) not in (earlier, None):
                    (shutil.move if earlier is None else shutil.copy)(path, os.path.join(folder, f"result{number}"))

    @classmethod
    def abc(cls, launcher: Launcher) -> "AigerCommand":
        program = installed("berkeley-abc", "berkeley-abc", "yosys-abc", "abc")
        return cls(CommandLine([program], ["-c", _ABC_SCRIPT]), launcher, wants_plain=True)

    def check(self, machine: Machine, folder: str, deadline: float, flag_overflow: bool) -> Entry:
        return self._ask(to_aiger(machine, flag_overflow), folder, deadline, partial(read_result, Encoding(machine)))

    def solve(self, problem: Problem) -> Solved:
        if not isinstance(circuit := problem.model, Circuit):
            return super().solve(problem)
        data = PlainCircuit(circuit).binary() if self._wants_plain else circuit.source
        read = partial(read_circuit_result, circuit, is_plain=self._wants_plain)
        with self._launcher.folder() as folder:
            return Solved(problem.id, self._ask(data, folder, self._launcher.deadline(), read))

    def _ask(self, data: bytes, folder: str, deadline: float, read: Callable[[str, list[str]], Entry | None]) -> Entry:
        model = Path(folder, "model.aig" if data.startswith(b"aig") else "model.aag")
        model.write_bytes(data)
        self._command.prepare(folder, _RESULT_SUFFIXES)
        paths = {"{}": model, "{witness}": Path(folder, "answer.wit"), "{certificate}": Path(folder, "certificate.aag")}
        words = [_PLACEHOLDER.sub(lambda found: str(paths[found[0]]), word) for word in self._command.words]
        with self._collecting(folder):
            finished = self._launcher.run(words, folder, deadline)
        self._launcher.show_stderr(os.path.basename(words[0]), finished)
        if failure := finished.failure(SAT_EXIT_CODES):
            return unanswered(failure)
        left = [
            path
            for path in sorted(Path(folder).iterdir())
            if path != model and path.is_file() and not path.is_symlink()
        ]
        texts = [
            _as_text(path.read_bytes()) for path in left[:_MOST_FILES] if path.stat().st_size <= SOLVER_OUTPUT_BYTES
        ]
        entry = read(finished.stdout, texts)
        if entry and len(entry) == 1:
            entry |= _unusable_evidence(paths["{witness}" if entry["violated"] else "{certificate}"], entry["violated"])
        last_words = show(finished.stdout.strip().rpartition("\n")[2])
        return entry or unanswered(
            finished.with_stderr(f"unreadable output: no AIGER witness, sat or unsat in {last_words}")
        )


def abc(settings: Settings) -> Solver:
    return AigerCommand.abc(launcher_for(settings))


def aiger_command(settings: Settings, words: Sequence[str], checkout: Checkout | None = None) -> Solver:
    if not any("{}" in word for word in words):
        raise InputError("with --format aiger, the command needs {} where the model's path goes.")
    launcher = launcher_for(settings, checkout)
    solver = AigerCommand(CommandLine(words, checkout=checkout), launcher)
    solver.notices = launcher.notices
    return solver
