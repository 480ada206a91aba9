"""A task's whole text in each view: the machine, its vocabulary, and what a repair must keep."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ..stream import Stream
from .design import Design, name_of
from .program import write_program
from .prose import write_prose


def write_text(view: str, stream: Stream, design: Design, spec: dict[str, Any], keep: Mapping[str, Any] | None) -> str:
    terms = list(_repair_terms(keep)) if keep else []
    if view == "code":  # its types and its yields are the vocabulary
        return "\n\n\n".join(filter(None, [write_program(stream, design), "\n".join(f"# {line}" for line in terms)]))
    parts = [write_prose(stream, design), "\n".join(_vocabulary(design))] if view == "prose" else _table(spec)
    return "\n\n".join(filter(None, [*parts, "\n".join(terms)]))


def _vocabulary(design: Design) -> Iterator[str]:
    yield "Fields, with their values:"
    for field in design.start():
        values = design.shared[field].values if field in design.shared else design.stages(field)
        yield f"- {name_of(field)}: {', '.join(sorted(map(name_of, values))) or 'an integer'}"
    yield f"Events: {', '.join(sorted(step.event for step in design.steps))}"


def _table(spec: dict[str, Any]) -> list[str]:
    def tests(values: Mapping[str, Any], joint: str = " and ") -> str:
        return joint.join(f"{field} = {json.dumps(value)}" for field, value in values.items())

    def update(field: str, value: Any) -> str:
        if isinstance(value, dict):
            return f"{field} := {field} " + (f"+ {value['incr']}" if "incr" in value else f"- {value['decr']}")
        return f"{field} := {json.dumps(value)}"

    rules = (
        f"- {rule['label']}: when {tests(rule['when'])}, set {', '.join(update(*each) for each in rule['set'].items())}"
        for rule in spec["transitions"]
    )
    ((name, condition),) = spec["invariants"].items()
    return [
        f"Initial state: {tests(spec['initial'], ', ')}",
        "\n".join(["Events:", *rules]),
        f"Property {name}: a state is bad when {tests(condition['forbid'])}.",
    ]


def _repair_terms(keep: Mapping[str, Any]) -> Iterator[str]:
    yield f"A repair may make at most {keep['edits']} edits."
    yield f"Watched fields: {', '.join(keep['fields'])}"
    for hazard in keep["hazards"]:
        yield f"Must stay impossible: {' and '.join(f'{field} = {value}' for field, value in hazard.items())}"
    yield "Runs that must stay possible:"
    yield from (f"- {', '.join(run)}" for run in keep["runs"][: keep["stated"]])
