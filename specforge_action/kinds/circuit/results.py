"""What an AIGER checker found, as evidence about the circuit that it was given."""

import contextlib

from ...basics.errors import InputError
from ...basics.limits import CERTIFICATE_VARIABLES
from ...documents.aiger_results import Witness, invariant_over
from ..answer import Entry
from ..translation import ToolResult
from .model import Circuit
from .plain import PlainCircuit
from .reader import read_aiger
from .writer import to_ascii


def lift(circuit: Circuit, is_plain: bool, result: ToolResult) -> Entry | None:
    """With `is_plain`, the checker was given the circuit as a `PlainCircuit`."""
    if result.violated is False:
        return {"violated": False} | _certificate(circuit, is_plain, result)
    for witness in result.witnesses:
        if witness.status:
            return {"violated": True, "witness": witness.text()}
        start, *vectors = filter(None, witness.lines)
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
    # Where the two differ only by latches that come last, an invariant of one is an invariant of the other.
    if not is_plain and (circuit.constraints or any(reset > 1 for reset in circuit.resets)):
        return {}
    plain = PlainCircuit(circuit)
    cubes = invariant_over(plain.latches if is_plain else circuit.latches, result.invariants)
    return {} if cubes is None else {"certificate": plain.certificate(cubes)}


def _whole_witness(circuit: Circuit, is_plain: bool, start: str, vectors: list[str]) -> Witness:
    plain = PlainCircuit(circuit)
    if is_plain and vectors and all(len(vector) == plain.inputs for vector in vectors):
        return plain.witness(vectors)
    # ABC writes 0 for each latch that it kept, whatever its reset.
    return Witness([start if start.strip("0") else "x" * circuit.latches, *vectors])
