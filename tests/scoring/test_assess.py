"""The head, the base, `explain` and the API score by one rule."""

import json
import re
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.scoring.assess import first_attempts

from ..support import save_lines, violations

SILENCE = ["--seed", 42, "--missing-answers", "safe"]
NAMELESS = {"violated": False}


def test_each_side_is_scored_by_its_own_file(cli, answers):
    whole, damaged = save_lines(violations(answers), "a.jsonl"), save_lines(violations(answers), "b.jsonl", NAMELESS)
    fall = cli("score", damaged, "--baseline", whole, *SILENCE, "--json")
    assert fall.code == 1
    assert (fall.report["baseline"]["balanced_accuracy"], fall.report["balanced_accuracy"]) == (1, 0.5)
    rise = cli("score", whole, "--baseline", damaged, *SILENCE, "--json")
    assert (rise.report["baseline"]["balanced_accuracy"], rise.report["balanced_accuracy"]) == (0.5, 1)


@pytest.mark.parametrize("damage", ["none", "lost shard", "lost id"])
def test_explain_agrees_with_score(damage, cli, answers):
    shards = [dict(list(answers.items())[start::4]) for start in range(3)]
    files = {
        "none": lambda: [save_lines(violations(answers), "a.jsonl")],
        "lost shard": lambda: [save_lines(shard, f"{number}.jsonl") for number, shard in enumerate(shards)],
        "lost id": lambda: [save_lines(violations(answers), "a.jsonl", NAMELESS)],
    }[damage]()
    report = cli("score", *files, *SILENCE, "--json").report
    assert (report["unanswered"] == 0) == (damage == "none")
    for row in report["per_task"]:
        explained = cli("explain", row["id"], *files, *SILENCE).out
        assert re.search(r"^(?:Credited|No credit) \((\w+)\)", explained, re.MULTILINE)[1] == row["outcome"]


def test_the_api_refuses_what_the_command_refuses(cli, tasks):
    cli("run", "bfs", "--seed", 43, "-o", "near.json")
    with pytest.raises(ValueError, match="names another task set"):
        api.score(json.loads(Path("near.json").read_text()), tasks)
    with pytest.raises(ValueError, match="none of its ids"):
        api.score(api.bfs_baseline(api.generate(20, seed=9000)), tasks, missing_answers="safe")


def test_the_api_scores_part_of_a_saved_run(cli, tasks):
    cli("run", "bfs", "--seed", 42, "-o", "all.json")
    assert api.score(json.loads(Path("all.json").read_text()), tasks[:5])["accuracy"] == 1
    assert api.score({}, tasks)["unanswered"] == 20


def test_first_attempts():
    entries = {
        "a": {"reply": "3", "earlier_replies": ["1", "2"]},
        "b": {"reply": "1", "earlier_replies": []},
        "c": True,
    }
    assert first_attempts(entries) == entries | {"a": {"reply": "1"}}
    assert first_attempts({"a": {"reply": "1", "earlier_replies": "x"}}) is None


@pytest.mark.parametrize("stray", [{"id": "handshake_medium_43 ", "violated": True}, {"task_id": "x", "error": "e"}])
def test_no_silence_is_safe_while_a_record_fits_no_task(stray, cli, answers):
    ran = cli("score", save_lines(violations(answers), "a.jsonl", stray), *SILENCE, "--json")
    assert ran.report["true_negatives"] == 0
    assert "No missing answer was read as safe" in ran.err


def shards_of_violations(answers, kept, total, meta=False):
    for number in kept:
        own = violations(dict(list(answers.items())[number - 1 :: total]))
        yield save_lines(own, f"{number}.jsonl", *([{"_meta": {"shard": f"{number}/{total}"}}] if meta else []))


@pytest.mark.parametrize("meta", [True, False])
@pytest.mark.parametrize(("kept", "total"), [((2, 3, 4), 4), ((1, 2), 4), ((1,), 2), ((1, 2, 3), 3)])
def test_a_lost_shard_among_lists_of_violations(kept, total, meta, cli):
    files = shards_of_violations(api.bfs_baseline(api.generate(120, seed=42)), kept, total, meta)
    report = cli("score", *files, *SILENCE, "--n", 120, "--json").report
    lost = {f"shard {number}/{total} is missing": 120 // total for number in range(1, total + 1) if number not in kept}
    assert report["unanswered_by_cause"] == lost


def test_files_too_small_to_tell_get_a_warning(cli, answers):
    files = [save_lines(dict([pair]), f"{pair[0]}.jsonl") for pair in violations(answers).items()]
    assert "a lost shard would look the same" in cli("score", *files, *SILENCE).err


def test_shards_of_different_splits_cover_only_their_own_tasks(cli):
    for number, shard in enumerate(("1/2", "2/3")):
        cli("run", "bfs", "--seed", 42, "--n", 12, "--shard", shard, "-o", f"{number}.json")
    assert cli("score", "?.json", *SILENCE, "--n", 12, "--json").report["unanswered"] == 4
