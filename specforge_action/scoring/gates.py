"""The gates. A run passes only if every one of them does."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..base.text import count
from ..settings.definitions import Settings
from .comparison import Comparison, NoComparison
from .figures import figures, p_figure
from .outcomes import Judgement
from .score import Score


class Gate(NamedTuple):
    name: str
    passed: bool
    message: str
    blamed: Sequence[Judgement] = ()  # the tasks that count against it


def evaluate(settings: Settings, score: Score, baseline: Comparison | NoComparison) -> list[Gate]:
    gates = []
    if score.unanswered == score.n:
        gates.append(Gate("usable-answers", False, "no entry holds a usable verdict", score.uncredited))
    if settings.max_unreplayed_claims is not None:
        gates.append(_evidence(score, settings.max_unreplayed_claims))
    gates.append(_threshold(settings, score))
    if isinstance(baseline, Comparison):
        gates += _regressions(settings, score, baseline)
    elif settings.require_baseline:
        gates.append(Gate("require-baseline", False, f"a baseline is required, but {baseline.why}"))
    return gates


def _evidence(score: Score, limit: int) -> Gate:
    blamed = [each for each in score.uncredited if each.unreplayed_claim or each.rejected_proof]
    found = [count(score.unreplayed_claims, "unreplayed claim")] if score.unreplayed_claims or not blamed else []
    found += [count(score.rejected_proofs, "rejected proof")] if score.rejected_proofs else []
    return Gate("max-unreplayed-claims", len(blamed) <= limit, f"{' and '.join(found)} (limit {limit:,})", blamed)


def _threshold(settings: Settings, score: Score) -> Gate:
    passed = score.balanced_accuracy >= settings.min_balanced_accuracy
    found, minimum = figures(score.balanced_accuracy, settings.min_balanced_accuracy)
    message = f"balanced accuracy {found} {'meets' if passed else 'is below'} the minimum of {minimum}"
    return Gate("min-balanced-accuracy", passed, message, score.uncredited)


def _regressions(settings: Settings, score: Score, comparison: Comparison) -> Iterator[Gate]:
    drop, failing = -comparison.delta, comparison.newly_failing
    base, head = figures(comparison.base.balanced_accuracy, score.balanced_accuracy)
    passed = drop <= settings.max_regression
    if drop > 0:
        fall, tolerated = figures(drop, settings.max_regression)
        message = f"balanced accuracy fell by {fall}, from {base} to {head} (limit {tolerated})"
    else:
        message = f"balanced accuracy rose from {base} to {head}" if drop else f"balanced accuracy stayed at {head}"
    if not passed and settings.significance is not None:
        passed = comparison.p_value >= settings.significance
        p_value, level = p_figure(comparison.p_value, settings.significance), f"{float(settings.significance):g}"
        verdict = "but that is not significant" if passed else "which is significant"
        message += f", {verdict} at {level} (p = {p_value})"
    yield Gate("max-regression", passed, message, failing)
    if (limit := settings.max_newly_failing) is not None:
        message = f"{count(len(failing), 'newly failing task')} (limit {limit:,})"
        yield Gate("max-newly-failing", len(failing) <= limit, message, failing)
