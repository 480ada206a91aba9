"""State machines as a kind of task. What a small run of `score` doesn't need is imported when it is used."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ...basics.causes import Cause
from ...basics.text import count, shorten
from ..answer import Answer, Entry, unanswered
from ..checked import Checked, unusable_witness
from ..key import Key
from ..protocol import Description, Kind, Reducer, Size
from ..uses import Use
from .evidence.check import MachineCheck
from .evidence.proof import check_proof
from .evidence.replay import replay
from .evidence.values import read_state
from .key import evidence_entry, steps_of
from .model import Machine, Spec, without_notes
from .steps import drawable

if TYPE_CHECKING:
    from ..rows import RowReader
    from ..translation import Language, Translation

_USES = frozenset(Use) - {Use.TEXT}
_TINY_STATES, _TINY_RULES = 100, 40


class MachineKind(Kind[Machine]):
    def uses(self, model: Machine) -> Collection[Use]:
        return _USES

    def misfit(self, model: Machine) -> str:
        return "is a state machine, but this needs a file of your own"

    def identity(self, model: Machine) -> tuple[Spec, str]:
        return model.spec, model.property_name

    def without_notes(self, shared: Spec) -> Spec:
        return without_notes(shared)

    def reader(self) -> "RowReader":
        from .rows import MachineReader

        return MachineReader()

    def check(self, model: Machine, answer: Answer, require_proofs: bool) -> Checked | None:
        evidence = answer.evidence
        if answer.violated:
            if answer.cause:
                return unusable_witness(answer.reason)
            if "trace" in evidence or "witness" not in evidence:
                return drawable(model, replay(model, evidence.get("trace")), "trace")
            from .formats.aiger_evidence import check_witness

            return check_witness(model, evidence["witness"])
        if answer.violated is None or not (require_proofs or answer.has_proof):
            return None
        if "proof" in evidence or "certificate" not in evidence:
            return drawable(model, check_proof(model, evidence.get("proof")), "proof")
        from .formats.aiger_evidence import check_exported_certificate

        return check_exported_certificate(model, evidence["certificate"])

    def counterexample(self, model: Machine, key: Key) -> Checked | None:
        steps = [(each["label"], tuple(map(each["state"].get, model.fields))) for each in steps_of(key)]
        return drawable(model, MachineCheck("valid", steps=steps), "trace") if steps else None

    def describe_violation(self, model: Machine, key: Key) -> str:
        broken = f"the property {shorten(model.property_name, 40)} can be broken"
        if key.steps is None:
            return broken
        return f"{broken} after {count(key.steps, 'step')}" if key.steps else f"{broken} in the initial state"

    def explain(self, model: Machine, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        from .describe import explain_label, explain_rules

        yield from explain_rules(model)
        yield explain_label(key)
        if counterexample := self.counterexample(model, key):
            yield from draw(counterexample)

    def size(self, model: Machine) -> Size:
        rules = count(len(model.rules), "rule")
        return Size(len(model.rules), rules, f"{rules} and {count(len(model.fields), 'field')}")

    def is_tiny(self, model: Machine, key: Key) -> bool:
        return 0 < (key.states or 0) <= _TINY_STATES and len(model.rules) <= _TINY_RULES

    def blind_row(self, model: Machine) -> dict[str, Any]:
        return {"spec": model.spec, "property": model.property_name}

    def row(self, model: Machine, key: Key, meta: Mapping[str, Any]) -> dict[str, Any]:
        label = {"violated": key.violated, "reachable_states": key.states, "counterexample_length": key.steps}
        evidence = evidence_entry(model, key) if key.evidence.is_in_row else {}
        return {**self.blind_row(model), **label, **meta, **evidence}

    def states_to_search(self, key: Key) -> int:
        return (key.states or 0) if key.evidence.is_in_row else 0

    def reference_answer(self, model: Machine, key: Key, with_proof: bool) -> Entry:
        """In the forms that the prompt describes."""
        evidence = evidence_entry(model, key) if key.violated or with_proof else {}
        if not model.labels_are_unique and "trace" in evidence:
            evidence = {"trace": [step["state"] for step in evidence["trace"]]}
        if states := (evidence.get("proof") or {}).get("states"):
            evidence = {"proof": {"states": [model.named(read_state(model, each)) for each in states]}}
        return {"violated": key.violated, **evidence}

    def translate(self, model: Machine, language: "Language", name: str) -> "Translation":
        from .formats.translations import TRANSLATORS

        return TRANSLATORS[language.use](model, name, True)

    def prompt(self, model: Machine, require_proofs: bool) -> str:
        from .formats.prompt import to_prompt

        return to_prompt(model, require_proofs)

    def search(self, model: Machine, timeout: float | None, with_proof: bool) -> Entry:
        """minicheck's search."""
        from .formats.entries import violation
        from .search.invariant import prove
        from .search.settle import settle_past_overflow

        found = settle_past_overflow(model, timeout)
        if found.violated is None:
            return unanswered(Cause.GAVE_UP, found.obstacle)
        if found.counterexample:
            return violation(model, [(step["label"], tuple(step["state"].values())) for step in found.counterexample])
        return {"violated": False, "proof": prove(model)} if with_proof else {"violated": False}

    def structure(self, model: Machine) -> str:
        from .structure import fingerprint

        return fingerprint(model, with_values=False)

    def mistakes(self, model: Machine, key: Key, reference: Entry) -> Iterator[Entry]:
        from .mistakes import wrong_verdicts

        return wrong_verdicts(model, reference)

    def reducer(self, model: Machine, key: Key) -> tuple[Kind[Any], Machine, Reducer[Any, Any]]:
        from .reduce.reducer import MachineReducer

        return self, model, MachineReducer(model, key)

    def likeness(self, model: Machine) -> Hashable:
        return self.structure(model), len(model.condition)

    def describe(self, model: Machine, key: Key) -> Description:
        from .describe import describe

        return describe(model, key)

    def task_file(self, model: Machine, row: Callable[[], dict[str, Any]], path: str) -> bytes:
        from .reduce.files import row_text, spec_text

        if path.lower().endswith((".yml", ".yaml")):
            return spec_text(model.spec).encode()
        return row_text(row(), is_one_line=path.lower().endswith((".jsonl", ".ndjson"))).encode()


MACHINE = MachineKind()
