"""What each task of a set is. Rare cases come by turn, not by chance, so that every set of 300 has each of them."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from . import actors, language, large, races, shortcuts, wide
from .large import Builder
from .sketch import Gadget


class Small(NamedTuple):
    gadget: Gadget
    violated: int  # its tasks in each round
    safe: int
    copies: int = 1  # of the gadget in one task, at most
    watch: str = "anyhow"  # or "directly", with no observer; or "alone", with nothing else that moves either
    is_tiny: bool = True
    overflows_first: bool = False  # otherwise a breadth-first search meets the violation before any overflow


SMALL = {
    "mixed_features": Small(language.swarm, 5, 28, 2),
    "similar_values": Small(language.look_alike_values, 11, 22, 2),
    "similar_names": Small(language.look_alike_names, 4, 4),
    "arithmetic": Small(language.arithmetic, 8, 12, 2),
    "repeated_rule": Small(language.repetition, 5, 0),
    "blocked_step": Small(language.blocked_step, 3, 0, overflows_first=True),
    "race_disabling": Small(races.disabling, 6, 0, 3),
    "race_enabling": Small(races.enabling, 10, 0, 3),
    "race_blind_writes": Small(races.blind_writes, 8, 0, 3),
    "race_visible_steps": Small(races.visible_steps, 6, 0, 2, "directly"),
    "race_starving_cycle": Small(races.starving_cycle, 6, 0),
    "race_reached_twice": Small(races.reached_twice, 5, 0, 1, "alone"),
    "race_interleaving": Small(races.interleaving, 4, 0, 2),
    "symmetry": Small(actors.alike_actors, 20, 10, 1, "directly"),
    "dependency_chain": Small(shortcuts.dependency_chain, 4, 10),
    "idle_rules": Small(shortcuts.looks_idle, 4, 10, 2),
    "near_duplicates": Small(shortcuts.near_duplicates, 8, 8),
    "induction_base": Small(shortcuts.base_case, 9, 9, 1, "directly"),
    "detour": Small(shortcuts.detour, 4, 0, 1, "alone"),
    "maze": Small(shortcuts.maze, 2, 6, 2),
    "wide_state": Small(wide.dominoes, 5, 2, is_tiny=False),
    "long_rules": Small(wide.long_rules, 2, 3, is_tiny=False),
    "many_values": Small(wide.fan, 1, 2, is_tiny=False),
    "many_rules": Small(wide.far_apart, 2, 0, is_tiny=False),
}
LARGE: dict[str, Builder] = {"needle": large.needle, "wide_frontier": large.tree, "many_interleavings": large.crowd}
# The states to aim for in each round, by shape and label.
_MEDIUM = {
    ("needle", True): (140_000, 300, 5000, 1100),
    ("wide_frontier", True): (3000, 40_000, 9000, 20_000),
    ("wide_frontier", False): (10_000, 20_000, 30_000, 15_000) * 2,
    ("many_interleavings", False): (10_000, 20_000, 30_000, 15_000) * 4,
}
_SIZES: dict[str, dict[tuple[str, bool], tuple[int, ...]]] = {
    "easy": {},
    "medium": _MEDIUM,
    "hard": {
        ("needle", True): (185_000, 300, 70_000, 5000, 1100, 20_000),
        ("wide_frontier", True): (3000, 40_000, 150_000, 20_000, 80_000) * 3,
        ("wide_frontier", False): (20_000, 60_000, 140_000, 40_000) * 4,
        ("many_interleavings", False): (20_000, 60_000, 140_000, 40_000) * 7,
    },
}
_LONGEST_LATER_NEEDLE = 5000  # after the first round; a long one's trace takes much memory, and a second shows little


class Slot(NamedTuple):
    shape: str
    turn: int  # how many tasks of this shape and label came before
    states: int = 0  # for a large task


@cache
def _round(difficulty: str, violated: bool) -> list[str]:
    """The shapes of one label, each spread evenly, so that a small set has as many kinds as it can."""
    shares = {
        shape: row.violated if violated else row.safe
        for shape, row in SMALL.items()
        if row.is_tiny or _SIZES[difficulty]
    }
    shares |= {shape: len(sizes) for (shape, label), sizes in _SIZES[difficulty].items() if label == violated}
    places = [((2 * turn + 1) / share, shape) for shape, share in shares.items() for turn in range(share)]
    return [shape for _, shape in sorted(places, key=lambda place: place[0])]


def slot_of(difficulty: str, index: int) -> Slot:
    """Odd indexes are violated."""
    violated = index % 2 == 1
    shapes = _round(difficulty, violated)
    rounds, place = divmod(index // 2, len(shapes))
    shape = shapes[place]
    turn = rounds * shapes.count(shape) + shapes[:place].count(shape)
    if shape in SMALL:
        return Slot(shape, turn)
    sizes = _SIZES[difficulty][shape, violated]
    states = sizes[turn % len(sizes)]
    return Slot(shape, turn, min(states, _LONGEST_LATER_NEEDLE) if rounds and shape == "needle" else states)


def round_sizes(difficulty: str) -> dict[str, int | None]:
    shapes = Counter(slot_of(difficulty, index).shape for index in range(300))
    tiny = sum(tasks for shape, tasks in shapes.items() if shape in SMALL and SMALL[shape].is_tiny)
    heavy = sum(shapes[shape] for shape in LARGE)
    return {"tiny_of_300": tiny, "wide_of_300": 300 - tiny - heavy, "large_of_300": heavy}
