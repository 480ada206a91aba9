"""Scores the baseline beside the submission, on the tasks that both answer."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from ..basics.errors import InputError, Level, Notice
from ..basics.text import count, listing, shorten
from ..scoring.assess import Assessment
from ..scoring.comparison import Comparison, NoComparison, compare
from ..scoring.outcomes import Judgement
from ..scoring.score import Score
from ..scoring.server_losses import lost_to_the_server
from ..submission.reader import Submission, read_submission
from ..suites import suite_of
from ..task import Task
from .fetch import Baseline, not_comparable


def base_answers(baseline: Baseline) -> Mapping[str, Any]:
    """Nothing if they can't be read, which `compare_with` reports."""
    with contextlib.suppress(InputError):
        return {} if baseline.absent else (baseline.submission or _with_removed_shards(baseline)).answers
    return {}


def compare_with(
    baseline: Baseline, head: Assessment, score_of: Callable[[Submission], Assessment]
) -> tuple[Comparison | NoComparison, list[Notice]]:
    if baseline.absent:
        return baseline.absent, []
    try:
        base = score_of(baseline.submission or _with_removed_shards(baseline))
        if other := base.match.other_set:
            raise InputError(f"it answers another task set, probably {other}.", base.submission.name)
        pairs = list(zip(base.score.judgements, head.score.judgements, strict=True))
        new, changed = _not_asked(base, head, pairs), _changed(base, baseline)
        unserved = lost_to_the_server(base.score, base.submission.answers)  # a gain on those could hide a loss
        left_out = {*new, *changed, *unserved}
        if len(left_out) == len(pairs):
            raise InputError("it answers none of these tasks as they are now.", base.submission.name)
    except InputError as error:
        absent, notice = not_comparable(baseline.source, str(error))
        return absent, [notice]
    sides = [base.score, head.score]
    if left_out:
        sides = [Score([each for each in side.judgements if each.task.id not in left_out]) for side in sides]
    present = {each.task.id for each in head.score.judgements} if baseline.removed_tasks else set()
    gone = list(dict.fromkeys([*base.match.strays, *(each for each in baseline.removed_tasks if each not in present)]))
    comparison = compare(sides[0], sides[1], baseline.source)
    comparison = comparison._replace(new=[*new, *unserved], gone=[*gone, *changed], doubt=baseline.doubt)
    kinds: tuple[tuple[Level, list[str], str], ...] = (
        ("notice", new, "new to the baseline, which has no answer for"),
        ("warning", unserved, "that the baseline lost to its server, namely"),
        ("warning", gone, "gone: this run doesn't have"),
        ("warning", changed, "perhaps changed since the baseline, whose answers no longer fit"),
    )
    notices = [
        Notice(level, f"Not compared: {count(len(ids), 'task')} {why} {listing(map(shorten, ids), 3)}.")
        for level, ids, why in kinds
        if ids
    ]
    if lost := [shorten(each.task.id) for each in comparison.lost_verdicts if not each.task.is_unlabelled_file]:
        what = f"This run has no verdict on {count(len(lost), 'task')} where the base had one"
        notices.append(
            Notice("warning", f"{what}: {listing(lost, 3)}. The score doesn't show it, as neither earns credit.")
        )
    return comparison, notices


def _not_asked(base: Assessment, head: Assessment, pairs: list[tuple[Judgement, Judgement]]) -> list[str]:
    """Tasks that the base may never have been given. Passing them now is no gain, and must not pay for a loss."""
    absent = [(then, now) for then, now in pairs if not then.credited and then.task.id not in base.submission.answers]
    if base.match.is_same_set is False:
        return [then.task.id for then, _ in absent]
    answered = [(then, now) for then, now in absent if now.credited or now.task.id in head.submission.answers]
    if base.match.is_same_set:
        return [then.task.id for then, _ in answered if then.task.id in base.match.lost]
    # With no `_meta`, where either side's verdict is silence, the base may just as well have failed the task.
    has_loss = any(then.credited and not now.credited for then, now in pairs)
    return [
        then.task.id
        for then, now in answered
        if has_loss or (not then.answer.is_given and now.task.id in head.submission.answers)
    ]


def _with_removed_shards(baseline: Baseline) -> Submission:
    """A shell expands a glob to the files that are left, but the base had more."""
    named = read_submission(baseline.contents)
    others = []
    for file in baseline.removed:
        with contextlib.suppress(InputError):
            others += [file] if named.answers.keys().isdisjoint(read_submission([file]).answers) else []
    return read_submission([*baseline.contents, *others]) if others else named


def _changed(base: Assessment, baseline: Baseline) -> list[str]:
    """Verdicts that fail now, but may have been right for an earlier machine with the same id."""
    if base.match.has_same_machines:
        return []
    known, digest_differs = baseline.changed_tasks, base.match.is_same_set is False

    # The row of such a task may only name its file, and so hides that file's changes.
    in_own_file = {each.task.id for each in base.score.uncredited if each.task.kind.is_settled_by_answers}

    def may_have_changed(task_id: str) -> bool:
        if known is None or (task_id in in_own_file and task_id not in known):
            return digest_differs and suite_of(task_id) is None
        return task_id in known and (known[task_id] or digest_differs)

    def is_edited_in_place(task: Task) -> bool:
        """Such files are what a pull request changes, so a failure on them must never pass for an old one."""
        return task.kind.is_users_design and suite_of(task.id) is None

    failing = (each.task for each in base.score.uncredited if each.answer.is_given)
    answered = (task for task in failing if task.id in base.submission.answers)
    return [task.id for task in answered if is_edited_in_place(task) or may_have_changed(task.id)]
