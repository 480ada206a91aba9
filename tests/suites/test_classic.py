import hashlib
import json

import minicheck
import pytest

import specforge_action as api

from ..support import SHARED, fabricate, needs_shared


def digest(tasks):
    rows = [[task.id, task.spec, task.property, task.is_violated] for task in tasks]
    return hashlib.sha256(json.dumps(rows, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


@pytest.mark.parametrize(
    ("n", "seed", "difficulty", "states", "start"),
    [
        (200, 7, "easy", 6237, "206ee2d87512ab91"),
        (20, 42, "medium", 796, "793ec765eef11a65"),
        (12, -9, "medium", 688, "2c596426ab2f4236"),
        (200, 7, "hard", 29184, "3b40ec8057489ec8"),
    ],
)
def test_the_suite_never_changes(n, seed, difficulty, states, start):
    tasks = api.generate(n, seed=seed, difficulty=difficulty)
    assert (digest(tasks)[:16], api.summarise(tasks)["total_states"]) == (start, states)


@needs_shared
def test_every_recorded_digest():
    recorded = json.loads((SHARED / "classic/digests.json").read_text())
    found = [digest(api.generate(row["n"], seed=row["seed"], difficulty=row["difficulty"])) for row in recorded]
    assert found == [row["sha256"] for row in recorded]


@needs_shared
@pytest.mark.parametrize("name", ["bfs", "always-safe", "always-violated", "fabricated", "mixed"])
def test_every_recorded_report(name, cli):
    recorded, folder = json.loads((SHARED / "classic/scores.json").read_text())[name], SHARED / "classic"
    for chosen in (["--seed", 42], ["--tasks", folder / "tasks-n20-seed42-medium.json"]):
        report = cli("score", folder / f"submission-{name}.json", *chosen, "--json").report
        report["per_task"] = {row["id"]: row["outcome"] for row in report["per_task"]}
        assert {key: report[key] for key in recorded} == recorded


@needs_shared
def test_generate_writes_what_the_reference_wrote(cli, workspace):
    cli("generate", "--seed", 42, "-o", "tasks.json")
    recorded = (SHARED / "classic/tasks-n20-seed42-medium.json").read_text()
    assert json.dumps(json.loads((workspace / "tasks.json").read_text())) == json.dumps(json.loads(recorded))


def test_the_three_landmark_scores(tasks, answers):
    keys = ("balanced_accuracy", "true_positives", "true_negatives", "accuracy_ignoring_replay", "unreplayed_claims")
    reports = [api.score(each, tasks) for each in (answers, api.always_safe_baseline(tasks), fabricate(tasks))]
    assert [[report[key] for key in keys] for report in reports] == [
        [1, 10, 10, 1, 0],
        [0.5, 0, 10, 0.5, 0],
        [0.5, 0, 10, 1, 10],
    ]


def test_the_python_interface(tasks):
    task = api.generate_one(46, shape="mutual_exclusion")
    assert task == tasks[4]
    assert minicheck.check_safety(task.build())["properties"][task.property]["holds"] is False
    assert api.validate_trace(task, task.counterexample) == {"supplied": True, "valid": True, "length": 3}
    assert api.validate_trace(task, None).keys() == {"supplied", "valid", "reason"}
    assert api.generate_one(1).shape == "bounded_retry"
    assert {each.shape for each in api.generate(9, shapes=["handshake"], balance=False)} == {"handshake"}
    for word in ("shape", "difficulty"):
        with pytest.raises(ValueError, match=word):
            api.generate_one(1, **{word: "other"})


def test_editing_one_task_leaves_its_twins_alone():
    tasks = api.generate(30, shapes=["handshake"])
    tasks[0].spec["fields"].append("extra")
    assert sum("extra" in task.spec["fields"] for task in tasks) == 1


def test_summarise_gives_what_score_prints(cli):
    cli("run", "always-safe", "-o", "submission.json")
    assert api.summarise(cli("score", "--json").report) + "\n" == cli("score").out
