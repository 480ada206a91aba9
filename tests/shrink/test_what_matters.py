"""With solvers that are sound, but for one planted condition under which they say "safe"."""

import json
from pathlib import Path

import pytest

from specforge_action.kinds.machine.evidence.replay import replay
from specforge_action.kinds.machine.kind import MACHINE
from specforge_action.pipeline.shrinking import explained, run_shrinker
from specforge_action.report.small_tasks import render_small
from specforge_action.scoring.outcomes import judge
from specforge_action.shrink.shrinker import Budget, Shrinker
from specforge_action.submission.answer import read_answer
from specforge_action.taskfiles.reading import read_tasks

from ..support import SOLVER, machine_of, posix_only, spec_of, write_solver

COUNTING = [("up", {}, {"b": {"incr": 3}}), ("other", {}, {"a": 1})]


def shrunk(spec, is_missed, **row):
    def ask(task):
        entry = {"violated": False} if is_missed(task.model) else MACHINE.search(task.model, None, False)
        return judge(task, read_answer(entry), False)

    (task,), _ = read_tasks([("t.json", json.dumps({"id": "t", "spec": spec, "property": "p", **row}).encode())])
    shrinker = Shrinker(ask(task), ask, Budget(60, 1000))
    run_shrinker(shrinker)
    return explained(shrinker)


@pytest.mark.parametrize(
    ("is_missed", "said"),
    [
        (lambda machine: len(machine.fields) > 1, "is never read, but without it the solver is right"),
        (lambda machine: any(value > 16 for _, value in machine.condition), "= 17, but not for 16"),
        (lambda machine: machine.counters, "but not when it assigns the result"),
        (lambda machine: len(machine.spec["invariants"]) > 1, "without the others the solver is right"),
    ],
)
def test_what_the_failure_needs_is_named(is_missed, said):
    spec = spec_of({"a": 0, "b": 0}, COUNTING, forbid={"b": 30})
    spec["invariants"]["q"] = {"require": {"b": 0}}
    small = shrunk(spec, is_missed)
    assert said in render_small(small)
    assert ("q requires" in render_small(small)) == ("others" in said)


def test_a_counterexample_does_not_grow():
    def is_missed(machine):
        return machine.counters and any(value - machine.initial[field] >= 12 for field, value in machine.condition)

    assert shrunk(spec_of({"a": 0, "b": 0}, COUNTING, forbid={"b": 12}), is_missed).small.task.key.steps <= 4


@pytest.mark.parametrize(
    ("is_missed", "keeps_it"), [(lambda machine: True, False), (lambda machine: machine.counters, True)]
)
def test_a_shapes_advice_stays_only_while_it_fits(is_missed, keeps_it):
    row = {"id": f"corner_{'0' * 14}", "shape": "arithmetic", "suggests": "Check incr."}
    small = shrunk(spec_of({"a": 0, "b": 0}, COUNTING, forbid={"b": 6}), is_missed, **row)
    assert bool(small.small.task.hint) is keeps_it


def test_a_step_that_fits_no_rule_blames_the_nearest():
    rules = [("far", {"a": 1, "b": 1}, {"c": 2}), ("near", {"a": 0}, {"c": 1})]
    machine = machine_of({"a": 0, "b": 0, "c": 0}, rules, forbid={"c": 2})
    assert "The nearest, near, gives c = 1" in replay(machine, [[0, 0, 0], [0, 0, 2]]).reason


@posix_only
def test_a_crash_keeps_its_place_and_jsonl_is_one_line(cli):
    write_solver("assert len(rules) < 2\nassert False")
    Path("t.json").write_text(json.dumps({"id": "t", "spec": spec_of({"a": 0, "b": 0}, COUNTING, forbid={"b": 6})}))
    ran = cli("shrink", "--tasks", "t.json", "--solver", SOLVER, "-o", "small.jsonl")
    assert "AssertionError (at solver.py:10)" in ran.out
    (line,) = Path("small.jsonl").read_text().splitlines()
    assert len(json.loads(line)["spec"]["transitions"]) == 2
