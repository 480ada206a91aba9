"""Turns a finished search into a short proof.

Start from the bad states and work backwards: whatever leads into an unreachable cube is unreachable too. Each such
cube is widened as far as the reachable states allow, so a few hundred cubes stand for any number of states.
"""

from collections import deque
from itertools import accumulate
from typing import Any

from ....basics.limits import SEARCH_STATES
from ..evidence.cubes import Cube, whole_domain, write_cube
from ..evidence.preimage import Preimages, bad_cubes
from ..model import Machine
from .columns import Columns
from .packed import StateSpace

MOST_CUBES = 3000


def prove(machine: Machine) -> dict[str, Any] | None:
    """A proof for a machine that is safe, or None if the search can't show that it is."""
    space = StateSpace(machine, SEARCH_STATES)
    if not space.exhaustive:
        return None
    if max(map(len, machine.codes)) <= 256:
        cubes = closure(space, bad_cubes(machine))
        if cubes is not None:
            return {"forbid": [write_cube(machine, cube) for cube in cubes]}
    states = [space.packed.unpack(state) for state in sorted(space.states)]
    return None if any(map(machine.is_bad, states)) else {"states": [list(state) for state in states]}


def closure(space: StateSpace, unreachable: list[Cube]) -> list[Cube] | None:
    """Cubes that cover `unreachable` and every overflow, and that no step enters. None if there are too many."""
    machine = space.packed.machine
    columns, layout = Columns(space), _Layout(machine)
    preimages = Preimages(machine)
    taken = [sum(1 << code for code in having) for having in columns.having]
    pending = deque([*unreachable, *preimages.overflowing()])
    cubes: list[Cube] = []
    outside: list[int] = []
    restricted: set[int] = set()

    def keep(cube: Cube) -> None:
        cubes.append(cube)
        outside.append(layout.everything ^ layout.bits(cube))
        pending.extend(preimages.entering(cube))

    while pending and len(cubes) <= MOST_CUBES:
        cube = pending.popleft()
        if not all(cube.values()):
            continue
        # One cube for all the values that a field never takes keeps them out of every other cube.
        for field, mask in cube.items():
            if mask & ~taken[field] and field not in restricted:
                restricted.add(field)
                keep({field: whole_domain(machine, field) & ~taken[field]})
        cube = {field: mask & taken[field] for field, mask in cube.items()}
        bits = layout.bits(cube)
        if not all(cube.values()) or not all(map(bits.__and__, reversed(outside))):
            continue  # the cubes that we have cover it
        if columns.matching(cube.items()):
            return None
        keep(_widen(columns, cube))
    return cubes if len(cubes) <= MOST_CUBES else None


def _widen(columns: Columns, cube: Cube) -> Cube:
    wide = dict(cube)
    for field in sorted(cube, reverse=True):
        if not columns.matching(literal for literal in wide.items() if literal[0] != field):
            del wide[field]
    for field in sorted(wide):
        others = columns.matching(literal for literal in wide.items() if literal[0] != field)
        wide[field] = sum(1 << code for code, having in columns.having[field].items() if not having & others)
    return wide


class _Layout:
    """All of a cube's masks side by side in one integer, so that one AND tells whether it lies within another."""

    def __init__(self, machine: Machine) -> None:
        self._whole = [whole_domain(machine, field) for field in range(len(machine.fields))]
        self._offsets = list(accumulate(map(len, machine.codes), initial=0))
        self.everything = (1 << self._offsets[-1]) - 1

    def bits(self, cube: Cube) -> int:
        return self.everything - sum(
            (self._whole[field] ^ mask) << self._offsets[field] for field, mask in cube.items()
        )
