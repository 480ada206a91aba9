"""Gives each process's locals and labels, and each record's fields, the same few names, as people do."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...kinds.program import model as m


def _renumbered(names: Iterable[str], stem: str) -> dict[str, str]:
    """A label that starts with "end" still does."""
    return {name: f"{'end' if name.startswith('end') else stem}{number}" for number, name in enumerate(names, 1)}


def _renamed(tree: Any, names: dict[str, str]) -> Any:
    if isinstance(tree, str):
        return names.get(tree, tree)
    return m.with_parts(tree, [_renamed(each, names) for each in m.parts(tree)]) if m.parts(tree) else tree


def with_shared_names(program: m.Program) -> m.Program:
    """Before this, no two things in a program have one name."""
    names: dict[str, str] = {}
    for record in m.every(m.Record, program):
        names |= _renumbered((field.name for field in record.fields), "f")
    for process in program.processes:
        own = [each.name for each in (*process.parameters, *process.variables) if re.search(r"\d", each.name)]
        names |= _renumbered(own, "v") | _renumbered((each.label for each in m.every(m.Labelled, process)), "L")
    return replace(_renamed(program, names), spellings=program.spellings)  # type: ignore[no-any-return]
