"""Policies in task files: a row with `ask: refine`, a `spec` for the intent, and a `policy`."""

from collections.abc import Iterator
from typing import Any

from ...basics.hashing import content_hash
from ...basics.text import did_you_mean, shorten, show
from ..key import Key
from ..machine.named import Named, machine_in
from ..machine.spec_check import oddities
from ..remarks import Remark
from ..rows import COMMON_KEYS, PACK_KEYS, Reading, Row, RowReader
from ..story import view_for
from .model import Refinement
from .search import can_take_a_step, find_leak, is_known_to_forbid_something

ASK = "refine"
_KEYS = (*COMMON_KEYS, "ask", "view", "text", "spec", "policy")
_NOT_NOTES = (*_KEYS, "reachable_states", "counterexample_length", "answer", *PACK_KEYS, "property")
_BOUND_IT = "Give each counter, in the policy and in the intent, conditions that keep it small"


class PolicyReader(RowReader):
    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        values = item.values
        if values.get("ask") == ASK:
            return [item]
        if _looks_like_one(values):
            raise item.error(f'a row with a "policy" needs "ask": "{ASK}"', "ask")
        return None

    def read(self, row: Row, stated: bool | None) -> Reading:
        row.refuse_unread(_NOT_NOTES, 'This row has its intent in "spec", and its policy in "policy"')
        view, text = _story_in(row)
        if view and row.values.keys().isdisjoint(("spec", "policy")):
            raise row.error("this row is blind, so no answer can be checked against it. Export it without --blind")
        intent, policy = machine_in(row, "spec", "the intent"), machine_in(row, "policy", "the policy")
        model = Refinement(intent.machine, policy.machine, view, text, vacuity=_vacuity(intent, policy))
        if not row.is_generated:
            origins = [policy.row.origin("transitions", index) for index in range(len(policy.machine.rules))]
            model = model._replace(origins=origins, warnings=list(_warnings(intent, policy)))
        self.warnings += [remark.notice() for remark in model.warnings]
        run, pairs, obstacle = find_leak(policy.machine, intent.machine)
        if run is None and obstacle:
            raise row.error(f"task {shorten(str(row.values['id']))} can't be settled, because {obstacle}. {_BOUND_IT}")
        if stated is not None and stated != bool(run):
            raise row.wrong_label(bool(run))
        key = Key(True, evidence=run, steps=len(run)) if run else Key(False, states=len(pairs))
        return Reading(model, key, "policy", row.notes(_NOT_NOTES))

    def content_hash(self, row: Row) -> str:
        return content_hash(row.values.get("spec"), row.values.get("policy"))


def _looks_like_one(values: dict[str, Any]) -> bool:
    """A plain task may have a note called "policy"."""
    if isinstance(values.get("policy"), dict):
        return "transitions" in values["policy"]
    return bool(values.get("policy")) and isinstance(values.get("spec"), str) and "prompt" not in values


def _story_in(row: Row) -> tuple[str, str]:
    view, text = row.values.get("view"), row.values.get("text")
    if not view:
        return "", ""
    if not text or not isinstance(text, str):
        raise row.error(f'a row with a "view" needs the "text" that `export` wrote for it, but it is {show(text)}')
    try:
        return view_for(view, ASK), text
    except ValueError as error:
        raise row.error(str(error), "view") from None


def _vacuity(intent: Named, policy: Named) -> Remark | None:
    for name, layer in (("policy", policy), ("intent", intent)):
        if not can_take_a_step(layer.machine):
            message = f"the {name} can take no step, since no rule's conditions hold in its initial state"
            return Remark("error", "no-step", message, layer.row.origin("initial"))
    if not is_known_to_forbid_something(intent.machine, policy.machine):
        message = "the intent forbids nothing: no run of these events was found that it doesn't allow"
        return Remark("error", "forbids-nothing", message, intent.row.origin("transitions"))
    return None


def _warnings(intent: Named, policy: Named) -> Iterator[Remark]:
    """Only the policy's rules can be odd. In an intent, a rule that never fires names a forbidden event."""
    if intent.machine.spec.get("invariants"):
        message = "the intent's invariants are ignored. It forbids an event only where no rule for it is enabled"
        yield Remark("warning", "ignored-invariant", message, intent.row.origin("invariants"))
    if intent.row.origin() == policy.row.origin():
        message = "this file is both the intent and the policy, so the task is always safe"
        yield Remark("warning", "same-file", message, policy.row.origin())
    for where, message in oddities(policy.machine):
        yield Remark("warning", "odd-rule", message, policy.row.origin(*where))
    known = intent.machine.rules_by_label
    for label, rules in policy.machine.rules_by_label.items():
        if label not in known:
            message = f"the intent has no event {show(label)}{did_you_mean(label, known)}, so it always forbids that"
            origin = policy.row.origin("transitions", policy.machine.rules.index(rules[0]))
            yield Remark("warning", "unknown-event", message, origin)
