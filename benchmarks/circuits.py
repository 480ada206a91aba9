"""Checking certificates and witnesses, on a row of adders."""

from collections.abc import Iterator
from functools import partial

from specforge_action.kinds.circuit.builder import GateBuilder
from specforge_action.kinds.circuit.evidence.certificate import check_certificate
from specforge_action.kinds.circuit.evidence.simulation import replay_witness
from specforge_action.kinds.circuit.model import Circuit
from specforge_action.kinds.circuit.plain import PlainCircuit
from specforge_action.kinds.circuit.reader import read_model
from specforge_action.kinds.circuit.writer import to_binary

from .measure import seconds

_WIDTH = 8


def _twin_adders(pairs: int) -> tuple[Circuit, str]:
    """Each pair adds the same inputs to two registers. Only their top bits are watched, so the proof needs the rest."""
    graph = GateBuilder(_WIDTH * pairs, 2 * _WIDTH * pairs)
    nexts = []
    for number in range(2 * pairs):
        carry, added = 0, graph.inputs[number // 2 * _WIDTH :]
        for bit, other in zip(graph.latches[number * _WIDTH :][:_WIDTH], added, strict=False):
            nexts.append(graph.differ(graph.differ(bit, other), carry))
            carry = graph.choose(graph.differ(bit, other), carry, bit)
    twins = [(at, at + _WIDTH) for at in range(len(nexts)) if at // _WIDTH % 2 == 0]
    differ = (graph.differ(graph.latches[one], graph.latches[other]) for one, other in twins[_WIDTH - 1 :: _WIDTH])
    circuit = read_model(to_binary(graph.finish(nexts, [graph.any(differ)])), "adders")
    cubes = [{one: bits[0], other: bits[1]} for one, other in twins for bits in ("01", "10")]
    return circuit, PlainCircuit(circuit).certificate(cubes)


def _must_check(circuit: Circuit, certificate: str) -> None:
    if not (check := check_certificate(circuit, certificate)).valid:
        raise RuntimeError(check.reason)


def circuits() -> Iterator[str]:
    large, certificate = _twin_adders(128)
    taken = seconds(partial(_must_check, large, certificate))
    yield f"a certificate for {len(large.left):,} gates and {large.latches:,} latches: {taken:.1f} s (target: 2.5)"
    small, _ = _twin_adders(13)

    def replay(circuit: Circuit, frames: int) -> float:
        witness = "0" * circuit.latches + f"\n{'1' * circuit.inputs}" * frames
        return seconds(partial(replay_witness, circuit, witness), 2)

    start = replay(small, 500)
    yield f"replay, with ten times the frames: {replay(small, 5000) / start:.1f} times the time (target: about 10)"
    yield f"with {large.variables / small.variables:.1f} times the gates: {replay(large, 500) / start:.1f} times"
