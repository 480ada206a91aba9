"""Scores a set of answers. Every task stays in the denominator."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..submission.answer import NO_ENTRY, Answer, read_answer
from ..task import Shard, Task
from .outcomes import Judgement, judge


class Score:
    def __init__(self, judgements: list[Judgement]) -> None:
        self.judgements = judgements
        self.outcomes = Counter(each.outcome for each in judgements)
        self.uncredited = [each for each in judgements if not each.credited]
        self.n = len(judgements)
        self.violated = sum(each.task.is_violated for each in judgements)
        self.true_positives = self.outcomes["true_positive"]
        self.true_negatives = self.outcomes["true_negative"]
        self.unanswered = self.outcomes["unanswered"] + self.outcomes["malformed"]
        self.unreplayed_claims = sum(each.unreplayed_claim for each in self.uncredited)
        self.rejected_proofs = sum(each.rejected_proof for each in self.uncredited)
        self.valid_proofs = sum(each.outcome == "true_negative" and each.check is not None for each in judgements)
        # Credited tasks and all tasks, for each class that the set has.
        both = (self.true_positives, self.violated), (self.true_negatives, self.n - self.violated)
        self.classes = [(credited, total) for credited, total in both if total]

    @property
    def balanced_accuracy(self) -> Fraction:
        return sum((Fraction(*counts) for counts in self.classes), Fraction()) / max(1, len(self.classes))

    @property
    def accuracy(self) -> Fraction:
        return Fraction(self.n - len(self.uncredited), max(1, self.n))

    @property
    def accuracy_ignoring_replay(self) -> Fraction:
        right = sum(each.answer.violated == each.task.is_violated for each in self.judgements)
        return Fraction(right, max(1, self.n))

    def by_shape(self) -> dict[str, dict[str, int]]:
        totals = Counter(each.task.shape for each in self.judgements)
        lost = Counter(each.task.shape for each in self.uncredited)
        return {shape: {"n": total, "correct": total - lost[shape]} for shape, total in totals.items()}

    def unanswered_by_cause(self) -> dict[str, int]:
        return dict(Counter(each.cause for each in self.uncredited if each.answer.violated is None).most_common())


def score_entries(
    tasks: Sequence[Task],
    entries: Mapping[str, Any],
    require_proofs: bool = False,
    silence_is_safe: bool = False,
    lost: Mapping[str, Shard] | None = None,
) -> Score:
    """`lost` names the tasks of shards that never arrived. That is not silence, so it never reads as "safe"."""

    def answer_to(task: Task) -> Answer:
        if task.id in entries:
            return read_answer(entries[task.id])
        if lost and task.id in lost:
            return Answer(None, cause=f"shard {lost[task.id]} is missing", reason=f"shard {lost[task.id]} is missing")
        return Answer(False) if silence_is_safe else NO_ENTRY

    return Score([judge(task, answer_to(task), require_proofs) for task in tasks])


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
