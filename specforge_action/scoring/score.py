"""The totals of a set of judgements. Every task stays in the denominator."""

from collections import Counter
from fractions import Fraction

from ..basics.means import mean_recall
from ..task import Task
from .outcomes import Judgement, Outcome


class Score:
    def __init__(self, judgements: list[Judgement]) -> None:
        self.judgements = judgements
        self.outcomes = Counter(each.outcome for each in judgements)
        self.uncredited = [each for each in judgements if not each.credited]
        self.wrong = [each for each in self.uncredited if each.is_wrong]
        self.crashes = [each for each in self.uncredited if each.broke_down]
        self.n = len(judgements)
        labels = [each.task.key.violated for each in judgements if each.task.has_class]
        self.violated, self.safe = labels.count(True), labels.count(False)
        self.machines = sum(each.task.wants_machine for each in judgements) if len(labels) < self.n else 0
        self.rejected_machines = sum(each.rejected_machine for each in self.uncredited)
        self.true_positives = self.outcomes[Outcome.TRUE_POSITIVE]
        self.true_negatives = self.outcomes[Outcome.TRUE_NEGATIVE]
        self.unanswered = self.outcomes[Outcome.UNANSWERED] + self.outcomes[Outcome.MALFORMED]
        self.unreplayed_claims = sum(each.unreplayed_claim for each in self.uncredited)
        self.rejected_proofs = sum(each.rejected_proof for each in self.uncredited)
        self.valid_proofs = sum(each.outcome is Outcome.TRUE_NEGATIVE and each.check is not None for each in judgements)
        self.valid_traces = sum(each.outcome is Outcome.TRUE_POSITIVE and each.check is not None for each in judgements)
        self.without_evidence = self.true_positives + self.true_negatives - self.valid_traces - self.valid_proofs
        # Credited tasks and all tasks, for each class that the set has.
        both = [(self.true_positives, self.violated), (self.true_negatives, self.safe)]
        self.has_classes = self.violated + self.safe == self.n
        if not self.has_classes:  # a task with no label, or that asks for a machine, is in neither, and must count
            both = [(self.n - len(self.uncredited), self.n)]
        self.classes = [(credited, total) for credited, total in both if total]

    @property
    def tasks(self) -> list[Task]:
        """With the labels that the answers settled."""
        return [each.task for each in self.judgements]

    @property
    def balanced_accuracy(self) -> Fraction:
        return mean_recall(self.classes)

    @property
    def accuracy(self) -> Fraction:
        return Fraction(self.n - len(self.uncredited), max(1, self.n))

    @property
    def accuracy_ignoring_replay(self) -> Fraction:
        right = sum(each.answer.violated == each.task.key.violated and each.task.has_class for each in self.judgements)
        return Fraction(right + self.outcomes[Outcome.RIGHT_MACHINE], max(1, self.n))

    def by_shape(self) -> dict[str, dict[str, int]]:
        totals = Counter(each.task.shape for each in self.judgements)
        lost = Counter(each.task.shape for each in self.uncredited)
        return {shape: {"n": total, "correct": total - lost[shape]} for shape, total in totals.items()}

    def unanswered_by_cause(self) -> dict[str, int]:
        return dict(Counter(str(each.cause) for each in self.uncredited if not each.answer.is_given).most_common())
