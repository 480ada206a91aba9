"""Reads what an AIGER checker wrote: its verdict, and its witness, certificate or invariant."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from ...basics.limits import CERTIFICATE_VARIABLES, PROOF_CUBES, TRACE_STEPS
from ...basics.text import count, show
from ..machine.evidence.cubes import write_cube
from ..machine.formats.aiger import Encoding
from ..machine.formats.entries import Entry, follow, unanswered
from .model import Circuit
from .plain import Cubes, PlainCircuit

_STANDARD = re.compile(r"^([012])[ \t]*\n(?:b[0-9]+[ \t]*)+$", re.MULTILINE)
_VIOLATED, _SAFE, _UNKNOWN = "1", "0", "2"
_BARE_STATUS = {"0": _SAFE, "unsat": _SAFE, "1": _VIOLATED, "sat": _VIOLATED, "2": _UNKNOWN, "unknown": _UNKNOWN}
# The first that appears decides. A bounded search that ran out comes last, since another engine may follow it.
_ABC_PHRASES = (
    ("was asserted in frame|Networks are not equivalent", _VIOLATED),
    ("Property UNDECIDED|Networks are UNDECIDED", _UNKNOWN),
    ("Property proved|Networks are equivalent|miter is proved unreachable|Explored all reachable states", _SAFE),
    ("No output (?:asserted|failed) in|did not assert POs", _UNKNOWN),
)
_UNDECIDED = "answered unknown: the checker could not decide"
_ABC_END = "# DONE"
_LATCH_NAME = re.compile(r"[a-z_]*([0-9]{1,7})")


def read_result(encoding: Encoding, stdout: str, files: Sequence[str]) -> Entry | None:
    """`files` are the texts that the checker left in its folder. None if it gave no verdict that we can read."""
    texts = [text.replace("\r\n", "\n") for text in (stdout, *files)]
    status, witness = _status(texts)
    if status == _UNKNOWN:
        return unanswered(_UNDECIDED)
    if status == _SAFE:
        if (cubes := _invariant(texts, encoding.latches)) is None or _certificate(texts):
            return {"violated": False} | _certificate(texts)
        values = (dict(_cube(encoding, cube)) for cube in cubes)
        forbid = [write_cube(encoding.machine, cube) for cube in values if all(cube.values())]
        return {"violated": False, "proof": {"forbid": forbid}}
    problem = ""
    for lines in [_lines(witness[1]) or [""]] if witness else _bare_witnesses(texts):
        if not (problem := _misfit(encoding, lines)):
            return follow(encoding.machine, (int(vector.replace("x", "0")[::-1], 2) for vector in lines[1:-1]))
    if status != _VIOLATED:
        return None
    return {"violated": True} | ({"witness_error": problem} if problem else {})


def read_circuit_result(circuit: Circuit, stdout: str, files: Sequence[str], is_plain: bool) -> Entry | None:
    """With `is_plain`, the checker was given the circuit as a `PlainCircuit`."""
    texts, plain = [text.replace("\r\n", "\n") for text in (stdout, *files)], PlainCircuit(circuit)
    status, witness = _status(texts)
    if status == _UNKNOWN:
        return unanswered(_UNDECIDED)
    if status == _SAFE:
        # Where the two differ only by latches that come last, an invariant of one is an invariant of the other.
        fits = is_plain or not (circuit.constraints or any(reset > 1 for reset in circuit.resets))
        cubes = _invariant(texts, plain.latches if is_plain else circuit.latches) if fits else None
        return {"violated": False} | (
            _certificate(texts) or ({} if cubes is None else {"certificate": plain.certificate(cubes)})
        )
    if witness:
        return {"violated": True, "witness": witness[0] + "\n" + witness[1].partition(".")[0] + ".\n"}
    for start, *vectors in _bare_witnesses(texts):
        if not vectors and status != _VIOLATED:  # a lone digit in a file claims nothing
            continue
        if is_plain and vectors and all(len(vector) == plain.inputs for vector in vectors):
            return {"violated": True, "witness": plain.witness(vectors)}
        # ABC writes 0 for each latch that it kept, whatever its reset.
        first = start if start.strip("0") else "x" * circuit.latches
        return {"violated": True, "witness": "\n".join([first, *vectors, ".", ""])}
    return {"violated": True} if status == _VIOLATED else None


def _certificate(texts: list[str]) -> Entry:
    return next(({"certificate": text} for text in texts[1:] if text.startswith("aag ")), {})


def _bare_witnesses(texts: list[str]) -> Iterator[list[str]]:
    """Those with no status, as ABC writes them."""
    for lines in map(_lines, [*texts[1:], _abc_witness(texts[0])]):
        if lines and not any(line.strip("01x") for line in lines):
            yield lines


def _status(texts: list[str]) -> tuple[str | None, tuple[str, str] | None]:
    """With a standard witness's two opening lines, and the rest."""
    lines = [line.strip().lower().removeprefix("s ").removesuffix("isfiable") for line in texts[0].split("\n")]
    in_words = {_BARE_STATUS.get(line) for line in lines if line.isalpha()} - {None}
    for text in texts:
        if found := _STANDARD.search(re.sub(r"(?m)^c.*\n", "", text)):
            if in_words and found[1] not in in_words:  # what it tells its users is what counts
                break
            return found[1], (found[0], found.string[found.end() + 1 :])
    for phrase, status in _ABC_PHRASES:
        if re.search(phrase, texts[0]):
            return status, None
    # Lines that disagree are data, such as a witness's bits.
    alone = in_words or set(map(_BARE_STATUS.get, lines)) - {None}
    return alone.pop() if len(alone) == 1 and (in_words or _ABC_END not in texts[0]) else None, None


