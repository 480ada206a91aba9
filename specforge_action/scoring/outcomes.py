"""Decides what one answer earns."""

from enum import Enum
from typing import NamedTuple

from ..basics.errors import Fault
from ..basics.text import count, shorten
from ..kinds.machine.evidence.check import Check
from ..submission.answer import Answer
from ..task import Task
from .kinds import check_evidence


class Outcome(str, Enum):
    """The values are the names that reports use."""

    TRUE_POSITIVE = "true_positive"
    TRUE_NEGATIVE = "true_negative"
    MISSED_VIOLATION = "false_negative"
    FALSE_ALARM = "false_positive"
    UNREPLAYED = "false_negative_unreplayed"
    UNPROVED = "unproved"
    RIGHT_MACHINE = "right_machine"
    WRONG_MODEL = "wrong_model"
    WRONG_REPAIR = "wrong_repair"
    MALFORMED = "malformed"
    UNANSWERED = "unanswered"


class Wording(NamedTuple):
    title: str
    meaning: str
    advice: str


# Worst first: a wrong verdict, then a right one with bad evidence, then no verdict.
UNCREDITED = {
    Outcome.MISSED_VIOLATION: Wording(
        "Missed violation",
        "The task is violated, but the answer says that it is safe.",
        'Look for a limit or a bug that cuts the search short. A solver that gives up should answer "unknown".',
    ),
    Outcome.FALSE_ALARM: Wording(
        "False alarm",
        "The task is safe, but the answer says that it is violated.",
        "The reason names the first step that the machine can't take. Check how the solver reads that rule.",
    ),
    Outcome.UNREPLAYED: Wording(
        "Trace doesn't replay",
        "The verdict is right, but its trace is missing or doesn't replay.",
        "A trace starts in the initial state, takes one enabled rule per step, and ends in a bad state.",
    ),
    Outcome.UNPROVED: Wording(
        "Safety not proved",
        "The verdict is right, but its proof was rejected, or is required and missing.",
        "A proof must allow the initial state, no bad state, and every successor of a state that it allows. "
        "If the state shown is unreachable, exclude it too.",
    ),
    Outcome.WRONG_MODEL: Wording(
        "Wrong model",
        "The machine doesn't behave as the description says.",
        "Compare the run's last event with everything that the description says of it, shared rules included.",
    ),
    Outcome.WRONG_REPAIR: Wording(
        "Wrong repair",
        "The machine is still unsafe, or gives up good behaviour, or changes what is fixed.",
        "Mend the condition or update that is at fault, and keep every event working.",
    ),
    Outcome.MALFORMED: Wording(
        "Unreadable entry",
        "The entry can't be read as an answer.",
        'Write {"violated": true, "trace": [...]}, {"violated": false} or {"violated": "unknown"}.',
    ),
    Outcome.UNANSWERED: Wording(
        "No answer",
        "There is no entry, or it holds no verdict.",
        "Undetermined is never a pass. Check that the solver answers every task.",
    ),
}


_ADVICE_BY_CAUSE = {
    "timed out": "Look for a loop that never ends, or raise the time limit.",
    "crashed": "Run the solver on this task alone; --show-stderr prints all that it said.",
    "unreadable output": "Print one JSON answer on stdout, and logs on stderr.",
    "too much output": "Look for a loop that prints. Traces as rule labels, and proofs as cubes, are far smaller.",
    "answered unknown": "That is honest, but earns nothing. Find which of the solver's limits it met.",
    "cut off at the token limit": "Raise --max-tokens, and go on with --resume.",
    "cut off while thinking": "Raise --max-tokens, and go on with --resume.",
    "no machine": 'Write {"spec": {"fields": [...], "initial": {...}, "transitions": [...]}}.',
    "refused": "The model declined. A system prompt that says what the task is for may help.",
    "content filter": "The service's filter withheld the reply. Check its settings.",
    "gave up": "That is honest, but earns nothing. Find which of the solver's limits it met.",
}
_ADVICE_FOR_CIRCUITS = {
    Outcome.FALSE_ALARM: "The reason says where its witness fails. Check how the solver reads constraints and resets.",
    Outcome.UNREPLAYED: "A witness starts at reset, keeps every constraint, and sets the bad signals that it names.",
    Outcome.UNPROVED: "Give a certificate that meets all five obligations; a command writes it to {certificate}.",
}
_ADVICE_WITHOUT_TRACE = (
    "Give the trace with the verdict. An AIGER checker must write its witness, as ABC's `write_cex -a cex.txt` does."
)


