"""Tasks that earn nothing because a server failed or they were never asked, and so say nothing about the model."""

from collections.abc import Mapping
from typing import Any

from ..basics.causes import Cause, Failure
from .outcomes import Judgement
from .score import Score

_OF_A_SERVER = (Cause.SERVER_ERROR, Cause.CONNECTION_FAILED, Cause.REQUEST_REFUSED, Cause.ABORTED)
_OF_A_REQUEST = "no reply in "  # a program's time-out says "still running"


def _is_lost(judgement: Judgement, entry: Any) -> bool:
    """An entry with both a reply and an error lost its later attempts."""
    error = entry.get("error") if isinstance(entry, dict) else None
    failure = Failure.read(error) if isinstance(error, str) else Failure(judgement.answer.cause, "")
    return failure.cause in _OF_A_SERVER or (
        failure.cause is Cause.TIMED_OUT and failure.detail.startswith(_OF_A_REQUEST)
    )


def never_asked(score: Score) -> int:
    """Tasks with no entry, as after a harness's `--limit` or a lost shard."""
    return sum(
        each.answer.cause is Cause.NO_ENTRY or each.answer.cause.startswith("shard ") for each in score.uncredited
    )


def lost_to_the_server(score: Score, entries: Mapping[str, Any]) -> list[str]:
    return [each.task.id for each in score.uncredited if _is_lost(each, entries.get(each.task.id))]
