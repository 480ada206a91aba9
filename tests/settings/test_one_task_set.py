"""One settings file means one task set."""

import json
import re
from pathlib import Path

import pytest

from specforge_action.settings.definitions import OPTIONS
from specforge_action.settings.profiles import described_default
from specforge_action.settings.resolve import resolve

from ..support import SOLVER, commit, needs, posix_only, write_solver

pytestmark = [needs("git"), posix_only]
NOTICE = "add `defaults: check`"


@pytest.fixture
def head(cli):
    write_solver(name="source.py")
    cli("init", "--build", "cp source.py solver.py", "--solver", SOLVER, "--n", 4, "--difficulty", "easy")
    return commit()


def test_after_init_every_command_has_the_tasks_of_check(head, cli, job, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "false")
    ran = cli("run", "-o", "submission.json", "--json")
    checked = cli("check", "--json").report
    assert (ran.report["accuracy"], NOTICE in ran.err) == (1, False)
    assert checked["task_set"]["seed"] == head
    assert ran.report["task_set"] == cli("score", "--json").report["task_set"] == checked["task_set"]
    assert cli("audit", "--json").report["task_set"] == checked["task_set"]
    task_id = checked["per_task"][0]["id"]
    assert cli("export", "--only", task_id, "-o", "one.jsonl").code == 0
    assert json.loads(Path("one.jsonl").read_text())["id"] == task_id
    monkeypatch.setenv("PATH", "")  # the root action's image has no git
    assert job(baseline="none").code == 0
    assert job.outputs["task-set-digest"] == checked["task_set"]["digest"]


def test_an_older_file_keeps_its_tasks_with_a_notice(head, cli):
    settings = Path("specforge.yml")
    settings.write_text(settings.read_text().replace("defaults: check\n", ""))
    for ran in (cli("run", "bfs", "--json"), cli("audit", "--json")):
        assert (ran.report["task_set"]["suite"], ran.report["task_set"]["seed"]) == ("classic", 0)
        assert ran.err.count(NOTICE) == 1
    assert NOTICE not in cli("check").err
    assert NOTICE not in cli("run", "bfs", "--suite", "fresh-v1", "--seed", 1).err


def test_run_with_a_solver_of_its_own_leaves_out_the_files(cli):
    Path("specforge.yml").write_text("solver: absent {}\nformat: aiger\nbuild: exit 1\nn: 2\n")
    assert cli("run", "--", "echo", "false").code == 0
    assert "two solvers" in cli("run", "bfs", "--solver", "cat").err


@pytest.mark.parametrize("command", ["score", "run", "check", "shrink", "fuzz", "export", "explain", "compare"])
def test_help_shows_the_defaults_that_apply(command, cli, capsys):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    shown, settings = " ".join(capsys.readouterr().out.split()), resolve({}, command)
    for name, option in OPTIONS.items():
        described = described_default(command, name)
        if command in option.commands and "flag" in option.spellings and described:
            assert f"{option.meaning} Default: {described}.".replace("- ", "-") in shown.replace("- ", "-")
            if not re.fullmatch(r"HEAD's commit hash|a new one each time|every core", described):
                assert described.partition(", or ")[0] == settings.text(name)


def test_settings_cannot_be_changed_once_resolved():
    with pytest.raises(AttributeError):
        resolve({}, "score").n = 5


@pytest.mark.parametrize("suite", ["classic", "stories-v1"])
def test_a_crash_that_prints_the_tasks_id_shrinks_in_any_suite(suite, cli):
    write_solver("sys.exit(f'failed on {task[\"id\"]}')")
    task_id = cli("run", "bfs", "--suite", suite, "--n", 1, "--json").report["per_task"][0]["id"]
    ran = cli("shrink", task_id, "--suite", suite, "--n", 1, "--seed", 0, "--solver", SOLVER, "-o", "small.json")
    assert "Wrote small.json: 1 rule and 1 field" in ran.out
