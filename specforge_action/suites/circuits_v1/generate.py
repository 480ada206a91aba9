"""From a seed to labelled circuits."""

import hashlib
import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ...basics.errors import Fault
from ...documents.aiger_results import Witness
from ...kinds.circuit.evidence.certificate import check_certificate
from ...kinds.circuit.evidence.exhaustive import TooLarge
from ...kinds.circuit.evidence.simulation import replay_witness
from ...kinds.circuit.key import Evidence, searched_key, witness_key
from ...kinds.circuit.model import Circuit
from ...kinds.circuit.writer import to_ascii
from ...kinds.key import Key
from ...task import HINT
from ..generator import Generator, Request
from ..public_task import PublicTask as Task
from ..stream import Stream
from .gadgets import ABOUT_RESETS, GADGETS, NEED_CONSTRAINTS, NEVER_BESIDE_ANOTHER, ballast
from .goals import choose_bad_signals
from .hints import hint, still_probes
from .sketch import Sketch
from .spelling import spelt
from .stretched import STRETCHES, Known

_WORTH_A_POOL = 700
_STRETCH_EVERY = 5  # pairs of tasks
_HUGE_CHAIN = 35_000  # gates, so that literals pass 16 bits. It is slow to make, so only a violated one is
_LONG_DIFFERENCES = 9000  # gates, from which a binary gate's difference takes three bytes
_WIDE_INPUTS = 8  # more vectors than a machine word has bits
_STRETCHED_LANES = 1 << 20
_SHARES = {
    "ascii": 0.5,
    "bad-section": 0.8,
    "constraints": 0.5,
    "extra-outputs": 0.3,
    "free-latches": 0.6,
    "free-numbering": 0.6,
    "one-resets": 0.8,
    "reset-functions": 0.5,
    "several-properties": 0.5,
    "symbols": 0.4,
}


class _Level(NamedTuple):
    most_gadgets: int
    choices: int  # inputs and free latches
    lanes: int  # states times input vectors


_LEVELS = {"easy": _Level(2, 4, 500), "medium": _Level(4, 6, 6000), "hard": _Level(5, 7, 20_000)}


class Circuits(Generator):
    def generate(self, request: Request) -> list[Task]:
        make = partial(make_task, str(request.seed), request.difficulty, request.skipped)
        return request.distinct_tasks(make, _WORTH_A_POOL)

    def task_at(self, request: Request, index: int) -> Task:
        return make_task(str(request.seed), request.difficulty, request.skipped, index)

    def small(self, request: Request) -> Iterator[Task]:
        for index in itertools.count():
            if _stretch_at("medium", index, request.skipped) is None:
                yield make_task(str(request.seed), "medium", request.skipped, index)

    def still_probes(self, shape: str, model: Circuit) -> bool:
        return still_probes(shape, model)

    def sizes(self) -> dict[str, dict[str, int | None]]:
        return {
            name: {"most_gadgets": level.most_gadgets, "stretched_sizes": len(_stretches(name))}
            for name, level in _LEVELS.items()
        }


@cache
def _stretches(difficulty: str) -> list[tuple[str, int]]:
    """The smaller sizes of every dimension come first, so that a small set has some of each."""
    if difficulty == "easy":
        return []
    sizes = {name: [*each.sizes, *(each.harder if difficulty == "hard" else ())] for name, each in STRETCHES.items()}
    ranked = [(rank, name, size) for name, own in sizes.items() for rank, size in enumerate(own)]
    return [*((name, size) for _, name, size in sorted(ranked)), ("many_levels", _HUGE_CHAIN)]


