"""The `states` proof: a set that holds the initial state, no bad state, and every successor of its members."""

from collections.abc import Sequence
from typing import Any

from ....basics import limits
from ...checked import Refusal
from ..model import Machine, State
from .check import MachineCheck
from .diagnose import broken_step
from .values import read_state

_TESTS_IN_A_STEP = 8  # taking a rule costs about as much as testing this many guards


def check_closed_set(machine: Machine, listed: Sequence[Any]) -> MachineCheck:
    members: dict[State, int] = {}
    for index, raw in enumerate(listed):
        try:
            members.setdefault(read_state(machine, raw), index)
        except Refusal as refusal:
            return MachineCheck(
                "wrong", "the proof can't be read", f"states[{index}]: {refusal.reason}", ("states", index)
            )
    if machine.initial not in members:
        cause = "the set lacks the initial state"
        reason = f"{cause} ({machine.describe_state(machine.initial)})"
        return MachineCheck("wrong", cause, reason, ("states",), ((None, machine.initial),))
    for state, index in members.items():
        if machine.is_bad(state):
            cause = "the set holds a bad state"
            reason = f"{cause}: states[{index}] is ({machine.describe_state(state)}), and {machine.describe_property()}"
            return MachineCheck("wrong", cause, reason, ("states", index), ((None, state),))
    work = 0
    for state, index in members.items():
        if (work := work + len(machine.candidates(state))) > limits.PROOF_STATES_WORK:
            reason = f"its states and their steps take more than the limit of {limits.PROOF_STATES_WORK:,} tests"
            return MachineCheck("over_limit", "the proof is too large", reason, ("states",))
        for rule, after in machine.successors(state):
            work += _TESTS_IN_A_STEP
            if rule.escaped_field(after) is not None:
                cause, arrival = "a step leaves the integer bound", f"which is past ±{limits.INT_BOUND}"
                return broken_step(machine, state, rule, cause, arrival, "states", index)
            if after not in members:
                cause, arrival = "the set is not closed", "and that state is not in the set"
                return broken_step(machine, state, rule, cause, arrival, "states", index)
    return MachineCheck("valid")
