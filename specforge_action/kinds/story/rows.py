"""Stories in task files: a machine's row with a few more keys."""

import re
from collections.abc import Mapping
from typing import Any

from ...basics.text import show
from .. import MACHINE_ASKS
from ..machine.evidence.replay import replay
from ..machine.model import Machine
from ..machine.rows import MachineReader
from ..machine.spec_check import SpecProblem, check_event_spec
from ..rows import Reading, Row
from . import ASKS, GENERATED_IDS, VIEWS, view_for
from .evidence.answers import check_machine
from .model import Question, Story

_KEYS = ("ask", "view", "text")


class StoryReader(MachineReader):
    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        values = item.values
        if not is_story(values):
            return None
        if "spec" in values:
            return super().rows_in(item, is_alone)
        if "text" in values and values.keys().isdisjoint(("fields", "transitions")):
            raise item.error("this row is blind, so no answer can be checked against it. Export it without --blind")
        return None

    def read(self, row: Row, stated: bool | None) -> Reading:
        machine, key, shape, meta = super().read(row, stated)
        try:
            story = story_of(row.values, machine)
        except ValueError as error:
            raise row.error(str(error)) from None
        if story.keep:
            answer = row.values.get("answer")
            key = key._replace(reference=answer.get("spec") if isinstance(answer, dict) else None)
            check = check_machine(Question(story, machine), key.reference)
            if not check.valid:
                noun = "repair" if story.ask == "repair" else "completion"
                raise row.error(f'its "answer" must be a {noun} that earns credit, but {check.reason}', "answer")
        own = {name: value for name, value in meta.items() if name not in Story._fields}
        return Reading(Question(story, machine), key, shape, own)


def is_story(row: Mapping[str, Any]) -> bool:
    """Even one that has lost some of its keys, which must not pass for a plain task."""
    if row.get("ask") in MACHINE_ASKS or (re.fullmatch(GENERATED_IDS, str(row.get("id"))) and any(map(row.get, _KEYS))):
        return True
    return row.get("ask") == ASKS[0] and row.get("view") in VIEWS


def story_of(row: Mapping[str, Any], machine: Machine) -> Story:
    """Raises ValueError where the keys can't be right."""
    for key in _KEYS:
        if not row.get(key) or not isinstance(row[key], str):
            raise ValueError(f'a story needs its "ask", "view" and "text", but "{key}" is {show(row.get(key))}')
    ask, view, keep = row["ask"], view_for(row["view"], row["ask"]), row.get("keep")
    if ask not in _FITS:
        return Story(ask, view, row["text"])
    noun, fits = _FITS[ask]
    if not (isinstance(keep, dict) and _has_hazards(keep, machine) and fits(keep, machine)):
        why = "which a blind row lacks" if keep is None else "but this one doesn't fit its machine"
        raise ValueError(f'a {noun} needs the "keep" that `export` wrote for it, {why}')
    return Story(ask, view, row["text"], keep)


def _are_names(value: Any, known: Mapping[str, Any]) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) and name in known for name in value)


def _has_hazards(keep: dict[str, Any], machine: Machine) -> bool:
    hazards = keep.get("hazards")
    return isinstance(hazards, list) and all(
        isinstance(each, dict) and _are_names(list(each), machine.position) for each in hazards
    )


def _fits_a_repair(keep: dict[str, Any], machine: Machine) -> bool:
    return (
        all(type(keep.get(key)) is int for key in ("edits", "stated"))
        and _are_names(keep.get("fields"), machine.position)
        and isinstance(keep.get("runs"), list)
        and all(_are_names(run, machine.rules_by_label) and not replay(machine, run).refused for run in keep["runs"])
    )


def _fits_a_hole(keep: dict[str, Any], machine: Machine) -> bool:
    try:
        check_event_spec(machine.spec | {"transitions": keep.get("steps")})
    except SpecProblem:
        return False
    named = ([keep.get("part")], keep.get("reads"), keep.get("writes"))
    has_sections = all(step.get("when") and step.get("set") for step in keep["steps"])
    return has_sections and all(_are_names(names, machine.position) for names in named)


_FITS = {"repair": ("repair", _fits_a_repair), "complete": ("completion", _fits_a_hole)}
