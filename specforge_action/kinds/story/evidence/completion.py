"""Whether a submitted machine fills a hole as its contract asks. It is never compared with our own completion.

The contract's `steps` are the missing rules in outline: each event, with how it moves the part's stage, and its updates
of fields that record what really happens. The part may add conditions on `reads`, and updates of `writes`.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from ....basics.text import did_you_mean, shorten, show
from ...machine.evidence.check import MachineCheck
from ...machine.model import Machine, Rule
from .obligations import Behaviour, changed_property, lost_events, terms_of
from .submitted import read_submitted

_OTHER_PART, _OUTLINE = "another part is changed", "a step isn't as outlined"
_ACCESS = {"when": ("reads", "read"), "set": ("writes", "write")}


def check_completion(holed: Machine, contract: Mapping[str, Any], spec: Any) -> MachineCheck:
    completed = read_submitted(holed, spec)
    if isinstance(completed, MachineCheck):
        return completed
    return next(_faults(holed, completed, contract, spec.get("invariants")), MachineCheck("valid"))


def _faults(holed: Machine, completed: Machine, contract: Mapping[str, Any], invariants: Any) -> Iterator[MachineCheck]:
    """Only the first is ever asked for, so each may rely on there being none before it."""
    outlines = Machine(holed.spec | {"transitions": contract["steps"]}).rules_by_label
    labels = [*holed.rules_by_label, *outlines]
    yield from changed_property(holed, invariants)
    for index, rule in enumerate(completed.rules):
        if rule.label in outlines:
            breach = _breach(holed, contract, outlines[rule.label][0], rule)
        elif rule.label not in holed.rules_by_label:
            reason = f"{shorten(rule.label)} is no event of the task{did_you_mean(rule.label, labels)}"
            breach = "an event is unknown", reason
        elif terms_of(rule) not in map(terms_of, holed.rules_by_label[rule.label]):
            breach = _OTHER_PART, f"{shorten(rule.label)} belongs to another part, whose rules must stay as they are"
        else:
            breach = None
        if breach:
            yield MachineCheck("wrong", *breach, ("transitions", index))
    yield from lost_events(labels, completed)
    for rule in holed.rules:
        if terms_of(rule) not in map(terms_of, completed.rules_by_label[rule.label]):
            yield MachineCheck("wrong", _OTHER_PART, f"a rule for {shorten(rule.label)} is gone", ("transitions",))
    behaviour = Behaviour(completed)
    yield from behaviour.bad_states("unsafe")
    yield from behaviour.hazards(contract["hazards"], "the completion breaks something else")
    yield from behaviour.traps(labels)


def _breach(holed: Machine, contract: Mapping[str, Any], outline: Rule, rule: Rule) -> tuple[str, str] | None:
    """The cause and the reason, if one of the part's rules goes beyond the contract."""
    fixed, own, label = terms_of(outline), terms_of(rule), shorten(rule.label)
    for (section, field), value in fixed.items():
        if own.get((section, field)) != value:
            verb = "need" if section == "when" else "set"
            return _OUTLINE, f"{label} must {verb} {holed.field_name(field)} = {show(value)}, as its outline does"
    for section, field in own:
        key, verb = _ACCESS[section]
        if (section, field) not in fixed and holed.fields[field] not in contract[key]:
            reason = f"{label} {key} {holed.field_name(field)}, which {shorten(contract['part'])} may not {verb}"
            return f"the part {key} a field that it may not", reason
    return None
