"""Ways to make a circuit smaller or its file plainer. Each gives candidates, boldest first, and knows no solver."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice, permutations, product

from ...chunks import chunks
from ...key import Key
from ..evidence.simulation import frames_of
from ..key import LABEL_MARK
from ..model import SHORTEST_HEADER, Circuit, Spelling, unless_in_order
from ..writer import written
from .rebuild import Rebuilt, keeping_signals, rebuilt, without_gaps

_FEW = 40  # variables, below which the costlier edits are tried
_NEAREST = 30  # variables


class Draft:
    """Made only when it is looked at, since that takes a pass over the circuit."""

    def __init__(self, make: Callable[[], Circuit | Rebuilt], skipped_frames: int = 0) -> None:
        self._make, self.skipped_frames = make, skipped_frames

    @cached_property
    def made(self) -> Rebuilt:
        made = self._make()
        return made if isinstance(made, Rebuilt) else Rebuilt(made, range(made.inputs), range(made.latches))

    @cached_property
    def written(self) -> Circuit:
        return written(self.made.circuit)


def _plain(circuit: Circuit, **changes: object) -> Draft:
    return Draft(partial(replace, circuit, **changes))


def _respelt(circuit: Circuit, **changes: object) -> Draft:
    return _plain(circuit, spelling=circuit.spelling._replace(**changes))  # type: ignore[arg-type]


def _replacing(circuit: Circuit, replaced: Mapping[int, int]) -> Iterator[Draft]:
    """A bug may lie in what a checker does with logic that nothing reads."""
    yield Draft(partial(rebuilt, circuit, replaced))
    if circuit.variables <= _FEW:
        yield Draft(partial(rebuilt, circuit, replaced, keeps_unused=True))


def _witness(key: Key) -> str | None:
    return key.evidence.witness if key.evidence else None


def size(circuit: Circuit) -> tuple[int, ...]:
    spelling = circuit.spelling
    signals = (*circuit.bad, *circuit.constraints, *spelling.outputs)
    literals = (*circuit.nexts, *circuit.resets, *circuit.left, *circuit.right, *signals)
    odd = (spelling.is_binary, spelling.numbers, spelling.gate_order, spelling.written_zeros, spelling.bad_as_outputs)
    return (
        circuit.latches + len(circuit.left),
        circuit.inputs + len(signals),
        sum(min(reset, 2) for reset in circuit.resets),
        sum(literal & 1 for literal in literals) + sum(literal > 1 for literal in literals),
        LABEL_MARK not in circuit.comments,
        sum(map(bool, odd)) + spelling.header_numbers + spelling.largest + max(spelling.numbers or [0]),
        sum(map(len, chain(circuit.symbols.values(), circuit.comments))),
    )


def plainer_file(circuit: Circuit, key: Key) -> Iterator[Draft]:
    spelling = circuit.spelling
    mark = [line for line in circuit.comments if line == LABEL_MARK]
    yield _plain(circuit, symbols={}, comments=[LABEL_MARK], spelling=Spelling(outputs=spelling.outputs))
    yield _plain(circuit, comments=[*filter(None, circuit.comments), LABEL_MARK])
    yield _plain(circuit, comments=mark)
    for places in chunks(list(circuit.symbols)):
        yield _plain(circuit, symbols={place: name for place, name in circuit.symbols.items() if place not in places})
    for field in ("numbers", "gate_order", "largest", "written_zeros", "bad_as_outputs", "is_binary"):
        yield _respelt(circuit, **{field: Spelling._field_defaults[field]})
    yield _respelt(circuit, header_numbers=SHORTEST_HEADER)
    if spelling.numbers:
        yield _respelt(circuit, numbers=unless_in_order(without_gaps(spelling.numbers)))


def drop_signals(circuit: Circuit, key: Key) -> Iterator[Draft]:
    def keeping(kind: str, indexes: Sequence[int]) -> Rebuilt:
        return rebuilt(keeping_signals(circuit, kind, indexes), {})

    yield Draft(partial(rebuilt, circuit, {}))
    for kind, signals in (("o", circuit.spelling.outputs), ("b", circuit.bad), ("c", circuit.constraints)):
        for dropped in chunks(range(len(signals))):
            kept = [index for index in range(len(signals)) if index not in dropped]
            if kept or kind != "b":
                yield Draft(partial(keeping, kind, kept))
                if circuit.variables <= _FEW:
                    yield Draft(partial(keeping_signals, circuit, kind, kept))


def _values_in_witness(circuit: Circuit, witness: str) -> tuple[list[int], set[int]]:
    """Each literal's value in the last frame, and the variables that never change."""
    frames = frames_of(circuit, witness)
    last = first = next(frames)
    steady = set(range(1, circuit.variables + 1))
    for last in frames:
        steady = {variable for variable in steady if last[2 * variable] == first[2 * variable]}
    return last, steady


