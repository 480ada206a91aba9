"""A small task as the text of a file that `tasks` and `extra-tasks` read."""

import json

from ....documents.read import read_document
from ....task import Task


def row_text(task: Task) -> str:
    """With its label and evidence, and one rule to a line."""
    row = {
        key: value
        for key, value in task.as_dict().items()
        if key not in ("seed", "difficulty", "reachable_states", "counterexample_length")
    }
    rules = ",\n".join(f"    {json.dumps(rule)}" for rule in task.spec["transitions"])
    parts = [
        f'"transitions": [\n{rules}]' if key == "transitions" else f"{json.dumps(key)}: {json.dumps(value)}"
        for key, value in task.spec.items()
    ]
    spec = "{" + ",\n   ".join(parts) + "}"
    return (
        "{"
        + ",\n ".join(
            f"{json.dumps(key)}: {spec if key == 'spec' else json.dumps(value)}" for key, value in row.items()
        )
        + "}\n"
    )


def spec_text(task: Task) -> str:
    import yaml

    spec = json.loads(json.dumps(task.spec))  # no two parts are one object, so no aliases are written
    text: str = yaml.safe_dump(spec, sort_keys=False, default_flow_style=None, allow_unicode=True)
    # PyYAML writes YAML 1.1, in which a few texts need no quotes that 1.2 reads as numbers.
    return text if repr(read_document(text.encode(), "spec.yml").values) == repr([spec]) else json.dumps(spec) + "\n"
