"""Commands recorded from each release still do the same, on the files that the release wrote."""

import json
import shlex
import shutil

import pytest

import specforge_action as api

from .record import HERE, commands, observed

RELEASES = sorted(path.parent for path in HERE.glob("*/recorded.json"))


def only_what_was_there(now, then):
    """Reports may gain keys."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: only_what_was_there(item, then[key]) for key, item in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(only_what_was_there, now, then))
    return now


@pytest.mark.parametrize(
    ("release", "command"), [pytest.param(each, line, id=line) for each in RELEASES for line in commands(each)]
)
def test_a_released_command_does_the_same(release, command, cli, workspace):
    shutil.copytree(release, workspace, dirs_exist_ok=True)
    then = json.loads((release / "recorded.json").read_text())[command]
    if command.startswith("run ") and then["report"]:  # it hashes the new file, whose `_meta` names the solver
        del then["report"]["submission_sha256"]
    now = observed(*cli(*shlex.split(command))[:2])
    assert now["exit"] == then["exit"]
    assert only_what_was_there(now["report"], then["report"]) == then["report"]
    assert now["files"] == then["files"]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_report_and_pack_still_open(release):
    assert "0.833" in api.summarise(json.loads((release / "report.json").read_text()))
    rows = [json.loads(line) for line in (release / "pack-test.jsonl").read_text().splitlines()]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    assert api.reward(completions=columns["answer"], **columns) == [1.0] * len(rows)
    assert api.reward(completions=[row["wrong_answers"][0] for row in rows], **columns) == [0.0] * len(rows)
