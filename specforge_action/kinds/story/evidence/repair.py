"""Whether a submitted machine is an honest repair. It is never compared with our own.

A machine can be made safe by stopping it, or by hiding the symptom. So besides safety there are obligations that only
those tricks fail: the good runs remain, the watched fields still mean what they did, and no event can be lost for ever.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....basics.limits import SUBMITTED_STATES
from ....basics.text import count, shorten
from ...machine.evidence.check import MachineCheck, Step
from ...machine.evidence.event_runs import after_steps, events
from ...machine.model import Machine, Rule, State
from .obligations import Behaviour, changed_property, lost_events, terms_of
from .submitted import read_submitted


def check_repair(faulty: Machine, keep: Mapping[str, Any], spec: Any) -> MachineCheck:
    repaired = read_submitted(faulty, spec)
    if isinstance(repaired, MachineCheck):
        return repaired
    return next(_faults(faulty, repaired, keep, spec.get("invariants")), MachineCheck("valid"))


def _faults(faulty: Machine, repaired: Machine, keep: Mapping[str, Any], invariants: Any) -> Iterator[MachineCheck]:
    """Only the first is ever asked for, so each may rely on there being none before it."""
    yield from changed_property(faulty, invariants)
    yield from lost_events(faulty.rules_by_label, repaired)
    yield from _too_many_edits(faulty, repaired, keep["edits"])
    yield from _hides_the_symptom(faulty, repaired, [faulty.position[name] for name in keep["fields"]])
    behaviour = Behaviour(repaired)
    yield from behaviour.bad_states("still unsafe")
    yield from behaviour.hazards(keep["hazards"], "the repair breaks something else")
    good = _GoodRuns(repaired)
    for number, run in enumerate(keep["runs"]):
        # The order of an unstated run is our choice, which an honest repair needn't share.
        if (fault := good.fault_in(run)) and (number < keep["stated"] or not good.allows_in_some_order(run)):
            yield fault
    yield from behaviour.traps(list(faulty.rules_by_label))


def _edits(rule: Rule, originals: Sequence[Rule]) -> int:
    """Conditions and updates that were added, removed or changed, from the nearest rule with its label."""
    new = terms_of(rule)
    olds = list(map(terms_of, originals)) or [{}]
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
        return {(field, value) for (part, field), value in terms_of(rule).items() if part == "set" and field in watched}

    for index, rule in enumerate(repaired.rules):
        before = list(map(effect, faulty.rules_by_label.get(rule.label, ()))) or [set()]
        if effect(rule) not in before:
            name = faulty.field_name(min(field for field, _ in effect(rule) ^ before[0]))
            reason = f"{shorten(rule.label)} changes what happens to the watched field {name}, which must stay as it is"
            yield MachineCheck("wrong", "a watched field is changed", reason, ("transitions", index))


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
