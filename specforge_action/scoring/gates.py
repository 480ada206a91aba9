"""The gates. A run passes only if every one of them does."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..basics.text import count
from .comparison import ANSWERED_SHARE, Comparison, NoComparison, Trend
from .figures import figures, p_figure
from .outcomes import Judgement
from .own_files import tally_files
from .score import Score


class GatePolicy(NamedTuple):
    """The settings of these names."""

    min_balanced_accuracy: Fraction = Fraction()
    max_unreplayed_claims: int | None = 0
    max_regression: Fraction = Fraction()
    max_newly_failing: int | None = None
    significance: Fraction | None = None
    require_baseline: bool = False
    max_wrong_verdicts: int | None = None
    max_newly_wrong: int | None = None
    max_new_crashes: int | None = None
    max_changed_verdicts: int | None = None


class Gate(NamedTuple):
    name: str
    passed: bool
    message: str
    blamed: Sequence[Judgement] = ()  # the tasks that count against it
    brief: str = ""  # a few words for a heading
    fix: str = ""


def evaluate(
    policy: GatePolicy, score: Score, baseline: Comparison | NoComparison, crashes_fail: bool = False
) -> list[Gate]:
    """`crashes_fail` says whether they do with no base, where no fall in the score can show them."""
    gates = []
    if score.unanswered == score.n:
        gates.append(
            Gate(
                "usable-answers",
                False,
                f"no task has a usable {'machine' if score.machines else 'verdict'}",
                score.uncredited,
                "no usable answer",
            )
        )
    elif not score.violated + score.safe + score.machines:
        gates += _nothing_checked(score, baseline)
    if vacuous := [each for each in score.uncredited if each.task.vacuity]:
        found = count(len(vacuous), "vacuous task")
        gates.append(Gate("vacuous-tasks", False, f"{found}, on which no verdict shows anything", vacuous, found))
    gates += _wrong_verdicts(policy, score, baseline)
    has_unlabelled = score.violated + score.safe + score.machines < score.n
    if isinstance(baseline, Comparison) and has_unlabelled and policy.max_changed_verdicts is not None:
        gates.append(_changed_verdicts(baseline.changed_verdicts, policy.max_changed_verdicts))
    if policy.max_unreplayed_claims is not None:
        gates.append(_evidence(score, policy.max_unreplayed_claims, baseline))
    if isinstance(baseline, Comparison) and policy.max_new_crashes is not None:
        gates.append(_new_crashes(baseline.new_crashes(score), policy.max_new_crashes))
    if (
        policy.min_balanced_accuracy
        or not all(each.task.is_unlabelled_file for each in score.judgements)
        or not score.n
    ):
        gates.append(_threshold(policy, score))
    if isinstance(baseline, Comparison):
        gates += _regressions(policy, baseline)
        if policy.require_baseline and baseline.doubt:
            gates.append(
                Gate("require-baseline", False, f"a baseline is required, but {baseline.doubt}", brief="no baseline")
            )
        elif policy.require_baseline and baseline.gone:
            lacking = f"this run lacks or has changed {count(len(baseline.gone), 'task')} of it"
            gates.append(
                Gate("require-baseline", False, f"a baseline is required, but {lacking}", brief="tasks are gone")
            )
    elif policy.require_baseline:
        gates.append(
            Gate("require-baseline", False, f"a baseline is required, but {baseline.why}", brief="no baseline")
        )
    if isinstance(baseline, NoComparison) and crashes_fail and score.crashes:
        gates.append(_crashes(score.crashes, policy.max_new_crashes or 0))
    return gates


def _wrong_verdicts(policy: GatePolicy, score: Score, baseline: Comparison | NoComparison) -> Iterator[Gate]:
    new = baseline.newly_wrong(score) if isinstance(baseline, Comparison) else score.wrong
    if (limit := policy.max_wrong_verdicts) is not None:
        found, shared = count(len(score.wrong), "wrong verdict"), len(score.wrong) - len(new)
        message = f"{found} (limit {limit:,})" + (f", {shared:,} of them wrong at the base too" if shared else "")
        fix = "To gate only on new ones, set `max-wrong-verdicts: none` and `max-newly-wrong: 0`." if shared else ""
        yield Gate("max-wrong-verdicts", len(score.wrong) <= limit, message, score.wrong, found, fix)
    if (limit := policy.max_newly_wrong) is not None:
        found = count(len(new), "newly wrong verdict")
        message = f"{found} (limit {limit:,})" + (
            "" if isinstance(baseline, Comparison) else "; with no base, all count"
        )
        yield Gate("max-newly-wrong", len(new) <= limit, message, new, found)


def _crashes(blamed: list[Judgement], limit: int) -> Gate:
    found = f"{count(len(blamed), 'task')} with a crash or unreadable output"
    fix = "To accept some, raise `max-new-crashes`."
    return Gate("crashes", len(blamed) <= limit, f"{found}; with no base, all count", blamed, found, fix)


def _new_crashes(blamed: list[Judgement], limit: int) -> Gate:
    found = f"{count(len(blamed), 'task')} with a new crash or unreadable output"
    return Gate("max-new-crashes", len(blamed) <= limit, f"{found} (limit {limit:,})", blamed, found)


def _evidence(score: Score, limit: int, baseline: Comparison | NoComparison) -> Gate:
    blamed = [
        each for each in score.uncredited if each.unreplayed_claim or each.rejected_proof or each.rejected_machine
    ]
    kinds = {
        "unreplayed claim": score.unreplayed_claims,
        "rejected proof": score.rejected_proofs,
        "rejected machine": score.rejected_machines,
    }
    found = [count(number, kind) for kind, number in kinds.items() if number]
    found = found or [count(0, "rejected machine" if score.machines else "unreplayed claim")]
    brief = " and ".join(found)
    at_base = {each.task.id for each in baseline.base.uncredited} if isinstance(baseline, Comparison) else set()
    are_old = blamed and all(each.task.id in at_base for each in blamed)
    fix = "The base fails these too. To gate only on new ones, set `max-unreplayed-claims: none`." if are_old else ""
    return Gate("max-unreplayed-claims", len(blamed) <= limit, f"{brief} (limit {limit:,})", blamed, brief, fix)


def _threshold(policy: GatePolicy, score: Score) -> Gate:
    passed = score.balanced_accuracy >= policy.min_balanced_accuracy
    found, minimum = figures(score.balanced_accuracy, policy.min_balanced_accuracy)
    message = f"balanced accuracy {found} {'meets' if passed else 'is below'} the minimum of {minimum}"
    return Gate("min-balanced-accuracy", passed, message, score.uncredited, f"a score of {found}")


def _nothing_checked(score: Score, baseline: Comparison | NoComparison) -> Iterator[Gate]:
    """For a set in which no task has a label."""
    if not (files := tally_files(score, baseline)):
        message = "no task has a label, and no witness or certificate settles one"
        yield Gate("usable-answers", False, message, score.uncredited, "nothing could be checked")
    elif not files["same_verdict"] + files["changed_verdict"]:
        why = baseline.why if isinstance(baseline, NoComparison) else baseline.doubt
        message = f"no file has a label, and {why or 'none has a verdict from both sides'}"
        fix = "Compare with a base that works, or state the labels of some files."
        yield Gate("usable-answers", False, message, (), "nothing could be compared", fix)


def _changed_verdicts(blamed: list[Judgement], limit: int) -> Gate:
    found = count(len(blamed), "changed verdict")
    return Gate("max-changed-verdicts", len(blamed) <= limit, f"{found} (limit {limit:,})", blamed, found)


def _regression(policy: GatePolicy, comparison: Comparison, trend: Trend) -> Gate:
    drop = trend.base - trend.head
    base, head = figures(trend.base, trend.head)
    passed = drop <= policy.max_regression
    if drop > 0:
        fall, tolerated = figures(drop, policy.max_regression)
        message = f"{trend.measure} fell by {fall}, from {base} to {head} (limit {tolerated})"
    else:
        message = f"{trend.measure} rose from {base} to {head}" if drop else f"{trend.measure} stayed at {head}"
    if comparison.new or comparison.gone:
        message += f", on the {count(comparison.head.n, 'task')} that both sides answer"
    if not passed and policy.significance is not None:
        passed = trend.p_value >= policy.significance
        p_value, level = p_figure(trend.p_value, policy.significance), f"{float(policy.significance):g}"
        verdict = "but that is not significant" if passed else "which is significant"
        message += f", {verdict} at {level} (p = {p_value})"
    brief = (
        count(len(trend.lost), "lost verdict") if trend.measure == ANSWERED_SHARE else f"a fall from {base} to {head}"
    )
    return Gate("max-regression", passed, message, trend.lost, brief)


def _regressions(policy: GatePolicy, comparison: Comparison) -> Iterator[Gate]:
    parts = [_regression(policy, comparison, trend) for trend in comparison.trends()]
    deciding = [part for part in parts if not part.passed] or parts
    blamed = [each for part in deciding for each in part.blamed]
    yield deciding[0]._replace(message="; ".join(part.message for part in deciding), blamed=blamed)
    if (limit := policy.max_newly_failing) is not None:
        failing = [each for part in parts for each in part.blamed]
        brief = count(len(failing), "newly failing task")
        yield Gate("max-newly-failing", len(failing) <= limit, f"{brief} (limit {limit:,})", failing, brief)
