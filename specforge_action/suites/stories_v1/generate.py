"""From a seed to tasks: draw a sound design, find its twin edits, and tell the story of one of them."""

from collections.abc import Iterator
from functools import partial

from ...basics.errors import Fault
from ...kinds.key import Key
from ...kinds.machine.evidence.replay import replay
from ...kinds.machine.model import Machine
from ...kinds.policy.evidence.leak import check_leak
from ...kinds.policy.model import Refinement
from ...kinds.story.model import Story
from ..generator import Generator, Request
from ..public_task import PublicTask as Task
from ..stream import Stream
from .compose import PLANS, Plan, compose
from .design import Design, spec_of, story_id
from .disguise import disguised
from .explore import Explorer
from .holes import Hole, contract_terms
from .intent import Intent
from .protocols import Protocol
from .scenarios import what_to_keep
from .ticket import write_ticket
from .twins import Twins, Variant, find_twins, is_promising
from .views import repair_terms, write_text

_WORTH_A_POOL = {"easy": 200, "medium": 60, "hard": 20}
_DESIGNS_OF_A_PROTOCOL = 8


class Stories(Generator):
    def generate(self, request: Request) -> list[Task]:
        make = partial(make_task, str(request.seed), request.difficulty, request.view, request.ask)
        return request.distinct_tasks(make, _WORTH_A_POOL[request.difficulty])

    def task_at(self, request: Request, index: int) -> Task:
        return make_task(str(request.seed), request.difficulty, request.view, request.ask, index)

    def sizes(self) -> dict[str, dict[str, int | None]]:
        return {
            difficulty: {
                "most_protocols": plan.protocols[1],
                "most_events": plan.most_rules,
                "steps_from": plan.steps[0],
                "steps_to": plan.steps[1],
            }
            for difficulty, plan in PLANS.items()
        }


def _endless_twins(stream: Stream, plan: Plan, protocol: Protocol, is_subtle: bool) -> Iterator[Twins]:
    while True:
        for _ in range(_DESIGNS_OF_A_PROTOCOL):
            if sound := next(
                (each for each in compose(stream, plan, protocol, is_subtle) if is_promising(each, plan)), None
            ):
                yield from find_twins(stream, sound, plan, is_subtle)
        protocol = stream.pick(plan.kinds)  # some rarely have twins of this size


def _endless_holes(stream: Stream, plan: Plan, protocol: Protocol) -> Iterator[Hole]:
    while True:
        for _ in range(_DESIGNS_OF_A_PROTOCOL):
            sound = next((each for each in compose(stream, plan, protocol, False) if is_promising(each, plan)), None)
            if sound and Explorer(sound, sound.requirements[0].forbidden, plan.most_states).search(None):
                things = set(sound.requirements[0].things)
                users = dict.fromkeys(step.actor for step in sound.steps if things & {*step.when, *step.then})
                yield from filter(Hole.is_worth_asking, (Hole(sound, part) for part in stream.shuffled(users)))
        protocol = stream.pick(plan.kinds)  # a recipe fills every hole in some


def make_task(seed: str, difficulty: str, view: str, ask: str, index: int, retry: int = 0) -> Task:
    """The ask is in the key, or a `repair` or `model` set would give away the labels of a `verdict` set."""
    stream, plan = Stream("stories-v1", seed, difficulty, ask, index, retry), PLANS[difficulty]
    violated, is_subtle = ask == "repair" or index % 2 == 1, not stream.chance(plan.plain_faults)
    protocol = Stream("stories-v1", seed).shuffled(plan.kinds)[index // 2 % len(plan.kinds)]
    if ask == "complete":
        return _to_complete(stream, next(_endless_holes(stream, plan, protocol)), view, difficulty, seed)
    for twins in _endless_twins(stream, plan, protocol, is_subtle):
        keep = what_to_keep(twins) if ask == "repair" else None
        if keep or ask != "repair":
            break
    design, graph = twins.faulty if violated else twins.harmless
    design = design._replace(told_apart=twins.edited_deeds())  # or the twins would have different house rules
    run = None if graph.bad is None else [design.steps[number].event for number in graph.path_to(graph.bad)]
    if ask == "refine":
        return _to_refine(stream, design, run, view, difficulty, seed)
    requirement = design.requirements[0]
    spec = spec_of(design, requirement)
    (name,) = spec["invariants"]
    if view == "terse":
        text = write_ticket(stream, Variant(design, graph))
    else:
        text = write_text(view, stream, design, spec, list(repair_terms(keep)) if keep else ())
    task = Task(
        *(story_id(spec, ask), requirement.protocol, difficulty, seed),
        *(spec, name, violated, len(graph.came_by)),
        meta=_family(design),
        story=Story(ask, view, text, keep),
        repaired=spec_of(twins.sound.design, requirement) if keep else None,
    )
    if run is not None:
        check = replay(task.machine, run)
        if not check.valid:
            raise Fault(f"a generated trace doesn't replay: {check.reason}")
        task.counterexample, task.counterexample_length = task.machine.named_steps(check.steps), check.length - 1
    return task


def _family(design: Design) -> dict[str, str]:
    return {"family": "+".join(sorted(each.protocol for each in design.requirements))}


def _to_refine(stream: Stream, design: Design, run: list[str] | None, view: str, difficulty: str, seed: str) -> Task:
    requirement, intent = design.requirements[0], Intent(design)
    policy = {key: value for key, value in spec_of(design, requirement).items() if key != "invariants"}
    texts = [
        intent.text(view),
        ("The policy\n\n" if view == "table" else "") + write_text(view, stream, design, policy),
    ]
    text = "\n\n\n".join(reversed(texts)) if view == "code" else "\n\n".join(texts)
    model = Refinement(Machine(intent.spec()), Machine(policy), view, text)
    if run and not (check := check_leak(model, run)).valid:
        raise Fault(f"a generated trace doesn't replay: {check.reason}")
    key = Key(True, evidence=run, steps=len(run)) if run else Key(False)
    task_id = story_id({"spec": model.intent.spec, "policy": policy}, "refine")
    return Task.of_kind("policy", task_id, requirement.protocol, difficulty, seed, model, key, **_family(design))


def _to_complete(stream: Stream, plain: Hole, view: str, difficulty: str, seed: str) -> Task:
    hole = Hole(disguised(stream, plain.design, plain.watched), plain.part)
    spec, contract = hole.spec(), hole.contract()
    (name,) = spec["invariants"]
    # A house rule would speak for the missing part too.
    told = hole.design._replace(missing=hole.part, told_apart={step.does for step in hole.steps})
    return Task(
        *(story_id(spec, "complete"), told.requirements[0].protocol, difficulty, seed),
        *(spec, name, False, None),
        meta=_family(told),
        story=Story("complete", view, write_text(view, stream, told, spec, list(contract_terms(contract))), contract),
        repaired=hole.spec_with(hole.steps),
    )
