"""Designs in task files: a user's rows with `ask: model` or `ask: repair`."""

import re
from typing import Any

from ...basics.hashing import content_hash
from ...basics.limits import DESIGN_TEXT_BYTES, SEARCH_STATES
from ...basics.text import did_you_mean, shorten, show
from ...basics.unreadable import Repeated
from ...documents.document import Span
from ...documents.read import decode, refuse_lfs_pointer
from ..key import Key
from ..machine.evidence.check import Step
from ..machine.key import Evidence
from ..machine.model import Machine
from ..machine.named import machine_in, read_named_file
from ..machine.rows import property_of
from ..machine.search.trace import shortest_trace
from ..remarks import Origin
from ..rows import COMMON_KEYS, PACK_KEYS, Reading, Row, RowReader
from ..story import GENERATED_IDS
from .evidence.answers import check_answer
from .lint import broken_invariants, one_sided
from .model import Criterion, Design

_ASKS = ("model", "repair")
_KEYS = (*COMMON_KEYS, "ask", "text", "text_file", "criteria", "spec", "property", "answer")
_NOT_NOTES = (*_KEYS, *PACK_KEYS, "view", "keep", "policy")
_RUN_KEYS = ("possible", "impossible")
_CRITERION_KEYS = ("id", "text", *_RUN_KEYS)


class DesignReader(RowReader):
    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        values = item.values
        has_own_keys = bool(values.get("text_file")) or isinstance(values.get("criteria"), list)
        if values.get("ask") not in _ASKS:
            if has_own_keys and not isinstance(values.get("spec"), dict) and "fields" not in values:
                raise item.error(f'"ask" is {show(values.get("ask"))}, but a design needs "ask": "model"', "ask")
            return None
        is_story = values.get("view") or values.get("keep") or re.fullmatch(GENERATED_IDS, str(values.get("id")))
        return [item] if has_own_keys or not is_story else None

    def read(self, row: Row, stated: bool | None) -> Reading:
        row.refuse_unread(_NOT_NOTES, 'A design has "text" or "text_file", "criteria", and its machine in "spec"')
        text, origin = _text_in(row)
        design = Design(text, _criteria_in(row), None, None, origin, bool(row.values.get("text_file")))
        design, key = _to_repair(row, design) if row.values["ask"] == "repair" else _to_model(row, design)
        self.warnings += [remark.notice() for remark in one_sided(design) if not design.reference]
        self.warnings += [remark.notice() for remark in broken_invariants(design)]
        return Reading(design, key, "design", row.notes(_NOT_NOTES))

    def content_hash(self, row: Row) -> str:
        return content_hash(*(repr(row.values.get(key)) for key in ("ask", "criteria", "spec", "property")))


def _to_model(row: Row, design: Design) -> tuple[Design, Key]:
    if not design.text.strip():
        raise row.error('a design to model needs a "text", or a "text_file" that isn\'t empty', "text_file")
    if row.nested("spec") is None:
        if not design.criteria:
            raise row.error('a design needs "criteria", or a reference "spec", to check a model against', "criteria")
        return design, Key(False)
    reference = machine_in(row, "spec", "the reference").machine
    design = design._replace(reference=reference, other_invariants=_other_invariants(reference))
    return design, Key(False, reference=reference.spec)


def _to_repair(row: Row, design: Design) -> tuple[Design, Key]:
    spec = machine_in(row, "spec", "the machine to repair", needs_labels=False).machine.spec
    if not spec.get("invariants"):
        raise row.error('the machine to repair has no "invariants", so nothing is wrong with it', "spec")
    faulty = Machine(spec, property_of(row, spec["invariants"]))
    if not (steps := shortest_trace(faulty, SEARCH_STATES)):
        task, name = shorten(str(row.values["id"])), shorten(faulty.property_name)
        raise row.error(f"task {task} has nothing to repair: a search found no run that breaks {name}", "property")
    design, answer = design._replace(faulty=faulty, other_invariants=_other_invariants(faulty)), row.nested("answer")
    repair = answer.get("spec") if isinstance(answer, dict) else answer
    if repair is not None and not (check := check_answer(design, repair)).valid:
        raise row.error(f'its "answer" must be a repair that earns credit, but {check.reason}', "answer")
    return design, Key(True, evidence=Evidence(faulty.named_steps(steps)), steps=len(steps) - 1, reference=repair)


def _other_invariants(machine: Machine) -> list[tuple[str, list[Step] | None]]:
    names = (name for name in machine.spec.get("invariants") or () if name != machine.property_name)
    return [(name, shortest_trace(Machine(machine.spec, name), SEARCH_STATES)) for name in names]


def _text_in(row: Row) -> tuple[str, Origin]:
    text = row.values.get("text")
    if row.values.get("text_file") is None:
        if text is not None and not isinstance(text, str):
            raise row.error(f'"text" is {show(text)}, but must be text', "text")
        return text or "", row.origin("text") if text else row.origin()
    if text:
        raise row.error('this row has both "text" and "text_file". Keep one', "text_file")
    path, data = read_named_file(row, "text_file", "a note or a source file", DESIGN_TEXT_BYTES)
    text = decode(data, path)
    refuse_lfs_pointer(text, path)
    return text, Origin(path, text, Span())


def _criteria_in(row: Row) -> list[Criterion]:
    listed = row.nested("criteria")
    if listed is not None and not isinstance(listed, list):
        raise row.error(f'"criteria" is {show(listed)}, but must be a list', "criteria")
    criteria: dict[str, Criterion] = {}
    for index, values in enumerate(listed or ()):
        place = row._replace(values=values, path=(*row.path, "criteria", index))
        criterion = _criterion(place)
        if criteria.setdefault(criterion.id, criterion) is not criterion:
            raise place.error(f"two criteria have the id {show(criterion.id)}. Give each its own", "id")
    return list(criteria.values())


def _criterion(row: Row) -> Criterion:
    values: Any = row.values
    if not isinstance(values, dict):
        raise row.error(f'a criterion is {show(values)}, but must have an "id", and a "possible" or "impossible" run')
    if isinstance(values, Repeated):
        raise row.error(f"{show(values.repeated_key)} is given twice", values.repeated_key)
    for key in values:
        if key not in _CRITERION_KEYS:
            hint = did_you_mean(key, _CRITERION_KEYS) or " (it has id, text, and possible or impossible)"
            raise row.error(f"a criterion has the unknown key {show(key)}{hint}", key)
    if type(values.get("id")) not in (str, int) or values["id"] == "":
        raise row.error(f'a criterion needs an "id" of its own, but it is {show(values.get("id"))}', "id")
    if not isinstance(text := values.get("text") or "", str):
        raise row.error(f'"text" is {show(text)}, but must be text', "text")
    if values.keys() >= set(_RUN_KEYS):
        raise row.error('a criterion has both "possible" and "impossible". Make them two criteria', "impossible")
    key = "impossible" if "impossible" in values else "possible"
    run = [] if values.get(key) is None else values[key]
    if not isinstance(run, list):
        raise row.error(f'"{key}" is {show(run)}, but must be a list of events, such as [open, close]', key)
    for index, event in enumerate(run):
        if not isinstance(event, str) or not event:
            raise row.error(f"an event is {show(event)}, but must be a name. A criterion has just one run", key, index)
    return Criterion(str(values["id"]), text.strip(), run, key == "possible", row.origin())
