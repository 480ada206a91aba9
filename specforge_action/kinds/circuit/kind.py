"""AIGER circuits as a kind of task."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from ...basics.text import count
from ..answer import Answer
from ..checked import Checked, unusable_witness
from ..key import Key
from ..protocol import Kind, Size
from ..rows import RowReader
from ..translation import Language, Translation
from ..uses import Use
from .describe import explain
from .evidence.certificate import check_certificate
from .evidence.simulation import replay_witness
from .model import Circuit
from .plain import PlainCircuit
from .results import lift
from .rows import CircuitReader

_ADVICE = {
    "false_positive": "The reason says where its witness fails. Check how the solver reads constraints and resets.",
    "false_negative_unreplayed": (
        "A witness starts at reset, keeps every constraint, and sets the bad signals that it names."
    ),
    "unproved": "Give a certificate that meets all five obligations; a command writes it to {certificate}.",
}
# Evidence is checked to settle the label, and again to score each side.
_CHECKED: WeakKeyDictionary[Circuit, dict[tuple[bool, str], Checked]] = WeakKeyDictionary()


class CircuitKind(Kind[Circuit]):
    advice = _ADVICE
    is_settled_by_answers = True

    def uses(self, model: Circuit) -> Collection[Use]:
        return {Use.AIGER}

    def misfit(self, model: Circuit) -> str:
        return "is a circuit, but this needs a state machine"

    def identity(self, model: Circuit) -> tuple[Any, str]:
        return {"circuit": hashlib.sha256(model.source).hexdigest()}, "bad"

    def reader(self) -> RowReader:
        return CircuitReader()

    def check(self, model: Circuit, answer: Answer, require_proofs: bool) -> Checked | None:
        if answer.violated is None or not (answer.violated or require_proofs or answer.has_proof):
            return None
        if answer.cause:
            return unusable_witness(answer.reason)
        checker, part = (replay_witness, "witness") if answer.violated else (check_certificate, "certificate")
        text = answer.evidence.get(part)
        if not isinstance(text, str):
            return checker(model, text)
        known = _CHECKED.setdefault(model, {})
        if (answer.violated, text) not in known:
            known[answer.violated, text] = checker(model, text)
        return known[answer.violated, text]

    def key_from(self, model: Circuit, answer: Answer, checked: Checked) -> Key:
        return Key(True, evidence=checked, steps=checked.length - 1) if answer.violated else Key(False)

    def counterexample(self, model: Circuit, key: Key) -> Checked | None:
        witness: Checked | None = key.evidence
        return witness

    def describe_violation(self, model: Circuit, key: Key) -> str:
        return f"{key.evidence.reason} of a witness that replays" if key.evidence else "a bad signal can be set"

    def explain(self, model: Circuit, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        return explain(model, key)

    def size(self, model: Circuit) -> Size:
        parts = f"{count(model.latches, 'latch', 'latches')} and {count(len(model.left), 'gate')}"
        return Size(model.latches + len(model.left), parts, f"{count(model.inputs, 'input')}, {parts}")

    def translate(self, model: Circuit, language: Language, name: str) -> Translation:
        data = PlainCircuit(model).binary() if language.is_plain else model.source
        return Translation(
            {".aig" if data.startswith(b"aig") else ".aag": data}, partial(lift, model, language.is_plain)
        )


CIRCUIT = CircuitKind()