def follow_the_witness(circuit: Circuit, key: Key) -> Iterator[Draft]:
    """A signal that never changes in the witness can be a constant, and the witness will still replay."""
    if not (witness := _witness(key)):
        return
    last, steady = _values_in_witness(circuit, witness)
    for variables in chunks(sorted(steady)):
        yield Draft(partial(rebuilt, circuit, {variable: last[2 * variable] for variable in variables}))


def start_later(circuit: Circuit, key: Key) -> Iterator[Draft]:
    """With the latches reset to where the witness has them. That alone is no smaller, so some become constants too."""
    if not (witness := _witness(key)) or not key.steps:
        return
    states = [values[circuit.latch_literal(0) :: 2][: circuit.latches] for values in frames_of(circuit, witness)]
    for frame in dict.fromkeys((key.steps, key.steps - 1, key.steps - 2, key.steps // 2, 1)):
        if frame > 0:
            later = states[frame : key.steps + 1]
            steady = [at for at in range(circuit.latches) if all(state[at] == later[0][at] for state in later)]
            restarted = replace(circuit, resets=later[0])
            for latches in chunks(steady):
                constants = {1 + circuit.inputs + latch: later[0][latch] for latch in latches}
                yield Draft(partial(rebuilt, restarted, constants), frame)
                if len(latches) <= len(steady) // 4:
                    break


def cut_near_the_top(circuit: Circuit, key: Key) -> Iterator[Draft]:
    """In a large circuit, a constant near a bad signal takes a whole cone away."""
    if circuit.variables <= _FEW:
        return
    nearest = [literal >> 1 for literal in (*circuit.bad, *circuit.constraints)][:_NEAREST]
    for variable in islice(nearest, _NEAREST):
        if variable > circuit.leaves:
            gate = variable - 1 - circuit.leaves
            nearest += (circuit.left[gate] >> 1, circuit.right[gate] >> 1)
        elif variable > circuit.inputs:
            nearest.append(circuit.nexts[variable - 1 - circuit.inputs] >> 1)
    for variable, constant in product(filter(None, dict.fromkeys(nearest)), (1, 0)):
        yield Draft(partial(rebuilt, circuit, {variable: constant}))


def make_constant(circuit: Circuit, key: Key) -> Iterator[Draft]:
    """Ranges of variables, halved each time."""
    for variables, constant in product(chunks(range(circuit.variables, 0, -1)), (0, 1)):
        yield from _replacing(circuit, dict.fromkeys(variables, constant))


def bypass_gates(circuit: Circuit, key: Key) -> Iterator[Draft]:
    first = circuit.leaves + 1
    for gates, operands in product(chunks(range(len(circuit.left) - 1, -1, -1)), (circuit.left, circuit.right)):
        yield from _replacing(circuit, {first + gate: operands[gate] for gate in gates})


def watch_earlier(circuit: Circuit, key: Key) -> Iterator[Draft]:
    """Another signal in place of a bad one, a constraint, a next state or a reset."""
    if circuit.variables > _FEW:
        return
    for field in ("bad", "constraints", "nexts", "resets"):
        literals = getattr(circuit, field)
        for index, literal in product(range(len(literals)), range(2 * circuit.variables + 2)):
            changed = [*literals[:index], literal, *literals[index + 1 :]]
            yield Draft(partial(rebuilt, replace(circuit, **{field: changed}), {}))  # type: ignore[arg-type]


def merge_signals(circuit: Circuit, key: Key) -> Iterator[Draft]:
    """An input or a latch in place of any other variable."""
    if circuit.variables > _FEW:
        return
    for (gone, kept), sign in product(permutations(range(circuit.variables, 0, -1), 2), (0, 1)):
        if kept <= circuit.leaves:
            yield Draft(partial(rebuilt, circuit, {gone: 2 * kept + sign}))


EDITS = (
    cut_near_the_top,
    plainer_file,
    drop_signals,
    start_later,
    follow_the_witness,
    make_constant,
    bypass_gates,
    merge_signals,
    watch_earlier,
)
