from functools import cache

import pytest

import specforge_action as api
from specforge_action.kinds.circuit.features import features_of
from specforge_action.kinds.circuit.key import thoroughly_searched_key
from specforge_action.kinds.circuit.reader import read_model
from specforge_action.suites import CIRCUITS
from specforge_action.suites.circuits_v1.hints import HINTS

from ..support import ROOT, pin

PINS = {
    (1, "medium", 300, ""): "3db82ff81f13f629b0801a74",
    ("a seed", "easy", 80, ""): "ab951a3e2352844404316529",
    (2, "hard", 60, ""): "ffb6e0157ee68e77a9b51a74",
    (3, "medium", 80, "binary,constraints,free-latches"): "02831708795b533866ce1477",
    (4, "medium", 80, "ascii,bad-section,one-resets,reset-functions,several-properties"): "8c0fcd254197b1a9cba2e789",
}


@cache
def generated(seed=1, difficulty="medium", n=300, skipped=""):
    return api.generate(n, seed=seed, difficulty=difficulty, suite="circuits-v1", skip_features=skipped)


def reread(task):
    return read_model(task.aiger(), task.id)


@pytest.mark.parametrize("chosen", PINS)
def test_the_suite_is_frozen(chosen):
    assert pin(generated(*chosen)) == PINS[chosen]


def test_a_set_is_balanced_has_every_shape_and_feature_and_yields_to_explicit_search():
    tasks = generated()
    assert sum(task.is_violated for task in tasks) == len({task.id for task in tasks}) / 2 == 150
    assert {task.shape for task in tasks} == HINTS.keys()
    searched = 0
    for task in tasks:
        circuit = reread(task)
        assert features_of(circuit) == task.frozen().features
        if "many-inputs" not in features_of(circuit):
            key = thoroughly_searched_key(circuit)
            assert (key.violated, key.states <= 100_000) == (task.is_violated, True)
            searched += 1
    assert searched >= 270
    assert {name for task in tasks for name in task.frozen().features} == set(CIRCUITS.features)


def test_the_manual_names_every_shape_and_feature():
    page = (ROOT / "docs/circuits.md").read_text(encoding="utf-8")
    assert [name for name in (*HINTS, *CIRCUITS.features) if f"`{name}`" not in page] == []


def test_a_smaller_set_is_part_of_a_larger_one():
    assert {task.id for task in generated(n=30)} < {task.id for task in generated()}


@pytest.mark.parametrize("feature", CIRCUITS.features)
def test_no_task_has_a_feature_that_is_skipped(feature):
    tasks = generated(5, "medium", 110, feature)
    assert [task.shape for task in tasks if feature in features_of(reread(task))] == []


@pytest.mark.parametrize(
    ("suite", "skipped", "said"),
    [
        ("circuits-v1", "constraint", "constraints"),
        ("circuits-v1", "ascii,binary", "ascii"),
        ("classic", "ascii", "classic"),
    ],
)
def test_features_that_cannot_be_skipped_are_refused(suite, skipped, said, cli):
    ran = cli("export", "-o", "out", "--suite", suite, "--skip-features", skipped)
    assert (ran.code, said in ran.err) == (3, True)
