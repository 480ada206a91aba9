"""The keys of a task's row that make it a story. Raises ValueError where they can't be right."""

from collections.abc import Mapping
from typing import Any

from ..base.text import show
from ..evidence.replay import replay
from ..machine.compiled import Machine
from ..task import Story
from . import STORIES, view_of


def is_story(row: Mapping[str, Any]) -> bool:
    return all(row.get(key) for key in ("ask", "view", "text"))


def story_of(row: Mapping[str, Any], machine: Machine) -> Story:
    if not isinstance(row["text"], str):
        raise ValueError(f'"text" is {show(row["text"])}, not text')
    view, keep = view_of(STORIES.name, row["view"], row["ask"]), row.get("keep") if row["ask"] == "repair" else None
    if row["ask"] == "repair" and not _fits(keep, machine):
        raise ValueError('a repair needs the "keep" that `export` wrote for it, which a blind row lacks')
    return Story(row["ask"], view, row["text"], keep)


def _fits(keep: Any, machine: Machine) -> bool:
    def are_names(value: Any, known: Mapping[str, Any]) -> bool:
        return isinstance(value, list) and all(isinstance(name, str) and name in known for name in value)

    return (
        isinstance(keep, dict)
        and all(type(keep.get(key)) is int for key in ("edits", "stated"))
        and are_names(keep.get("fields"), machine.position)
        and isinstance(keep.get("runs"), list)
        and all(are_names(run, machine.rules_by_label) and not replay(machine, run).refused for run in keep["runs"])
    )
