"""Scores a submission. The head, the base, `explain` and the Python API all come through here."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any, NamedTuple

from ..basics.errors import Notice
from ..basics.progress import Progress, silently
from ..kinds.answer import Answer
from ..submission.answer import NO_ENTRY, read_answer
from ..submission.matching import Match, match
from ..submission.reader import Submission
from ..task import Task, TaskSet
from .labels import settled
from .outcomes import Judgement, judge
from .score import Score

_PROOFS_WERE_ASKED_FOR = Notice(
    "warning", 'The solver was asked for proofs, but here a bare "safe" earns credit. Set `require-proofs` again.'
)


class ScoringPolicy(NamedTuple):
    require_proofs: bool = False
    missing_answers: str = "uncredited"
    require_traces: bool = True

    def judge(self, task: Task, answer: Answer) -> Judgement:
        return judge(task, answer, self.require_proofs, self.require_traces)


class Assessment(NamedTuple):
    score: Score
    first_attempt: Score | None  # before any feedback, if the entries record their attempts
    match: Match
    submission: Submission


def score_submission(
    submission: Submission,
    task_set: TaskSet,
    policy: ScoringPolicy,
    tasks: Sequence[Task] | None = None,
    progress: Progress = silently,
    head: Assessment | None = None,
) -> Assessment:
    """`tasks` are the part of the set to score. Raises InputError if the submission is for another set.

    With `head`, this is its base: it may be for an earlier form of the set, and what both hold is checked only once.
    """
    if head:
        tasks = head.score.tasks
    elif tasks is None:
        tasks = task_set.tasks
    reads_silence = policy.missing_answers == "safe"
    matched = match(submission, task_set, tasks, reads_silence, is_earlier=head is not None)
    rows_ask_for_proofs = any(task.meta.get("require_proofs") is True for task in tasks)
    if (rows_ask_for_proofs or submission.author.sampling.get("require_proofs")) and not policy.require_proofs:
        matched = matched._replace(notices=[*matched.notices, _PROOFS_WERE_ASKED_FOR])
    labelled = settled(tasks, submission.answers)
    silence = Answer(False) if reads_silence and matched.silence_is_sure else NO_ENTRY

    def answer_to(task: Task, entries: Mapping[str, Any]) -> Answer:
        if task.id in entries:
            return read_answer(entries[task.id], task.wants_machine)
        if shard := matched.lost.get(task.id):  # that is not silence, so it never reads as "safe"
            return Answer(None, cause=f"shard {shard} is missing", reason=f"shard {shard} is missing")
        return NO_ENTRY if task.wants_machine else silence

    def score(entries: Mapping[str, Any], known: Score | None) -> Score:
        def judged(task: Task, earlier: Judgement | None) -> Judgement:
            answer = answer_to(task, entries)
            return earlier if earlier and earlier.answer == answer else policy.judge(task, answer)

        checked = progress(labelled, len(labelled), "Checking the baseline" if head else "Checking answers")
        return Score(list(map(judged, checked, known.judgements if known else repeat(None))))

    final, first = score(submission.answers, head and head.score), None if head else first_attempts(submission.answers)
    return Assessment(final, score(first, final) if first else None, matched, submission)


def _earlier_replies(entries: Mapping[str, Any]) -> dict[str, list[Any]]:
    return {
        task_id: entry["earlier_replies"]
        for task_id, entry in entries.items()
        if isinstance(entry, dict) and isinstance(entry.get("earlier_replies"), list)
    }


def mean_attempts(tasks: Sequence[Task], entries: Mapping[str, Any]) -> Fraction:
    earlier = _earlier_replies(entries)
    return 1 + Fraction(sum(len(earlier.get(task.id, ())) for task in tasks), len(tasks))


def first_attempts(entries: Mapping[str, Any]) -> dict[str, Any] | None:
    """The entries as they stood before any feedback, or None if no entry records its attempts."""
    earlier = _earlier_replies(entries)
    if not earlier:
        return None

    def first(task_id: str) -> dict[str, Any]:
        ending = entries[task_id].get("first_finish_reason")
        return {"reply": earlier[task_id][0]} | ({"finish_reason": ending} if ending else {})

    return {**entries, **{task_id: first(task_id) for task_id, replies in earlier.items() if replies}}
