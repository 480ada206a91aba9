"""Decides a policy, and whether the question means anything."""

from collections.abc import Iterable
from typing import Any

from ...basics.errors import OverLimit
from ..machine.evidence.event_runs import OUTSIDE, Paths, Work
from ..machine.evidence.inclusion import Inclusion, Pair, extra_run
from ..machine.model import Machine
from .model import Refinement


def find_leak(policy: Machine, intent: Machine) -> Inclusion:
    work = Work()
    try:
        return extra_run(Paths(policy, work), Paths(intent, work))
    except OverLimit as limit:
        return Inclusion(None, (), str(limit))


def proof_from(model: Refinement, pairs: Iterable[Pair]) -> dict[str, Any]:
    return {
        "pairs": [
            {
                "policy": model.policy.named(state),
                "intent": [model.intent.named(each) for each in sorted(theirs - {OUTSIDE}, key=repr)],
            }
            for state, theirs in pairs
        ]
    }


def can_take_a_step(machine: Machine) -> bool:
    return any(machine.successors(machine.initial))


def is_known_to_forbid_something(intent: Machine, policy: Machine) -> bool:
    """Of all the runs of the events that either machine names."""
    labels = {**intent.rules_by_label, **policy.rules_by_label}
    anything = Machine({"fields": ["x"], "initial": {"x": 0}, "transitions": [{"label": label} for label in labels]})
    return find_leak(anything, intent).run is not None
