"""Labels a candidate by a trace, a search or a proof. One that none of them settles is dropped."""

from ....basics.hashing import content_hash
from ....basics.limits import SEARCH_STATES
from ....task import HINT, SHRUNK_PREFIX, Task
from ..evidence.check import Step
from ..evidence.proof import check_proof
from ..evidence.replay import replay
from ..model import Machine, Spec
from ..search.packed import StateSpace
from ..search.settle import settle
from ..search.trace import trace_in
from ..spec_check import Compiler, SpecProblem

_QUICK_STATES = 5000


def labelled(spec: Spec, name: str, parent: Task, allows_overflow: bool) -> Task | None:
    """`parent` is what it was made from, whose evidence may still fit. The label is the parent's, or there is none.

    Unless `allows_overflow`, the violation must come before any step out of the bound, where a search may fairly stop.
    """
    try:
        machine = Compiler().machine(spec, name)
    except SpecProblem:
        return None
    meta = {key: value for key, value in parent.meta.items() if key == HINT}
    task_id = f"{SHRUNK_PREFIX}{content_hash(spec, name)[:10]}"
    task = Task(
        task_id, parent.shape, "shrunk", None, spec, name, parent.is_violated, None, meta=meta, row_has_evidence=True
    )
    task.machine = machine
    space = StateSpace(machine, _QUICK_STATES, stops_when_bad=True)
    steps = trace_in(space)
    if not steps and not space.exhaustive and len(space.states) > _QUICK_STATES:
        if parent.is_violated:
            steps = _followed(machine, parent)
        elif parent.proof and check_proof(machine, proof := _projected(parent.proof, machine)).valid:
            task.proof = proof
            return task
        if not steps and parent.reachable_states:
            space = StateSpace(machine, min(SEARCH_STATES, 2 * parent.reachable_states), stops_when_bad=True)
            steps = trace_in(space)
    task.reachable_states = len(space.states) if space.exhaustive or space.packed.bad_among(space.layers[-1]) else None
    if not parent.is_violated:
        return task if space.exhaustive else None
    if not steps or not replay(machine, [state for _, state in steps]).valid:
        return None
    may_overflow = machine.counters and len(space.states) <= _QUICK_STATES and not allows_overflow
    if may_overflow and meets_overflow_first(machine):
        return None
    task.counterexample, task.counterexample_length = machine.named_steps(steps), len(steps) - 1
    return task


def meets_overflow_first(machine: Machine) -> bool:
    return settle(machine, cap=_QUICK_STATES).leaves_bound


def _followed(machine: Machine, parent: Task) -> list[Step] | None:
    """Takes each of the parent's steps that can still be taken, from where the candidate starts."""
    trace, start = parent.counterexample or [], machine.named(machine.initial)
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
