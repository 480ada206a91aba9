"""What can go wrong, and the exit code that each kind gets."""

from typing import Literal, NamedTuple

from .limits import MIB

Level = Literal["notice", "warning"]

EXIT_PASSED = 0
EXIT_GATE_FAILED = 1
EXIT_BAD_INPUT = 3
EXIT_FAULT = 4
EXIT_INTERRUPTED = 130


class InputError(ValueError):
    """Something the user can fix. The message names the cause and the fix."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None, column: int = 0) -> None:
        place = f"{file}{f', line {line}' if line else ''}{f', column {column}' if column else ''}"
        super().__init__(f"{place}: {message}" if file else message)
        self.file = file
        self.line = line


class Fault(RuntimeError):
    """A bug of ours, found by a self-check."""


class OverLimit(Exception):
    """A check met one of our limits, which its text names. That costs one task, and not the run."""


class Notice(NamedTuple):
    """Something the user should know that doesn't change the verdict."""

    level: Level
    message: str
    file: str | None = None


def too_large(name: str, limit: int) -> InputError:
    return InputError(f"the file is larger than the limit of {limit // MIB} MiB. Split it, or make it smaller.", name)
