"""The text of AIGER witnesses and of ABC's invariants, read without the circuit that they are about."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..basics.limits import CERTIFICATE_VARIABLES, PROOF_CUBES

Invariant = Sequence[Mapping[int, str]]  # the cubes that it excludes; each gives "0", "1" or "-" for some latches
VIOLATED, SAFE, UNKNOWN = "1", "0", "2"
_PROPERTIES = re.compile(r"(?:b[0-9]{1,9}[ \t]*)+")
_LATCH_NAME = re.compile(r"[a-z_]*([0-9]{1,7})")


class Witness(NamedTuple):
    """One block of a result. A bare one, as ABC writes it, has only lines."""

    lines: Sequence[str]  # the latches' first values, then the inputs of each frame
    status: str | None = None
    properties: Sequence[int] = ()

    def text(self) -> str:
        names = " ".join(f"b{index}" for index in self.properties)
        return "\n".join([*([self.status, names] if self.status else []), *self.lines, ".", ""])


def _lines(text: str) -> list[str]:
    """Debian's ABC glues a closing comment to the last."""
    lines = text.removesuffix("\n").split("\n")
    return [line.partition("#")[0].strip() for line in lines if not line.startswith(("c", "#"))]


def _up_to_dot(lines: list[str], start: int) -> list[str]:
    return lines[start : lines.index(".", start)] if "." in lines[start:] else lines[start:]


def blocks_in(text: str) -> Iterator[Witness]:
    """Each starts with a status and the properties that it is about. A checker's other messages may lie between."""
    if not re.search(r"(?m)^\s*b[0-9]", text):
        return
    lines = _lines(text)
    for at in range(1, len(lines)):
        if lines[at - 1] in (VIOLATED, SAFE, UNKNOWN) and _PROPERTIES.fullmatch(lines[at]):
            body = _up_to_dot(lines, at + 1) if lines[at - 1] == VIOLATED else []
            yield Witness(body, lines[at - 1], [int(index) for index in re.findall("[0-9]+", lines[at])])


def deciding_block(blocks: Sequence[Witness]) -> Witness | None:
    """A checker may give a result for each property. Any witness decides, and then any that is unknown."""
    return min(blocks, key=lambda block: (VIOLATED, UNKNOWN, SAFE).index(block.status or ""), default=None)


def bare_witness(text: str) -> Witness:
    return Witness(_up_to_dot(_lines(text), 0))


def read_invariant(text: str) -> Invariant | None:
    """From a PLA file whose inputs are named after the latches."""
    width = re.search(r"(?m)^\s*\.i\s+([0-9]{1,7})", text)
    if not width:
        return None
    # Past a proof's limit, so that the checker can say that it is too large, and up to what a certificate may hold.
    most_cubes = max(2 * PROOF_CUBES, CERTIFICATE_VARIABLES // max(1, int(width[1])))
    rows = [line.split() for line in text.split("\n", most_cubes)[:most_cubes]]
    header = {row[0]: row[1:] for row in rows if row and row[0].startswith(".")}
    latches = [int(name[1]) for name in map(_LATCH_NAME.fullmatch, header.get(".ilb", [])) if name]
    patterns = [row[0] for row in rows if len(row) == 2 and row[1] == "1" and not row[0].strip("01-")]
    if ".e" not in header or any(len(pattern) != len(latches) for pattern in patterns):
        return None
    return [dict(zip(latches, pattern, strict=True)) for pattern in patterns]


def invariant_over(latches: int, candidates: Sequence[Invariant]) -> Invariant | None:
    """The first that names no latch beyond these."""
    return next((cubes for cubes in candidates if not cubes or max(cubes[0], default=-1) < latches), None)
