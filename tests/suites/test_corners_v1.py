import json
import os
import re
import subprocess
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.kinds.machine.search.settle import settle
from specforge_action.kinds.machine.structure import fingerprint
from specforge_action.suites.audit.catalogue import CATALOGUE, CONTROLS
from specforge_action.suites.corners_v1.hints import HINTS

from ..support import COMMAND, ROOT, Oracle, needs, pin

# A released suite gives the same tasks for ever. If one of these changes, the change is wrong.
PINNED = {
    ("easy", 300, "42"): "caed4d6fa3ab86da86998eb9",
    ("easy", 900, "any text"): "1951b98c872d6680978e53db",
    ("medium", 300, "42"): "28a07d5b58350900c93fd8f5",
    ("medium", 300, "0"): "45b9bc971c944e17007765dc",
    ("hard", 400, "42"): "14789c7ee6f8e0e2e8656456",
}
EASY = ["--suite", "corners-v1", "--difficulty", "easy"]


@cache
def corners(difficulty="medium", n=300, seed="42"):
    return api.generate(n, seed=seed, difficulty=difficulty, suite="corners-v1")


def by_size(tasks):
    return sorted(tasks, key=lambda task: (len(task.machine.fields) > 20, task.reachable_states or 0))


@pytest.mark.parametrize(("difficulty", "n", "seed"), PINNED)
def test_tasks_and_labels_never_change(difficulty, n, seed):
    assert pin(corners(difficulty, n, seed)) == PINNED[difficulty, n, seed]


def test_the_order_of_sets_decides_nothing():
    command = [*COMMAND, "export", *EASY, "--n", "800", "--blind", "-o", "/dev/stdout"]
    assert len({subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}) == 1


@pytest.mark.slow
def test_minicheck_agrees_with_every_label():
    for task in corners():
        found = settle(task.machine)
        if task.shape == "blocked_step":  # minicheck stops at the overflow
            assert (
                found.violated,
                Oracle(task.spec | {"invariants": {"p": task.spec["invariants"][task.property]}}).verdict(),
            ) == (None, True)
            continue
        assert found.violated is task.is_violated, task.id
        assert task.reachable_states in (None, found.reachable_states), task.id
        assert task.counterexample_length == (len(found.counterexample) - 1 if task.is_violated else None)


def test_every_row_carries_evidence_and_opens_as_a_task_file(cli):
    cli("export", "--suite", "corners-v1", "--n", 120, "-o", "rows.jsonl")
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    Path("answers.json").write_text(
        json.dumps({row["id"]: {k: row.get(k) for k in ("violated", "trace", "proof")} for row in rows})
    )
    report = cli("score", "answers.json", "--tasks", "rows.jsonl", "--require-proofs", "--json").report
    assert (report["valid_counterexamples"], report["valid_proofs"], report["notices"]) == (60, 60, [])


def features(task):
    machine, rules = task.machine, task.machine.rules
    amounts = [update for rule in task.spec["transitions"] for update in rule["set"].values() if type(update) is dict]
    written = {field for rule in rules for field, _ in (*rule.sets, *rule.deltas)}
    yield from {kind.__name__ for types in machine.value_types for kind in types}
    yield from {f"{key} {(amount > 0) - (amount < 0)}" for update in amounts for key, amount in update.items()}
    checks = {
        "several invariants": len(task.spec["invariants"]) > 1,
        "repeated labels": not machine.labels_are_unique,
        "no label": any("label" not in rule for rule in task.spec["transitions"]),
        "require": not machine.forbids,
        "a constant": len(written) < len(machine.fields),
        "never assigned": any(value not in machine.codes[field] for rule in rules for field, value in rule.guards),
        "no guard": any(not rule.guards for rule in rules),
        "self-loop": any(not rule.deltas and set(rule.sets) <= set(rule.guards) for rule in rules),
        "the bound": any(
            abs(v) == 64 for step in task.counterexample or () for v in step["state"].values() if type(v) is int
        ),
    }
    yield from (name for name, holds in checks.items() if holds)


def test_the_whole_language_occurs_often():
    tasks = corners("easy")
    found = Counter(feature for task in tasks for feature in features(task))
    assert len(found) == 4 + 5 + 9 + ("decr 0" in found)
    assert min(times for feature, times in found.items() if feature != "decr 0") >= 5
    assert {task.counterexample_length for task in tasks} >= set(range(11))


def test_the_mix():
    assert max(task.reachable_states or 0 for task in corners("easy")) < 2000
    assert {task.shape for task in corners()} == set(HINTS)
    assert sum(task.is_violated for task in corners()) == 150
    assert sum((task.reachable_states or 0) >= 5000 for task in corners()) >= 25
    assert {task.id for task in corners(n=60)} < {task.id for task in corners()}
    known = {fingerprint(task.machine) for task in corners()}
    assert sum(fingerprint(task.machine) in known for task in corners(seed="0")) <= 15


@pytest.mark.parametrize("control", CONTROLS, ids=lambda solver: solver.area)
def test_each_technique_is_right_without_its_bug(control):
    assert [task.id for task in corners("easy") if not control.earns_credit(task)] == []


def test_no_broken_solver_passes():
    tasks = by_size(task for task in corners() if task.is_violated or task.reachable_states < 2000)
    assert [solver.bug for solver in CATALOGUE if all(map(solver.earns_credit, tasks))] == []


@pytest.mark.parametrize(
    ("solver", "n"),
    [
        (["bfs", "--require-proofs"], 300),
        pytest.param(["abc", "--require-proofs"], 120, marks=needs("berkeley-abc")),
        pytest.param(["spin"], 40, marks=needs("spin")),
        pytest.param(["--require-proofs", "--", "node", ROOT / "examples/solver.js"], 120, marks=needs("node")),
    ],
    ids=["bfs", "abc", "spin", "example"],
)
@pytest.mark.slow
def test_sound_solvers_get_full_marks(solver, n, cli):
    assert cli("run", *EASY, "--n", n, "--jobs", 2, "--json", *solver).report["findings"] == []


def test_an_export_leaves_out_only_what_it_cannot_hold(cli):
    ran = cli("export", *EASY, "--n", 120, "--format", "tla", "-o", "out")
    left_out = re.findall(r"warning: Left out task (\w+): TLA\+ can't express", ran.err)
    assert (ran.code, len(list(Path("out").glob("*.tla")))) == (0, 120 - len(left_out))
    assert left_out


def test_a_failure_says_what_to_check(cli):
    ran = cli("run", "always-safe", *EASY, "-o", "out.json", "--summary-file", "summary.md")
    assert HINTS["symmetry"] in ran.out
    assert HINTS["symmetry"] in Path("summary.md").read_text(encoding="utf-8")
    task = next(task for task in corners("easy", 20, "0") if task.is_violated)
    assert HINTS[task.shape] in cli("explain", task.id[7:13], "out.json", *EASY).out
