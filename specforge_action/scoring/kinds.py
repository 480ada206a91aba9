"""How each kind of task checks an answer's evidence. The rest of scoring sees only the `Check`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..basics.text import show
from ..kinds.machine.evidence.check import Check
from ..kinds.machine.evidence.proof import check_proof
from ..kinds.machine.evidence.replay import replay
from ..kinds.machine.model import Machine
from ..kinds.story.model import Model, Question, wants_machine
from ..submission.answer import Answer

if TYPE_CHECKING:
    from ..kinds.circuit.model import Circuit

_UNUSABLE = "the witness can't be used"


class Kind(NamedTuple):
    violation: Callable[[Any, Answer], Check]
    safety: Callable[[Any, Answer], Check]


def _unusable(why: str) -> Check:
    return Check("wrong", _UNUSABLE, f"{_UNUSABLE}: {why}")


def _machine_violation(machine: Machine, answer: Answer) -> Check:
    if answer.trace is not None or answer.witness is None:
        return _unusable(answer.reason) if answer.cause else replay(machine, answer.trace)
    from ..kinds.circuit.results import read_result
    from ..kinds.machine.formats.aiger import Encoding

    entry = read_result(Encoding(machine), "", [answer.witness]) if isinstance(answer.witness, str) else None
    if entry and "trace" in entry:
        return replay(machine, entry["trace"])
    entry = entry or {}
    return _unusable(
        entry.get("witness_error") or entry.get("error") or f"{show(answer.witness)} is no run of the model"
    )


def _machine_safety(machine: Machine, answer: Answer) -> Check:
    if answer.proof is not None or answer.certificate is None:
        return check_proof(machine, answer.proof)
    from ..kinds.circuit.evidence.certificate import check_certificate
    from ..kinds.circuit.reader import read_aiger
    from ..kinds.machine.formats.aiger import to_aiger

    return check_certificate(read_aiger(to_aiger(machine), "the export"), answer.certificate)


def _circuit_evidence(circuit: "Circuit", answer: Answer) -> Check:
    from ..kinds.circuit.evidence.certificate import check_certificate
    from ..kinds.circuit.evidence.simulation import replay_witness

    check, text = (replay_witness, answer.witness) if answer.violated else (check_certificate, answer.certificate)
    if not isinstance(text, str):
        return _unusable(answer.reason) if answer.cause else check(circuit, text)
    known, key = circuit.checked, (bool(answer.violated), text)
    if key not in known:
        known[key] = check(circuit, text)
    found: Check = known[key]
    return found


_MACHINE, _CIRCUIT = Kind(_machine_violation, _machine_safety), Kind(_circuit_evidence, _circuit_evidence)


def _machine_answer(question: Question, answer: Answer) -> Check | None:
    from ..kinds.story.evidence.equivalence import check_model
    from ..kinds.story.evidence.repair import check_repair

    if answer.spec is None:
        return None
    if keep := question.story.keep:
        return check_repair(question.machine, keep, answer.spec)
    return check_model(question.machine, answer.spec)


def check_evidence(model: Model, answer: Answer, require_proofs: bool) -> Check | None:
    """Sees no label, so what it says is safe to show to a solver."""
    if isinstance(model, Question):
        return (
            _machine_answer(model, answer)
            if wants_machine(model)
            else check_evidence(model.machine, answer, require_proofs)
        )
    kind = _MACHINE if isinstance(model, Machine) else _CIRCUIT
    if answer.violated:
        return kind.violation(model, answer)
    if answer.violated is False and (require_proofs or answer.proof is not None or answer.certificate is not None):
        return kind.safety(model, answer)
    return None
