import json
import random
from pathlib import Path

import pytest

from specforge_action.kinds.machine.model import Machine
from specforge_action.kinds.machine.search import invariant
from specforge_action.kinds.machine.search.packed import StateSpace
from specforge_action.kinds.machine.spec_check import check_spec

from ..support import ROOT, Oracle, mutex, random_spec, spec_of

MODEL = (ROOT / "examples/models/lease.yml").read_text()
RUNAWAY = spec_of({"c": 0}, [("up", {}, {"c": {"incr": 1}})], forbid={"c": -1})
HUGE = spec_of(
    {f"b{i}": 0 for i in range(19)}, [(f"set{i}", {}, {f"b{i}": 1}) for i in range(18)], forbid={"b0": 1, "b18": 1}
)


def run_rows(cli, *rows):
    Path("tasks.jsonl").write_text("".join(json.dumps({"id": "t", "property": "p", **row}) + "\n" for row in rows))
    return cli("run", "always-safe", "--tasks", "tasks.jsonl", "--json")


@pytest.mark.parametrize("suite", ["classic", "fresh-v1"])
@pytest.mark.parametrize("command", [["generate"], ["export"], ["export", "--blind"]])
def test_what_we_write_we_read(suite, command, cli):
    assert cli(*command, "--suite", suite, "-o", "tasks").code == 0
    generated = cli("run", "bfs", "--suite", suite, "-o", "submission.json", "--json").report
    ran = cli("score", "--tasks", "tasks", "--json")
    assert (ran.report["balanced_accuracy"], ran.err) == (1, "")
    assert ran.report["task_set"]["digest"] == generated["task_set"]["digest"]
    if "--blind" in command:
        assert {tuple(json.loads(line)) for line in Path("tasks").read_text().splitlines()} == {
            ("id", "spec", "property")
        }


def test_a_spec_file_gives_a_task_for_each_invariant(cli):
    Path("lease.yml").write_text(MODEL)
    report = cli("run", "bfs", "--tasks", "*.yml", "--require-proofs", "--json").report
    outcomes = {row["id"]: row["outcome"] for row in report["per_task"]}
    assert outcomes == {"lease_one_at_a_time": "true_positive", "lease_no_idle_owner": "true_negative"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("a_leaves, when", "a_leaves, wehn", 'line 7: a rule has the unknown key "wehn" (did you mean when?)'),
        ("when: {lock: 1}", "when: {lock: {lt: 3}}", "line 10: lock is an object"),
        ("{a: idle, lock: 1}", "{a: [idle], lock: 1}", "line 13: a is a list"),
        ("set: {lock: 0}}", "set: {lock: [0]}}", "line 10: lock must be set to a single value"),
        ("when: {lock: 1}", "when: {lock: true}", "line 10: lock mixes true or false with numbers"),
        ("when: {lock: 1}", "when: {lock: 1.0}", "line 10: lock is 1.0"),
        ("when: {lock: 1}", "when: {lock: 65}", "line 10: lock is 65, outside the integer bound"),
        ("when: {lock: 1}", "when: {lok: 1}", 'line 10: there is no field "lok" (did you mean lock?)'),
        ("when: {lock: 1}", "when: {lock: 1, lock: 2}", 'line 10: "when" gives "lock" twice'),
        ("invariants:", "invariant:", 'line 11: the spec has the unknown key "invariant"'),
        ("{forbid: {a: idle", "{forbids: {a: idle", "line 13: a property has one key"),
    ],
)
def test_what_minicheck_would_misread_is_refused(old, new, message, cli):
    Path("m.yml").write_text(MODEL.replace(old, new))
    ran = cli("run", "bfs", "--tasks", "m.yml")
    assert (ran.code, f"m.yml, {message}" in ran.err) == (3, True), ran.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{a: idle, lock: 1}", "{a: idel}", 'line 13: property no_idle_owner can never match: nothing sets a = "idel"'),
        ("when: {lock: 1}", "when: {lock: 9}", "line 10: rule lease_expires can never fire: nothing sets lock = 9"),
        (
            "when: {lock: 1}",
            "when: {lock: 2, b: idle}",
            "line 10: rule lease_expires can never fire: no reachable state",
        ),
    ],
)
def test_what_can_never_happen_gets_one_warning(old, new, message, cli):
    Path("m.yml").write_text(MODEL.replace(old, new))
    ran = cli("run", "bfs", "--tasks", "m.yml")
    assert (ran.code, ran.err.count(message)) == (0, 1), ran.err


def test_labels_are_checked(cli):
    ran = run_rows(cli, {"id": "fine", "spec": mutex().spec}, {"spec": mutex(guarded=False).spec, "violated": False})
    assert (ran.code, "line 2: task t is labelled safe, but it is violated" in ran.err) == (3, True)
    ran = run_rows(cli, {"spec": mutex().spec, "violated": True, "trace": ["enter0", "enter1"]})
    assert (ran.code, "labelled violated, but it is safe" in ran.err) == (3, True)
    assert "used twice" in run_rows(cli, {"spec": mutex().spec}, {"spec": mutex().spec}).err


def test_a_task_that_cannot_be_settled_is_refused_unless_it_brings_evidence(cli):
    ran = run_rows(cli, {"spec": RUNAWAY, "violated": False, "proof": {"forbid": []}})
    assert (ran.code, "can't be settled, because a rule leaves the integer bound" in ran.err) == (3, True)
    assert run_rows(cli, {"spec": HUGE, "proof": {"forbid": []}}).report["true_negatives"] == 1


def test_the_packed_search_agrees_with_minicheck():
    rng = random.Random(1)
    for _ in range(1500):
        spec = random_spec(rng)
        check_spec(spec)
        space, (states, escapes) = StateSpace(Machine(spec, "p"), 10**6), Oracle(spec).reachable()
        assert (set(map(space.packed.unpack, space.states)), space.exhaustive) == (set(states), not escapes), spec


def test_a_proof_with_too_many_cubes_falls_back_to_states(monkeypatch):
    monkeypatch.setattr(invariant, "MOST_CUBES", 1)
    assert sorted(invariant.prove(mutex())["states"]) == [[0, 0, 0], [0, 1, 1], [1, 0, 1]]
    assert invariant.prove(mutex(guarded=False)) is None
