"""Input just past each limit, under a cap of 1 GiB."""

import json
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from specforge_action import generate
from specforge_action.basics import limits

from .measure import PRODUCT, last_output, process

_TASK = generate(1)[0].id


def _entry(text: str) -> str:
    return f'{{"{_TASK}": {text}}}'


def _repeated(part: str, times: int) -> str:
    return f"[{','.join([part] * times)}]"


def _aliases() -> str:
    return "a0: &a0 [0]\n" + "".join(
        f"a{level + 1}: &a{level + 1} {_repeated(f'*a{level}', 9)}\n" for level in range(20)
    )


_INPUTS: dict[str, Callable[[], str]] = {
    "file size": lambda: " " * (limits.FILE_BYTES + 1),
    "YAML size": lambda: "a: 1\n" * (limits.YAML_BYTES // 5 + 1),
    "JSON nesting": lambda: "[" * 3_000_000,
    "YAML nesting": lambda: "a: " + "[" * 3_000_000,
    "objects and lists": lambda: _repeated("[]", 30_000_000),
    "alias expansion": _aliases,
    "YAML values": lambda: "a: " + _repeated("0", limits.YAML_VALUES),
    "digits": lambda: _entry(f'{{"violated": true, "trace": [[{"9" * 50_000_000}, 0, 0, 0]]}}'),
    "trace": lambda: _entry(f'{{"violated": true, "trace": {_repeated("[0,0,0]", limits.TRACE_STEPS + 2)}}}'),
    "states": lambda: _entry(
        f'{{"violated": false, "proof": {{"states": {_repeated("[0,0,0]", limits.PROOF_STATES + 1)}}}}}'
    ),
    "cubes": lambda: _entry(f'{{"violated": false, "proof": {{"forbid": {_repeated("{}", limits.PROOF_CUBES + 1)}}}}}'),
    "n": lambda: _entry("false"),
    "reply": lambda: _entry(json.dumps("{" * (limits.REPLY_CHARACTERS + 1))),
}


def _pigeonholes(holes: int = 16) -> tuple[dict[str, Any], list[dict[str, int]]]:
    """A right proof that no solver of Z3's kind can confirm in reasonable time."""
    pigeons = [f"p{index}" for index in range(holes + 1)]
    rules = [{"when": {"go": 0}, "set": {name: hole}} for name in pigeons for hole in range(holes)]
    rules.append({"when": {"go": 1}, "set": {"go": 1, "bad": 1}})
    initial = dict.fromkeys([*pigeons, "go", "bad"], 0)
    spec = {
        "fields": list(initial),
        "initial": initial,
        "transitions": rules,
        "invariants": {"p": {"forbid": {"bad": 1}}},
    }
    cubes = [{"go": 1, one: hole, other: hole} for one, other in combinations(pigeons, 2) for hole in range(holes)]
    return {"id": _TASK, "spec": spec, "proof": {"forbid": [{"go": 1}]}}, cubes


def _refusal(name: str, submission: str, *flags: object) -> str:
    Path("submission.json").write_text(submission)
    cost = process([*PRODUCT, "score", "--json", "--sarif-file", "sarif", *flags], memory_cap=2**30, codes=(0, 1, 3))
    said = cost.stderr.strip() or json.loads(last_output())["per_task"][0]["reason"]
    return f"{name}: exit {cost.code} in {cost.wall_seconds:.1f} s and {cost.mebibytes:.0f} MiB: {said}"


def refusals() -> Iterator[str]:
    for name, content in _INPUTS.items():
        yield _refusal(name, content(), "--n", limits.TASKS + 1 if name == "n" else 1)
    row, cubes = _pigeonholes()
    Path("task.json").write_text(json.dumps(row))
    yield _refusal("Z3", _entry(json.dumps({"violated": False, "proof": {"forbid": cubes}})), "--tasks", "task.json")
