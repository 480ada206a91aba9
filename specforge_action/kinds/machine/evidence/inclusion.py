"""Whether one machine allows a run of events that another doesn't.

The search is breadth first over pairs: one state of the first machine, and every state that the second may be in after
the same events. A step that leaves the second with no state ends a shortest such run.
"""

from collections.abc import Collection
from typing import NamedTuple

from ....basics.errors import OverLimit
from ....basics.limits import INT_BOUND, SEARCH_STATES
from ....basics.text import shorten
from ..model import State
from .event_runs import OUTSIDE, Paths, States

Pair = tuple[State, States]


class Inclusion(NamedTuple):
    """With no run and no obstacle, there is no such run."""

    run: list[str] | None
    pairs: Collection[Pair]
    obstacle: str = ""


def extra_run(inner: Paths, outer: Paths) -> Inclusion:
    """A run that `inner` allows and `outer` doesn't. Raises OverLimit."""
    queue: list[Pair] = [(inner.machine.initial, outer.start)]
    came_by: dict[Pair, tuple[Pair, str] | None] = {queue[0]: None}
    obstacle = ""
    for pair in queue:
        for rule, after in inner.moves(pair[0]):
            theirs = outer.after(pair[1], rule.label)
            if after == OUTSIDE or theirs == {OUTSIDE}:
                obstacle = obstacle or f"{shorten(rule.label)} can take an integer past ±{INT_BOUND}"
            elif not theirs:
                return Inclusion([*_run_to(pair, came_by), rule.label], came_by)
            elif (after, theirs) not in came_by:
                came_by[after, theirs] = pair, rule.label
                queue.append((after, theirs))
        if len(queue) > SEARCH_STATES:
            raise OverLimit(f"the two machines have more than {SEARCH_STATES:,} states together")
    return Inclusion(None, came_by, obstacle)


def _run_to(pair: Pair, came_by: dict[Pair, tuple[Pair, str] | None]) -> list[str]:
    run = []
    while step := came_by[pair]:
        pair, event = step
        run.append(event)
    return run[::-1]
