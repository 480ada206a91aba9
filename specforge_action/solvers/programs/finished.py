"""How a program ended."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...basics.causes import Cause, Failure
from .last_words import last_words

SAT_EXIT_CODES = (0, 10, 20, 30)


class LeftFile(NamedTuple):
    data: bytes  # only its start, unless it is whole
    is_whole: bool = True


class Finished(NamedTuple):
    stdout: str
    stderr: str = ""
    code: int = 0
    stopped_for: Failure | None = None
    files: Mapping[str, LeftFile] = {}  # by name

    def failure(self, good_codes: Sequence[int] = (0,)) -> Failure | None:
        if self.stopped_for:
            return self.failed(self.stopped_for.cause, self.stopped_for.detail)
        if self.code in good_codes:
            return None
        return self.failed(Cause.CRASHED, f"signal {-self.code}" if self.code < 0 else f"exit code {self.code}")

    def failed(self, cause: Cause | str, detail: str) -> Failure:
        return Failure(cause, detail, last_words(self.stderr))
