"""Reads what an AIGER checker wrote: a witness becomes a trace, and ABC's invariant a `forbid` proof."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..base.limits import PROOF_CUBES, TRACE_STEPS
from ..evidence.cubes import write_cube
from .aiger import Encoding
from .entries import Entry, follow, unanswered

_STANDARD = re.compile(r"^([012])[ \t]*\nb0[ \t]*$", re.MULTILINE)
_BARE_STATUS = {"0": "0", "unsat": "0", "2": "2", "unknown": "2"}
_LATCH_NAME = re.compile(r"[a-z_]*([0-9]{1,7})")


def read_result(encoding: Encoding, stdout: str, files: Sequence[str]) -> Entry | None:
    """`files` are the texts that the checker left in its folder. None if it gave no verdict that we can read."""
    texts = [text.replace("\r\n", "\n") for text in (stdout, *files)]
    status, witness = _status(texts)
    if status == "2":
        return unanswered("answered unknown: the checker could not decide")
    if status == "0":
        cubes = next((found for text in texts if (found := _invariant(encoding, text)) is not None), None)
        return {"violated": False} | ({} if cubes is None else {"proof": {"forbid": cubes}})
    for text in [witness] if witness is not None else texts[1:]:
        if (numbers := _rule_numbers(encoding, text)) is not None:
            return follow(encoding.machine, numbers)
    return {"violated": True} if status == "1" else None


def _status(texts: list[str]) -> tuple[str | None, str | None]:
    for text in texts:
        if found := _STANDARD.search(re.sub(r"(?m)^c.*\n", "", text)):
            return found[1], found.string[found.end() + 1 :]
    for phrase, status in (("was asserted in frame", "1"), ("Property UNDECIDED", "2"), ("Property proved", "0")):
        if phrase in texts[0]:
            return status, None
    return _BARE_STATUS.get(texts[0].strip().lower()), None


def _rule_numbers(encoding: Encoding, text: str) -> list[int] | None:
    """Initial latches, then one input vector per state. Debian's ABC glues `# DONE` to the last."""
    lines = [line.partition("#")[0].strip() for line in text.partition("\n.")[0].split("\n", TRACE_STEPS + 4)]
    start, *vectors = [line for line in lines if line] or [""]
    if not vectors or len(start) != encoding.latches or start.strip("0x"):
        return None
    if any(len(vector) != encoding.inputs or vector.strip("01x") for vector in vectors):
        return None
    return [int(vector.replace("x", "0")[::-1], 2) for vector in vectors[:-1]]


def _invariant(encoding: Encoding, text: str) -> list[dict[str, Any]] | None:
    rows = [line.split() for line in text.split("\n", PROOF_CUBES + 20)]
    header = {row[0]: row[1:] for row in rows if row and row[0].startswith(".")}
    if ".i" not in header or ".e" not in header:
        return None
    names = [_LATCH_NAME.fullmatch(name) for name in header.get(".ilb", [])]
    latches = [int(name[1]) for name in names if name]
    patterns = [row[0] for row in rows if len(row) == 2 and row[1] == "1" and not row[0].strip("01-")]
    if any(len(pattern) != len(latches) for pattern in patterns) or any(at >= encoding.latches for at in latches):
        return None
    cubes = (dict(_cube(encoding, dict(zip(latches, pattern, strict=True)))) for pattern in patterns)
    return [write_cube(encoding.machine, cube) for cube in cubes if all(cube.values())]


def _cube(encoding: Encoding, bits: dict[int, str]) -> Iterator[tuple[int, int]]:
    """For each field whose latches are named, the values that agree with them."""
    for field, (offset, width) in enumerate(zip(encoding.offsets, encoding.widths, strict=True)):
        own = [bits.get(offset + place, "-") for place in range(width)]
        cared = sum(1 << place for place, bit in enumerate(own) if bit != "-")
        wanted = sum(1 << place for place, bit in enumerate(own) if bit == "1")
        codes = range(len(encoding.machine.codes[field]))
        if cared:
            yield field, sum(1 << code for code in codes if encoding.stored(field, code) & cared == wanted)
