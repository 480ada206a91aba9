"""A task's whole text in each view: the machine, its vocabulary, and the terms that an answer must meet."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..stream import Stream
from .design import Design, name_of
from .program import write_program
from .prose import write_prose


def write_text(view: str, stream: Stream, design: Design, spec: dict[str, Any], terms: Sequence[str] = ()) -> str:
    """A spec with no invariant is a policy."""
    is_policy = "invariants" not in spec
    if view == "code":  # its types and its yields are the vocabulary
        comment = "\n".join(f"# {line}" for line in terms)
        return "\n\n\n".join(filter(None, [write_program(stream, design, is_policy), comment]))
    parts = [write_prose(stream, design, is_policy), "\n".join(vocabulary(design))] if view == "prose" else table(spec)
    return "\n\n".join(filter(None, [*parts, "\n".join(terms)]))


def vocabulary(design: Design) -> Iterator[str]:
    yield "Fields, with their values:"
    for field in design.start():
        values = design.shared[field].values if field in design.shared else design.stages(field)
        yield f"- {name_of(field)}: {', '.join(sorted(map(name_of, values))) or 'an integer'}"
    yield f"Events: {', '.join(sorted(step.event for step in design.steps))}"


def tests(values: Mapping[str, Any], joint: str = " and ") -> str:
    return joint.join(f"{field} = {json.dumps(value)}" for field, value in values.items())


def rule_line(rule: Mapping[str, Any]) -> str:
    def update(field: str, value: Any) -> str:
        if isinstance(value, dict):
            return f"{field} := {field} " + (f"+ {value['incr']}" if "incr" in value else f"- {value['decr']}")
        return f"{field} := {json.dumps(value)}"

    condition = f"when {tests(rule['when'])}" if rule["when"] else "always"
    updates = ", ".join(update(*each) for each in rule["set"].items())
    return f"- {rule['label']}: {condition}, " + (f"set {updates}" if updates else "change nothing")


def table(spec: dict[str, Any]) -> list[str]:
    return [
        f"Initial state: {tests(spec['initial'], ', ')}",
        "\n".join(["Events:", *map(rule_line, spec["transitions"])]),
        *(
            f"Property {name}: a state is bad when {tests(condition['forbid'])}."
            for name, condition in spec.get("invariants", {}).items()
        ),
    ]


def hazard_lines(keep: Mapping[str, Any]) -> Iterator[str]:
    for hazard in keep["hazards"]:
        yield f"Must stay impossible: {' and '.join(f'{field} = {value}' for field, value in hazard.items())}"


def repair_terms(keep: Mapping[str, Any]) -> Iterator[str]:
    yield f"A repair may make at most {keep['edits']} edits."
    yield f"Watched fields: {', '.join(keep['fields'])}"
    yield from hazard_lines(keep)
    yield "Runs that must stay possible:"
    yield from (f"- {', '.join(run)}" for run in keep["runs"][: keep["stated"]])
