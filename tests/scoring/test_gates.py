import dataclasses
from fractions import Fraction

import pytest

import specforge_action as api
from specforge_action.basics import limits
from specforge_action.scoring.comparison import NoComparison, compare
from specforge_action.scoring.gates import GatePolicy, evaluate
from specforge_action.settings.resolve import resolve

from ..support import fabricate, score_entries, without

SAFE, VIOLATED = "resource_pool_medium_45", "mutual_exclusion_medium_46"
NO_BASE = NoComparison("first_run", "it is new")
EMPTY_PROOF = {"violated": False, "proof": {"states": []}}


def gates(tasks, answers, base=None, **given):
    settings = resolve({name.replace("_", "-"): value for name, value in given.items()}, "score")
    head = score_entries(tasks, answers)
    baseline = compare(score_entries(tasks, base), head, "base") if base else NO_BASE
    return {
        gate.name: (gate.passed, gate.message, [each.task.id for each in gate.blamed])
        for gate in evaluate(settings.part(GatePolicy), head, baseline)
    }


@pytest.mark.parametrize(
    ("task_id", "entry", "proofs", "outcome", "unreplayed", "rejected"),
    [
        (VIOLATED, {"violated": True, "trace": ["enter0", "enter1"], "proof": 1}, True, "true_positive", 0, 0),
        (VIOLATED, {"violated": True}, False, "false_negative_unreplayed", 1, 0),
        (VIOLATED, False, True, "false_negative", 0, 0),
        (VIOLATED, EMPTY_PROOF, False, "false_negative", 0, 1),
        (SAFE, {"violated": True, "trace": []}, False, "false_positive", 1, 0),
        (SAFE, {"violated": False, "trace": 1}, False, "true_negative", 0, 0),
        (SAFE, False, True, "unproved", 0, 0),
        (SAFE, {"violated": False, "proof": {"forbid": [{"held": 9}]}}, False, "unproved", 0, 1),
        (SAFE, EMPTY_PROOF, False, "unproved", 0, 1),
        (SAFE, {"violated": False, "proof": "yes"}, False, "unproved", 0, 1),
        (SAFE, {"violated": False, "proof": {"forbid": [{}] * (limits.PROOF_CUBES + 1)}}, False, "unproved", 0, 0),
    ],
)
def test_outcomes_and_counts(task_id, entry, proofs, outcome, unreplayed, rejected, tasks):
    report = api.score({task_id: entry}, [task for task in tasks if task.id == task_id], require_proofs=proofs)
    assert report["per_task"][0]["outcome"] == outcome
    assert (report["unreplayed_claims"], report["rejected_proofs"]) == (unreplayed, rejected)
    assert report["passed"] == (unreplayed + rejected == 0)
    assert report["balanced_accuracy"] == outcome.startswith("true")


def test_evidence_that_contradicts_a_label_is_never_scored(tasks, answers):
    mislabelled = [dataclasses.replace(task, is_violated=False) for task in tasks if task.id == VIOLATED]
    with pytest.raises(ValueError, match=f"^the evidence for {VIOLATED} checks, but contradicts the task's label$"):
        api.score(answers, mislabelled)


def test_unequal_classes_weigh_the_same(tasks, answers):
    chosen = [task for task in tasks if not task.is_violated or task.id == VIOLATED]
    score = score_entries(chosen, without(answers, VIOLATED))
    assert (score.balanced_accuracy, score.accuracy) == (Fraction(1, 2), Fraction(10, 11))


def test_a_clean_run(tasks, answers):
    assert gates(tasks, answers) == {
        "max-unreplayed-claims": (True, "0 unreplayed claims (limit 0)", []),
        "min-balanced-accuracy": (True, "balanced accuracy 1.000 meets the minimum of 0.000", []),
    }


def test_the_evidence_gate(tasks, answers):
    name = "max-unreplayed-claims"
    assert gates(tasks, fabricate(tasks), max_unreplayed_claims="10")[name][0] is True
    assert gates(tasks, fabricate(tasks), max_unreplayed_claims="9")[name][:2] == (
        False,
        "10 unreplayed claims (limit 9)",
    )
    assert name not in gates(tasks, fabricate(tasks), max_unreplayed_claims="none")
    assert gates(tasks, without(answers, VIOLATED) | {SAFE: EMPTY_PROOF})[name] == (
        False,
        "1 rejected proof (limit 0)",
        [SAFE],
    )
    both = gates(tasks, answers | {SAFE: EMPTY_PROOF, VIOLATED: True}, max_unreplayed_claims="1")[name]
    assert both == (False, "1 unreplayed claim and 1 rejected proof (limit 1)", [SAFE, VIOLATED])


def test_the_threshold_is_exact(tasks, answers):
    name, answers = "min-balanced-accuracy", without(answers, SAFE, VIOLATED)
    assert gates(tasks, answers, min_balanced_accuracy="90%")[name][0] is True
    message = "balanced accuracy 0.90000 is below the minimum of 0.90001"
    assert gates(tasks, answers, min_balanced_accuracy="0.90001")[name] == (False, message, [SAFE, VIOLATED])


