"""What both a repair and a completion must meet. Each check gives its faults, of which only the first is asked for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ....basics.limits import INT_BOUND, SUBMITTED_STATES
from ....basics.text import shorten
from ...machine.evidence.check import MachineCheck
from ...machine.evidence.event_runs import after_steps
from ...machine.model import Machine, Rule, State, matches
from .runs import Runs, Stepper
from .submitted import TOO_MANY_STATES


def terms_of(rule: Rule) -> dict[tuple[str, int], object]:
    found: dict[tuple[str, int], object] = {("when", field): value for field, value in rule.guards}
    found |= {("set", field): value for field, value in rule.sets}
    return found | {("set", field): ("add", amount) for field, amount in rule.deltas}


def changed_property(own: Machine, invariants: Any) -> Iterator[MachineCheck]:
    wanted = own.spec["invariants"][own.property_name]
    if invariants and (not isinstance(invariants, dict) or wanted not in invariants.values()):
        reason = "the property must stay as it is, but it was changed"
        yield MachineCheck("wrong", "the property was changed", reason, ("invariants",))


def lost_events(labels: Iterable[str], machine: Machine) -> Iterator[MachineCheck]:
    for label in labels:
        if label not in machine.rules_by_label:
            reason = f"every event must stay, but {shorten(label)} is gone"
            yield MachineCheck("wrong", "an event is gone", reason, ("transitions",))


class Behaviour:
    """A machine's reachable states. `bad_states` finds them, so it must come first, and find no fault."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._runs = machine, Runs(machine)
        self._edges: list[tuple[State, str, State]] = []

    def _fault(self, cause: str, state: State, detail: str) -> MachineCheck:
        steps = self._runs.to(state)
        return MachineCheck("wrong", cause, f"{cause}: {after_steps(steps)}, {detail}", ("transitions",), steps)

    def bad_states(self, verdict: str) -> Iterator[MachineCheck]:
        machine, runs, successors = self._machine, self._runs, Stepper(self._machine)
        for state in runs:
            if machine.is_bad(state):
                yield self._fault(f"the machine is {verdict}", state, f"it has {machine.describe_watched(state)}")
            for rule, after in successors(state):
                if rule.escaped_field(after) is not None:
                    cause = "a step leaves the integer bound"
                    reason = f"{shorten(rule.label)} can take an integer past ±{INT_BOUND}"
                    yield MachineCheck("wrong", cause, reason, (), runs.to(state), (rule.label, after))
                self._edges.append((state, rule.label, after))
                runs.add(state, rule.label, after)
            if len(runs) > SUBMITTED_STATES:
                yield TOO_MANY_STATES

    def hazards(self, hazards: Sequence[Mapping[str, Any]], cause: str) -> Iterator[MachineCheck]:
        for hazard in hazards:
            terms = tuple((self._machine.position[name], value) for name, value in hazard.items())
            if state := next((state for state in self._runs if matches(terms, state)), None):
                yield self._fault(cause, state, f"it has {self._machine.describe(terms)}")

    def traps(self, labels: Sequence[str]) -> Iterator[MachineCheck]:
        """Each state gets a bit for every event that can still happen from it. The bits flow back along the edges."""
        bits = {label: 1 << index for index, label in enumerate(labels)}
        ahead = dict.fromkeys(self._runs, 0)
        leading_to: dict[State, list[State]] = {state: [] for state in self._runs}
        for before, label, after in self._edges:
            ahead[before] |= bits.get(label, 0)
            leading_to[after].append(before)
        waiting = list(self._runs)
        while waiting:
            state = waiting.pop()
            for before in leading_to[state]:
                if ahead[state] & ~ahead[before]:
                    ahead[before] |= ahead[state]
                    waiting.append(before)
        for state in self._runs:
            if lost := next((label for label in labels if not ahead[state] & bits[label]), None):
                yield self._fault("the machine can get stuck", state, f"{shorten(lost)} can never happen again")
