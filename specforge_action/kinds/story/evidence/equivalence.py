"""Whether a submitted machine behaves as described: in each reachable state, the same events, to the same states.

The search stops at the first difference, so it never leaves the described machine's states, whatever was submitted.
"""

from typing import Any

from ....basics.limits import SUBMITTED_STATES
from ....basics.text import did_you_mean, listing, shorten, show
from ...machine.evidence.check import MachineCheck, Step
from ...machine.evidence.event_runs import after_steps
from ...machine.model import Machine, State
from .runs import Runs, Stepper
from .submitted import TOO_MANY_STATES, read_submitted

ALLOWS, FORBIDS = "allows what the description forbids", "forbids what the description allows"

Move = tuple[str, State]


def _moves(successors: Stepper, state: State) -> dict[Move, None]:
    return {(rule.label, after): None for rule, after in successors(state)}


def check_model(described: Machine, spec: Any) -> MachineCheck:
    submitted = read_submitted(described, spec)
    if isinstance(submitted, MachineCheck):
        return submitted
    runs, ours, theirs = Runs(described), Stepper(described), Stepper(submitted)
    for state in runs:
        wanted, given = _moves(ours, state), _moves(theirs, state)
        if wanted.keys() != given.keys():
            return _difference(described, submitted, runs.to(state), wanted, given)
        for label, after in wanted:
            if all(rule.escaped_field(after) is None for rule in described.rules_by_label[label]):
                runs.add(state, label, after)
        if len(runs) > SUBMITTED_STATES:
            return TOO_MANY_STATES
    return MachineCheck("valid")


def _difference(
    described: Machine, submitted: Machine, steps: list[Step], wanted: dict[Move, None], given: dict[Move, None]
) -> MachineCheck:
    extra = next((move for move in given if move not in wanted), None)
    label, after = extra or next(move for move in wanted if move not in given)
    name, rules = shorten(label, 60), [index for index, rule in enumerate(submitted.rules) if rule.label == label]
    if extra is None:
        detail = f"{name} must be possible, but " + ("it isn't" if rules else "no rule has that label")
    elif label not in described.rules_by_label:
        detail = (
            f"it can take {name}, which is no event of the description{did_you_mean(label, described.rules_by_label)}"
        )
    elif (right := next((state for event, state in wanted if event == label), None)) is None:
        detail = f"it can take {name}, which must not be possible there"
    else:
        pairs = enumerate(zip(after, right, strict=True))
        wrong = (
            f"{described.field_name(at)} = {show(ours)}, not {show(theirs)}"
            for at, (ours, theirs) in pairs
            if ours != theirs
        )
        detail = f"its {name} leads to {listing(wrong)}"
    cause = ALLOWS if extra else FORBIDS
    reason = f"the machine {cause}: {after_steps(steps)}, {detail}"
    return MachineCheck("wrong", cause, reason, ("transitions", *rules[:1]), steps, (label, after if extra else None))
