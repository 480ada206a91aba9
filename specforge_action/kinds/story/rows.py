"""The keys of a task's row that make it a story. Raises ValueError where they can't be right."""

from collections.abc import Mapping
from typing import Any

from ...basics.text import show
from ...suites import ASKS, STORIES, VIEWS, view_of
from ..machine.evidence.replay import replay
from ..machine.model import Machine
from .model import Story

_KEYS = ("ask", "view", "text")


def is_story(row: Mapping[str, Any]) -> bool:
    """Even one that has lost some of its keys, which must not pass for a plain task."""
    if row.get("ask") in ASKS[1:] or (STORIES.owns(str(row.get("id"))) and any(map(row.get, _KEYS))):
        return True
    return row.get("ask") == ASKS[0] and row.get("view") in VIEWS


def story_of(row: Mapping[str, Any], machine: Machine) -> Story:
    for key in _KEYS:
        if not row.get(key) or not isinstance(row[key], str):
            raise ValueError(f'a story needs its "ask", "view" and "text", but "{key}" is {show(row.get(key))}')
    view, keep = view_of(STORIES.name, row["view"], row["ask"]), row.get("keep") if row["ask"] == "repair" else None
    if row["ask"] == "repair" and not _fits(keep, machine):
        why = "which a blind row lacks" if keep is None else "but this one doesn't fit its machine"
        raise ValueError(f'a repair needs the "keep" that `export` wrote for it, {why}')
    return Story(row["ask"], view, row["text"], keep)


def _fits(keep: Any, machine: Machine) -> bool:
    def are_names(value: Any, known: Mapping[str, Any]) -> bool:
        return isinstance(value, list) and all(isinstance(name, str) and name in known for name in value)

    return (
        isinstance(keep, dict)
        and all(type(keep.get(key)) is int for key in ("edits", "stated"))
        and are_names(keep.get("fields"), machine.position)
        and all(isinstance(keep.get(key), list) for key in ("runs", "hazards"))
        and all(isinstance(each, dict) and are_names(list(each), machine.position) for each in keep["hazards"])
        and all(are_names(run, machine.rules_by_label) and not replay(machine, run).refused for run in keep["runs"])
    )
