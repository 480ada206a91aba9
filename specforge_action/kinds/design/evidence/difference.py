"""A shortest run of events on which two machines differ. Their fields don't matter."""

from typing import NamedTuple

from ...machine.evidence.event_runs import Paths
from ...machine.evidence.inclusion import extra_run


class Difference(NamedTuple):
    """With no run and no obstacle, there is none."""

    run: list[str] | None
    is_extra: bool = False  # whether it is the reference that doesn't allow the run
    obstacle: str = ""


def difference(machine: Paths, reference: Paths) -> Difference:
    """Raises OverLimit."""
    extra, missing = extra_run(machine, reference), extra_run(reference, machine)
    if extra.run and (not missing.run or len(extra.run) <= len(missing.run)):
        return Difference(extra.run, True)
    return Difference(missing.run, False, "" if missing.run else extra.obstacle or missing.obstacle)
