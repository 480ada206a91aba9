"""Commands recorded from each release still do the same, on the files that the release wrote."""

import json
import shlex

import pytest

import specforge_action as api

from .record import HERE, PATH, commands, lay_out, observed

RELEASES = sorted(path.parent for path in HERE.glob("*/recorded.json"))


def only_what_was_there(now, then):
    """Reports may gain keys and gates."""
    if isinstance(now, dict) and isinstance(then, dict) and "gates" in now and "gates" in then:
        names = {gate["name"] for gate in then["gates"]}
        now = now | {"gates": [gate for gate in now["gates"] if gate["name"] in names]}
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: only_what_was_there(item, then[key]) for key, item in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(only_what_was_there, now, then))
    return now


@pytest.mark.parametrize(
    ("release", "command"), [pytest.param(each, line, id=line) for each in RELEASES for line in commands(each)]
)
def test_a_released_command_does_the_same(release, command, cli, workspace, monkeypatch):
    lay_out(release, workspace)
    monkeypatch.setenv("PATH", PATH)
    then = json.loads((release / "recorded.json").read_text())[command]
    if command.startswith("run ") and then["report"]:  # it hashes the new file, whose `_meta` names the solver
        del then["report"]["submission_sha256"]
    now = observed(command, *cli(*shlex.split(command))[:2])
    assert now["exit"] == then["exit"]
    assert only_what_was_there(now["report"], then["report"]) == then["report"]
    assert now["files"] == then["files"]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_report_and_pack_still_open(release):
    report = json.loads((release / "report.json").read_text())
    assert f"{report['balanced_accuracy']:.3f}" in api.summarise(report)
    rows = [json.loads(line) for line in (release / "pack-test.jsonl").read_text().splitlines()]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert api.reward(completions=columns["answer"], **columns) == [1.0] * len(rows)
    assert api.reward(completions=[row["wrong_answers"][0] for row in rows], **columns) == [0.0] * len(rows)
