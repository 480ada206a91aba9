"""Cubes that prove an `extreme` task safe. Frozen, since a task whose proof is too long is drawn again.

See `search/invariant.py` for how. A cube maps a field to the values that match, as a bit for each code.
"""

from collections import deque
from collections.abc import Iterator
from itertools import accumulate

from .columns import Columns
from .model import COUNTER_VALUES, Model, Terms
from .space import StateSpace

Cube = dict[int, int]

_MOST_CUBES = 3000
_INTEGERS = (1 << len(COUNTER_VALUES)) - 1


def closure(space: StateSpace, unreachable: list[Terms]) -> list[dict[str, list[int]]] | None:
    """Cubes that cover `unreachable` and every overflow, and that no step enters. None if there are too many."""
    model, columns = space.packed.machine, Columns(space)
    steps = [(_cube(model, rule.guards), _cube(model, rule.sets), rule.deltas) for rule in model.rules]
    whole = [(1 << len(codes)) - 1 for codes in model.codes]
    offsets = list(accumulate(map(len, model.codes), initial=0))
    taken = [sum(1 << code for code in having) for having in columns.having]
    pending = deque(_cube(model, terms) for terms in unreachable)
    for guards, _, deltas in steps:
        pending.extend(_both({field: _INTEGERS & ~_before(_INTEGERS, amount)}, guards) for field, amount in deltas)
    cubes: list[Cube] = []
    outside: list[int] = []
    restricted: set[int] = set()

    def values_outside(cube: Cube) -> int:
        return sum((whole[field] ^ mask) << offsets[field] for field, mask in cube.items())

    def keep(cube: Cube) -> None:
        cubes.append(cube)
        outside.append(values_outside(cube))
        pending.extend(_entering(steps, cube))

    while pending and len(cubes) <= _MOST_CUBES:
        cube = pending.popleft()
        if not all(cube.values()):
            continue
        for field in [field for field, mask in cube.items() if mask & ~taken[field] and field not in restricted]:
            restricted.add(field)
            keep({field: whole[field] & ~taken[field]})
        cube = {field: mask & taken[field] for field, mask in cube.items()}
        inside = ~values_outside(cube)
        if all(cube.values()) and all(map(inside.__and__, reversed(outside))):
            if columns.matching(cube.items()):
                return None
            keep(_widest(columns, cube))
    return [_named(model, cube) for cube in cubes] if len(cubes) <= _MOST_CUBES else None


def _cube(model: Model, terms: Terms) -> Cube:
    return {field: 1 << model.codes[field][value] if value in model.codes[field] else 0 for field, value in terms}


def _named(model: Model, cube: Cube) -> dict[str, list[int]]:
    return {
        model.fields[field]: [value for code, value in enumerate(model.domains[field]) if mask >> code & 1]
        for field, mask in sorted(cube.items())
    }


def _before(mask: int, amount: int) -> int:
    return (mask >> amount if amount >= 0 else mask << -amount) & _INTEGERS


def _both(first: Cube, second: Cube) -> Cube:
    return first | {field: mask & first.get(field, mask) for field, mask in second.items()}


def _entering(steps: list[tuple[Cube, Cube, Terms]], cube: Cube) -> Iterator[Cube]:
    for guards, sets, deltas in steps:
        moved = {field: _before(cube[field], amount) for field, amount in deltas if field in cube}
        assigned = sets.keys() & cube.keys()
        if (moved or assigned) and all(cube[field] & sets[field] for field in assigned):
            earlier = _both({field: mask for field, mask in cube.items() if field not in sets} | moved, guards)
            if all(earlier.values()):
                yield earlier


def _widest(columns: Columns, cube: Cube) -> Cube:
    def matching_without(field: int) -> int:
        return columns.matching(literal for literal in wide.items() if literal[0] != field)

    wide = dict(cube)
    for field in sorted(cube, reverse=True):
        if not matching_without(field):
            del wide[field]
    for field in sorted(wide):
        others = matching_without(field)
        wide[field] = sum(1 << code for code, having in columns.having[field].items() if not having & others)
    return wide
