"""From a seed to labelled tasks: draw a machine, search it, find twin properties, and emit one of them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...basics.errors import Fault
from ...basics.hashing import content_hash
from ...kinds.machine.evidence.cubes import read_cube, write_cube
from ...kinds.machine.evidence.replay import replay
from ...kinds.machine.model import Machine, Spec
from ..generator import Generator, Request
from ..public_task import PublicTask as Task
from ..stream import Stream
from .closure import closure
from .compose import Composition, compose
from .model import Draft, Model, Terms, Values
from .parts import Part
from .plans import PLANS, Plan
from .services import Services
from .space import StateSpace
from .twins import TwinFinder, Twins

_WORTH_A_POOL = {"easy": 200, "medium": 60, "hard": 8, "extreme": 6}
_MOST_STATES = 200_000
_MOST_CUBES = 1200
_PATIENCE = 40  # a limit on submitted proofs must not stop a seed from giving its tasks
_FORBID_NAMES = ("never_together", "no_conflict", "consistent", "no_overlap")
_REQUIRE_NAMES = ("no_alarm", "stays_healthy", "monitors_quiet")


class Fresh(Generator):
    def generate(self, request: Request) -> list[Task]:
        make = partial(make_task, str(request.seed), request.difficulty)
        return request.distinct_tasks(make, _WORTH_A_POOL[request.difficulty])

    def task_at(self, request: Request, index: int) -> Task:
        return make_task(str(request.seed), request.difficulty, index)

    def sizes(self) -> dict[str, dict[str, int | None]]:
        return {
            difficulty: {
                "protocols": usual.parts + usual.services,
                "typical_states_from": None if usual.services else usual.states[0],
                "typical_states_to": None if usual.services else usual.states[1],
                "typical_least_steps": usual.depth,
            }
            for difficulty, (usual, *_) in PLANS.items()
        }


def make_task(seed: str, difficulty: str, index: int, retry: int = 0) -> Task:
    stream, plans = Stream("fresh-v1", seed, difficulty, index, retry), PLANS[difficulty]
    plan, violated = plans[index // 2 % len(plans)], index % 2 == 1
    while True:
        core = compose(stream, plan)
        if core is None:
            continue
        needed = {number for number, rule in enumerate(core.rules) if plan.needs and plan.needs(rule)}
        if plan.needs and not needed:
            continue
        space = StateSpace(Model(core.initial, core.rules), plan.states[1])
        if not space.exhaustive or len(space.states) < plan.states[0] or len(space.layers) <= plan.depth:
            continue
        if max(map(len, space.layers[plan.depth :])) < plan.breadth:
            continue
        reached_without = StateSpace(space.packed.machine, plan.states[1], needed).states if needed else set()
        twins = TwinFinder(stream, space, plan, reached_without).find()
        if twins and (task := _emit(stream, plan, core, space, twins, violated)):
            task.seed, task.difficulty = seed, difficulty
            return task


def _named(space: StateSpace, terms: Terms) -> dict[str, Any]:
    return {space.packed.machine.fields[field]: value for field, value in terms}


def _monitors(stream: Stream, watched: list[Values]) -> tuple[Values, list[Draft]]:
    """A `require` property: each alarm must keep its first value, and a rule raises it on one combination."""
    quiet: Values = {}
    rules = []
    for number, combination in enumerate(watched):
        name = f"alarm{number}" if len(watched) > 1 else "alarm"
        quiet[name], raised = stream.sample([0, 1, -1, 2, 10], 2)
        rules.append(Draft(f"raise_{name}", combination, {name: raised}))
    return quiet, rules


def _write_spec(stream: Stream, name: str, initial: Values, rules: list[Draft], invariants: Spec) -> Spec:
    """Rotated, so that any field or rule may come first or last."""
    fields, first_field, first_rule = (
        list(initial),
        stream.between(0, len(initial) - 1),
        stream.between(0, len(rules) - 1),
    )
    fields = fields[first_field:] + fields[:first_field]
    no_guard: dict[str, Any] = {"when": {}} if stream.chance(0.3) else {}
    return {
        "name": name,
        "fields": fields,
        "initial": {name: initial[name] for name in (sorted(fields) if stream.chance(0.3) else fields)},
        "transitions": [
            {"label": rule.label, **no_guard, **rule.written()} for rule in rules[first_rule:] + rules[:first_rule]
        ],
        "invariants": invariants,
    }


def _emit(
    stream: Stream, plan: Plan, core: Composition, space: StateSpace, twins: list[Twins], violated: bool
) -> Task | None:
    target = twins[0].reachable if violated else twins[0].unreachable
    services = Services(stream, core, plan.services) if plan.services else None
    parts = stream.shuffled(core.parts + (services.parts if services else []))
    initial = core.initial | {name: value for part in parts for name, value in part.initial.items()}
    rules = core.rules + [rule for part in (services.parts if services else []) for rule in part.rules]

    watched = [target]
    monitors: list[Draft] = []
    if plan.alarms:
        decoys = list(dict.fromkeys(each.unreachable for each in twins))[1 : plan.alarms]
        watched = stream.shuffled([target, *decoys])
        quiet, monitors = _monitors(stream, [_named(space, terms) for terms in watched])
        initial, rules = initial | quiet, rules + monitors
        property_name, condition = stream.pick(_REQUIRE_NAMES), {"require": quiet}
    else:
        property_name, condition = stream.pick(_FORBID_NAMES), {"forbid": _named(space, target)}
    shape = _shape(core.parts)
    spec = _write_spec(stream, shape, initial, rules, {property_name: condition})
    task_id = f"task_{content_hash(spec, property_name)[:14]}"
    task = Task(task_id, shape, "", None, spec, property_name, violated, None, row_has_evidence=True)
    task.meta["family"] = "+".join(sorted(f"{part.shape}:{part.variant}" for part in core.parts))
    machine = Machine(spec, property_name)

    path = space.shortest_path(target)
    if (path is not None) != violated:
        raise Fault("a task's search disagrees with its label")
    if path is not None:
        labels = [core.rules[number].label for number in path]
        labels += [monitors[watched.index(target)].label] if monitors else []
        _attach_trace(task, machine, list(services.lift(labels)) if services else labels)
    elif services and not _attach_proof(task, machine, space, watched, services):
        return None
    if not services:
        task.reachable_states = len(
            (StateSpace(Model(initial, rules), _MOST_STATES) if violated and monitors else space).states
        )
    return task


def _shape(parts: Sequence[Part]) -> str:
    """The family of the part with the most rules."""
    return max(parts, key=lambda part: len(part.rules)).shape


def _attach_trace(task: Task, machine: Machine, labels: list[str]) -> None:
    check = replay(machine, labels)
    if not check.valid:
        raise Fault(f"a generated trace doesn't replay: {check.reason}")
    task.counterexample = machine.named_steps(check.steps)
    task.counterexample_length = len(labels)


def _attach_proof(task: Task, machine: Machine, space: StateSpace, watched: list[Terms], services: Services) -> bool:
    cubes = closure(space, watched)
    if cubes is None or len(cubes) > _MOST_CUBES:
        return False
    task.proof = {"forbid": [write_cube(machine, read_cube(machine, cube)) for cube in cubes + services.bound_cubes()]}
    from ...kinds.machine.evidence.induction import check_cubes  # loads Z3

    check = check_cubes(machine, task.proof["forbid"], _PATIENCE)
    if not check.valid:  # never a reason to draw again: Z3 must not decide what a seed gives
        raise Fault(f"a generated proof doesn't check: {check.reason}")
    return True
