"""Whether a submitted machine is an honest repair. It is never compared with our own.

A machine can be made safe by stopping it, or by hiding the symptom. So besides safety there are obligations that only
those tricks fail: the good runs remain, the watched fields still mean what they did, and no event can be lost for ever.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....basics.limits import INT_BOUND, SUBMITTED_STATES
from ....basics.text import count, shorten
from ...machine.evidence.check import MachineCheck, Step
from ...machine.model import Machine, Rule, State, matches
from .runs import Runs, Stepper, after_steps, events
from .submitted import TOO_LARGE, read_submitted

_Edge = tuple[State, str, State]


def check_repair(faulty: Machine, keep: Mapping[str, Any], spec: Any) -> MachineCheck:
    repaired = read_submitted(faulty, spec)
    if isinstance(repaired, MachineCheck):
        return repaired
    return next(_faults(faulty, repaired, keep, spec.get("invariants")), MachineCheck("valid"))


def _faults(faulty: Machine, repaired: Machine, keep: Mapping[str, Any], invariants: Any) -> Iterator[MachineCheck]:
    """Only the first is ever asked for, so each may rely on there being none before it."""
    own = list(repaired.spec["invariants"].values())
    if invariants and (not isinstance(invariants, dict) or own[0] not in invariants.values()):
        yield MachineCheck(
            "wrong", "the property was changed", "the property must stay as it is, but it was changed", ("invariants",)
        )
    if lost := next((label for label in faulty.rules_by_label if label not in repaired.rules_by_label), None):
        yield MachineCheck(
            "wrong", "an event is gone", f"every event must stay, but {shorten(lost)} is gone", ("transitions",)
        )
    yield from _too_many_edits(faulty, repaired, keep["edits"])
    yield from _hides_the_symptom(faulty, repaired, [faulty.position[name] for name in keep["fields"]])
    runs, edges = Runs(repaired), list[_Edge]()
    yield from _unsafe(repaired, runs, edges)
    yield from _new_hazards(repaired, runs, keep["hazards"])
    good = _GoodRuns(repaired)
    for number, run in enumerate(keep["runs"]):
        # The order of an unstated run is our choice, which an honest repair needn't share.
        if (fault := good.fault_in(run)) and (number < keep["stated"] or not good.allows_in_some_order(run)):
            yield fault
    yield from _traps(list(faulty.rules_by_label), runs, edges)


def _terms(rule: Rule) -> dict[tuple[str, int], object]:
    found: dict[tuple[str, int], object] = {("when", field): value for field, value in rule.guards}
    found |= {("set", field): value for field, value in rule.sets}
    return found | {("set", field): ("add", amount) for field, amount in rule.deltas}


def _edits(rule: Rule, originals: Sequence[Rule]) -> int:
    """Conditions and updates that were added, removed or changed, from the nearest rule with its label."""
    new = _terms(rule)
    olds = list(map(_terms, originals)) or [{}]
    return min(len({key for key, _ in new.items() ^ old.items()}) for old in olds)


def _too_many_edits(faulty: Machine, repaired: Machine, most: int) -> Iterator[MachineCheck]:
    costs = [_edits(rule, faulty.rules_by_label.get(rule.label, ())) for rule in repaired.rules]
    if sum(costs) > most:
        changed = events(dict.fromkeys(rule.label for rule, cost in zip(repaired.rules, costs, strict=True) if cost))
        reason = f"the repair makes {count(sum(costs), 'edit')}, and the limit is {most}; it changes {changed}"
        yield MachineCheck("wrong", "too many edits", reason, ("transitions", costs.index(max(costs))))


def _hides_the_symptom(faulty: Machine, repaired: Machine, watched: Sequence[int]) -> Iterator[MachineCheck]:
    """Every rule of an event must do to the watched fields what the event did, and a new event nothing."""

    def effect(rule: Rule) -> set[tuple[int, object]]:
        return {(field, value) for (part, field), value in _terms(rule).items() if part == "set" and field in watched}

    for index, rule in enumerate(repaired.rules):
        before = list(map(effect, faulty.rules_by_label.get(rule.label, ()))) or [set()]
        if effect(rule) not in before:
            name = faulty.field_name(min(field for field, _ in effect(rule) ^ before[0]))
            reason = f"{shorten(rule.label)} changes what happens to the watched field {name}, which must stay as it is"
            yield MachineCheck("wrong", "a watched field is changed", reason, ("transitions", index))


def _unsafe(repaired: Machine, runs: Runs, edges: list[_Edge]) -> Iterator[MachineCheck]:
    """Fills in `runs` and `edges`."""
    successors = Stepper(repaired)
    for state in runs:
        if repaired.is_bad(state):
            steps = runs.to(state)
            reason = (
                f"the machine is still unsafe: {after_steps(steps)}, it has {repaired.describe(repaired.condition)}"
            )
            yield MachineCheck("wrong", "the machine is still unsafe", reason, ("transitions",), steps)
        for rule, after in successors(state):
            if rule.escaped_field(after) is not None:
                reason = f"{shorten(rule.label)} can take an integer past ±{INT_BOUND}"
                yield MachineCheck(
                    "wrong", "a step leaves the integer bound", reason, (), runs.to(state), (rule.label, after)
                )
            edges.append((state, rule.label, after))
            runs.add(state, rule.label, after)
        if len(runs) > SUBMITTED_STATES:
            yield MachineCheck("over_limit", TOO_LARGE, f"the machine has more than {SUBMITTED_STATES:,} states")


def _new_hazards(repaired: Machine, runs: Runs, hazards: Sequence[Mapping[str, Any]]) -> Iterator[MachineCheck]:
    for hazard in hazards:
        terms = tuple((repaired.position[name], value) for name, value in hazard.items())
        if state := next((state for state in runs if matches(terms, state)), None):
            steps = runs.to(state)
            reason = f"the repair breaks something else: {after_steps(steps)}, it has {repaired.describe(terms)}"
            yield MachineCheck("wrong", "the repair breaks something else", reason, ("transitions",), steps)


class _GoodRuns:
    def __init__(self, repaired: Machine) -> None:
        self._repaired = repaired

    def _taken(self, state: State, label: str) -> list[State]:
        """A repair may give an event several rules."""
        return [after for _, after in self._repaired.successors(state, self._repaired.rules_by_label[label])]

    def _doing(self, state: State, label: str) -> list[State]:
        return [after for after in self._taken(state, label) if after != state]

    def fault_in(self, run: Sequence[str]) -> MachineCheck | None:
        start = self._repaired.initial
        paths: dict[State, list[Step]] = {start: [(None, start)]}
        for label in run:
            state, steps = next(iter(paths.items()))
            paths = {after: [*way, (label, after)] for at, way in paths.items() for after in self._doing(at, label)}
            if not paths:
                after = next(iter(self._taken(state, label)), None)
                problem = "can't be taken" if after is None else "does nothing"
                reason = f"a good run is lost: {after_steps(steps)}, {shorten(label)} {problem}"
                where = "transitions", self._repaired.rules.index(self._repaired.rules_by_label[label][0])
                return MachineCheck("wrong", "a good run is lost", reason, where, steps, (label, after))
        return None

    def allows_in_some_order(self, run: Sequence[str]) -> bool:
        layer = {(self._repaired.initial, tuple(sorted(run)))}
        for _ in run:
            layer = {
                (after, left[:at] + left[at + 1 :])
                for state, left in layer
                for at, label in enumerate(left)
                for after in self._doing(state, label)
            }
            if len(layer) > SUBMITTED_STATES:
                return False
        return bool(layer)


def _traps(labels: Sequence[str], runs: Runs, edges: Sequence[_Edge]) -> Iterator[MachineCheck]:
    """Each state gets a bit for every event that can still happen from it. The bits flow backwards along the edges."""
    bits = {label: 1 << index for index, label in enumerate(labels)}
    ahead = dict.fromkeys(runs, 0)
    leading_to: dict[State, list[State]] = {state: [] for state in runs}
    for before, label, after in edges:
        ahead[before] |= bits.get(label, 0)
        leading_to[after].append(before)
    waiting = list(runs)
    while waiting:
        state = waiting.pop()
        for before in leading_to[state]:
            if ahead[state] & ~ahead[before]:
                ahead[before] |= ahead[state]
                waiting.append(before)
    for state in runs:
        if lost := next((label for label in labels if not ahead[state] & bits[label]), None):
            steps = runs.to(state)
            reason = f"the machine can get stuck: {after_steps(steps)}, {shorten(lost)} can never happen again"
            yield MachineCheck("wrong", "the machine can get stuck", reason, ("transitions",), steps)
