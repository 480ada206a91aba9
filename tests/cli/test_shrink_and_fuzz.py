import itertools
import json
import os
import re
import shlex
import signal
import subprocess
from functools import partial
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.pipeline.shrinking import one_of_each_limit
from specforge_action.scoring.outcomes import judge
from specforge_action.submission.answer import read_answer
from specforge_action.suites.corners_v1 import generate

from ..support import COMMAND, SKIPS_COUNTING, SOLVER, posix_only, wait_for, write_solver

pytestmark = posix_only
TASKS = api.generate(20, seed=1, suite="corners-v1", difficulty="easy")
COUNTING = next(task.id for task in TASKS if task.shape == "arithmetic" and task.is_violated)


@pytest.fixture(autouse=True)
def settings(workspace):
    Path("specforge.yml").write_text(f"solver: {SOLVER}\nsuite: corners-v1\ndifficulty: easy\nn: 20\nseed: 1\n")


@pytest.mark.parametrize("name", ["small.json", "small.yml"])
def test_shrink_writes_a_task_that_still_fails(name, cli):
    write_solver(SKIPS_COUNTING)
    ran = cli("shrink", COUNTING[:12], "-o", name)
    assert (ran.code, f"Wrote {name}: 1 rule and 1 field" in ran.out) == (0, True)
    assert cli("check", "--json", "--tasks", name).report["per_task"][0]["outcome"] == "false_negative"
    write_solver()
    assert cli("check", "--tasks", name).code == 0
    assert (cli("shrink", COUNTING, "-o", "none.json").code, os.path.exists("none.json")) == (3, False)


def test_shrink_says_when_it_needs_no_base(cli):
    write_solver(SKIPS_COUNTING)
    ran = cli("shrink", COUNTING, "-o", "small.json", "--baseline", "git:misspelt", "--calls", 2)
    assert "--baseline is not used" in ran.err


@pytest.mark.parametrize(("command", "code"), [(["check"], 1), (["score", "answers.json"], 0)])
def test_the_suggested_command_works_for_an_id_that_looks_like_a_flag(command, code, cli):
    write_solver(SKIPS_COUNTING)
    spec = next(task.spec for task in TASKS if task.id == COUNTING)
    Path("own.json").write_text(json.dumps({"id": "-x", "spec": spec}))
    Path("answers.json").write_text('{"-x": {"violated": false}}')
    cli(*command, "--tasks", "own.json", "--summary-file", "s.md")
    (suggested,) = re.findall(r"specforge-action (.*[ =]-x\b.*)</code>", Path("s.md").read_text())
    assert cli(*shlex.split(suggested)).code == code


def test_a_crash_stays_the_same_crash(cli):
    write_solver(
        "if len(rules) < 2: [][0]\nif any(isinstance(v, dict) for r in rules for v in r['set'].values()): 1 / 0"
    )
    ran = cli("shrink", COUNTING, "-o", "small.json")
    assert "ZeroDivisionError" in ran.out
    assert len(json.loads(Path("small.json").read_text())["spec"]["transitions"]) == 2


def test_ctrl_c_keeps_the_best_so_far():
    write_solver(
        f"import time\nif len(spec['fields'] + rules) == 2: open('waiting', 'w'); time.sleep(60)\n{SKIPS_COUNTING}"
    )
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*COMMAND, "shrink", COUNTING, "-o", "small.json"], preexec_fn=heed_ctrl_c) as process:
        wait_for(Path("waiting").exists)
        process.send_signal(signal.SIGINT)
    assert (process.returncode, json.loads(Path("small.json").read_text())["violated"]) == (130, True)


def test_fuzz_writes_each_distinct_failure(cli):
    write_solver(SKIPS_COUNTING)
    assert cli("fuzz", "--seconds", 3, "--seed", 1, "-o", "found").code == 1
    report = cli("check", "--json", "--tasks", "found/*", "--shrink", 0).report
    assert 0 < report["n_tasks"] == len(os.listdir("found")) == len(report["findings"]) <= 5


def test_fuzz_passes_a_sound_solver_and_refuses_a_dead_one(cli):
    write_solver()
    assert (cli("fuzz", "--seconds", 2, "-o", "found").code, os.path.exists("found")) == (0, False)
    assert cli("fuzz", "--seconds", 0.5, "-o", "found", "--", "false").code == 3


