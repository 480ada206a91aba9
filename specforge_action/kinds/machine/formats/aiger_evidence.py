"""Witnesses, invariants and certificates for a machine's AIGER export, as evidence about the machine."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....basics.limits import TRACE_STEPS
from ....basics.text import count, show
from ....documents.aiger_results import VIOLATED, bare_witness, blocks_in, deciding_block, invariant_over
from ...answer import Entry
from ...checked import Checked, unusable_witness
from ...circuit.evidence.certificate import check_certificate
from ...circuit.results import certificate_text
from ...translation import ToolResult
from ..evidence.cubes import write_cube
from ..evidence.replay import replay
from ..model import Machine
from ..steps import drawable
from .aiger import Encoding, to_circuit
from .entries import follow


def check_witness(machine: Machine, text: Any) -> Checked:
    entry = None
    if isinstance(text, str):
        block = deciding_block(list(blocks_in(text)))
        if block and block.status == VIOLATED:
            entry = lift(Encoding(machine), ToolResult(True, witnesses=[block]))
        elif not block:
            entry = lift(Encoding(machine), ToolResult(None, witnesses=[bare_witness(text)]))
    if entry and "trace" in entry:
        return drawable(machine, replay(machine, entry["trace"]), "witness")
    why = entry and (entry.get("witness_error") or entry.get("error"))
    return unusable_witness(why or f"{show(text)} is no run of the model")


def check_exported_certificate(machine: Machine, text: Any) -> Checked:
    return check_certificate(to_circuit(machine), text)


def lift(encoding: Encoding, result: ToolResult) -> Entry | None:
    if result.violated is False:
        return {"violated": False} | _proof(encoding, result)
    problem = ""
    for witness in result.witnesses:
        lines = [line for line in witness.lines if line][: TRACE_STEPS + 4] or [""]
        problem = _misfit(encoding, lines)
        if not problem:
            return follow(encoding.machine, (int(vector.replace("x", "0")[::-1], 2) for vector in lines[1:-1]))
    if not result.violated:
        return None
    return {"violated": True, "witness_error": problem} if problem else {"violated": True}


def _proof(encoding: Encoding, result: ToolResult) -> Entry:
    if result.certificate:
        return {"certificate": certificate_text(result.certificate)}
    cubes = invariant_over(encoding.latches, result.invariants)
    if cubes is None:
        return {}
    values = (dict(_cube(encoding, cube)) for cube in cubes)
    return {"proof": {"forbid": [write_cube(encoding.machine, cube) for cube in values if all(cube.values())]}}


def _misfit(encoding: Encoding, lines: Sequence[str]) -> str:
    """The first line may have any length, since a checker that merged latches lists fewer."""
    if len(lines) == 1 and encoding.machine.is_bad(encoding.machine.initial):  # it may have kept no latch at all
        return ""
    if lines[0].strip("0x"):
        return f"its first line is {show(lines[0])}, but every latch starts at 0"
    for frame, vector in enumerate(lines[1:]):
        if len(vector) != encoding.inputs or vector.strip("01x"):
            return f"frame {frame:,} is {show(vector)}, but the model has {count(encoding.inputs, 'input')}"
    return "" if lines[1:] else "it has no frames"


def _cube(encoding: Encoding, bits: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """For each field whose latches are named, the values that agree with them."""
    for field, (offset, width) in enumerate(zip(encoding.offsets, encoding.widths, strict=True)):
        own = [bits.get(offset + place, "-") for place in range(width)]
        cared = sum(1 << place for place, bit in enumerate(own) if bit != "-")
        wanted = sum(1 << place for place, bit in enumerate(own) if bit == "1")
        codes = range(len(encoding.machine.codes[field]))
        if cared:
            yield field, sum(1 << code for code in codes if encoding.stored(field, code) & cared == wanted)
