"""Scores the baseline beside the submission, on the tasks that both answer."""

from collections.abc import Callable

from ..base.errors import InputError, Level, Notice
from ..base.text import count, listing, shorten
from ..scoring.assess import Assessment
from ..scoring.comparison import Comparison, NoComparison, compare
from ..scoring.outcomes import Judgement
from ..scoring.score import Score
from ..submission.reader import Submission, read_submission
from ..suites import suite_of
from .fetch import Baseline, not_comparable


def compare_with(
    baseline: Baseline, head: Assessment, score_of: Callable[[Submission], Assessment]
) -> tuple[Comparison | NoComparison, list[Notice]]:
    if baseline.absent:
        return baseline.absent, []
    try:
        base = score_of(read_submission(baseline.contents))
        if other := base.match.other_set:
            raise InputError(f"it answers another task set, probably {other}.", base.submission.name)
        pairs = list(zip(base.score.judgements, head.score.judgements, strict=True))
        new, changed = _not_asked(base, head, pairs), _changed(base, baseline)
        left_out = {*new, *changed}
        if len(left_out) == len(pairs):
            raise InputError("it answers none of these tasks as they are now.", base.submission.name)
    except InputError as error:
        absent, notice = not_comparable(baseline.source, str(error))
        return absent, [notice]
    sides = [base.score, head.score]
    if left_out:
        sides = [Score([each for each in side.judgements if each.task.id not in left_out]) for side in sides]
    comparison = compare(sides[0], sides[1], baseline.source)._replace(new=new, gone=[*base.match.strays, *changed])
    kinds: tuple[tuple[Level, list[str], str], ...] = (
        ("notice", new, "new to the baseline, which has no answer for"),
        ("warning", base.match.strays, "gone: this run doesn't have"),
        ("warning", changed, "perhaps changed since the baseline, whose answers no longer fit"),
    )
    return comparison, [
        Notice(level, f"Not compared: {count(len(ids), 'task')} {why} {listing(map(shorten, ids), 3)}.")
        for level, ids, why in kinds
        if ids
    ]


def _not_asked(base: Assessment, head: Assessment, pairs: list[tuple[Judgement, Judgement]]) -> list[str]:
    """Tasks that the base may never have been given. Passing them now is no gain, and must not pay for a loss."""
    absent = [(then, now) for then, now in pairs if not then.credited and then.task.id not in base.submission.answers]
    if base.match.is_same_set is not None:
        return [then.task.id for then, _ in absent if not base.match.is_same_set or then.task.id in base.match.lost]
    # With no `_meta`, silence that reads as "safe" may just as well be a violation that the base missed.
    has_loss = any(then.credited and not now.credited for then, now in pairs)
    return [
        then.task.id
        for then, _ in absent
        if then.task.id in head.submission.answers and (then.answer.violated is None or has_loss)
    ]


def _changed(base: Assessment, baseline: Baseline) -> list[str]:
    """Verdicts that fail now, but may have been right for an earlier machine with the same id."""
    if base.match.has_same_machines:
        return []
    known, digest_differs = baseline.changed_tasks, base.match.is_same_set is False

    def may_have_changed(task_id: str) -> bool:
        if known is None:
            return digest_differs and suite_of(task_id) is None
        return task_id in known and (known[task_id] or digest_differs)

    failing = (each.task.id for each in base.score.uncredited if each.answer.violated is not None)
    return [task_id for task_id in failing if task_id in base.submission.answers and may_have_changed(task_id)]
