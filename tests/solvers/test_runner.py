"""`run -o` loses no answer."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ..support import COMMAND, posix_only, save, wait_for

pytestmark = posix_only


def printing(text):
    return ["--", sys.executable, "-c", f"print({text!r})"]


def test_two_runs_cannot_share_an_output(cli):
    with subprocess.Popen([*COMMAND, "run", "-o", "out.json", "--", "sleep", "300"]) as first:
        wait_for(Path(".out.json.partial").exists)
        second = cli("run", "bfs", "-o", "./out.json")
        first.kill()
    assert second.code == 3
    assert "another run is writing" in second.err
    assert cli("run", "bfs", "-o", "out.json").code == 0


@pytest.mark.parametrize(
    "flags",
    [["bfs", "--seed", 500], ["bfs", "--shard", "1/2"], ["bfs", "--timeout", "1e-9"], printing('{"reply": ""}')],
)
def test_answers_that_a_run_would_drop_are_kept(flags, cli):
    texts = []
    for _ in range(2):
        cli("run", "bfs", "-o", "out.json", "--seed", len(texts) * 1000)
        texts.append(Path("out.json").read_text())
        assert "kept in .out.json.previous" in cli("run", "-o", "out.json", *flags).err
    assert set(texts) <= {path.read_text() for path in Path().glob(".out.json.previous*")}


def test_a_file_that_holds_something_else_is_kept(cli):
    Path("out.json").write_text("{cut o")
    cli("run", "bfs", "-o", "out.json")
    assert Path(".out.json.previous").read_text() == "{cut o"


def test_a_file_too_large_to_score_is_announced(cli, monkeypatch):
    monkeypatch.setattr("specforge_action.solvers.solving.FILE_BYTES", 1000)
    assert "warning: out.json has" in cli("run", "bfs", "-o", "out.json").err


@pytest.mark.parametrize(
    "entry", [{"violated": "no"}, {"violated": False, "proof": None}, {"reply": '{"violated": false}'}]
)
def test_resume_runs_again_whatever_lacks_a_required_proof(entry, cli):
    cli("run", "--n", 1, "-o", "out.json", *printing(json.dumps(entry)))
    flags = ["--n", 1, "-o", "out.json", "--resume", "--require-proofs", "--json"]
    assert cli("run", *flags, *printing("crash")).report["per_task"][0]["outcome"] == "unproved"
    assert cli("run", "bfs", *flags).report["valid_proofs"] == 1


def test_resume_runs_again_what_ended_in_an_error(cli):
    cli("run", "bfs", "-o", "out.json")
    answers = json.loads(Path("out.json").read_text())
    save(answers | {list(answers)[3]: {"violated": "unknown", "error": "timed out"}}, "out.json")
    ran = cli("run", "bfs", "-o", "out.json", "--resume", "--json")
    assert "Resuming with 19 saved answers" in ran.err
    assert ran.report["accuracy"] == 1


def meta():
    return json.loads(Path("out.json").read_text())["_meta"]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["bfs"], "bfs"),
        (["bfs", "--solver-name", "mine"], "mine"),
        (["--", "sh", "-c", "echo false"], "sh -c 'echo false'"),
    ],
)
def test_the_file_says_who_answered_and_is_the_same_each_time(words, name, cli):
    texts = []
    for _ in range(2):
        assert cli("run", "--n", 2, "-o", "out.json", "--json", *words).report["answered_by"] == {"solver_name": name}
        texts.append(Path("out.json").read_bytes())
    assert meta()["solver_name"] == name
    assert texts[0] == texts[1]


def test_resume_says_and_records_that_it_mixes_solvers(cli):
    cli("run", "always-safe", "-o", "out.json")
    finished = Path("out.json").read_text()
    cli("run", "bfs", "-o", "out.json", "--resume")
    assert Path("out.json").read_text() == finished, "a solver that answered nothing is not its author"
    save(dict(list(json.loads(finished).items())[:-1]), "out.json")
    assert "another solver: always-safe" in cli("run", "bfs", "-o", "out.json", "--resume").err
    cli("run", "bfs", "-o", "out.json", "--resume")
    assert meta()["mixed_with"] == ["always-safe"]
    assert "bfs (mixed with always-safe)" in cli("score", "out.json").out


def test_resume_mixes_nothing_where_the_other_solver_answered_nothing(cli):
    cli("run", "--n", 2, "-o", "out.json", "--", "false")
    assert "another solver" not in cli("run", "bfs", "--n", 2, "-o", "out.json", "--resume").err
    assert "mixed_with" not in meta()
