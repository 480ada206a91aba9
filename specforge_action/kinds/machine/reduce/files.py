"""A small task as the text of a file that `tasks` and `extra-tasks` read."""

import json
from typing import Any

from ....documents.read import read_document
from ..model import Spec

_LEFT_OUT = ("seed", "difficulty", "reachable_states", "counterexample_length")


def _object_text(members: dict[str, str], indent: str) -> str:
    return "{" + f",\n{indent}".join(f"{json.dumps(key)}: {text}" for key, text in members.items()) + "}"


def row_text(row: dict[str, Any], is_one_line: bool = False) -> str:
    """With its label and evidence. Unless it is one line, it has a line for each rule."""
    if is_one_line:
        return json.dumps({key: value for key, value in row.items() if key not in _LEFT_OUT}) + "\n"
    spec = {key: json.dumps(value) for key, value in row["spec"].items()}
    spec["transitions"] = "[\n" + ",\n".join(f"    {json.dumps(rule)}" for rule in row["spec"]["transitions"]) + "]"
    members = {key: json.dumps(value) for key, value in row.items() if key not in _LEFT_OUT}
    return _object_text(members | {"spec": _object_text(spec, "   ")}, " ") + "\n"


def spec_text(spec: Spec) -> str:
    import yaml

    spec = json.loads(json.dumps(spec))  # no two parts are one object, so no aliases are written
    text: str = yaml.safe_dump(spec, sort_keys=False, default_flow_style=None, allow_unicode=True)
    # PyYAML writes YAML 1.1, in which a few texts need no quotes that 1.2 reads as numbers.
    reads_back = repr(read_document(text.encode(), "spec.yml").values) == repr([spec])
    return text if reads_back else json.dumps(spec) + "\n"