def test_only_takes_the_start_of_an_id_and_then_makes_one_task(cli, monkeypatch, tmp_path):
    assert "starts 20 ids" in cli("run", "bfs", "--only", "corner").err
    cli("run", "bfs", "-o", "all.json")
    made, make = [], generate.make_task
    monkeypatch.setattr(generate, "make_task", lambda *place: made.append(place) or make(*place))
    report = cli(
        "run", "always-safe", "--only", COUNTING[7:12], "--baseline", "all.json", "-o", "one.json", "--json"
    ).report
    assert (report["n_tasks"], report["baseline"]["newly_failing"], report["notices"]) == (1, [COUNTING], [])
    assert "No credit (false_negative)" in cli("explain", COUNTING, "one.json").out
    assert len(made) == 2

    (positions,) = (tmp_path / "cache").rglob("*.json")
    positions.write_text(json.dumps(json.loads(positions.read_text())[::-1]))
    cli("export", "--only", COUNTING, "-o", "one.jsonl")
    assert json.loads(Path("one.jsonl").read_text())["id"] == COUNTING


def test_a_file_of_one_task_stands_alone_and_needs_no_id(cli):
    write_solver(SKIPS_COUNTING)
    cli("export", "--n", 3, "--seed", 5, "-o", "kept/a.jsonl")
    Path("specforge.yml").write_text(Path("specforge.yml").read_text() + "extra-tasks: kept\n")
    said = cli("shrink", COUNTING, "-o", "small.json").out
    small_id = json.loads(Path("small.json").read_text())["id"]
    assert f"Its id is {small_id}." in said
    ran = cli("check", "--json", "--tasks", "small.json")
    assert ran.report["n_tasks"] == 1
    printed = cli("check", "--tasks", "small.json").err.partition("run: specforge-action ")[2].splitlines()[0]
    assert (cli(*printed.split()).code, os.path.exists("small2.json")) == (0, True)
    assert small_id in cli("explain", "--tasks", "small.json").out
    assert "needs a task id" in cli("explain", "--tasks", "kept/a.jsonl").err
    assert "Name its file with --tasks" in cli("explain", small_id, "small.json").err
    Path("copy.json").write_bytes(Path("small.json").read_bytes())
    assert "here and in small.json" in cli("run", "bfs", "--tasks", "small.json", "--tasks", "copy.json").err


def test_the_report_shows_the_n_that_makes_its_tasks(cli):
    assert "n = 20, easy; 1 task in this run" in cli("run", "bfs", "--only", COUNTING).out


def test_only_one_of_many_time_outs_is_shrunk():
    hung = [judge(task.frozen(), read_answer({"error": "timed out: after 1 s"}), False) for task in TASKS]
    (chosen,) = one_of_each_limit(hung)
    assert chosen.task.size.rank == min(len(task.machine.rules) for task in TASKS)


def test_fuzz_shows_crashes_at_one_place_once(cli):
    write_solver("if len(rules) > 1: raise ValueError(' '.join(spec['fields']))")
    ran = cli("fuzz", "--seconds", 1, "--seed", 1, "-o", "kept")
    assert "FAILED: 1 distinct failure" in ran.out


def test_fuzz_tries_its_folder_first(cli):
    Path("plain").touch()
    write_solver("open('ran', 'w')")
    assert cli("fuzz", "-o", "plain/sub").code == 3
    assert not Path("ran").exists()


def test_fuzz_keeps_what_it_has_when_shrinking_is_interrupted(cli, monkeypatch):
    def interrupt(shrinker):
        list(itertools.islice(shrinker.steps(), 3))
        raise KeyboardInterrupt

    write_solver("rules = []")
    monkeypatch.setattr("specforge_action.pipeline.shrinking.run_shrinker", interrupt)
    assert cli("fuzz", "--seconds", 1, "--seed", 1, "-o", "kept").code == 130
    assert cli("run", "--tasks", "kept/*.json", "--json").report["wrong_verdicts"] == 1


def test_fuzz_does_not_fail_a_solver_on_its_own_short_limit(cli):
    write_solver("import os, time\nif not os.path.exists('slept'): open('slept', 'w'); time.sleep(5)")
    ran = cli("fuzz", "--seconds", 1.5, "--seed", 1, "--jobs", 2, "-o", "kept")
    assert ran.code == 0
    assert "timed out" in ran.out
