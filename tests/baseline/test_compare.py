"""What can be compared is, and what can't is named."""

import json
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.scoring import assess

from ..github.stand_in import BASE
from ..support import ROOT, save, save_lines, violations, without

LEASE = (ROOT / "examples/models/lease.yml").read_text()
SOUND_LEASE = LEASE.replace("when: {lock: 1}, set: {lock: 0}", "when: {lock: 1}, set: {lock: 1}")
LOST = "bounded_retry_medium_42"


def saved(cli, name, solver, *flags, meta=True):
    cli("run", solver, "-o", name, "--baseline", "none", *flags)
    found = json.loads(Path(name).read_text())
    return {key: entry for key, entry in found.items() if meta or key != "_meta"}


@pytest.mark.parametrize("meta", [True, False])
def test_new_tasks_cannot_pay_for_a_loss(meta, cli, answers):
    save(saved(cli, "base.json", "bfs", "--seed", 42, "--n", 10, meta=meta), "base.json")
    flags = ["--seed", 42, "--baseline", "base.json", "--require-baseline", "--json"]
    assert cli("score", save(answers), *flags).code == 0
    ran = cli("score", save(without(answers, LOST)), *flags)
    baseline = ran.report["baseline"]
    assert ran.code == 1
    assert (baseline["newly_failing"], baseline["newly_passing"], baseline["delta"]) == ([LOST], [], -0.1)
    assert (baseline["compared"], len(baseline["new_tasks"]), baseline["gone_tasks"]) == (10, 10, [])
    assert "10 tasks new" in ran.err


def test_gone_tasks_are_counted_and_fail_require_baseline(cli):
    saved(cli, "base.json", "bfs", "--n", 20)
    ran = cli("run", "bfs", "--n", 14, "--baseline", "base.json", "--json")
    assert (ran.code, len(ran.report["baseline"]["gone_tasks"])) == (0, 6)
    assert "warning: Not compared: 6 tasks gone" in ran.err
    assert cli("run", "bfs", "--n", 14, "--baseline", "base.json", "--require-baseline").code == 1


def test_a_mended_comment_outdates_nothing(cli):
    Path("m.yml").write_text(f"description: a lokc\n{LEASE}")
    saved(cli, "base.json", "bfs", "--tasks", "m.yml")
    Path("m.yml").write_text(f"description: a lock\n{LEASE}")
    assert cli("score", "base.json", "--tasks", "m.yml").code == 0
    ran = cli("run", "always-safe", "--tasks", "m.yml", "--baseline", "base.json", "--json")
    assert (ran.code, ran.report["baseline"]["newly_failing"], ran.report["notices"]) == (1, ["m_one_at_a_time"], [])
    Path("m.yml").write_text(f"description: a lock\n{SOUND_LEASE}")
    assert cli("score", "base.json", "--tasks", "m.yml").code == 3


def test_an_added_model_leaves_the_stored_digest_recognised(cli):
    Path("a.yml").write_text(LEASE)
    saved(cli, "base.json", "always-safe", "--tasks", "*.yml")
    Path("b.yml").write_text(LEASE)
    ran = cli("run", "bfs", "--tasks", "*.yml", "--baseline", "base.json", "--require-baseline", "--json")
    assert (ran.code, ran.report["baseline"]["newly_passing"]) == (0, ["a_one_at_a_time"])


@pytest.mark.parametrize("meta", [True, False])
def test_a_changed_model_cannot_pay_for_a_loss(meta, github, cli, job, monkeypatch):
    monkeypatch.delenv("INPUT_SEED")
    github.files[BASE] = {"a.yml": LEASE, "b.yml": LEASE}
    for name in "ab":
        Path(f"{name}.yml").write_text(LEASE)
    github.files[BASE]["submission.json"] = json.dumps(saved(cli, "old", "bfs", "--tasks", "*.yml", meta=meta))
    Path("a.yml").write_text(SOUND_LEASE)
    save(without(saved(cli, "new", "bfs", "--tasks", "*.yml", meta=meta), "b_no_idle_owner"))
    assert job(tasks="*.yml").code == 1
    assert job.report["baseline"]["gone_tasks"] == ["a_one_at_a_time"]


def test_a_violation_that_a_silent_base_missed_is_a_gain(cli, answers):
    found = violations(answers)
    base = save_lines(dict(list(found.items())[1:]), "base.jsonl")
    ran = cli("score", save(found), "--seed", 42, "--baseline", base, "--missing-answers", "safe", "--json")
    assert ran.report["baseline"]["newly_passing"] == list(found)[:1]


def test_evidence_that_both_sides_hold_is_checked_once(cli, answers, monkeypatch):
    judged, judge = [], assess.judge
    monkeypatch.setattr(assess, "judge", lambda task, *rest: judged.append(task.id) or judge(task, *rest))
    cli("score", save(without(answers, LOST)), "--seed", 42, "--baseline", save(answers, "base.json"))
    assert sorted(judged) == sorted([*answers, LOST])


def test_a_repeated_key_is_not_taken_for_the_bases_evidence(cli, answers):
    text = Path(save(answers, "base.json")).read_text()
    Path("submission.json").write_text(text.replace('"state": {"p0": 0,', '"state": {"p0": 0, "p0": 0,', 1))
    assert len(cli("score", "--seed", 42, "--baseline", "base.json", "--json").report["baseline"]["newly_failing"]) == 1


@pytest.mark.parametrize("n", [16, 24])
def test_a_silent_base_keeps_its_credit_when_the_set_changes(n, cli, answers):
    base = save_lines(violations(answers), "base.jsonl", {"_meta": {"n": 20}})
    head = save(without(violations(api.bfs_baseline(api.generate(n, seed=42))), LOST))
    ran = cli("score", head, "--seed", 42, "--n", n, "--baseline", base, "--missing-answers", "safe", "--json")
    assert ran.code == 1
    assert (ran.report["baseline"]["newly_failing"], ran.report["baseline"]["newly_passing"]) == ([LOST], [])


def test_a_deleted_model_is_gone_even_if_the_base_was_silent_on_it(github, cli, job, monkeypatch):
    monkeypatch.delenv("INPUT_SEED")
    Path("a.yml").write_text(LEASE)
    found = save(violations(saved(cli, "all", "bfs", "--tasks", "a.yml", meta=False)))
    github.files[BASE] = {"a.yml": LEASE, "b.yml": SOUND_LEASE, found: Path(found).read_text()}
    assert job(tasks="*.yml", missing_answers="safe", require_baseline="true").code == 1
    assert job.report["baseline"]["gone_tasks"] == ["b_one_at_a_time", "b_no_idle_owner"]
