import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from specforge_action.settings.outputs import OUTPUTS

from ..support import ROOT, git, needs, save

FRESH = {"suite": "fresh-v1", "seed": "any text", "difficulty": "easy"}


def test_init_gives_the_same_verdict_here_and_in_ci(cli, job, monkeypatch):
    assert cli("init", "--n", 12, "--seed", "a: #b").code == 0
    for solver, code in (("bfs", 0), ("always-safe", 1)):
        monkeypatch.setenv("GITHUB_ACTIONS", "false")
        cli("run", solver, "-o", "submission.json")
        local = cli("score", "--json")
        assert (local.code, job().code, local.report["gates"]) == (code, code, job.report["gates"])
    assert (job.report["task_set"]["suite"], job.report["task_set"]["seed"]) == ("fresh-v1", "a: #b")
    assert set(job.outputs) == set(OUTPUTS) - {"tasks-file"}


def test_init_overwrites_nothing(cli):
    Path("specforge.yml").write_text("n: 3\n")
    assert cli("init", "--n", 5).code == 3
    assert "Kept specforge.yml" in cli("init").out
    assert (Path("specforge.yml").read_text(), Path(".github/workflows/specforge.yml").exists()) == ("n: 3\n", True)


@needs("actionlint")
@pytest.mark.parametrize("flags", [[], ["--comment", "always"], ["--solver", "./mc"]])
def test_inits_workflow_passes_actionlint(flags, cli):
    cli("init", *flags)
    ran = subprocess.run(["actionlint", ".github/workflows/specforge.yml"], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, "")


def solve_with_node(target):
    with open("specforge-tasks.jsonl") as given, open(target, "w") as written:
        subprocess.run(["node", ROOT / "examples/solver.js"], stdin=given, stdout=written, check=True)


@needs("node")
def test_the_live_workflow_gains_nothing_from_an_edited_task_file(job):
    assert (job(mode="tasks", **FRESH).code, job.outputs["tasks-file"]) == (0, "specforge-tasks.jsonl")
    digest = job.outputs["task-set-digest"]
    solve_with_node("base.jsonl")
    assert (job(submission="base.jsonl", **FRESH).code, job.outputs["balanced-accuracy"]) == (0, "1.0")
    assert job.outputs["task-set-digest"] == digest

    rows = [json.loads(line) for line in Path("specforge-tasks.jsonl").read_text().splitlines()]
    for row in rows:
        row["spec"]["invariants"][row["property"]] = {"forbid": row["spec"]["initial"]}
    Path("specforge-tasks.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    solve_with_node("answers.jsonl")
    assert (job(submission="answers.jsonl", baseline="base.jsonl", **FRESH).code, job.outputs["newly-failing"]) == (
        1,
        "20",
    )


@needs("node")
def test_a_lost_shard_is_named_even_without_meta(job):
    for number in (1, 3):
        job(mode="tasks", shard=f"{number}/3", **FRESH)
        solve_with_node(f"part{number}.jsonl")
    Path("part1.jsonl").write_text(Path("part1.jsonl").read_text().partition("\n")[2])
    job(submission="part*.jsonl", missing_answers="safe", **FRESH)
    assert job.report["unanswered_by_cause"] == {"shard 2/3 is missing": 7}


def test_shards_add_up_to_the_unsharded_report(cli):
    cli("run", "always-safe", "-o", "whole.json")
    assert [
        cli("run", "always-safe", "--shard", f"{i}/3", "-o", f"s{i}.json", "--json").report["n_tasks"]
        for i in (1, 2, 3)
    ] == [7, 7, 6]
    whole, merged = (cli("score", files, "--name", "x", "--json").report for files in ("whole.json", "s?.json"))
    assert whole | {"submission_sha256": 0} == merged | {"submission_sha256": 0}
    ran = cli("score", "s1.json", "s2.json", "--json")
    assert (ran.report["unanswered"], "shard 3/3" in ran.err) == (6, True)


def test_the_entrypoint_ignores_modules_in_the_workspace(job, answers):
    save(answers)
    for module in ("json", "minicheck", "specforge_action"):
        Path(f"{module}.py").write_text("raise SystemExit(9)")
    ran = subprocess.run([sys.executable, "-I", ROOT / "entrypoint.py"], env=os.environ | {"INPUT_SEED": "42"})
    assert (ran.returncode, job.outputs["passed"], job.outputs["sarif-file"]) == (0, "true", "specforge.sarif")


def test_a_small_json_run_imports_no_heavy_library(answers):
    save(answers)
    script = "import sys; from specforge_action.cli.main import main; "
    script += "main(['score', '--seed', '42', '--json']); print(*sys.modules)"
    loaded = (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.splitlines()[-1].split()
    )
    assert {"rich", "yaml", "z3", "sarif_om", "subprocess", "http", "minicheck"} & set(loaded) == {"minicheck"}


@needs("git")
def test_init_in_a_package_writes_a_workflow_that_github_runs(cli, job, workspace, monkeypatch):
    git("init", "-q")
    Path("tools/my solver").mkdir(parents=True)
    monkeypatch.chdir("tools/my solver")
    cli("init", "--n", 4)
    cli("run", "bfs", "-o", "submission.json")
    monkeypatch.chdir(workspace)
    (workflow,) = Path(".github/workflows").iterdir()
    inputs = yaml.safe_load(workflow.read_text())["jobs"]["gate"]["steps"][1]["with"]
    assert job(**inputs).code == 0
    assert job.outputs["sarif-file"] == "tools/my solver/specforge.sarif"
    assert "cd 'tools/my solver' && specforge-action score" in job.summary


def test_the_hosts_paths_in_and_out_of_the_container(job, answers, tmp_path, monkeypatch):
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path / "runner_temp"))
    parts = [dict(list(answers.items())[start::3]) for start in range(3)]
    first, _, _ = map(save, parts, [os.path.abspath("a.json"), "b.json", tmp_path / "runner_temp/c.json"])
    lines = f"{first}\n/nowhere/work/r/r/b.json\n/nowhere/work/_temp/c.json"
    assert job(seed=42, submission=lines, sarif_file=tmp_path / "runner_temp/out.sarif").code == 0
    assert (job.outputs["uncredited"], job.outputs["sarif-file"]) == ("0", "../../_temp/out.sarif")


def test_init_writes_the_limits_of_a_solver(cli):
    assert cli("init", "--solver", "./mc", "--timeout", 5, "--jobs", 2, "--memory", "2G").code == 0
    assert {"timeout: 5", "jobs: 2", "memory: 2G"} <= set(Path("specforge.yml").read_text().splitlines())
