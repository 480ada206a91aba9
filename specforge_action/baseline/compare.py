"""Scores the baseline beside the submission, unless that would mislead."""

from collections.abc import Callable

from ..base.errors import InputError, Notice
from ..base.text import count
from ..scoring.assess import Assessment
from ..scoring.comparison import Comparison, NoComparison, compare
from ..scoring.score import Score
from ..submission.reader import Submission, read_submission
from ..task import TaskSet
from .fetch import Baseline


def compare_with(
    baseline: Baseline, head: Score, task_set: TaskSet, score_of: Callable[[Submission], Assessment], required: bool
) -> tuple[Comparison | NoComparison, list[Notice]]:
    if baseline.absent:
        return baseline.absent, []
    try:
        submission = read_submission(baseline.contents)
        base = score_of(submission)
        if other := base.match.other_set:
            raise InputError(f"it answers another task set, probably {other}.", submission.name)
    except InputError as error:
        return _not_comparable(baseline, str(error))
    comparison, notices = compare(base.score, head, baseline.source), []
    if dropped := len(submission.answers.keys() - {task.id for task in task_set.tasks}):
        notices.append(Notice("warning", f"The baseline answers {count(dropped, 'task')} that this run doesn't have."))
    # A larger n or a renamed file makes tasks look newly passing, and that gain can pay for a real loss.
    unseen = sum(each.task.id not in submission.answers for each in comparison.newly_passing)
    if unseen and comparison.newly_failing:
        doubt = (
            f"it has no entry for {count(unseen, 'newly passing task')}, whose gain may hide the newly failing ones."
        )
        if required:
            return _not_comparable(baseline, doubt)
        notices.append(Notice("warning", f"The baseline is incomplete: {doubt}"))
    return comparison, notices


def _not_comparable(baseline: Baseline, cause: str) -> tuple[NoComparison, list[Notice]]:
    why = f"the baseline ({baseline.source}) is not comparable"
    return NoComparison("not_comparable", why), [Notice("warning", f"Nothing was compared, as {why}: {cause}")]