def _stretch_at(difficulty: str, index: int, skipped: Collection[str]) -> tuple[str, int] | None:
    stretches, (turn, place) = _stretches(difficulty), divmod(index // 2, _STRETCH_EVERY)
    if not stretches or place != _STRETCH_EVERY - 1:
        return None
    shape, size = stretches[turn % len(stretches)]
    is_left_out = STRETCHES[shape].needs in skipped or (size == _HUGE_CHAIN and index % 2 == 0)
    return None if is_left_out else (shape, size)


def _features(stream: Stream, needed: Collection[str], skipped: Collection[str]) -> set[str]:
    drawn = {name for name, share in _SHARES.items() if stream.chance(share)}
    return (drawn | set(needed) | ({"ascii"} if "binary" in skipped else set())) - set(skipped)


def make_task(seed: str, difficulty: str, skipped: Collection[str], index: int, retry: int = 0) -> Task:
    stream, violated = Stream("circuits-v1", seed, difficulty, index, retry), index % 2 == 1
    stretch = _stretch_at(difficulty, index, skipped)
    shapes = [name for name in GADGETS if "constraints" not in skipped or name not in NEED_CONSTRAINTS]
    pair = index // 2
    shape = stretch[0] if stretch else shapes[(pair - pair // _STRETCH_EVERY) % len(shapes)]
    while True:
        if stretch:
            circuit, key = _stretched(stream, *stretch, violated, skipped)
        else:
            circuit, key = _small(stream, shape, _LEVELS[difficulty], violated, skipped)
        if circuit and key and key.violated == violated:
            task_id = f"circuit_{hashlib.sha256(circuit.source).hexdigest()[:14]}"
            return Task.of_circuit(task_id, shape, difficulty, seed, circuit, key, {HINT: hint(shape)})


def _small(
    stream: Stream, shape: str, level: _Level, violated: bool, skipped: Collection[str]
) -> tuple[Circuit | None, Key | None]:
    """Labelled by a search of the circuit as it is finally numbered."""
    needed = ["constraints"] if shape in NEED_CONSTRAINTS else []
    if shape in ABOUT_RESETS:
        needed = ["free-latches", "one-resets", "reset-functions"]
    features = _features(stream, needed, skipped)
    is_wide = stream.chance(0.25)
    choices = _WIDE_INPUTS + 1 if is_wide else stream.pick([0, 2, *[level.choices] * 10])
    sketch, lanes = Sketch(stream, features, choices), level.lanes * (4 if is_wide else 1)
    unfit = NEVER_BESIDE_ANOTHER if "constraints" in features else NEED_CONSTRAINTS
    others = [name for name in GADGETS if name not in unfit]
    names = [shape, *(stream.pick(others) for _ in range(stream.between(0, level.most_gadgets - 1)))]
    goals = [GADGETS[name](sketch) for name in names]
    kept = [ballast(sketch, _WIDE_INPUTS)] if is_wide else []
    sketch.constraints = stream.shuffled(sketch.constraints)
    try:
        if not choose_bad_signals(sketch, goals, violated, lanes, kept):
            return None, None
    except TooLarge:
        return None, None
    circuit = spelt(stream, sketch.circuit(is_shuffled=True)[0], features)
    return circuit, searched_key(circuit, 2 * lanes)


def _stretched(
    stream: Stream, shape: str, size: int, violated: bool, skipped: Collection[str]
) -> tuple[Circuit | None, Key | None]:
    stretch = STRETCHES[shape]
    features = _features(stream, [stretch.needs], skipped)
    if shape == "many_levels" and size >= _LONG_DIFFERENCES and "binary" not in skipped:
        features.discard("ascii")
    sketch = Sketch(stream, features, size if stretch.has_size_in_choices else 3)
    known = stretch.build(sketch, size, violated)
    circuit, moved = sketch.circuit(is_shuffled=stream.chance(0.5))
    circuit = spelt(stream, circuit, features)
    if known is None:
        return circuit, searched_key(circuit, _STRETCHED_LANES)
    return circuit, _witnessed(circuit, known, moved) if violated else _certified(circuit)


def _witnessed(circuit: Circuit, known: Known, moved: list[int]) -> Key:
    lines = ["".join(map(str, circuit.resets))]
    for frame in known.frames:
        ones = {moved[literal] for literal in frame}
        lines.append("".join("1" if 2 * variable in ones else "0" for variable in range(1, circuit.inputs + 1)))
    witness = Witness(lines).text()
    if not (replayed := replay_witness(circuit, witness)).valid:
        raise Fault(f"a generated witness doesn't replay: {replayed.reason}")
    return witness_key(witness, replayed)


def _certified(circuit: Circuit) -> Key:
    """Its property is inductive, so it is its own certificate. Z3 must not decide what a seed gives."""
    certificate = to_ascii(replace(circuit, symbols={}, comments=()))
    if not (checked := check_certificate(circuit, certificate)).valid:
        raise Fault(f"a generated certificate doesn't check: {checked.reason}")
    return Key(False, evidence=Evidence(certificate=certificate))
