"""A user's design as a kind of task."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...basics.hashing import content_hash
from ...basics.text import count, shorten
from ..answer import Answer, Entry
from ..checked import Checked
from ..key import Key
from ..machine.describe import explain_rules
from ..machine.evidence.event_runs import events
from ..machine.kind import MACHINE
from ..protocol import Kind, Size
from ..remarks import Remark
from ..story.describe import explain_reference, explain_text
from ..story.mistakes import with_something_left_out
from ..uses import Use
from . import lint
from .evidence.answers import check_answer
from .gaps import gaps
from .model import Design
from .prompt import design_prompt

if TYPE_CHECKING:
    from ..rows import RowReader

_USES = frozenset({Use.JSON, Use.PROMPT, Use.ROW, Use.PACK, Use.AUDIT})
_ADVICE = {"wrong_model": "Compare the run with the text. If the text leaves it open, fix the text or the criterion."}


class DesignKind(Kind[Design]):
    advice = _ADVICE
    is_users_design = True

    def uses(self, model: Design) -> Collection[Use]:
        return _USES

    def misfit(self, model: Design) -> str:
        return f"is a design with ask {model.ask}, so its answer is a machine"

    def ask(self, model: Design) -> str:
        return model.ask

    def traits(self, model: Design) -> Mapping[str, str]:
        return {"ask": model.ask}

    def identity(self, model: Design) -> tuple[dict[str, Any], str]:
        """What a solver sees. So saved answers can be scored again when only a criterion changes."""
        return self.blind_row(model), ""

    def reader(self) -> "RowReader":
        from .rows import DesignReader

        return DesignReader()

    def defect(self, model: Design) -> Remark | None:
        return next(lint.errors(model), None)

    def lint(self, model: Design) -> Sequence[Remark]:
        errors = list(lint.errors(model))
        remarks = [*errors, *lint.one_sided(model), *lint.odd_events(model), *lint.vague_words(model)]
        if errors:
            return remarks
        searches = (lint.idle_criteria, lint.broken_invariants, lint.obstacles_to_a_repair, gaps)
        return [*remarks, *(remark for search in searches for remark in search(model))]

    def criteria(self, model: Design) -> Sequence[str]:
        return [criterion.id for criterion in model.criteria]

    def check(self, model: Design, answer: Answer, require_proofs: bool) -> Checked | None:
        return None if answer.spec is None else check_answer(model, answer.spec)

    def explain(self, model: Design, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        if model.text:
            yield from explain_text(model.text)
        if model.faulty:
            yield from MACHINE.explain(model.faulty, key, draw)
            yield from explain_reference("repair", model.faulty, key.reference) if key.reference else ()
        else:
            yield f"Events: {', '.join(map(shorten, model.events))}"
        if model.reference:
            yield from ("", "The reference, which a solver doesn't see:", *explain_rules(model.reference))
        if model.criteria:
            yield from ("", "Criteria, which a solver doesn't see:")
        for each in model.criteria:
            yield f"  {shorten(each.id)}: {'possible' if each.is_possible else 'impossible'}: [{events(each.run)}]"

    def size(self, model: Design) -> Size:
        if model.faulty:
            return MACHINE.size(model.faulty)
        brief = count(len(model.events), "event")
        return Size(len(model.events), brief, brief)

    def blind_row(self, model: Design) -> dict[str, Any]:
        told = {"ask": model.ask} | ({"text": model.text} if model.text else {})
        return told | (MACHINE.blind_row(model.faulty) if model.faulty else {"events": model.events})

    def row(self, model: Design, key: Key, meta: Mapping[str, Any]) -> dict[str, Any]:
        """It names no other file."""
        hidden = {
            "criteria": [criterion.row() for criterion in model.criteria],
            "spec": model.reference and model.reference.spec,
            "answer": key.reference and {"spec": key.reference},
        }
        shown = {name: value for name, value in self.blind_row(model).items() if name != "events"}
        return {**shown, **{name: value for name, value in hidden.items() if value}, **meta}

    def reference_answer(self, model: Design, key: Key, with_proof: bool) -> Entry:
        """It is "unknown" unless the row gives one."""
        return {"spec": key.reference}

    def prompt(self, model: Design, require_proofs: bool) -> str:
        return design_prompt(model)

    def structure(self, model: Design) -> str:
        machine = model.faulty or model.reference
        return MACHINE.structure(machine) if machine else content_hash(model.events)[:16]

    def mistakes(self, model: Design, key: Key, reference: Entry) -> Iterator[Entry]:
        unchanged = [model.faulty.spec] if model.faulty else []
        return ({"spec": spec} for spec in (*unchanged, *with_something_left_out(reference["spec"])))


DESIGN = DesignKind()
