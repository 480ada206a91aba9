"""Decides what one answer earns."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ..basics.causes import Cause
from ..basics.errors import Fault
from ..basics.text import shorten
from ..kinds.answer import VERDICTS, Answer
from ..kinds.checked import Checked, PossibleBug
from ..kinds.remarks import Origin
from ..task import Task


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
    WRONG_COMPLETION = "wrong_completion"
    VACUOUS = "vacuous"
    MALFORMED = "malformed"
    UNANSWERED = "unanswered"
    CHANGED_VERDICT = "changed_verdict"
    UNCHECKED = "unchecked"


class Wording(NamedTuple):
    title: str
    meaning: str
    advice: str


# A wrong verdict, then a right one with bad evidence, then no verdict, then one that nothing judges.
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
        "Compare the run's last event with what the description says about it, including any shared rules.",
    ),
    Outcome.WRONG_REPAIR: Wording(
        "Wrong repair",
        "The machine is still unsafe, loses good behaviour, or changes something that must stay.",
        "Fix the condition or update that is at fault, and keep every event working.",
    ),
    Outcome.WRONG_COMPLETION: Wording(
        "Wrong completion",
        "The machine is unsafe, or can get stuck, or goes beyond its contract.",
        "Read what the other parts wait for and what they set, and write this part's rules to match.",
    ),
    Outcome.VACUOUS: Wording(
        "Vacuous task",
        "The verdict is right, but shows nothing: the intent forbids nothing, or a machine can take no step.",
        "Correct the machine that the reason names, or remove the task.",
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
    Outcome.CHANGED_VERDICT: Wording(
        "Changed verdict",
        "The task has no label, and the verdict is the opposite of the base's.",
        "Either the base or this change is wrong. If it is the base, state the task's label in a task file.",
    ),
    Outcome.UNCHECKED: Wording(
        "Unchecked verdict",
        "The task has no label, and the verdict has no evidence.",
        "State the task's label in a task file, or compare the solver with a base.",
    ),
}


_ADVICE_BY_CAUSE: dict[str, str] = {
    Cause.TIMED_OUT: "Look for a loop that never ends, or raise the time limit.",
    Cause.CRASHED: "Run the solver on this task alone. Add --show-stderr to see its error output.",
    Cause.UNREADABLE_OUTPUT: "Print one JSON answer on stdout, and logs on stderr.",
    Cause.TOO_MUCH_OUTPUT: "Look for a loop that prints. Traces of rule labels and proofs of cubes are shorter.",
    Cause.ANSWERED_UNKNOWN: "Giving up earns no credit. Check whether the solver reached one of its own limits.",
    Cause.CUT_OFF: "Raise --max-tokens, and go on with --resume.",
    Cause.CUT_OFF_WHILE_THINKING: "Raise --max-tokens, and go on with --resume.",
    Cause.NO_MACHINE: 'Write {"spec": {"fields": [...], "initial": {...}, "transitions": [...]}}.',
    Cause.REFUSED: "The model declined. A system prompt that says what the task is for may help.",
    Cause.CONTENT_FILTER: "The service's filter withheld the reply. Check its settings.",
    Cause.GAVE_UP: "Giving up earns no credit. Check whether the solver reached one of its own limits.",
}
_BREAKDOWNS = (Cause.CRASHED, Cause.UNREADABLE_OUTPUT, Cause.TOO_MUCH_OUTPUT)
# For each ask whose answer is a machine: the outcome of a wrong one, and what is said of a right one.
_MACHINE_ASKS = {
    "model": (Outcome.WRONG_MODEL, "the model is accepted"),
    "repair": (Outcome.WRONG_REPAIR, "the repair is safe, and meets its obligations"),
    "complete": (Outcome.WRONG_COMPLETION, "the completion meets its contract"),
}
_ADVICE_WITHOUT_TRACE = (
    "Give the trace with the verdict. An AIGER checker must write its witness, as ABC's `write_cex -a cex.txt` does. "
    "If the checker never gives one, set `require-traces: false`."
)


class Judgement(NamedTuple):
    task: Task
    answer: Answer
    outcome: Outcome
    check: Checked | None  # of the trace or the proof; None if neither was given or needed

    @property
    def credited(self) -> bool:
        return self.outcome not in UNCREDITED

    @property
    def is_wrong(self) -> bool:
        return self.outcome in (Outcome.MISSED_VIOLATION, Outcome.FALSE_ALARM)

    @property
    def is_changed(self) -> bool:
        """Whether the task has no label, and the base gave the opposite verdict."""
        key = self.task.key
        return key.basis == "none" and {key.at_base, self.answer.violated} == {True, False}

    @property
    def broke_down(self) -> bool:
        """Unlike giving up or running out of time, this is never a mere limit."""
        if self.outcome is Outcome.UNANSWERED:
            return self.cause in _BREAKDOWNS
        return self.outcome is Outcome.MALFORMED

    @property
    def hint(self) -> str:
        """A task's shape says how it may be misread, but not why a verdict or its evidence is missing."""
        return self.task.hint if self.is_wrong or (self.check and self.check.status == "wrong") else ""

    @property
    def advice(self) -> str:
        """What to look at, for an answer that earns nothing."""
        if self.outcome is Outcome.MALFORMED and self.task.wants_machine:
            return _ADVICE_BY_CAUSE[Cause.NO_MACHINE]
        if self.outcome is Outcome.UNANSWERED:
            return _ADVICE_BY_CAUSE.get(self.cause, UNCREDITED[self.outcome].advice)
        if self.outcome is Outcome.UNREPLAYED and self.check and self.check.status == "missing":
            return _ADVICE_WITHOUT_TRACE
        if self.outcome is Outcome.FALSE_ALARM and self.task.kind.has_evidence and not self.check:
            return "It gave no trace. Look for a step that the solver takes, but that the task doesn't allow."
        return self.task.kind.advice.get(self.outcome.value, UNCREDITED[self.outcome].advice)

    @property
    def counterexample(self) -> Checked | None:
        """The task's own, where the answer missed it."""
        if self.outcome is not Outcome.MISSED_VIOLATION:
            return None
        return self.task.kind.counterexample(self.task.model, self.task.key)

    @property
    def origins(self) -> Sequence[Origin]:
        """Where the task's own files show the fault: at the last of these. Several are the steps of a run."""
        if self.outcome is Outcome.MISSED_VIOLATION:
            return self.task.kind.origins(self.task.model, self.task.key)
        source = self.task.vacuity if self.outcome is Outcome.VACUOUS else self.check
        return [source.origin] if source and source.origin else []

    @property
    def by_criterion(self) -> "dict[str, Judgement]":
        """For each criterion that fails, by its id: as if nothing else were wrong."""
        results = self.check.criteria if self.check else {}
        return {name: self._replace(check=result) for name, result in results.items() if not result.valid}

    @property
    def possible_bugs(self) -> Sequence[PossibleBug]:
        return self.check.possible_bugs if self.check else ()

    @property
    def unreplayed_claim(self) -> bool:
        """With no check, no trace was asked for."""
        return self.answer.violated is True and not self.credited and self.check is not None

    @property
    def rejected_proof(self) -> bool:
        return self.answer.violated is False and self.check is not None and self.check.status == "wrong"

    @property
    def rejected_machine(self) -> bool:
        return self.answer.spec is not None and self.check is not None and self.check.status == "wrong"

    @property
    def cause(self) -> str:
        """Shared by the tasks that fail for the same reason."""
        if self.outcome is Outcome.VACUOUS:
            return "the verdict shows nothing"
        if self.outcome is Outcome.CHANGED_VERDICT or (self.answer.violated is not None and not self.check):
            return f"claimed {self.answer.verdict}"
        if self.outcome is Outcome.MISSED_VIOLATION:
            return "claimed safe"
        return self.check.cause if self.check else self.answer.cause

    @property
    def reason(self) -> str:
        basis = self.task.key.basis
        if self.answer.violated is None or basis == "checked":
            return self._reason
        if self.outcome is Outcome.MISSED_VIOLATION and not self.rejected_proof:
            return "claimed safe, but the task is stated to be violated"
        if self.outcome is Outcome.FALSE_ALARM and not self.check:
            return "claimed violated, but the task is stated to be safe"
        return self._reason + (" (the label is stated)" if basis == "stated" else " (the task has no label)")

    @property
    def _reason(self) -> str:
        task, check = self.task, self.check
        if self.outcome is Outcome.VACUOUS and task.vacuity:
            return task.vacuity.message
        if self.outcome is Outcome.MISSED_VIOLATION:
            proof = f"; its proof is rejected: {check.reason}" if check and self.rejected_proof else ""
            return f"claimed safe, but {task.kind.describe_violation(task.model, task.key)}{proof}"
        if self.outcome is Outcome.TRUE_POSITIVE:
            return f"the {check.part} replays" if check else "violated, as claimed"
        if self.outcome is Outcome.FALSE_ALARM and not check:
            return "claimed violated, but the task is safe"
        if self.outcome in (Outcome.CHANGED_VERDICT, Outcome.UNCHECKED):
            at_base = task.key.at_base
            beside = "" if at_base is None else f", and the base says {VERDICTS[at_base]}"
            return f"the solver says {self.answer.verdict}{beside}"
        if self.outcome is Outcome.RIGHT_MACHINE:
            met = "; it meets every criterion" if check and check.criteria else ""
            return _MACHINE_ASKS[task.ask][1] + met + (f", but {check.reason}" if check and check.reason else "")
        if self.outcome is Outcome.TRUE_NEGATIVE:
            return "the proof checks" if check else "safe, as claimed"
        return (check and check.reason) or self.answer.reason


