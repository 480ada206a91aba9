"""A circuit's answer key: from a witness, a certificate or an exhaustive search."""

from typing import NamedTuple

from ...basics.errors import Fault
from ..answer import Entry
from ..checked import Checked
from ..key import Key
from .builder import GateBuilder
from .evidence.exhaustive import TooLarge, layers, search, successors
from .evidence.simulation import replay_witness
from .model import Circuit
from .plain import with_invariant

# A comment that makes a kept file bring its label. Nothing is taken from it but the wish for a search.
LABEL_MARK = "specforge-action labels this circuit by searching it"
_QUICK_LANES, _QUICK_GATES = 1 << 15, 3000
_MOST_LANES, _THOROUGH_GATES = 1 << 21, 20_000_000


class Evidence(NamedTuple):
    witness: str | None = None
    replayed: Checked | None = None  # that witness
    certificate: str | None = None  # most are only worked out when asked for


def witness_key(witness: str, replayed: Checked, states: int | None = None) -> Key:
    return Key(True, evidence=Evidence(witness, replayed), states=states, steps=replayed.length - 1)


def searched_key(circuit: Circuit, most_lanes: int) -> Key | None:
    """None if the circuit is too large."""
    try:
        witness, states = search(circuit, most_lanes)
    except TooLarge:
        return None
    if witness is None:
        return Key(False, evidence=Evidence(), states=max(1, states))
    replayed = replay_witness(circuit, witness.text())
    if not replayed.valid:
        raise Fault(f"a search found a witness that doesn't replay: {replayed.reason}")
    return witness_key(witness.text(), replayed, max(1, states))


def quickly_searched_key(circuit: Circuit) -> Key | None:
    """Within about a second. A layer may have one state only, and costs a pass over every gate."""
    states = _QUICK_GATES * 1000 // max(_QUICK_GATES, circuit.variables)
    return searched_key(circuit, min(_QUICK_LANES, states << min(circuit.inputs, 15)))


def thoroughly_searched_key(circuit: Circuit) -> Key | None:
    """For a file that we wrote."""
    states = _THOROUGH_GATES // max(1, circuit.variables)
    return searched_key(circuit, min(_MOST_LANES, states << min(circuit.inputs, 15)))


def evidence_entry(circuit: Circuit, key: Key, with_proof: bool) -> Entry:
    evidence: Evidence = key.evidence or Evidence()
    if key.violated:
        return {"witness": evidence.witness} if evidence.witness else {}
    if evidence.certificate or (with_proof and key.states):
        return {"certificate": evidence.certificate or _reachable_states(circuit)}
    return {}


def _reachable_states(circuit: Circuit) -> str:
    states = sorted({state for layer in layers(circuit, _MOST_LANES) for state, _ in successors(circuit, layer)})

    def is_unreachable(graph: GateBuilder) -> int:
        return graph.any(graph.equals(graph.latches, state) for state in states) ^ 1

    return with_invariant(circuit, is_unreachable)
