"""How a program ended."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...basics.causes import Cause, Failure
from .last_words import last_words

SAT_EXIT_CODES = (0, 10, 20, 30)
_LAST_OWN_CODE = 125  # a shell uses those above it for signals and missing programs
_LAST_CHARACTERS = 10_000


class LeftFile(NamedTuple):
    data: bytes  # only its start, unless it is whole
    is_whole: bool = True


class Finished(NamedTuple):
    stdout: str
    stderr: str = ""
    code: int = 0
    stopped_for: Failure | None = None
    files: Mapping[str, LeftFile] = {}  # by name
    normal_codes: Collection[int] = ()  # that the user has added
    says_why_on_stdout: bool = False

    def failure(self, good_codes: Sequence[int] = (0,), has_verdict: bool = False, of: str = "") -> Failure | None:
        """`of` names the program, where a checker has several."""
        if self.stopped_for:
            return self.failed(self.stopped_for.cause, self.stopped_for.detail)
        if self.code in good_codes or self.code in self.normal_codes:
            return None
        detail = (f"signal {-self.code}" if self.code < 0 else f"exit code {self.code}") + (f" from {of}" if of else "")
        if has_verdict and 0 < self.code <= _LAST_OWN_CODE:
            detail += f" (it printed a verdict; if that code is normal, set `exit-codes: {self.code}`)"
        return self.failed(Cause.CRASHED, detail)

    def with_errors_on_stdout(self) -> "Finished":
        """For a checker that may say why it failed there."""
        return self if self.stderr.strip() else self._replace(says_why_on_stdout=True)

    def failed(self, cause: Cause | str, detail: str) -> Failure:
        if self.says_why_on_stdout and self.stdout.strip():
            return Failure(cause, detail, f"nothing; stdout: {last_words(self.stdout[-_LAST_CHARACTERS:])}")
        return Failure(cause, detail, last_words(self.stderr))