class Judgement(NamedTuple):
    task: Task
    answer: Answer
    outcome: Outcome
    check: Check | None  # of the trace or the proof; None if neither was given or needed

    @property
    def credited(self) -> bool:
        return self.outcome not in UNCREDITED

    @property
    def is_wrong(self) -> bool:
        return self.outcome in (Outcome.MISSED_VIOLATION, Outcome.FALSE_ALARM)

    @property
    def broke_down(self) -> bool:
        """Unlike giving up or running out of time, this is never a mere limit."""
        if self.outcome is Outcome.UNANSWERED:
            return self.cause in ("crashed", "unreadable output", "too much output")
        return self.outcome is Outcome.MALFORMED

    @property
    def hint(self) -> str:
        """A task's shape says how it may be misread, but not why a verdict or its evidence is missing."""
        return self.task.hint() if self.is_wrong or (self.check and self.check.status == "wrong") else ""

    @property
    def advice(self) -> str:
        """What to look at, for an answer that earns nothing."""
        if self.outcome is Outcome.MALFORMED and self.task.wants_machine():
            return _ADVICE_BY_CAUSE["no machine"]
        if self.outcome is Outcome.UNANSWERED:
            return _ADVICE_BY_CAUSE.get(self.cause, UNCREDITED[self.outcome].advice)
        if self.outcome is Outcome.UNREPLAYED and self.check and self.check.status == "missing":
            return _ADVICE_WITHOUT_TRACE
        if self.task.circuit and self.outcome in _ADVICE_FOR_CIRCUITS:
            return _ADVICE_FOR_CIRCUITS[self.outcome]
        return UNCREDITED[self.outcome].advice

    @property
    def counterexample(self) -> Check | None:
        """The task's own, where the answer missed it."""
        if self.outcome is not Outcome.MISSED_VIOLATION:
            return None
        if not (steps := self.task.counterexample):
            return self.task.witness
        fields = self.task.machine.fields
        return Check("valid", steps=[(each["label"], tuple(map(each["state"].get, fields))) for each in steps])

    @property
    def unreplayed_claim(self) -> bool:
        return self.answer.violated is True and not self.credited

    @property
    def rejected_proof(self) -> bool:
        return self.answer.violated is False and self.check is not None and self.check.status == "wrong"

    @property
    def rejected_machine(self) -> bool:
        return self.answer.spec is not None and self.check is not None and self.check.status == "wrong"

    @property
    def cause(self) -> str:
        """Shared by the tasks that fail for the same reason."""
        if self.outcome is Outcome.MISSED_VIOLATION:
            return "claimed safe"
        return self.check.cause if self.check else self.answer.cause

    @property
    def reason(self) -> str:
        if self.answer.violated is None or self.task.label == "checked":
            return self._reason
        if self.outcome is Outcome.MISSED_VIOLATION and not self.rejected_proof:
            return "claimed safe, but the task is stated to be violated"
        return self._reason + (" (the label is stated)" if self.task.label == "stated" else " (the task has no label)")

    @property
    def _reason(self) -> str:
        evidence = self.check.reason if self.check else ""
        if self.outcome is Outcome.MISSED_VIOLATION:
            steps = self.task.counterexample_length
            when = "" if steps is None else f" after {count(steps, 'step')}" if steps else " in the initial state"
            proof = f"; its proof is rejected: {evidence}" if self.rejected_proof else ""
            if self.task.witness:
                return f"claimed safe, but {self.task.witness.reason} of a witness that replays{proof}"
            return f"claimed safe, but the property {shorten(self.task.property, 40)} can be broken{when}{proof}"
        if self.outcome is Outcome.TRUE_POSITIVE:
            return f"the {'trace' if self.answer.trace is not None else 'witness'} replays"
        if self.outcome is Outcome.RIGHT_MACHINE:
            is_repair = self.task.story and self.task.story.keep
            return "the repair is safe, and keeps the good runs" if is_repair else "the machine behaves as described"
        if self.outcome is Outcome.TRUE_NEGATIVE:
            return "the proof checks" if self.check else "safe, as claimed"
        return evidence or self.answer.reason


def judge(task: Task, answer: Answer, require_proofs: bool) -> Judgement:
    if not answer.is_given:
        return Judgement(task, answer, Outcome.MALFORMED if answer.malformed else Outcome.UNANSWERED, None)
    check = check_evidence(task.model(), answer, require_proofs or task.label == "none")
    if task.story and task.wants_machine():
        wrong = Outcome.WRONG_REPAIR if task.story.keep else Outcome.WRONG_MODEL
        return Judgement(task, answer, Outcome.RIGHT_MACHINE if check and check.valid else wrong, check)
    if answer.violated != task.is_violated and task.label != "none":
        if check and check.valid:
            raise Fault(f"the evidence for {shorten(task.id)} checks, but contradicts the task's label")
        return Judgement(task, answer, Outcome.FALSE_ALARM if answer.violated else Outcome.MISSED_VIOLATION, check)
    if check and not check.valid:
        return Judgement(task, answer, Outcome.UNREPLAYED if answer.violated else Outcome.UNPROVED, check)
    # The steps of a good trace are never shown, so they needn't be kept.
    kept = check and Check("valid", length=check.length)
    return Judgement(task, answer, Outcome.TRUE_POSITIVE if answer.violated else Outcome.TRUE_NEGATIVE, kept)
