"""Labels a candidate by a trace, a search or a proof. One that none of them settles is dropped."""

from ....basics.limits import SEARCH_STATES
from ...key import Key
from ..evidence.check import Step
from ..evidence.proof import check_proof
from ..evidence.replay import replay
from ..key import Evidence, steps_of
from ..model import Machine, Spec
from ..search.packed import StateSpace
from ..search.settle import settle
from ..search.trace import trace_in

_QUICK_STATES = 5000


def key_for(machine: Machine, parent: Key, allows_overflow: bool) -> Key | None:
    """`parent` is of what it was made from, whose evidence may still fit. The label is the parent's, or there is none.

    Unless `allows_overflow`, the violation must come before any step out of the bound, where a search may fairly stop.
    """
    space = StateSpace(machine, _QUICK_STATES, stops_when_bad=True)
    steps = trace_in(space)
    if not steps and not space.exhaustive and len(space.states) > _QUICK_STATES:
        if parent.violated:
            steps = _followed(machine, parent)
        elif parent.evidence.proof:
            proof = _projected(parent.evidence.proof, machine)
            if check_proof(machine, proof).valid:
                return Key(False, evidence=Evidence(proof=proof, is_in_row=True))
        if not steps and parent.states:
            space = StateSpace(machine, min(SEARCH_STATES, 2 * parent.states), stops_when_bad=True)
            steps = trace_in(space)
    states = len(space.states) if space.exhaustive or space.packed.bad_among(space.layers[-1]) else None
    if not parent.violated:
        return Key(False, evidence=Evidence(is_in_row=True), states=states) if space.exhaustive else None
    if not steps or not replay(machine, [state for _, state in steps]).valid:
        return None
    may_overflow = machine.counters and len(space.states) <= _QUICK_STATES and not allows_overflow
    if may_overflow and meets_overflow_first(machine):
        return None
    evidence = Evidence(machine.named_steps(steps), is_in_row=True)
    return Key(True, evidence=evidence, states=states, steps=len(steps) - 1)


def meets_overflow_first(machine: Machine) -> bool:
    return settle(machine, cap=_QUICK_STATES).leaves_bound


def _followed(machine: Machine, parent: Key) -> list[Step] | None:
    """Takes each of the parent's steps that can still be taken, from where the candidate starts."""
    trace, start = steps_of(parent), machine.named(machine.initial)
    first = next((at for at, step in enumerate(trace) if start.items() <= step["state"].items()), 0)
    steps: list[Step] = [(None, machine.initial)]
    for step in trace[first + 1 :]:
        for rule, after in machine.successors(steps[-1][1], machine.rules_by_label.get(step["label"], ())):
            if rule.escaped_field(after) is None:
                steps.append((rule.label, after))
                break
        if machine.is_bad(steps[-1][1]):
            return steps
    return None


def _projected(proof: Spec, machine: Machine) -> Spec:
    return {"forbid": [cube for cube in proof.get("forbid", ()) if cube.keys() <= machine.position.keys()]}
