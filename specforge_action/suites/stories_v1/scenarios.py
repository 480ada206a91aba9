"""The good behaviour that a repair must keep: runs that the faulty design shares with the sound one."""

from collections.abc import Mapping
from typing import Any

from .design import IDLE, name_of
from .explore import common_runs
from .twins import Twins, Variant

MOST_EDITS = 4  # our own repair takes one or two
STATED = 3


def _reaches(variant: Variant, values: Mapping[str, str]) -> bool:
    mask, bits = variant.graph.layout.packed(values)
    return any(state & mask == bits for state in variant.graph.came_by)


def what_to_keep(twins: Twins) -> dict[str, Any] | None:
    """The first few runs are stated in the task. None if the fault spoils every way to some event.

    The others are only a shortest way to each event, whose steps a repair may allow in another order.
    """
    design, steps = twins.sound.design, twins.sound.design.steps
    forbidden = design.requirements[0].forbidden
    shortest: dict[int, list[int]] = {}
    overlap: list[int] = []
    for run in common_runs(twins.faulty.graph, twins.sound.graph):
        shortest.setdefault(run[-1], run)
        if not overlap and forbidden.get(steps[run[-1]].actor) == steps[run[-1]].target:
            stages = {steps[number].actor: steps[number].target for number in run}
            overlap = run if sum(stage != IDLE for stage in stages.values()) > 1 else []
        if overlap and len(shortest) == len(steps):
            break
    if len(shortest) < len(steps):
        return None
    # What the other protocols rule out, unless the fault has broken that too.
    hazards = [each.forbidden for each in design.requirements[1:]]
    hazards = [each for each in hazards if not any(_reaches(twin, each) for twin in (twins.sound, twins.faulty))]
    laps = {steps[number].actor: run for number, run in shortest.items() if steps[number].target == IDLE}
    wanted = [*(laps[actor] for actor in forbidden if actor in laps), overlap, *laps.values()]
    runs = list(dict.fromkeys(map(tuple, filter(None, [*wanted, *reversed(shortest.values())]))))
    runs[STATED:] = [run for run in runs[STATED:] if not any(run == each[: len(run)] != each for each in runs)]
    return {
        "fields": list(map(name_of, dict.fromkeys([*design.actors, *forbidden]))),
        "runs": [[steps[number].event for number in run] for run in runs],
        "hazards": [{name_of(key): name_of(value) for key, value in each.items()} for each in hazards],
        "stated": STATED,
        "edits": MOST_EDITS,
    }
