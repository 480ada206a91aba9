"""A submitted machine, read as data. It is never run as code."""

from typing import Any

from ....basics.limits import SUBMITTED_FIELDS, SUBMITTED_RULES, SUBMITTED_STATES
from ....basics.text import did_you_mean, listing, shorten, show
from ....basics.unreadable import Repeated
from ...machine.evidence.check import MachineCheck
from ...machine.model import Machine
from ...machine.spec_check import SpecProblem, check_event_spec

_UNREADABLE = "the machine can't be read"
TOO_LARGE = "the machine is too large"
TOO_MANY_STATES = MachineCheck("over_limit", TOO_LARGE, f"the machine has more than {SUBMITTED_STATES:,} states")


def _unreadable(reason: str, *where: str | int) -> MachineCheck:
    return MachineCheck("wrong", _UNREADABLE, f"{_UNREADABLE}: {reason}", where)


def _too_many(spec: dict[str, Any], key: str, noun: str, limit: int) -> MachineCheck | None:
    if isinstance(spec.get(key), list | dict) and len(spec[key]) > limit:
        reason = f"the machine has {len(spec[key]):,} {noun}; the limit is {limit:,}"
        return MachineCheck("over_limit", TOO_LARGE, reason, (key,))
    return None


def _refusal(spec: Any) -> MachineCheck | None:
    if not isinstance(spec, dict):
        return _unreadable(f'"spec" is {show(spec)}, not an object')
    if isinstance(spec, Repeated):
        return _unreadable(f"it gives {show(spec.repeated_key)} twice")
    return _too_many(spec, "transitions", "rules", SUBMITTED_RULES)


def read_with_own_fields(spec: Any) -> Machine | MachineCheck:
    """Where the solver chooses the fields and the invariants."""
    if refusal := _refusal(spec):
        return refusal
    for key in ("fields", "invariants"):
        if refusal := _too_many(spec, key, key, SUBMITTED_FIELDS):
            return refusal
    kept = {key: spec[key] for key in ("fields", "initial", "transitions", "invariants") if key in spec}
    try:
        check_event_spec(kept)
    except SpecProblem as problem:
        return _unreadable(str(problem), *problem.where)
    return Machine(kept)


def read_submitted(own: Machine, spec: Any) -> Machine | MachineCheck:
    """With the task's property and order of fields, so that the two machines' states can be compared as they are."""
    if refusal := _refusal(spec):
        return refusal
    rules, fields = spec.get("transitions"), spec.get("fields", list(own.fields))
    if not isinstance(fields, list) or not all(isinstance(name, str) for name in fields):
        return _unreadable('"fields" must be a list of names', "fields")
    missing, extra = [name for name in own.fields if name not in fields], [n for n in fields if n not in own.position]
    if missing or extra:
        found = f"it has {show(extra[0])}{did_you_mean(extra[0], missing)}" if extra else ""
        found = found or f"it lacks {listing(map(shorten, missing))}"
        return MachineCheck(
            "wrong", "the fields differ", f"the machine must have just the task's fields, but {found}", ("fields",)
        )
    invariants = {own.property_name: own.spec["invariants"][own.property_name]}
    whole = {"fields": list(own.fields), "initial": spec.get("initial"), "transitions": rules, "invariants": invariants}
    try:
        check_event_spec(whole, needs_labels=False)
    except SpecProblem as problem:
        return _unreadable(str(problem), *problem.where)
    machine = Machine(whole, own.property_name)
    if machine.initial != own.initial:
        reason = f"the initial state differs: it changes {own.describe_change(own.initial, machine.initial)}"
        return MachineCheck("wrong", "the initial state differs", reason, ("initial",))
    return machine
