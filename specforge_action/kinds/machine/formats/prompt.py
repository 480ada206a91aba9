"""A task as a prompt. No example in it is valid JSON with a verdict, so that echoing the prompt earns nothing."""

import json

from ....basics.limits import INT_BOUND
from ..model import Machine, Rule, Terms

_INTRODUCTION = f"""\
Decide whether this state machine can reach a bad state.

A state gives each field a value. In each step, one rule whose conditions all hold is chosen, and all its updates \
happen at once. Other fields keep their values. Any enabled rule may be chosen, and the initial state counts as \
reached. No step may take an integer outside -{INT_BOUND}..{INT_BOUND}."""
_LABEL_TRACE = '{"violated": true, "trace": [<first rule\'s label>, <second rule\'s label>, ...]}\n\
The trace lists the rules taken from the initial state, each label in double quotes, and stops at the bad state. \
It is empty if the initial state is bad.'
_STATE_TRACE = '{"violated": true, "trace": [{<field>: <value>, ...}, ...]}\n\
The trace lists whole states, from the initial one to the bad one, because some rules share a label.'
_SAFE = 'If no bad state can be reached, the object has only the key "violated", with the value false.'
_PROVED_SAFE = f"""\
If no bad state can be reached, prove it in one of two ways:
{{"violated": false, "proof": {{"states": [<state>, ...]}}}}
lists every reachable state. A state is {{<field>: <value>, ...}} with every field.
{{"violated": false, "proof": {{"forbid": [{{<field>: <values>, ...}}, ...]}}}}
lists combinations of values that never occur. <values> is one value, a list of values, or a range of integers \
{{"min": <lowest>, "max": <highest>}}, in which either end may be left out. A state matches a combination if all the \
fields that it names do. The initial state must not be bad or match any. From any state that is not bad and matches \
none, reachable or not, no rule may lead to a bad state, to a match, or outside the integer range. Only states within \
the fields' domains count. A field's domain is its initial value and every value that a rule gives it. If any rule \
adds to it or subtracts from it, the domain also has every integer in -{INT_BOUND}..{INT_BOUND}, so forbid those that \
it never takes. The list may be empty."""
CLOSING = 'If you can\'t tell, give "violated" the value "unknown". A wrong trace or proof earns nothing.'


def _terms(machine: Machine, terms: Terms, joint: str, sign: str = "=") -> str:
    return joint.join(f"{machine.fields[field]} {sign} {json.dumps(value)}" for field, value in terms)


def describe_rule(machine: Machine, rule: Rule) -> str:
    updates = [_terms(machine, rule.sets, ", ", ":=")] if rule.sets else []
    for field, amount in rule.deltas:
        name = machine.fields[field]
        caveat = "" if machine.value_types[field] == {int} else " (only if it is an integer)"
        updates.append(f"{name} := {name} {'-' if amount < 0 else '+'} {abs(amount)}{caveat}")
    condition = f"when {_terms(machine, rule.guards, ' and ')}" if rule.guards else "always"
    return f"{rule.label}: {condition}, " + (f"set {', '.join(updates)}" if updates else "change nothing")


def describe_machine(machine: Machine, heading: str) -> str:
    start = _terms(machine, tuple(enumerate(machine.initial)), ", ")
    rules = (f"- {describe_rule(machine, rule)}" for rule in machine.rules)
    return "\n".join([f"{heading} starts with {start}. Its rules are:", *rules])


def describe_bad_states(machine: Machine) -> str:
    bad = f"{'when' if machine.forbids else 'unless'} {_terms(machine, machine.condition, ' and ')}"
    return f"Property {machine.property_name}: a state is bad {bad}."


def verdict_form(machine: Machine, require_proofs: bool) -> list[str]:
    trace = _LABEL_TRACE if machine.labels_are_unique else _STATE_TRACE
    return [
        f"End your reply with one JSON object. If a bad state can be reached:\n{trace}",
        _PROVED_SAFE if require_proofs else _SAFE,
        CLOSING,
    ]


def to_prompt(machine: Machine, require_proofs: bool) -> str:
    return "\n\n".join(
        [
            _INTRODUCTION,
            f"Initial state: {_terms(machine, tuple(enumerate(machine.initial)), ', ')}",
            "Rules:\n" + "\n".join(f"- {describe_rule(machine, rule)}" for rule in machine.rules),
            describe_bad_states(machine),
            *verdict_form(machine, require_proofs),
        ]
    )
