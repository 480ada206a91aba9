"""When two failures are the same."""

import os
import re
from collections.abc import Hashable

from ..basics.causes import Cause, Failure
from ..scoring.outcomes import Judgement, Outcome

# Addresses, numbers other than a line's, and quoted text.
_VARIES_WITH_THE_TASK = re.compile(r"""0x[0-9a-f]+|(?<![:\d])-?[0-9]+|'[^']*'|"[^"]*\"""")
_PLACE_IN_CODE = re.compile(r"[\w./-]+\.[A-Za-z]+:[0-9]+")


def _crash(judgement: Judgement) -> tuple[str, str]:
    """How the program ended, and its message without what only names this task."""
    crash, task = Failure.read(judgement.reason), judgement.task
    file_name = os.path.basename(task.path or "model")
    known_as = task.id if task.kind.has_evidence else os.path.splitext(file_name)[0]  # a smaller file keeps its name
    own_id, name = rf"(?<![^\W_]){re.escape(known_as)}(?![^\W_]|\.[A-Za-z]+:[0-9])", re.escape(file_name)
    place_in_task = rf"\S*(?<!\w)(?:{name}(?:\.(?:pml|m|tla|aig|aag))?|pan\.\w|verifier\.c)(?![\w.]*[A-Za-z_])[0-9.:-]*"
    said = re.sub(own_id, "", re.sub(place_in_task, "", crash.stderr))
    return crash.detail, _VARIES_WITH_THE_TASK.sub("", said)


def failure_of(judgement: Judgement) -> Hashable:
    """Equal for two answers that fail in the same way."""
    if judgement.cause is Cause.CRASHED:
        return Cause.CRASHED, *_crash(judgement)
    if judgement.outcome in (Outcome.UNANSWERED, Outcome.MALFORMED, Outcome.CHANGED_VERDICT):
        return judgement.cause
    return judgement.outcome, judgement.outcome is Outcome.UNPROVED and judgement.rejected_proof


def crash_site(judgement: Judgement) -> Hashable:
    """Equal for crashes at one place, whatever else their messages say. None if it is no crash."""
    if judgement.cause is not Cause.CRASHED:
        return None
    ending, said = _crash(judgement)
    return ending, tuple(_PLACE_IN_CODE.findall(said)) or said


def likeness(judgement: Judgement) -> Hashable:
    """Equal for two shrunk failures that show the same thing."""
    task = judgement.task
    return crash_site(judgement) or (failure_of(judgement), task.kind.likeness(task.model))
