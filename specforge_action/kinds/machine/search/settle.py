"""Asks minicheck whether a machine is safe, and believes only a definite answer."""

import time
from typing import Any, NamedTuple

import minicheck

from ....basics.limits import INT_BOUND, SEARCH_STATES
from ....basics.text import shorten
from ..evidence.replay import replay
from ..model import Machine, State
from .trace import shortest_trace


class Settled(NamedTuple):
    violated: bool | None
    counterexample: list[dict[str, Any]] | None
    reachable_states: int
    obstacle: str = ""
    leaves_bound: bool = False  # whether that is the obstacle


def settle(machine: Machine, timeout: float | None = None, cap: int = SEARCH_STATES) -> Settled:
    name = machine.property_name
    protocol = minicheck.protocol_from_spec({**machine.spec, "invariants": {name: machine.spec["invariants"][name]}})
    if timeout is not None:
        deadline, transitions = time.monotonic() + timeout, protocol.transitions

        def until_deadline(state: State) -> Any:
            if time.monotonic() > deadline:
                raise minicheck.spec.SearchIncomplete("deadline")
            return transitions(state)

        protocol.transitions = until_deadline

    search = minicheck.check_safety(protocol, cap)
    found, states = search["properties"][name], search["reachable_states"]
    if found["holds"] is False and replay(machine, found["counterexample"]).valid:
        return Settled(True, found["counterexample"], states)
    if found["holds"] is True and search["exhaustive"]:
        return Settled(False, None, states)
    kind, _, detail = search.get("incomplete_reason", "").partition(": ")
    escape = shorten(detail.rpartition(", outside int_bound")[0].removeprefix("transition "), 200)
    obstacles = {
        "IntBoundExceeded": f"a rule leaves the integer bound of ±{INT_BOUND} ({escape})",
        "StateSpaceExceeded": f"it has more than {cap:,} states",
        "SearchIncomplete": "the search ran out of time",
    }
    obstacle = obstacles.get(kind, "minicheck's counterexample doesn't replay")
    return Settled(None, None, states, obstacle, leaves_bound=kind == "IntBoundExceeded")


def settle_past_overflow(machine: Machine, timeout: float | None = None) -> Settled:
    """minicheck stops at the first step that leaves the bound, but a violation within the bound still counts."""
    found = settle(machine, timeout)
    if found.leaves_bound and (steps := shortest_trace(machine, SEARCH_STATES)):
        return Settled(True, machine.named_steps(steps), found.reachable_states)
    return found
