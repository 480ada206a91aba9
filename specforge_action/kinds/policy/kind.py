"""A policy against its intent, as a kind of task. A key's evidence is the run that leaks."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ...basics.causes import Cause
from ...basics.hashing import content_hash
from ...basics.text import count, shorten
from ..answer import Answer, Entry, unanswered
from ..checked import Checked
from ..key import Key
from ..machine.describe import explain_rules
from ..machine.evidence.event_runs import Paths, Work, after_events
from ..machine.model import Machine, Spec, without_notes
from ..machine.steps import drawable
from ..machine.structure import fingerprint
from ..protocol import Kind, Size
from ..remarks import Origin, Remark
from ..story.core import core_name
from ..story.describe import explain_text
from ..uses import Use
from .evidence.leak import check_leak
from .evidence.pairs import check_pairs
from .model import Refinement
from .prompt import policy_prompt
from .search import find_leak, proof_from

if TYPE_CHECKING:
    from ..rows import RowReader

_USES = frozenset({Use.JSON, Use.PROMPT, Use.ROW, Use.PACK, Use.AUDIT})
_ADVICE = {
    "false_negative": "The policy leaks: it allows the last event of this run, and the intent doesn't. Tighten that "
    "rule, or the earlier one that opened the way. If the run should be allowed, change the intent.",
    "false_positive": "The intent allows every run of the policy. Check how the solver follows events that label "
    "several rules.",
    "false_negative_unreplayed": "A trace lists events from the start. The policy must allow all of them, and the "
    "intent must not.",
    "unproved": "The pairs must hold the two initial states, and whatever each step of the policy leads to.",
}


class PolicyKind(Kind[Refinement]):
    advice = _ADVICE
    is_users_design = True

    def uses(self, model: Refinement) -> Collection[Use]:
        return _USES | {Use.SEARCH} if model.shows_machines else _USES

    def misfit(self, model: Refinement) -> str:
        return "compares a policy with its intent" + ("" if model.shows_machines else f", in view {model.view}")

    def ask(self, model: Refinement) -> str:
        return "refine"

    def traits(self, model: Refinement) -> Mapping[str, str]:
        return ({"view": model.view} if model.view else {}) | {"ask": self.ask(model)}

    def identity(self, model: Refinement) -> tuple[dict[str, Spec], str]:
        return {"spec": model.intent.spec, "policy": model.policy.spec}, ""

    def without_notes(self, shared: dict[str, Spec]) -> dict[str, Spec]:
        return {key: without_notes(spec) for key, spec in shared.items()}

    def reader(self) -> "RowReader":
        from .rows import PolicyReader

        return PolicyReader()

    def vacuity(self, model: Refinement) -> Remark | None:
        return model.vacuity

    def lint(self, model: Refinement) -> Sequence[Remark]:
        return [*filter(None, [model.vacuity]), *model.warnings]

    def check(self, model: Refinement, answer: Answer, require_proofs: bool) -> Checked | None:
        if answer.violated:
            return drawable(model.policy, check_leak(model, answer.evidence.get("trace")), "trace")
        if answer.violated is None or not (require_proofs or answer.has_proof):
            return None
        return drawable(model.policy, check_pairs(model, answer.evidence.get("proof")), "proof")

    def counterexample(self, model: Refinement, key: Key) -> Checked | None:
        return drawable(model.policy, check_leak(model, key.evidence), "trace") if key.evidence else None

    def origins(self, model: Refinement, key: Key) -> Sequence[Origin]:
        if not (model.origins and key.evidence):
            return ()
        taken = Paths(model.policy, Work()).walk(key.evidence).rules
        return [model.origins[model.policy.rules.index(rule)] for rule in taken]

    def describe_violation(self, model: Refinement, key: Key) -> str:
        if not key.evidence:
            return "the policy allows a run that the intent forbids"
        *earlier, last = key.evidence
        return f"the policy allows {shorten(last)} {after_events(earlier)}, which the intent forbids"

    def explain(self, model: Refinement, key: Key, draw: Callable[[Checked], Iterator[str]]) -> Iterator[str]:
        if not model.shows_machines:
            yield from explain_text(model.text)
        yield from ("The intent", *explain_rules(model.intent), "The policy", *explain_rules(model.policy))
        if model.vacuity:
            yield f"The task is vacuous: {model.vacuity.message}."
        if counterexample := self.counterexample(model, key):
            yield f"The task is violated: {self.describe_violation(model, key)}."
            yield from draw(counterexample)
            yield from (f"The last of those rules is in {origin}." for origin in self.origins(model, key)[-1:])
        else:
            yield "The task is safe: the intent allows every run of the policy."

    def size(self, model: Refinement) -> Size:
        rules = len(model.policy.rules)
        return Size(rules, count(rules, "rule"), f"{count(rules, 'rule')} in the policy")

    def blind_row(self, model: Refinement) -> dict[str, Any]:
        told = {"view": model.view, "text": model.text} if model.view else {}
        return {"ask": self.ask(model), **told, **(self.identity(model)[0] if model.shows_machines else {})}

    def row(self, model: Refinement, key: Key, meta: Mapping[str, Any]) -> dict[str, Any]:
        label = {"violated": key.violated, "reachable_states": key.states, "counterexample_length": key.steps}
        answer = self.reference_answer(model, key, with_proof=False)
        return {**self.blind_row(model), **self.identity(model)[0], **label, **meta, "answer": answer}

    def reference_answer(self, model: Refinement, key: Key, with_proof: bool) -> Entry:
        return {"violated": True, "trace": list(key.evidence)} if key.evidence else self.search(model, None, with_proof)

    def prompt(self, model: Refinement, require_proofs: bool) -> str:
        return policy_prompt(model, require_proofs)

    def search(self, model: Refinement, timeout: float | None, with_proof: bool) -> Entry:
        """Every such task was settled within the limit on work when it was read, so this needs no clock."""
        run, pairs, obstacle = find_leak(model.policy, model.intent)
        if run:
            return {"violated": True, "trace": run}
        if obstacle:
            return unanswered(Cause.GAVE_UP, obstacle)
        return {"violated": False, "proof": proof_from(model, pairs)} if with_proof else {"violated": False}

    def structure(self, model: Refinement) -> str:
        return content_hash(*(fingerprint(each, with_values=False) for each in (model.intent, model.policy)))[:16]

    def core(self, model: Refinement) -> str | None:
        """A story's intent is named after the property that it enforces."""
        return core_name(Machine(model.policy.spec, str(model.intent.spec.get("name")))) if model.view else None

    def mistakes(self, model: Refinement, key: Key, reference: Entry) -> Iterator[Entry]:
        if reference["violated"]:
            yield from ({"violated": True, "trace": run} for run in (reference["trace"][1:], reference["trace"][:-1]))
            yield {"violated": False}
            return
        yield {"violated": True, "trace": [rule.label for rule, _ in model.policy.successors(model.policy.initial)][:1]}
        if "proof" in reference:
            pairs = reference["proof"]["pairs"]
            yield {"violated": False, "proof": {"pairs": pairs[: len(pairs) // 2]}}


POLICY = PolicyKind()
