import json
import os
import subprocess
from functools import cache
from pathlib import Path
from statistics import median

import minicheck
import pytest

import specforge_action as api
from specforge_action.kinds.machine.model import Machine
from specforge_action.kinds.machine.structure import fingerprint
from specforge_action.suites.audit.catalogue import CORRECT, PLAIN
from specforge_action.suites.audit.measures import walks_find_violation
from specforge_action.suites.fresh_v1.generate import make_task
from specforge_action.system import parallel

from ..support import COMMAND, pin

# A released suite gives the same tasks for ever. If one of these changes, the change is wrong.
PINNED = {
    ("easy", 200, "42"): "d26a253a1e3aa24a8fc11851",
    ("easy", 200, "0"): "1c58af241752d0ae56c22eb9",
    ("easy", 200, "any text"): "ef3d9d8506ce7693a018ef20",
    ("medium", 100, "42"): "b1aa4dc6f921a49347b0bee0",
    ("medium", 100, "0"): "576b81c9efe9a83f83839be3",
    ("medium", 100, "any text"): "288eb32d29a6f12b536de17e",
    ("hard", 50, "42"): "12d266d016e094654f0fd75c",
    ("hard", 12, "0"): "18e8e6d5da26c04f501ee2e7",
    ("hard", 12, "any text"): "d28287ac59fadd0bce07877f",
    ("extreme", 10, "42"): "0d8a22edfbf58fc0d8fe57bc",
    ("extreme", 10, "0"): "bbd144f5cb53f25e1d82b3c5",
}


@cache
def fresh(difficulty, n, seed="42"):
    return api.generate(n, seed=seed, difficulty=difficulty, suite="fresh-v1")


def violated(tasks):
    return [task for task in tasks if task.is_violated]


@pytest.mark.parametrize(("difficulty", "n", "seed"), PINNED)
def test_tasks_and_labels_never_change(difficulty, n, seed):
    assert pin(fresh(difficulty, n, seed)) == PINNED[difficulty, n, seed]


def test_the_order_of_sets_decides_nothing():
    command = [*COMMAND, "export", "--suite", "fresh-v1", "--n", "30", "-o", "/dev/stdout"]
    exports = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(exports) == 1


@pytest.mark.parametrize(("difficulty", "n"), [("easy", 200), ("medium", 100), ("hard", 20)])
def test_minicheck_agrees_with_every_label(difficulty, n):
    for task in fresh(difficulty, n):
        search = minicheck.check_safety(task.build())
        found = search["properties"][task.property]
        assert (search["exhaustive"], search["reachable_states"]) == (True, task.reachable_states)
        assert found["holds"] is not task.is_violated
        assert task.counterexample_length == (len(found["counterexample"]) - 1 if task.is_violated else None)


