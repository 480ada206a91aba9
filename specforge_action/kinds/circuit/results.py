"""What an AIGER checker found, as evidence about the circuit that it was given."""

import contextlib

from ...basics.causes import Cause
from ...basics.errors import InputError
from ...basics.limits import CERTIFICATE_VARIABLES
from ...documents.aiger_results import Witness, invariant_over
from ..answer import Entry, unanswered
from ..translation import ToolResult
from .builder import FALSE, TRUE
from .evidence.certificate import check_certificate
from .evidence.simulation import replay_witness
from .model import Circuit
from .plain import PlainCircuit
from .reader import read_aiger
from .writer import to_ascii


def lift(circuit: Circuit, is_plain: bool, result: ToolResult) -> Entry | None:
    """With `is_plain`, the checker was given the circuit as a `PlainCircuit`."""
    if result.violated is False:
        if not is_plain and result.proved is not None and (left := set(range(len(circuit.bad))) - set(result.proved)):
            return unanswered(Cause.ANSWERED_UNKNOWN, f"the checker gave no result for {circuit.name('b', min(left))}")
        return {"violated": False} | _certificate(circuit, is_plain, result)
    if claims := [witness.text() for witness in result.witnesses if witness.status]:
        # Each is a claim, so one that doesn't replay is not made good by another.
        false_claims = (text for text in claims[1:] if not replay_witness(circuit, text).valid)
        return {"violated": True, "witness": next(false_claims, claims[0])}
    if result.violated and result.frames and not (is_plain or circuit.inputs or circuit.free_latches):
        return {"violated": True, "witness": Witness(["x" * circuit.latches, *[""] * result.frames]).text()}
    for witness in result.witnesses:
        start, *vectors = filter(None, witness.lines)
        if not witness.lines[0] and len(vectors) + 1 == result.frames:  # its preprocessing left no latch
            start, vectors = "", [start, *vectors]
        elif result.violated and not (is_plain or circuit.latches):  # the first line is empty, or a dummy latch's
            start, vectors = "", [line for line in (start, *vectors) if len(line) == circuit.inputs]
        if vectors or result.violated:  # a lone digit in a file claims nothing
            return {"violated": True, "witness": _whole_witness(circuit, is_plain, start, vectors).text()}
    return {"violated": True} if result.violated else None


def certificate_text(data: bytes) -> str:
    """Some checkers write a binary certificate, whatever the path's suffix."""
    with contextlib.suppress(InputError):
        if data.startswith(b"aig "):
            circuit = read_aiger(data, "the certificate")
            if circuit.variables <= CERTIFICATE_VARIABLES:
                return to_ascii(circuit)
    return data.decode("latin-1").replace("\r\n", "\n")


def _certificate(circuit: Circuit, is_plain: bool, result: ToolResult) -> Entry:
    if result.certificate:
        return {"certificate": certificate_text(result.certificate)}
    plain = PlainCircuit(circuit)
    if is_plain or not (circuit.constraints or any(reset > 1 for reset in circuit.resets)):
        # The two differ only by latches that come last, so an invariant of one is an invariant of the other.
        cubes = invariant_over(plain.latches if is_plain else circuit.latches, result.invariants)
        return {} if cubes is None else {"certificate": plain.certificate(cubes)}
    # The checker rewrote the circuit itself, and may have added a latch for "started" or for "a constraint failed".
    # That is only a guess, so a certificate that doesn't check is not held against it.
    if (cubes := invariant_over(plain.latches, result.invariants)) is not None:
        for added in ((FALSE, FALSE), (TRUE, FALSE), (FALSE, TRUE)):
            if check_certificate(circuit, certificate := plain.certificate(cubes, added)).valid:
                return {"certificate": certificate}
    return {}


def _whole_witness(circuit: Circuit, is_plain: bool, start: str, vectors: list[str]) -> Witness:
    plain, widths = PlainCircuit(circuit), set(map(len, vectors))
    # ABC's `undc` adds an input for each free latch, after the real ones, just as the plain circuit does.
    may_have_added_inputs = is_plain or (circuit.free_latches and not circuit.computed_latches)
    if may_have_added_inputs and widths == {plain.inputs}:
        return plain.witness(vectors)
    # ABC writes 0 for each latch that it kept, whatever its reset.
    return Witness([start if start.strip("0") else "x" * circuit.latches, *vectors])
