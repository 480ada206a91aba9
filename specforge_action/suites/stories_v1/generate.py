"""From a seed to tasks: draw a sound design, find its twin edits, and tell the story of one of them."""

from collections.abc import Iterator
from functools import partial

from ...basics.errors import Fault
from ...kinds.machine.evidence.replay import replay
from ...kinds.story.model import Story
from ..generator import Generator, Request
from ..public_task import PublicTask as Task
from ..stream import Stream
from .compose import PLANS, Plan, compose
from .design import spec_of, story_id
from .protocols import Protocol
from .scenarios import what_to_keep
from .twins import Twins, find_twins, is_promising
from .views import write_text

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


def make_task(seed: str, difficulty: str, view: str, ask: str, index: int, retry: int = 0) -> Task:
    """The ask is in the key, or a `repair` or `model` set would give away the labels of a `verdict` set."""
    stream, plan = Stream("stories-v1", seed, difficulty, ask, index, retry), PLANS[difficulty]
    violated, is_subtle = ask == "repair" or index % 2 == 1, not stream.chance(plan.plain_faults)
    protocol = Stream("stories-v1", seed).shuffled(plan.kinds)[index // 2 % len(plan.kinds)]
    for twins in _endless_twins(stream, plan, protocol, is_subtle):
        keep = what_to_keep(twins) if ask == "repair" else None
        if keep or ask != "repair":
            break
    design, graph = twins.faulty if violated else twins.harmless
    design = design._replace(told_apart=twins.edited_deeds())  # or the twins would have different house rules
    requirement = design.requirements[0]
    spec = spec_of(design, requirement)
    (name,) = spec["invariants"]
    task = Task(
        *(story_id(spec, ask), requirement.protocol, difficulty, seed),
        *(spec, name, violated, len(graph.came_by)),
        meta={"family": "+".join(sorted(each.protocol for each in design.requirements))},
        story=Story(ask, view, write_text(view, stream, design, spec, keep), keep),
        repaired=spec_of(twins.sound.design, requirement) if keep else None,
    )
    if graph.bad is not None:
        check = replay(task.machine, [design.steps[number].event for number in graph.path_to(graph.bad)])
        if not check.valid:
            raise Fault(f"a generated trace doesn't replay: {check.reason}")
        task.counterexample, task.counterexample_length = task.machine.named_steps(check.steps), check.length - 1
    return task
