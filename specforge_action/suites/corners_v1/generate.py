"""From a seed to labelled tasks."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

from ...basics.errors import Fault
from ...basics.hashing import content_hash
from ...kinds.machine.evidence.proof import check_proof
from ...kinds.machine.evidence.replay import replay
from ...kinds.machine.key import NamedSteps
from ...task import HINT
from .. import CORNERS
from ..generator import Generator, Request
from ..public_task import PublicTask as Task
from ..stream import Stream
from .assembly import Property, assemble
from .explore import explore, picker
from .hints import HINTS, still_probes
from .rota import LARGE, SMALL, Slot, round_sizes, slot_of
from .sketch import PALETTES, Sketch
from .spelling import write_spec

_WORTH_A_POOL = 700
_MOST_STATES = 3000
_ROUND, _MOST_FUZZED_STATES = 300, 5000


class Corners(Generator):
    def generate(self, request: Request) -> list[Task]:
        return request.distinct_tasks(partial(make_task, str(request.seed), request.difficulty), _WORTH_A_POOL)

    def task_at(self, request: Request, index: int) -> Task:
        return make_task(str(request.seed), request.difficulty, index)

    def small(self, request: Request) -> Iterator[Task]:
        for index in itertools.count():
            if slot_of("medium", index % _ROUND).states <= _MOST_FUZZED_STATES:
                yield make_task(str(request.seed), "medium", index)

    def still_probes(self, shape: str, model: Any) -> bool:
        return still_probes(shape, model)

    def sizes(self) -> dict[str, dict[str, int | None]]:
        return {difficulty: round_sizes(difficulty) for difficulty in CORNERS.difficulties}


def make_task(seed: str, difficulty: str, index: int, retry: int = 0) -> Task:
    stream, slot, violated = (
        Stream("corners-v1", seed, difficulty, index, retry),
        slot_of(difficulty, index),
        index % 2 == 1,
    )
    while not (task := _large(stream, slot, violated) if slot.states else _small(stream, slot, violated)):
        pass
    task.seed, task.difficulty = seed, difficulty
    return task


def _task(sketch: Sketch, slot: Slot, condition: Property, violated: bool) -> Task:
    spec, name = write_spec(sketch, slot.shape, condition, keeps_labels=slot.states > 0)
    task_id, meta = f"corner_{content_hash(spec, name)[:14]}", {HINT: HINTS[slot.shape]}
    return Task(task_id, slot.shape, "", None, spec, name, violated, None, meta=meta, row_has_evidence=True)


def _small(stream: Stream, slot: Slot, violated: bool) -> Task | None:
    """Labelled by a search of the machine as it is finally written."""
    row = SMALL[slot.shape]
    copies = stream.pick([row.copies, row.copies, max(1, row.copies - 1)])
    sketch, condition = assemble(stream, row.gadget, slot.turn, violated, copies, row.watch)
    task, space = _task(sketch, slot, condition, violated), explore(sketch.initial, sketch.rules, _MOST_STATES)
    ((kind, values),) = condition.items()
    pick, wanted = picker(list(sketch.initial), values)
    bad = dict.fromkeys(state for state in space.parents if (pick(state) == wanted) == (kind == "forbid"))
    if not space.is_whole or bool(bad) != violated or (space.overflowing and not violated):
        return None
    if violated:
        path = space.path_to(next(iter(bad)))
        # Those that some order within a depth would meet before the violation.
        early = (state for state in space.overflowing if len(space.path_to(state)) + (state in bad) <= len(path))
        if not row.overflows_first and next(early, None) is not None:
            return None
        _attach_trace(task, [task.machine.initial, *(state for _, state in path)])
    task.reachable_states = None if space.overflowing else len(space.parents)
    return task


def _large(stream: Stream, slot: Slot, violated: bool) -> Task:
    sketch = Sketch(stream, stream.pick(PALETTES))
    known = LARGE[slot.shape](sketch, slot.states, violated)
    task = _task(sketch, slot, {"forbid": known.goal}, violated)
    task.reachable_states = known.states
    if violated:
        _attach_trace(task, known.labels)
    else:
        task.proof = {"forbid": known.cubes}
        if not (check := check_proof(task.machine, task.proof)).valid:  # Z3 must not decide what a seed gives
            raise Fault(f"a generated proof doesn't check: {check.reason}")
    return task


def _attach_trace(task: Task, trace: object) -> None:
    if not (check := replay(task.machine, trace)).valid:
        raise Fault(f"a generated trace doesn't replay: {check.reason}")
    task.counterexample, task.counterexample_length = NamedSteps(task.machine, check.steps), check.length - 1