def test_no_usable_verdict_is_never_a_pass(tasks):
    found = gates(tasks, {SAFE: "unknown", VIOLATED: []})["usable-answers"]
    assert found == (False, "no task has a usable verdict", [task.id for task in tasks])
    assert "usable-answers" not in gates(tasks, {SAFE: False})


def test_regressions_are_exact(tasks, answers):
    ids = list(answers)
    base, head = without(answers, *ids[:4]), without(answers, *ids[:5])
    message = "balanced accuracy fell by 0.050, from 0.800 to 0.750 (limit 0.050)"
    assert gates(tasks, head, base, max_regression="0.05")["max-regression"] == (True, message, [ids[4]])
    assert "(limit 0.0499)" in gates(tasks, head, base, max_regression="0.0499")["max-regression"][1]
    assert gates(tasks, head, base, max_regression="0.0499")["max-regression"][0] is False
    assert gates(tasks, base, head)["max-regression"] == (True, "balanced accuracy rose from 0.750 to 0.800", [])
    assert gates(tasks, base, base, significance="1")["max-regression"] == (
        True,
        "balanced accuracy stayed at 0.800",
        [],
    )


def test_a_swap_hides_from_the_score_but_not_from_max_newly_failing(tasks, answers):
    head, base = without(answers, SAFE), without(answers, VIOLATED)
    assert "max-newly-failing" not in gates(tasks, head, base)
    found = gates(tasks, head, base, max_newly_failing="0")
    assert found["max-regression"][0] is True
    assert found["max-newly-failing"] == (False, "1 newly failing task (limit 0)", [SAFE])
    assert gates(tasks, head, base, max_newly_failing="1")["max-newly-failing"][0] is True


@pytest.mark.parametrize(
    ("flips", "level", "passed", "ending"),
    [
        (5, "0.05", True, "(limit 0.000), but that is not significant at 0.05 (p = 0.062)"),
        (6, "0.05", False, "(limit 0.000), which is significant at 0.05 (p = 0.031)"),
        (5, "0.0625", True, "but that is not significant at 0.0625 (p = 0.062)"),
        (5, "0.062", True, "but that is not significant at 0.062 (p = 0.0625)"),
    ],
)
def test_significance(flips, level, passed, ending, tasks, answers):
    found = gates(tasks, without(answers, *list(answers)[:flips]), answers, significance=level)["max-regression"]
    assert (found[0], found[1][-len(ending) :]) == (passed, ending)


def test_require_baseline(tasks, answers):
    found = gates(tasks, answers, require_baseline="true")
    assert found["require-baseline"] == (False, "a baseline is required, but it is new", [])
    assert "require-baseline" not in gates(tasks, answers, answers, require_baseline="true")


def test_a_baseline_adds_to_the_other_gates(tasks, answers):
    assert list(gates(tasks, answers, answers)) == ["max-unreplayed-claims", "min-balanced-accuracy", "max-regression"]
    comparison = compare(score_entries(tasks, without(answers, SAFE)), score_entries(tasks, answers), "main")
    assert (comparison.source, [each.task.id for each in comparison.newly_passing]) == ("main", [SAFE])


def test_no_verdict_is_unanswered_or_malformed(tasks):
    assert [each.outcome for each in score_entries(tasks[:2], {tasks[0].id: []}).judgements] == [
        "malformed",
        "unanswered",
    ]


def test_credit_keeps_what_was_checked(tasks):
    score = score_entries(tasks[3:5], api.bfs_baseline(tasks, require_proofs=True))
    assert [(each.check.status, each.check.length) for each in score.judgements] == [("valid", 0), ("valid", 3)]
    assert score.valid_proofs == 1


def test_totals(tasks, answers):
    answers = without(answers, SAFE) | {VIOLATED: True, "handshake_medium_43": [], "handshake_medium_48": False}
    score = score_entries(tasks, answers)
    assert (score.n, score.violated, score.true_positives, score.true_negatives) == (20, 10, 8, 8)
    assert (score.unanswered, score.unreplayed_claims, score.rejected_proofs, score.valid_proofs) == (2, 1, 0, 0)
    assert score.unanswered_by_cause() == {"the entry can't be read": 1, "answered unknown": 1}
    assert score.by_shape()["handshake"] == {"n": 5, "correct": 3}


def test_wrong_is_not_unknown(tasks, answers):
    wrong = answers | {VIOLATED: False, SAFE: {"violated": True, "trace": []}}
    assert "max-wrong-verdicts" not in gates(tasks, wrong)
    assert gates(tasks, without(answers, SAFE, VIOLATED), max_wrong_verdicts="0")["max-wrong-verdicts"][0] is True
    assert gates(tasks, wrong, max_wrong_verdicts="2")["max-wrong-verdicts"][0] is True
    assert gates(tasks, wrong, max_wrong_verdicts="1")["max-wrong-verdicts"] == (
        False,
        "2 wrong verdicts (limit 1)",
        [SAFE, VIOLATED],
    )
    assert gates(tasks, wrong, max_newly_wrong="1")["max-newly-wrong"][0] is False
    base = without(answers, SAFE) | {VIOLATED: False}
    assert gates(tasks, wrong, base, max_newly_wrong="0")["max-newly-wrong"] == (
        False,
        "1 newly wrong verdict (limit 0)",
        [SAFE],
    )
