"""Notices when a checker never gives a trace, which a setting can allow."""

from ..basics.errors import Notice
from .comparison import Comparison, NoComparison
from .score import Score

_NO_TRACES = (
    "The solver gave no trace for any violation. If it gives only verdicts, set `require-traces: false`, and those "
    "are compared with the labels."
)


def trace_notices(score: Score, baseline: Comparison | NoComparison) -> list[Notice]:
    """A solver that has stopped giving traces is not told to stop asking for them."""
    checks = [each.check for each in score.uncredited if each.unreplayed_claim]
    had_traces = score.valid_traces or (isinstance(baseline, Comparison) and baseline.base.valid_traces)
    never_gives_one = bool(checks) and all(check and check.status == "missing" for check in checks) and not had_traces
    return [Notice("notice", _NO_TRACES)] if never_gives_one else []
