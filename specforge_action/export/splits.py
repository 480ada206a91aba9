"""Divides tasks into splits that share no family, and that each have about the whole set's shapes and labels."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..basics.errors import InputError
from ..basics.hashing import content_hash
from ..suites import suite_of
from ..task import Task

SPLITS = ("train", "validation", "test")
_HELD_OUT_SHARE = 0.1
_TRAIN, _CORE = SPLITS[0], "core_"
_WEIGHTS_OF_THE_SIZE = (1, 5, 25, 100, 100)  # in each pass
_WEIGHT_OF_A_SHAPE = 4

Group = tuple[str, ...]


def family_of(task: Task) -> str:
    if core := task.kind.core(task.model):
        return _CORE + core
    if isinstance(task.meta.get("family"), str):
        return str(task.meta["family"])
    return task.shape if suite_of(task.id) else task.kind.structure(task.model)


def _kindred(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    """Tasks by family. Two families that hold the same structure, whatever its values, count as one."""
    merged_into: dict[str, str] = {}

    def root(family: str) -> str:
        while family in merged_into:
            family = merged_into[family]
        return family

    first_seen_in: dict[str, str] = {}
    for task in {id(task.model): task for task in tasks}.values():
        family = family_of(task)
        if family.startswith(_CORE):  # which already ignores all that doesn't matter
            continue
        twin = first_seen_in.setdefault(task.kind.structure(task.model), family)
        if root(twin) != root(family):
            merged_into[root(family)] = root(twin)
    families: dict[str, list[Task]] = {}
    for task in tasks:
        families.setdefault(root(family_of(task)), []).append(task)
    return families


def _tally(tasks: Sequence[Task]) -> Counter[Group]:
    """How many there are in all, of each label, of each shape, and of each shape with each label."""
    groups: Iterable[Iterable[Group]] = (
        (
            ("all",),
            ("label", str(task.key.violated)),
            ("shape", task.shape),
            ("both", task.shape, str(task.key.violated)),
        )
        for task in tasks
    )
    return Counter(group for own in groups for group in own)


def split_tasks(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    """Moves each family, the largest first, to where it most lowers the chi-squared distance from the wanted counts.

    The first pass gets the shapes right. Later ones give more and more weight to each split's size and labels.
    """
    families, whole = _kindred(tasks), _tally(tasks)
    if len(families) < len(SPLITS):
        raise InputError(f"a pack needs three structural families, and these tasks have {len(families)}. Add tasks.")
    order = sorted(families, key=lambda family: (-len(families[family]), content_hash(family)))
    tallies, homes = {family: _tally(families[family]) for family in order}, dict.fromkeys(order, _TRAIN)
    counts = {name: Counter[Group]() for name in SPLITS}

    def gain(name: str, own: Counter[Group], weight: int) -> float:
        gaps = {group: _HELD_OUT_SHARE * whole[group] - counts[name][group] for group in own}
        gains = {group: (gap**2 - (gap - own[group]) ** 2) / whole[group] for group, gap in gaps.items()}
        weights = {"all": weight, "label": weight, "shape": _WEIGHT_OF_A_SHAPE, "both": 1}
        return 0 if name == _TRAIN else sum(weights[group[0]] * each for group, each in gains.items())

    for weight in _WEIGHTS_OF_THE_SIZE:
        for family in order[1:]:
            counts[homes[family]].subtract(tallies[family])
            gains = {name: gain(name, tallies[family], weight) for name in (_TRAIN, "test", "validation")}
            homes[family] = max(gains, key=gains.__getitem__)
            counts[homes[family]].update(tallies[family])
    for name in ("test", "validation"):
        if name not in homes.values():  # every family is too large for its share
            fullest = Counter(homes.values()).most_common(1)[0][0]
            homes[next(family for family in reversed(order) if homes[family] == fullest)] = name
    members = {
        name: [task for family in order if homes[family] == name for task in families[family]] for name in SPLITS
    }
    return {name: sorted(own, key=lambda task: content_hash(task.id)) for name, own in members.items()}
