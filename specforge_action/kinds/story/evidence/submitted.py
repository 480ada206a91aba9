"""A submitted machine, read as data in the terms of the task's own. It is never run as code."""

from typing import Any

from ....basics.limits import SUBMITTED_RULES
from ....basics.text import did_you_mean, listing, shorten, show
from ....basics.unreadable import Repeated
from ...machine.evidence.check import MachineCheck
from ...machine.model import Machine
from ...machine.spec_check import SpecProblem, check_spec

_UNREADABLE = "the machine can't be read"
TOO_LARGE = "the machine is too large"


def _unreadable(reason: str, *where: str | int) -> MachineCheck:
    return MachineCheck("wrong", _UNREADABLE, f"{_UNREADABLE}: {reason}", where)


def read_submitted(own: Machine, spec: Any) -> Machine | MachineCheck:
    """With the task's property and order of fields, so that the two machines' states can be compared as they are."""
    if not isinstance(spec, dict):
        return _unreadable(f'"spec" is {show(spec)}, not an object')
    if isinstance(spec, Repeated):
        return _unreadable(f"it gives {show(spec.repeated_key)} twice")
    rules, fields = spec.get("transitions"), spec.get("fields", list(own.fields))
    if isinstance(rules, list) and len(rules) > SUBMITTED_RULES:
        reason = f"the machine has {len(rules):,} rules; the limit is {SUBMITTED_RULES:,}"
        return MachineCheck("over_limit", TOO_LARGE, reason, ("transitions",))
    if not isinstance(fields, list) or not all(isinstance(name, str) for name in fields):
        return _unreadable('"fields" must be a list of names', "fields")
    missing, extra = [name for name in own.fields if name not in fields], [n for n in fields if n not in own.position]
    if missing or extra:
        found = f"it has {show(extra[0])}{did_you_mean(extra[0], missing)}" if extra else ""
        found = found or f"it lacks {listing(map(shorten, missing))}"
        return MachineCheck(
            "wrong", "the fields differ", f"the machine must have just the task's fields, but {found}", ("fields",)
        )
    if isinstance(rules, list):  # a spec can't say "nothing", but such a rule may well be dead
        nothing = {"set": {own.fields[-1]: {"incr": 0}}}
        rules = [rule | nothing if type(rule) is dict and rule.get("set") == {} else rule for rule in rules]
    invariants = {own.property_name: own.spec["invariants"][own.property_name]}
    whole = {"fields": list(own.fields), "initial": spec.get("initial"), "transitions": rules, "invariants": invariants}
    try:
        check_spec(whole)
    except SpecProblem as problem:
        return _unreadable(str(problem), *problem.where)
    machine = Machine(whole, own.property_name)
    if machine.initial != own.initial:
        reason = f"the initial state differs: it changes {own.describe_change(own.initial, machine.initial)}"
        return MachineCheck("wrong", "the initial state differs", reason, ("initial",))
    return machine
