"""AIGER circuits as a kind of task."""

import hashlib
import json
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from ...basics.text import count
from ..answer import Answer, Entry
from ..checked import Checked, unusable_witness
from ..key import Key
from ..protocol import Description, Kind, Reducer, Size
from ..rows import RowReader
from ..translation import Language, Translation
from ..uses import Use
from .describe import describe, explain
from .evidence.certificate import check_certificate
from .evidence.simulation import replay_witness
from .features import features_of
from .key import Evidence, evidence_entry, quickly_searched_key, witness_key
from .model import Circuit
from .plain import PlainCircuit
from .results import lift
from .rows import CircuitReader, file_in_row
from .writer import written

_ADVICE = {
    "false_positive": "The reason says where its witness fails. Check how the solver reads constraints and resets.",
    "false_negative_unreplayed": (
        "A witness starts at reset, keeps every constraint, and sets the bad signals that it names. "
        "A command prints it, or writes it to {witness}."
    ),
    "unproved": "Give a certificate that meets all five obligations; a command writes it to {certificate}.",
}
_TINY_VARIABLES, _TINY_INPUTS, _TINY_STATES = 200, 6, 50
# Evidence is checked to settle the label, and again to score each side.
_CHECKED: WeakKeyDictionary[Circuit, dict[tuple[bool, str], Checked]] = WeakKeyDictionary()


class CircuitKind(Kind[Circuit]):
    advice = _ADVICE
    parts = "equations"
    is_settled_by_answers = True

    def uses(self, model: Circuit) -> Collection[Use]:
        return {Use.AIGER, Use.SHRINK, Use.ROW}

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
        if answer.violated:
            return witness_key(answer.evidence["witness"], checked)
        return Key(False, evidence=Evidence(certificate=answer.evidence["certificate"]))

    def searched_key(self, model: Circuit) -> Key | None:
        return quickly_searched_key(model)

    def features(self, model: Circuit) -> Collection[str]:
        return features_of(model)

    def counterexample(self, model: Circuit, key: Key) -> Checked | None:
        witness: Checked | None = key.evidence and key.evidence.replayed
        return witness

    def describe_violation(self, model: Circuit, key: Key) -> str:
        witness = self.counterexample(model, key)
        return f"{witness.reason} of a witness that replays" if witness else "a bad signal can be set"

    def explain(self, model: Circuit, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        yield from explain(model, key)
        if witness := self.counterexample(model, key):
            yield from draw(witness)

    def size(self, model: Circuit) -> Size:
        parts = f"{count(model.latches, 'latch', 'latches')} and {count(len(model.left), 'gate')}"
        return Size(model.latches + len(model.left), parts, f"{count(model.inputs, 'input')}, {parts}")

    def translate(self, model: Circuit, language: Language, name: str) -> Translation:
        data = PlainCircuit(model).binary() if language.is_plain else model.source
        return Translation(
            {".aig" if data.startswith(b"aig") else ".aag": data}, partial(lift, model, language.is_plain)
        )

    def is_tiny(self, model: Circuit, key: Key) -> bool:
        return (
            model.variables <= _TINY_VARIABLES
            and model.inputs <= _TINY_INPUTS
            and 0 < (key.states or 0) <= _TINY_STATES
        )

    def blind_row(self, model: Circuit) -> dict[str, Any]:
        return file_in_row(model)

    def row(self, model: Circuit, key: Key, meta: Mapping[str, Any]) -> dict[str, Any]:
        label = {"violated": key.violated} if key.basis != "none" else {}
        figures = {"reachable_states": None if key.violated else key.states, "counterexample_length": key.steps}
        return {**file_in_row(model), **label, **figures, **meta, **evidence_entry(model, key, with_proof=False)}

    def reference_answer(self, model: Circuit, key: Key, with_proof: bool) -> Entry:
        return {"violated": key.violated, **(evidence_entry(model, key, True) if key.violated or with_proof else {})}

    def reducer(self, model: Circuit, key: Key) -> tuple[Kind[Any], Circuit, Reducer[Any, Any]]:
        from .reduce.reducer import CircuitReducer

        return self, model, CircuitReducer()

    def likeness(self, model: Circuit) -> Hashable:
        return model.latches, len(model.left), features_of(model)

    def describe(self, model: Circuit, key: Key) -> Description:
        return describe(model, key)

    def file_suffix(self, model: Circuit) -> str:
        return ".aig" if model.spelling.is_binary else ".aag"

    def task_file(self, model: Circuit, row: Callable[[], dict[str, Any]], path: str) -> bytes:
        suffix = path.lower()[-len(".aig") :]
        if suffix == self.file_suffix(model):
            return model.source
        if suffix in (".aig", ".aag"):
            spelling = model.spelling._replace(is_binary=suffix == ".aig", numbers=None, gate_order=None, largest=0)
            return written(replace(model, spelling=spelling)).source
        return (json.dumps({key: value for key, value in row().items() if value is not None}) + "\n").encode()


CIRCUIT = CircuitKind()
