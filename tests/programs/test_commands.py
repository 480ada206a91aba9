"""Programs under each command."""

import json
import random
import shutil
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.basics.errors import InputError
from specforge_action.kinds.program import model as m
from specforge_action.kinds.program.formats.following import Misprint
from specforge_action.kinds.program.formats.tla_values import parse
from specforge_action.report.result import Shrunk
from specforge_action.report.small_tasks import render_small
from specforge_action.scoring.features import feature_notices
from specforge_action.scoring.outcomes import judge
from specforge_action.scoring.score import Score
from specforge_action.shrink.shrinker import Budget, Shrinker
from specforge_action.submission.answer import read_answer
from specforge_action.taskfiles.reading import read_tasks

from ..own_files.repository import write_program
from ..support import commit, git, needs, posix_only
from .support import generated, op, program, put, task_of, x

EASY = ("--suite", "programs-v1", "--difficulty", "easy", "--seed", 1, "--n", 6)
BROKEN = task_of(program([put(x, 1), m.Assert(op("==", x, 0))]))


def test_a_task_file_gives_the_same_tasks(cli):
    assert cli("generate", *EASY, "-o", "tasks.json").code == 0
    tasks, warnings = read_tasks([("tasks.json", Path("tasks.json").read_bytes())])
    assert [task.row() for task in tasks] == [task.as_dict() for task in generated(1, "easy", 6)]
    assert warnings == []


def test_the_python_api_scores_programs():
    tasks = generated(1, "easy", 6)
    assert api.score({task.id: task.answer() for task in tasks}, tasks)["balanced_accuracy"] == 1
    broken = next(task for task in tasks if task.is_violated)
    assert api.validate_trace(broken, broken.answer()["trace"])["valid"]
    assert api.judge(broken.as_dict(), {"violated": True, "trace": [[9, 9]]})["outcome"] == "false_negative_unreplayed"
    with pytest.raises(ValueError, match="concurrent program"):
        api.prompt(broken)


@pytest.mark.parametrize(("name", "suffixes"), [("promela", {".pml"}), ("murphi", {".m"}), ("tla", {".tla", ".cfg"})])
def test_an_export_has_no_label_and_says_how_to_check_it(cli, name, suffixes):
    assert cli("export", *EASY, "--format", name, "-o", "out").code == 0
    files = list(Path("out").iterdir())
    assert {each.suffix for each in files} == {*suffixes, ".json"}
    assert not any("violated" in each.read_text("utf-8") for each in files)
    assert all("deadlock" in json.loads(each.read_text())["how_to_check"] for each in files if each.suffix == ".json")


@pytest.mark.parametrize(("adapter", "word"), [("spin", "proctype"), ("rumur", "startstate"), ("tlc", "VARIABLES")])
def test_explain_shows_the_checkers_own_language(cli, adapter, word):
    Path("t.json").write_bytes(BROKEN.file("t.json"))
    Path("specforge.yml").write_text(f"adapter: {adapter}\nsolver: mc\n")
    out = cli("explain", "--tasks", "t.json").out
    assert word in out
    assert "It is violated: an assertion fails after 2 steps." in out
    assert "x -> 1" in out


@pytest.mark.parametrize("suffix", [".pml", ".m", ".tla"])
def test_a_kept_file_keeps_its_label_until_its_text_is_edited(suffix):
    data = BROKEN.file("first" + suffix)
    pasted = b"\xef\xbb\xbf" + data.replace(b"\n", b"  \r\n") + data.splitlines()[-1][:2] + b" a note\r\n\r\n"
    (task,), warnings = read_tasks([("renamed" + suffix, pasted)], suffix)
    assert (task.id, task.key.violated, task.key.basis, warnings) == ("renamed", True, "checked", [])
    (task,), (warning,) = read_tasks([("edited" + suffix, data.replace(b"1", b"2", 1))], suffix)
    assert task.key.basis == "none"
    assert "was edited" in warning.message


def damaged(data, rng):
    if not isinstance(data, list) or not data or rng.random() < 0.12:
        return rng.choice(
            [None, 0, -1, 3, 10**12, True, "x1", "P", "", [], ["Number", 9], ["Place", "x1", []], ["Break"]]
        )
    at = rng.randrange(len(data))
    new = [] if rng.random() < 0.1 else [data[at]] * 2 if rng.random() < 0.05 else [damaged(data[at], rng)]
    return [*data[:at], *new, *data[at + 1 :]]