def _abc_witness(stdout: str) -> str:
    """The bits before ABC's closing mark, from among its messages."""
    before, mark, _ = stdout.partition(_ABC_END)
    bits = takewhile(lambda line: not line.strip("01x"), reversed(before.split("\n")))
    return "\n".join(reversed(list(bits))) if mark else ""


def _lines(witness: str) -> list[str]:
    """Initial latches, then one input vector per state. Debian's ABC glues its closing mark to the last."""
    lines = [line.partition("#")[0].strip() for line in witness.partition("\n.")[0].split("\n", TRACE_STEPS + 4)]
    return list(filter(None, lines))


def _misfit(encoding: Encoding, lines: list[str]) -> str:
    """The first line may have any length, since a checker that merged latches lists fewer."""
    if len(lines) == 1 and encoding.machine.is_bad(encoding.machine.initial):  # it may have kept no latch at all
        return ""
    if lines[0].strip("0x"):
        return f"its first line is {show(lines[0])}, but every latch starts at 0"
    for frame, vector in enumerate(lines[1:]):
        if len(vector) != encoding.inputs or vector.strip("01x"):
            return f"frame {frame:,} is {show(vector)}, but the model has {count(encoding.inputs, 'input')}"
    return "" if lines[1:] else "it has no frames"


def _invariant(texts: list[str], latches: int) -> Cubes | None:
    return next((found for text in texts if (found := _cubes(text, latches)) is not None), None)


def _cubes(text: str, most_latches: int) -> Cubes | None:
    # Past a proof's limit, so that the checker can say that it is too large, and up to what a certificate may hold.
    most_cubes = max(2 * PROOF_CUBES, CERTIFICATE_VARIABLES // max(1, most_latches))
    rows = [line.split() for line in text.split("\n", most_cubes)[:most_cubes]]
    header = {row[0]: row[1:] for row in rows if row and row[0].startswith(".")}
    if ".i" not in header or ".e" not in header:
        return None
    names = [_LATCH_NAME.fullmatch(name) for name in header.get(".ilb", [])]
    latches = [int(name[1]) for name in names if name]
    patterns = [row[0] for row in rows if len(row) == 2 and row[1] == "1" and not row[0].strip("01-")]
    if any(len(pattern) != len(latches) for pattern in patterns) or any(at >= most_latches for at in latches):
        return None
    return [dict(zip(latches, pattern, strict=True)) for pattern in patterns]


def _cube(encoding: Encoding, bits: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """For each field whose latches are named, the values that agree with them."""
    for field, (offset, width) in enumerate(zip(encoding.offsets, encoding.widths, strict=True)):
        own = [bits.get(offset + place, "-") for place in range(width)]
        cared = sum(1 << place for place, bit in enumerate(own) if bit != "-")
        wanted = sum(1 << place for place, bit in enumerate(own) if bit == "1")
        codes = range(len(encoding.machine.codes[field]))
        if cared:
            yield field, sum(1 << code for code in codes if encoding.stored(field, code) & cared == wanted)