@pytest.mark.parametrize(("difficulty", "n"), [("easy", 200), ("medium", 100), ("hard", 20), ("extreme", 10)])
def test_every_row_carries_evidence_that_checks(difficulty, n):
    tasks = fresh(difficulty, n)
    report = api.score({task.id: task.as_dict() for task in tasks}, tasks, require_proofs=True)
    assert (report["valid_counterexamples"], report["valid_proofs"]) == (n // 2, n - n // 2)
    assert all(len(task.machine.rules_by_label) == len(task.machine.rules) for task in tasks)
    assert all(set(task.machine.value_types) == {frozenset([int])} for task in tasks)


@pytest.mark.slow
def test_no_broken_solver_passes_a_hard_set():
    tasks = sorted(fresh("hard", 100), key=lambda task: (not task.is_violated, task.reachable_states))
    assert all(map(CORRECT.earns_credit, tasks[:10] + tasks[50:55]))
    assert [solver.bug for solver in PLAIN if all(map(solver.earns_credit, tasks))] == []
    assert len({solver.bug for solver in PLAIN}) >= 25
    assert median(task.reachable_states for task in tasks) >= 5000
    assert median(task.counterexample_length for task in violated(tasks)) >= 16
    assert sum(walks_find_violation(task.machine, "other walks") for task in violated(tasks)) <= 12


def test_depth_and_size():
    assert median(task.counterexample_length for task in violated(fresh("easy", 200))) >= 3
    assert median(task.counterexample_length for task in violated(fresh("medium", 100))) >= 10
    assert max(task.reachable_states for task in fresh("easy", 200)) <= 80


@pytest.mark.slow
def test_bfs_gives_up_on_extreme(cli):
    report = cli("run", "bfs", "--suite", "fresh-v1", "--difficulty", "extreme", "--n", 2, "--json").report
    assert (report["passed"], report["unanswered_by_cause"]) == (False, {"gave up": 2})


def test_the_whole_language_is_used():
    machines = [task.machine for task in fresh("medium", 100)]
    rules = [rule for machine in machines for rule in machine.rules]
    assert {machine.forbids for machine in machines} == {True, False}
    assert {len(rule.guards) for rule in rules} >= set(range(6))
    assert {amount for rule in rules for _, amount in rule.deltas} >= {-3, -2, -1, 1, 2, 3, 10}
    assert sum(machine.is_bad(machine.initial) for machine in machines) == 1
    assert {task.shape for task in fresh("medium", 100)} == set(api.SHAPES)


def test_sets_are_varied_and_their_order_hides_the_label():
    tasks = fresh("medium", 100) + fresh("medium", 100, seed="43")
    assert len({fingerprint(task.machine) for task in tasks}) == 200
    assert 15 < len(violated(tasks[:100:2])) < 35
    assert len(violated(fresh("easy", 7))) == 3


def test_the_fingerprint_ignores_names_and_order():
    task = fresh("medium", 100)[0]
    spec = json.loads(json.dumps(task.spec).replace("_", "zz"))
    spec["fields"].reverse()
    spec["transitions"].reverse()
    assert fingerprint(Machine(spec, task.property.replace("_", "zz"))) == fingerprint(task.machine)


def test_one_core_gives_what_several_give(monkeypatch):
    sets = []
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "cores", lambda cores=cores: cores)
        sets.append(api.generate(60, suite="fresh-v1"))
    assert sets[0] == sets[1]


def test_a_seed_is_text_as_typed(cli):
    def digest(*flags):
        return cli("run", "always-safe", "--suite", "fresh-v1", "--n", 2, "--json", *flags).report["task_set"]["digest"]

    assert digest("--seed", "42") == digest("--seed", " 42 ") != digest("--seed", "042")
    Path("specforge.yml").write_text("seed: 042")
    assert digest() == digest("--seed", "042")


@pytest.mark.slow
def test_a_hidden_seed_is_in_no_output(cli, job):
    secret = "hunter2-secret"
    chosen = ["--suite", "fresh-v1", "--seed", secret, "--hide-seed", "--n", 12]
    runs = [
        cli("run", "always-safe", "-o", "submission.json", "--junit-file", "j.xml", *chosen),
        cli("generate", "-o", "tasks.json", *chosen),
        cli("export", "--format", "pack", "-o", "pack", *chosen),
        cli("explain", "nothing", *chosen),
        cli("audit", *chosen),
        job(suite="fresh-v1", seed=secret, hide_seed="true", n=14),
        job(suite="fresh-v1", seed=secret, hide_seed="true", n=12),
    ]
    assert [ran.code for ran in runs] == [0, 0, 0, 3, 0, 3, 0]
    files = [path.read_text(encoding="utf-8") for path in Path().rglob("*") if path.is_file()]
    assert not any(secret in text for text in [*files, job.summary, *(ran.text for ran in runs)])


def test_audit_shows_why_classic_is_weak(cli):
    found = cli("audit", "--n", 200, "--difficulty", "hard", "--json").report
    assert found["distinct_machines"] <= 28
    assert found["lookup_table"]["balanced_accuracy"] == 1
    assert found["random_walks"]["balanced_accuracy"] > 0.9
    assert len(found["broken_solvers"]["survivors"]) > found["broken_solvers"]["total"] / 2
    assert "- ignores require" in cli("audit").out


@pytest.mark.slow
def test_the_hardest_known_proof_of_an_extreme_task_earns_credit():
    task = make_task("2", "extreme", 736)
    assert api.judge(task, task.answer(with_proof=True), require_proofs=True)["credited"]
