from pathlib import Path

import pytest

from ..support import fabricate, save
from .stand_in import BOT


def test_one_comment_for_each_name_and_only_ever_our_own(github, job, answers):
    save(answers)
    job(comment="always")
    copied = github.comments.pop()["body"]
    for index in range(230):
        github.add_comment(copied, {"login": "someone"}) if index % 2 else github.add_comment(f"> {copied}", BOT)
    others = [dict(comment) for comment in github.comments]
    for inputs in ({}, {"min_balanced_accuracy": "0.25"}, {"name": "second"}):
        job(comment="always", **inputs)
    assert (github.comments[:230], len(github.comments)) == (others, 232)
    assert "minimum of 0.250" in github.comments[230]["body"]


def test_on_failure_is_refreshed_once_fixed(github, job, tasks, answers):
    seen = []
    for submission in (answers, fabricate(tasks), answers):
        save(submission)
        job(comment="on-failure")
        seen.append(["Passed" in comment["body"] for comment in github.comments])
    assert seen == [[], [False], [True]]


def test_a_refused_comment_is_one_warning(github, job, answers):
    github.may_write = False
    save(answers)
    ran = job(comment="always")
    assert (ran.code, ran.text.count("::warning"), job.outputs["passed"]) == (0, 1, "true")


def test_a_run_that_cannot_be_scored_takes_back_the_last_pass(github, job, answers):
    for submission in (answers, {}):
        save(submission)
        job(comment="always")
    assert ["Not scored" in comment["body"] for comment in github.comments] == [True]


@pytest.mark.parametrize("mistake", [["--", "no-such-program"], ["bfs", "--n", "x"], ["bfs", "--typo"], ["bfs", "--n"]])
def test_a_failed_run_of_a_solver_takes_back_the_last_pass(mistake, github, cli):
    flags = ["run", "--comment", "always", "-o", "out.json"]
    assert cli(*flags, "bfs").code == 0
    assert cli(*flags, *mistake).code == 3
    assert ["Not scored" in comment["body"] for comment in github.comments] == [True]


def test_a_broken_settings_file_takes_back_only_its_own_steps_comment(github, job, answers, monkeypatch):
    save(answers)
    for step in ("other", "gate"):
        monkeypatch.setenv("GITHUB_JOB", step)
        Path("specforge.yml").write_text(f"comment: always\nname: {step}\n")
        job()
    Path("specforge.yml").write_text("comment: always\n\tname: [")
    assert job().code == 3
    assert ["Not scored" in comment["body"] for comment in github.comments] == [False, True]


def test_an_apps_token_updates_its_one_comment(github, job, answers):
    github.login = {"login": "my-app[bot]", "type": "Bot"}
    save(answers)
    for _ in range(3):
        job(comment="always")
    assert len(github.comments) == 1
