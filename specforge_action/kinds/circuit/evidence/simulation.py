"""Replays an AIGER witness on a circuit."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ....basics.limits import SIMULATION_WORK, TRACE_STEPS
from ....basics.text import count, listing, show
from ....documents.aiger_results import VIOLATED, bare_witness, blocks_in, deciding_block
from ...checked import Checked, Refusal, StepRow, Steps
from ..model import Circuit

_KEPT_FRAMES, _MOST_SIGNALS = 300, 12
_UNREADABLE = "the witness can't be read"
_NO_WITNESS = Checked("missing", "no witness", "claims a violation but gives no witness")


class _Witness(NamedTuple):
    claimed: Sequence[int]  # bad signals; with none, any will do
    start: str
    vectors: Sequence[str]


class Frames(Steps):
    """A frame's inputs lead out of its state, not into it."""

    columns = ("Frame", "Inputs at 1", "Changed latches")

    def __init__(self, rows: list[StepRow]) -> None:
        self._rows = rows

    def rows(self, last: int, most_names: int = _MOST_SIGNALS) -> list[StepRow]:
        return self._rows[-last:] if last else []


def replay_witness(circuit: Circuit, text: Any) -> Checked:
    return _replay(circuit, text)._replace(part="witness")


def _replay(circuit: Circuit, text: Any) -> Checked:
    if text is None:
        return _NO_WITNESS
    try:
        witness = _read(circuit, text)
    except Refusal as refusal:
        return Checked("wrong", refusal.cause, f"{refusal.cause}: {refusal.reason}")
    if len(witness.vectors) > TRACE_STEPS or len(witness.vectors) * circuit.variables > SIMULATION_WORK:
        limit = f"{TRACE_STEPS:,} frames, or {SIMULATION_WORK:,} frames times variables"
        return Checked("over_limit", "the witness is too long", f"the witness is past the limit of {limit}")
    seen: deque[tuple[int, str, bytes]] = deque(maxlen=_KEPT_FRAMES + 1)
    unreached = set(witness.claimed)
    try:
        for frame, values in enumerate(_simulate(circuit, witness)):
            latches = bytes(values[circuit.latch_literal(0) : circuit.latch_literal(circuit.latches) : 2])
            seen.append((frame, witness.vectors[frame], latches))
            _check_frame(circuit, frame, values)
            reached = [index for index, literal in enumerate(circuit.bad) if values[literal]]
            unreached.difference_update(reached)
            if reached and not unreached:
                reason = f"{circuit.name('b', reached[0])} is set in frame {frame:,}"
                return Checked("valid", reason=reason, length=frame + 1, steps=_frames(circuit, seen, True))
        what = f"{circuit.name('b', min(unreached))} is never" if unreached else "no bad signal is ever"
        raise Refusal("the witness reaches no bad state", f"{what} set, up to its last frame, {seen[-1][0]:,}")
    except Refusal as refusal:
        return Checked(
            "wrong", refusal.cause, f"{refusal.cause}: {refusal.reason}", steps=_frames(circuit, seen, False)
        )


def frames_of(circuit: Circuit, text: str) -> Iterator[list[int]]:
    """The value of every literal in each frame of a witness that replays, up to its first bad one."""
    for values in _simulate(circuit, _read(circuit, text)):
        yield values
        if any(values[literal] for literal in circuit.bad):
            return


def _read(circuit: Circuit, text: Any) -> _Witness:
    if not isinstance(text, str):
        raise Refusal(_UNREADABLE, f"it is {show(text)}, not text")
    block = deciding_block(list(blocks_in(text))) or bare_witness(text)
    claimed, lines = block.properties, list(block.lines)
    if block.status not in (None, VIOLATED) or any(line.startswith(("b", "j")) for line in lines[1:2]):
        raise Refusal(_UNREADABLE, 'it must start with a line "1", and then the bad signals, as in "b0"')
    if claimed and max(claimed) >= len(circuit.bad):
        has = count(len(circuit.bad), "bad signal")
        raise Refusal(_UNREADABLE, f"it names b{max(claimed)}, but the circuit has {has}")
    if not circuit.latches and any(lines[:1]):  # the empty line was left out
        lines.insert(0, "")
    start, *vectors = lines or [""]
    vectors = list(filter(None, vectors)) if circuit.inputs else vectors
    if len(start) != circuit.latches or start.strip("01x"):
        raise Refusal(_UNREADABLE, f"its first state is {show(start)}, but must have {_digits(circuit.latches)}")
    for frame, vector in enumerate(vectors):
        if len(vector) != circuit.inputs or vector.strip("01x"):
            raise Refusal(_UNREADABLE, f"frame {frame:,} is {show(vector)}, but must have {_digits(circuit.inputs)}")
    if not vectors:
        raise Refusal(_UNREADABLE, "it has no frames; a bad first state needs one")
    return _Witness(claimed, start, vectors)


def _digits(size: int) -> str:
    return f"{count(size, 'character')}, each 0, 1 or x"


def _simulate(circuit: Circuit, witness: _Witness) -> Iterator[list[int]]:
    """The value of every literal, in each frame. An x may be anything, so it is taken as 0, or as the latch's reset."""
    state = [
        int(bit == "1" or (bit == "x" and reset == 1)) for bit, reset in zip(witness.start, circuit.resets, strict=True)
    ]
    pairs = ((0, 1), (1, 0))
    for vector in witness.vectors:
        values = [0, 1]
        for bit in vector:
            values += pairs[bit == "1"]
        for value in state:
            values += pairs[value]
        for left, right in zip(circuit.left, circuit.right, strict=True):
            values += pairs[values[left] & values[right]]
        yield values
        state = [values[literal] for literal in circuit.nexts]


def _check_resets(circuit: Circuit, values: list[int]) -> None:
    for index, reset in enumerate(circuit.resets):
        if values[circuit.latch_literal(index)] != values[reset]:
            reason = f"in frame 0, {circuit.name('l', index)} is {values[reset] ^ 1}, but it resets to {values[reset]}"
            raise Refusal("the witness doesn't start at reset", reason)


def _check_frame(circuit: Circuit, frame: int, values: list[int]) -> None:
    if frame == 0:
        _check_resets(circuit, values)
    for index, literal in enumerate(circuit.constraints):
        if not values[literal]:
            raise Refusal("the witness breaks a constraint", f"in frame {frame:,}, {circuit.name('c', index)} is 0")


def _frames(circuit: Circuit, seen: Sequence[tuple[int, str, bytes]], ends_well: bool) -> Frames:
    rows, before = [], bytes(circuit.latches)
    for frame, vector, latches in seen:
        inputs = [circuit.short_name("i", index) for index, bit in enumerate(vector) if bit == "1"]
        changes = [
            f"{circuit.short_name('l', index)}" + (f": {old} → {new}" if frame else " = 1")
            for index, (old, new) in enumerate(zip(before, latches, strict=True))
            if old != new
        ]
        change = listing(changes, _MOST_SIGNALS) or ("no change" if frame else "every latch is 0")
        rows.append(
            StepRow(frame, listing(inputs, _MOST_SIGNALS) or "(no input)", change, ends_well or frame < seen[-1][0])
        )
        before = latches
    return Frames(rows[-_KEPT_FRAMES:])
