"""Scores a submission. The head, the base, `explain` and the Python API all come through here."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..base.progress import Progress, silently
from ..submission.answer import NO_ENTRY, Answer, read_answer
from ..submission.matching import Match, match
from ..submission.reader import Submission
from ..task import Task, TaskSet
from .outcomes import judge
from .score import Score


class ScoringPolicy(NamedTuple):
    require_proofs: bool = False
    missing_answers: str = "uncredited"


class Assessment(NamedTuple):
    score: Score
    first_attempt: Score | None  # before any feedback, if the entries record their attempts
    match: Match


def score_submission(
    submission: Submission,
    task_set: TaskSet,
    policy: ScoringPolicy,
    tasks: Sequence[Task] | None = None,
    progress: Progress = silently,
) -> Assessment:
    """`tasks` are the part of the set to score. Raises InputError if the submission is for another set."""
    tasks = task_set.tasks if tasks is None else tasks
    matched = match(submission, task_set, tasks)
    # A record that lost its id is an answer to some task, so then no task's silence is certain.
    silence = Answer(False) if policy.missing_answers == "safe" and not submission.skipped_records else NO_ENTRY

    def answer_to(task: Task, entries: Mapping[str, Any]) -> Answer:
        if task.id in entries:
            return read_answer(entries[task.id])
        if shard := matched.lost.get(task.id):  # that is not silence, so it never reads as "safe"
            return Answer(None, cause=f"shard {shard} is missing", reason=f"shard {shard} is missing")
        return silence

    def score(entries: Mapping[str, Any]) -> Score:
        checked = progress(tasks, len(tasks), "Checking answers")
        return Score([judge(task, answer_to(task, entries), policy.require_proofs) for task in checked])

    first = first_attempts(submission.answers)
    return Assessment(score(submission.answers), score(first) if first else None, matched)


def first_attempts(entries: Mapping[str, Any]) -> dict[str, Any] | None:
    """The entries as they stood before any feedback, or None if no entry records its attempts."""
    earlier = {
        task_id: entry["earlier_replies"]
        for task_id, entry in entries.items()
        if isinstance(entry, dict) and isinstance(entry.get("earlier_replies"), list)
    }
    if not earlier:
        return None
    return {**entries, **{task_id: {"reply": replies[0]} for task_id, replies in earlier.items() if replies}}