def judge(task: Task, answer: Answer, require_proofs: bool, require_traces: bool = True) -> Judgement:
    if not answer.is_given:
        return Judgement(task, answer, Outcome.MALFORMED if answer.malformed else Outcome.UNANSWERED, None)
    has_label = task.key.basis != "none"
    check = task.check(answer, require_proofs or not has_label)
    if task.wants_machine:
        outcome = Outcome.RIGHT_MACHINE if check and check.valid else _MACHINE_ASKS[task.ask][0]
        return Judgement(task, answer, outcome, check)
    is_bare = check is None or check.status == "missing"
    if answer.violated and is_bare and not require_traces:
        check = None
    if not has_label and is_bare and task.key.at_base == (not answer.violated):
        return Judgement(task, answer, Outcome.CHANGED_VERDICT, check)
    if not has_label and check is None:
        return Judgement(task, answer, Outcome.UNCHECKED, None)
    if has_label and answer.violated != task.key.violated:
        if check and check.valid:
            raise Fault(f"the evidence for {shorten(task.id)} checks, but contradicts the task's label")
        return Judgement(task, answer, Outcome.FALSE_ALARM if answer.violated else Outcome.MISSED_VIOLATION, check)
    if check and not check.valid:
        return Judgement(task, answer, Outcome.UNREPLAYED if answer.violated else Outcome.UNPROVED, check)
    if task.vacuity:
        return Judgement(task, answer, Outcome.VACUOUS, None)
    # The steps of a good trace are never shown, so they needn't be kept.
    kept = check and Checked("valid", part=check.part, length=check.length)
    return Judgement(task, answer, Outcome.TRUE_POSITIVE if answer.violated else Outcome.TRUE_NEGATIVE, kept)
