import json
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

import pytest

from specforge_action import action

from ..conftest import Ran
from ..support import SKIPS_COUNTING, SOLVER, commit, git, needs, posix_only, write_solver

pytestmark = [needs("git"), posix_only]
SMALL = "difficulty: easy\nn: 16\nseed: 1\nmax-slowdown: none\n"


@pytest.fixture
def base(tmp_path, monkeypatch):
    """A committed sound solver, and a temporary folder of the test's own."""
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    write_solver()
    Path("specforge.yml").write_text(f"solver: {SOLVER}\n{SMALL}")
    return commit()


def test_a_sound_change_passes_and_leaves_nothing(base, cli, tmp_path):
    write_solver("# a comment")
    before = sorted(Path(".git").rglob("*"))
    ran = cli("check", "--json")
    assert (ran.code, ran.report["baseline"]["source"], ran.report["shrunk"]) == (0, f"base commit {base}", [])
    assert ran.report["speed"]["stats"]["states"]["base"] == ran.report["speed"]["stats"]["states"]["head"] > 16
    assert (os.listdir(tmp_path / "temp"), sorted(Path(".git").rglob("*"))) == ([], before)


def test_an_unsound_change_fails_with_a_small_task_that_can_be_kept(base, cli):
    write_solver(SKIPS_COUNTING)
    ran = cli("check", "--json", "--summary-file", "summary.md", "--sarif-file", "out.sarif")
    summary, shrunk = Path("summary.md").read_text(encoding="utf-8"), ran.report["shrunk"]
    assert ran.code == 1
    assert len(ran.report["baseline"]["newly_wrong"]) == ran.report["wrong_verdicts"] > 1
    assert re.match(r"## ❌ Failed: \d+ wrong verdicts\n", summary)
    assert (shrunk[0]["outcome"], len(shrunk[0]["task"]["spec"]["transitions"])) == ("false_negative", 1)
    assert len(shrunk) < ran.report["wrong_verdicts"]
    assert "The base gets it right" in summary
    result = json.loads(Path("out.sarif").read_text())["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "solver.py"
    assert result["codeFlows"]

    Path("kept").mkdir()
    Path("kept/a.json").write_text(re.search("```json\n(.*?)```", summary, re.DOTALL)[1])
    again = cli("check", "--json", "--extra-tasks", "kept", "--seed", 2, "--shrink", 0).report
    assert (again["n_tasks"], again["shrunk"]) == (17, [])
    assert shrunk[0]["task"]["id"] in again["baseline"]["newly_wrong"]
    for command in re.findall(r"specforge-action ((?:check|shrink) [^\n<]*)", summary):
        assert cli(*shlex.split(command.replace("\\", ""))).code == (command.startswith("check"))


def test_a_fault_that_the_base_shares_is_marked(base, cli):
    write_solver(SKIPS_COUNTING)
    commit()
    flags = ["check", "--baseline", "git:HEAD", "--shrink", 0]
    assert cli(*flags, "--summary-file", "s.md").code == 1
    assert "wrong at the base too. To gate only on new ones" in Path("s.md").read_text(encoding="utf-8")
    ran = cli(*flags, "--max-wrong-verdicts", "none", "--max-unreplayed-claims", "none")
    assert re.match(r"PASSED: \d+ of 16 tasks credited, with \d+ wrong verdicts", ran.out)


def test_the_default_seed_is_heads_hash_and_the_default_base_the_fork(base, cli):
    Path("specforge.yml").write_text(f"solver: {SOLVER}\nn: 2\n")
    fork = commit()
    assert cli("check", "--json").report["baseline_status"] == "no_base"
    git("checkout", "-qb", "topic")
    head = commit()
    report = cli("check", "--json").report
    assert (report["task_set"]["suite"], report["task_set"]["seed"]) == ("corners-v1", head)
    assert report["baseline"]["source"] == f"base commit {fork}"


def test_a_head_that_does_not_build_fails(base, cli):
    ran = cli(
        "check", "--build", "echo 'a.c:3: error: no x' >&2; echo 'make: *** Error 1'; exit 2", "--summary-file", "s"
    )
    assert (ran.code, ran.out.splitlines()[0]) == (1, "FAILED: the build failed with exit code 2: a.c:3: error: no x")
    assert Path("s").read_text(encoding="utf-8").startswith("## ❌ Failed: the solver doesn't build")


@pytest.mark.parametrize("broken", ["build: exit 1", "solver: ./absent", "solver: sh -c false"])
def test_a_base_that_does_not_work_lets_its_repair_merge(broken, base, cli):
    good = Path("specforge.yml").read_text()
    Path("specforge.yml").write_text(f"{SMALL}{broken}\n")
    commit()
    Path("specforge.yml").write_text(good)
    ran = cli("check", "--json")
    assert (ran.code, ran.report["baseline_status"]) == (0, "not_comparable")
    assert cli("check", "--require-baseline").code == 1


def test_a_full_path_into_the_checkout_leads_to_the_bases_copy(base, cli):
    write_solver(SKIPS_COUNTING)
    report = cli("check", "--json", "--shrink", 0, "--", sys.executable, os.path.abspath("solver.py")).report
    assert report["baseline"]["balanced_accuracy"] == 1 > report["balanced_accuracy"]


@pytest.mark.parametrize(
    "solver",
    [
        f"{sys.executable} -m solver",
        f"LEVEL=1 {SOLVER} | cat",
        pytest.param("make -C . solve", marks=needs("make")),
        pytest.param("npm run solve", marks=needs("npm")),
    ],
)
def test_commands_work_as_typed(solver, base, cli):
    Path("Makefile").write_text(f"solve:\n\t{SOLVER}\n")
    Path("package.json").write_text(json.dumps({"scripts": {"solve": SOLVER}}))
    assert cli("check", "--json", "--n", 2, "--baseline", "none", "--solver", solver).report["accuracy"] == 1


@needs("berkeley-abc")
def test_an_aiger_checker(base, cli):
    solver = "berkeley-abc -c 'read {}; pdr; write_cex -a cex.txt'"
    report = cli(
        "check", "--json", "--baseline", "git:HEAD", "--format", "aiger", "--jobs", 2, "--solver", solver
    ).report
    assert (report["accuracy"], report["baseline"]["balanced_accuracy"], os.path.exists("cex.txt")) == (1, 1, False)


def test_a_time_out_is_tried_again(base, cli):
    write_solver("import os, time\nif not os.path.exists('slept'): open('slept', 'w'); time.sleep(60)")
    assert cli("check", "--n", 4, "--timeout", 2, "--json").report["accuracy"] == 1


def test_a_solver_that_always_hangs_is_given_up_on(base, cli):
    report = cli("check", "--json", "--baseline", "none", "--timeout", 0.05, "--", "sleep", 60).report
    assert report["unanswered_by_cause"] == {"timed out": 8, "not run": 8}


def test_a_slowdown_is_confirmed_and_fails(base, cli, monkeypatch):
    """The clock is replaced, so that nothing here depends on how fast this machine is."""
    monkeypatch.setattr(
        "specforge_action.solvers.programs.launcher.Launcher.take_costs",
        lambda self: (3.0 if self.checkout.folder == os.getcwd() else 1.0, 0),
    )
    ran = cli("check", "--json", "--baseline", "git:HEAD", "--max-slowdown", "2x")
    assert (ran.code, round(ran.report["speed"]["lower_bound"], 6)) == (1, 3)
    assert "a second pass agrees" in ran.report["reason"]
    assert cli("check", "--baseline", "git:HEAD", "--max-slowdown", 4).code == 0


def test_the_action_on_a_shallow_merge_with_a_submodule(base, job, tmp_path, monkeypatch, capsys):
    (tmp_path / "library").mkdir()
    write_solver(name=tmp_path / "library/solver.py")
    commit(tmp_path / "library")
    git("submodule", "add", tmp_path / "library", "library")
    Path("specforge.yml").write_text(
        f"build: env > {tmp_path}/seen-$$ && cp library/solver.py .\nsolver: {SOLVER}\n{SMALL}"
    )
    parent = commit()
    git("checkout", "-qb", "topic")
    Path("specforge.yml").write_text(f"solver: {SOLVER}\n{SMALL}")
    write_solver(f"import os; assert 'a-made-up-token' not in str(os.environ)\n{SKIPS_COUNTING}")
    head = commit()
    git("checkout", "-q", "main")
    git("merge", "-q", "--no-ff", "topic", "-m", "merge")
    git("clone", "-q", "--depth=1", f"file://{os.getcwd()}", tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    for name, value in {"WORKSPACE": os.getcwd(), "SHA": git("rev-parse", "HEAD"), "TOKEN": "a-made-up-token"}.items():
        monkeypatch.setenv(f"GITHUB_{name}", value)
    monkeypatch.setenv("MY_COPY", "Bearer a-made-up-token")
    monkeypatch.setenv("SPECFORGE_INPUTS", json.dumps({"github-token": "a-made-up-token", "shard": "1/2", "n": ""}))
    job.event("pull_request", {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}})
    ran = Ran(action.check(), *capsys.readouterr())
    assert (ran.code, job.report["baseline"]["source"], job.report["n_tasks"]) == (1, f"base commit {parent}", 8), (
        ran.text
    )
    assert (job.outputs["baseline-balanced-accuracy"], job.outputs["unanswered"]) == ("1.0", "0")
    assert int(job.outputs["newly-wrong"]) > 0
    assert {"a-made-up-token" in path.read_text() for path in tmp_path.glob("seen-*")} == {False}
    assert git("rev-list", "--all", "--count") == "1"


def test_loosening_checks_own_defaults_and_removing_a_kept_task_are_reported(base, cli):
    cli("export", "--n", 1, "--seed", 5, "-o", "kept/a.jsonl")
    Path("kept/README.md").write_text("")
    Path("specforge.yml").write_text(f"solver: {SOLVER}\nextra-tasks: kept\n{SMALL}")
    commit()
    os.unlink("kept/a.jsonl")
    Path("specforge.yml").write_text(f"solver: {SOLVER}\nextra-tasks: kept\nmax-newly-wrong: none\n{SMALL}")
    said = cli("check").err
    assert "max-newly-wrong goes from 0 to none" in said
    assert "removes kept tasks" in said


def test_with_no_base_a_crash_fails_and_giving_up_warns(base, cli):
    flags = ["check", "--baseline", "none", "--shrink", 0]
    write_solver("if kind == 'forbid' and len(rules) % 2: 1 / 0")
    report = cli(*flags, "--json").report
    assert [gate["name"] for gate in report["gates"] if not gate["passed"]] == ["crashes"]
    assert not any("suggests" in finding for finding in report["findings"])
    assert cli(*flags, "--min-balanced-accuracy", 0.1).code == 0
    commit()
    assert cli("check", "--baseline", "git:HEAD", "--shrink", 0).code == 0

    write_solver("""if len(rules) % 2: print('{"violated": "unknown"}'); sys.exit()""")
    ran = cli(*flags)
    assert (ran.code, "gave up or ran out of time on" in ran.err) == (0, True)


def test_a_new_unknown_is_shrunk(base, cli):
    write_solver("""if len(rules) > 9: print('{"violated": "unknown"}'); sys.exit()""")
    (small,) = cli("check", "--json").report["shrunk"]
    assert (small["outcome"], len(small["task"]["spec"]["transitions"])) == ("unanswered", 10)


def test_a_base_that_does_not_build_is_named_in_the_log(base, cli):
    Path("made").write_text("")
    write_solver("# a comment")
    assert "Building the base: test -f made" in cli("check", "--n", 2, "--build", "test -f made").err


def test_a_committed_badge_is_no_uncommitted_change(base, cli):
    flags = ["check", "--badge-file", "badge.svg", "--json", "--n", 2]
    cli(*flags)
    fork = commit()
    git("checkout", "-qb", "topic")
    commit()
    assert cli(*flags).report["baseline"]["source"] == f"base commit {fork}"
    write_solver("# a comment")
    assert f"not this branch's commits. For those too, use --baseline git:{fork[:12]}" in cli(*flags).err


def test_a_run_that_fails_leaves_a_file_that_is_no_report(base, cli):
    Path("notes.md").write_text("My notes")
    assert cli("check", "--summary-file", "notes.md", "--baseline", "git:absent").code == 3
    assert Path("notes.md").read_text() == "My notes"
