"""An answer means the same from a command, under `run` and `check`, as it does in a file."""

import json
import sys
from pathlib import Path

import pytest

from specforge_action.basics.causes import Cause, Failure
from specforge_action.kinds.machine.kind import MACHINE
from specforge_action.solvers.adapters.spin import Spin
from specforge_action.solvers.execute import Checker
from specforge_action.solvers.programs.checkout import Checkout
from specforge_action.solvers.programs.launcher import Launcher
from specforge_action.submission.answer import read_answer
from specforge_action.task import Problem

from ..support import mutex, needs, posix_only

pytestmark = posix_only
TRACE = {"violated": True, "trace": ["enter0", "enter1"]}


@pytest.fixture(autouse=True)
def task(workspace):
    Path("task.json").write_text(json.dumps({"id": "t", "spec": mutex(False).spec}))


def row(cli, *words):
    (found,) = cli(words[0], "--tasks", "task.json", "--json", *words[1:]).report["per_task"]
    return found


@pytest.mark.parametrize(
    ("entry", "credited"),
    [
        (TRACE, True),
        ({"violated": True, "witness": "1\nb0\n000\n00\n01\n00\n.\n"}, True),
        ({"violated": True, "witness_error": "it was cut off"}, False),
        ({"violated": False, "certificate": "aag 0 0 0 0 0\n"}, False),
        ({"reply": json.dumps(TRACE)}, True),
        ({"reply": f"A draft: {json.dumps(TRACE)} But wait, that", "finish_reason": "length"}, False),
        ({"reply": json.dumps(TRACE), "finish_reason": "content_filter"}, False),
        ({"id": "t", "completion": json.dumps(TRACE)}, True),
    ],
)
def test_a_command_and_a_file_earn_the_same(entry, credited, cli):
    Path("entry.json").write_text(json.dumps({"id": "t", **entry}))
    saved = row(cli, "score", "entry.json")
    assert saved["credited"] == credited
    assert row(cli, "run", "--", "cat", "entry.json") == saved
    assert row(cli, "check", "--shrink", 0, "--", "cat", "entry.json") == saved


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_line_before_the_answer_is_skipped(command, cli):
    Path("said.txt").write_text(f"Solving...\n{json.dumps(TRACE)}\n")
    assert row(cli, command, "--", "cat", "said.txt")["credited"]


@pytest.mark.parametrize("value", ["src", ".:src", "absent:./src/"])
def test_a_relative_path_in_a_variable_works_as_typed(value, cli, monkeypatch):
    Path("src").mkdir()
    Path("src/mysolver.py").write_text("import os; print(open(os.environ['ANSWER']).read())")
    Path("answer.json").write_text(json.dumps(TRACE))
    monkeypatch.setenv("PYTHONPATH", value)
    monkeypatch.setenv("ANSWER", "answer.json")
    assert row(cli, "run", "--env", "PYTHONPATH", "--env", "ANSWER", "--", sys.executable, "-m", "mysolver")["credited"]


@pytest.mark.parametrize("cause", [*Cause, "out of memory"])
def test_a_cause_is_stored_as_text_and_read_back_as_itself(cause):
    failure = Failure(cause, "exit code 1: twice", "a line: of stderr")
    assert Failure.read(failure.entry()["error"]) == failure
    assert type(read_answer(json.loads(json.dumps(failure.entry()))).cause) is type(cause)


@needs("spin")
@needs("gcc")
def test_a_known_checker_runs_from_a_checkout_too(workspace):
    Path("bin").mkdir()
    Path("bin/spin").write_text(f'#!/bin/sh\ntouch {workspace}/ran\nexec spin "$@"\n')
    Path("bin/spin").chmod(0o755)
    spin = Checker(Spin(), Launcher(60, checkout=Checkout.here([], [])), ["bin/spin"])
    solved = spin.timed(Problem("t", MACHINE, mutex(False)))
    assert MACHINE.check(mutex(False), read_answer(solved.entry), False).valid
    assert sorted(path.name for path in workspace.iterdir()) == ["bin", "ran", "task.json"]


@needs("spin")
@needs("berkeley-abc")
@pytest.mark.parametrize(("solver", "name"), [("spin", "SPIN 6."), ("abc", "ABC 1.")])
def test_a_report_gives_the_checkers_version(solver, name, cli):
    report = cli("run", solver, "--tasks", "task.json", "--json", "--summary-file", "summary.md").report
    assert report["versions"]["checker"].startswith(name)
    assert f"Checker: {name}" in Path("summary.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", [["check"], ["run"], ["shrink", "-o", "small.json"]])
@pytest.mark.parametrize(
    ("tasks", "works"),
    [
        (["--tasks", "c.aag"], "a command with `--adapter aiger`"),
        (["--suite", "stories-v1", "--view", "prose", "--n", 1, "--format", "aiger"], "a command that reads JSON"),
    ],
)
def test_a_pairing_that_cannot_work_is_refused_before_the_build(command, tasks, works, cli):
    Path("c.aag").write_text("aag 1 1 0 1 0\n2\n2\n")
    operand = ["story_"] if command[0] == "shrink" and "--suite" in tasks else []
    ran = cli(*command, *operand, *tasks, "--build", "touch built", "--solver", "cat {}")
    assert (ran.code, ran.err.count("\n")) == (3, 1)
    assert works in ran.err
    assert not Path("built").exists()