def test_a_damaged_row_is_refused_or_is_a_program_in_every_language():
    rng, rows, read = random.Random(1), [task.blind() for task in generated(1, "easy", 6)], 0
    for _ in range(400):
        row = rng.choice(rows)
        try:
            (task,), _ = read_tasks([("t.json", json.dumps(row | {"program": damaged(row["program"], rng)}).encode())])
        except InputError:
            continue
        read += all(task.file("t" + suffix) for suffix in (".pml", ".m", ".tla"))
    assert read > 5


def test_a_wrong_label_is_refused():
    with pytest.raises(InputError, match="labelled safe, but it is violated"):
        read_tasks([("t.json", json.dumps(BROKEN.row() | {"violated": False}).encode())])


def test_tlcs_values():
    assert parse('(0 :> <<>> @@\n 1 :> <<[a |-> -1, b |-> "x"], TRUE>>)') == {
        "0": {},
        "1": {"1": {"a": "-1", "b": '"x"'}, "2": "TRUE"},
    }
    for text in ("", "<<1", "<<1 2>>", "[a 1]", "1 2"):
        with pytest.raises(Misprint):
            parse(text)


@pytest.mark.parametrize("feature", ["atomic", "channels", "arrays"])
@pytest.mark.parametrize("violated", [True, False])
def test_a_wrong_verdict_on_one_feature_shrinks_to_a_few_lines(feature, violated):
    def ask(task):
        right = task.reference_answer(False)
        return judge(task, read_answer({"violated": not violated} if feature in task.features else right), False)

    tasks = [task.frozen() for task in generated(1, "easy", 20) if task.is_violated == violated]
    shrinker = Shrinker(ask(next(task for task in tasks if feature in task.features)), ask, Budget(60, 300))
    list(shrinker.steps())
    small = shrinker.best.task
    assert (small.key.violated, feature in small.features) == (violated, True)
    assert len(small.kind.describe(small.model, small.key).lines) <= 8


# Its old fault is a crash on any d_step. Its new one makes every assertion true.
WRAPPER = """#!/bin/sh
[ "$1" = -a ] && grep -q 'd_step' "$2" && exit 9
{fault}
exec spin "$@"
"""
FAULT = """[ "$1" = -a ] && sed -i 's/assert(/assert(true || /' "$2\""""


@posix_only
@needs("spin")
@pytest.mark.slow
def test_a_team_gets_a_green_first_run_a_red_bug_its_line_and_a_task_to_keep(cli, monkeypatch):
    monkeypatch.setenv("CC", "tcc" if shutil.which("tcc") else "cc")
    write_program("mc", WRAPPER.format(fault=": sound"))
    commit()
    flags = ("--adapter", "spin", "--solver", "./mc", "--n", 12, "--difficulty", "easy", "--seed", 1)
    assert cli("init", *flags, "--max-slowdown", "none", "--shrink", 1).code == 0
    assert "suite: programs-v1" in Path("specforge.yml").read_text()
    first = cli("check")
    assert first.code == 0
    assert "exit code 9 from spin -a" in first.out
    assert "loosens the gate: max-wrong-verdicts" not in first.text
    assert "seed goes from HEAD's commit hash to 1" in first.text
    commit()
    assert cli("check").code == 0

    write_program("mc", WRAPPER.format(fault=FAULT))
    commit()
    report = cli("check", "--json").report
    assert not report["passed"]
    assert [(each["path"], each["start_line"]) for each in report["culprits"]][:1] == [("mc", 3)]
    missed = next(row["id"] for row in report["per_task"] if row["outcome"] == "false_negative")
    shrunk = cli("shrink", missed, "-o", "specforge-tasks/missed.pml")
    assert "assert(false)" in shrunk.out
    assert cli("check", "--only", "missed").code == 1
    git("revert", "-n", "HEAD")
    assert cli("check", "--only", "missed").code == 0


def test_a_shrunk_program_is_printed_as_it_is_written():
    task = task_of(program([m.If(((put(x, 1),), (put(x, 2),))), m.Assert(op("==", x, 1))]))
    missed = judge(task, read_answer(False), False)
    assert "  |   :: x = 2\n" in render_small(Shrunk(missed, missed, False, False))


def test_skipping_is_advised_only_for_a_feature_that_always_costs_the_task():
    tasks = generated("a seed", "easy", 30)

    def advice(is_lost):
        answers = [read_answer("unknown" if is_lost(task.frozen()) else task.answer()) for task in tasks]
        score = Score([judge(task.frozen(), answer, False) for task, answer in zip(tasks, answers, strict=True)])
        return " ".join(notice.message for notice in feature_notices(score, True))

    assert "`skip-features: atomic`" in advice(lambda task: "atomic" in task.features)
    assert [each.id for each in tasks if advice(lambda task, lost=each.id: task.id == lost)] == []
