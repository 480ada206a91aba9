"""The base is read as a checkout would show it, through the API and through git alike."""

import json
import os
import shutil
from pathlib import Path

import pytest

from ..github.stand_in import BASE, Link, Submodule
from ..support import commit, git, needs, posix_only, save, without
from .repository import move_to_lfs, publish

pytestmark = [needs("git"), posix_only]
LOST = "resource_pool_medium_45"


@pytest.fixture(params=["api", "git"])
def against_last_commit(request, github, job):
    git("init", "-qb", "main")

    def freeze():
        sha = publish(github, commit())
        job.event("push", {"before": sha})
        return lambda **inputs: job(baseline="auto" if request.param == "api" else f"git:{sha}", **inputs)

    return freeze


def assert_the_loss_shows(ran, job):
    assert ran.code == 1, ran.text
    assert job.report["baseline"]["newly_failing"] == [LOST]


def test_a_file_in_lfs(against_last_commit, github, job, answers):
    move_to_lfs(github, save(answers))
    score = against_last_commit()
    save(without(answers, LOST))
    assert_the_loss_shows(score(), job)
    github.large_files.clear()
    shutil.rmtree(".git/lfs")
    ran = score()
    assert ran.code == 3
    assert "Git LFS" in ran.err


@pytest.mark.parametrize(("link", "old", "new"), [("out/a.json", "../v1/a.json", "../v2/a.json"), ("out", "v1", "v2")])
@pytest.mark.parametrize("pattern", ["out/a.json", "out/*.json"])
def test_a_link_that_now_leads_elsewhere(link, old, new, pattern, against_last_commit, job, answers):
    save(answers, "v1/a.json")
    Path(link).parent.mkdir(exist_ok=True)
    os.symlink(old, link)
    score = against_last_commit()
    save(without(answers, LOST), "v2/a.json")
    os.unlink(link)
    os.symlink(new, link)
    assert_the_loss_shows(score(submission=pattern), job)


def test_a_link_out_of_the_repository_is_no_first_run(against_last_commit, job, answers):
    os.symlink(os.path.abspath(save(answers, "../elsewhere.json")), "submission.json")
    assert against_last_commit()().code == 0
    assert job.report["baseline_status"] == "not_comparable"
    assert "which is not in the commit" in job.summary


def test_links_that_go_round_in_circles(against_last_commit, job, answers):
    save(answers, "out/a.json")
    os.symlink(".", "out/again")
    os.symlink("self", "out/self")
    score = against_last_commit()
    os.unlink("out/again")
    save(without(answers, LOST), "out/a.json")
    assert_the_loss_shows(score(submission="out/**/*.json"), job)


@pytest.mark.parametrize("address", ["../answers.git", "git@127.0.0.1:o/answers.git"])
def test_a_file_in_a_submodule(address, against_last_commit, job, answers, tmp_path):
    save(answers, tmp_path / "answers/a.json")
    commit(tmp_path / "answers")
    git("submodule", "add", tmp_path / "answers", "sub")
    git("config", "-f", ".gitmodules", "submodule.sub.url", address)
    score = against_last_commit()
    save(without(answers, LOST), "sub/a.json")
    commit("sub")
    assert_the_loss_shows(score(submission="sub/a.json"), job)


def test_a_submodule_on_another_server_stops_the_run(github, job, answers):
    modules = '[submodule "sub"]\n\tpath = sub\n\turl = https://elsewhere.example/o/answers\n'
    github.files[BASE] = {"sub": Submodule(BASE), ".gitmodules": modules}
    ran = job(submission=save(answers, "sub/a.json"))
    assert ran.code == 3
    assert "isn't on this server" in ran.err


def test_a_file_that_the_settings_rename(against_last_commit, job, answers):
    save(answers)
    score = against_last_commit()
    os.unlink("submission.json")
    Path("specforge.yml").write_text(f"submission: {save(without(answers, LOST), 'new.json')}")
    assert_the_loss_shows(score(), job)


@pytest.mark.parametrize(("most_entries", "listings"), [(100_000, 1), (1700, 3), (1000, 4)])
def test_a_glob_over_a_large_tree_takes_few_requests(most_entries, listings, github, job, answers):
    github.most_entries = most_entries
    github.files[BASE] = {f"out/{number}.txt": "" for number in range(1500)}
    github.files[BASE] |= {f"src/{number}/a.json": "" for number in range(200)} | {"out/z.json": json.dumps(answers)}
    save(without(answers, LOST), "out/z.json")
    assert_the_loss_shows(job(submission="out/**/*.json"), job)
    assert sum("/git/trees/" in request.path for request in github.server.requests) == listings
    assert len(github.server.requests) == listings + 2


def test_links_and_submodules_that_a_glob_only_passes(github, job, answers):
    github.files[BASE] = {"a/answers.json": json.dumps(answers), "vendor": Submodule(BASE), "gone": Link("/bin/sh")}
    for number in range(30):
        os.symlink("/bin/sh", f"link{number}")
        github.files[BASE][f"link{number}"] = Link("/bin/sh")
    save(without(answers, LOST), "a/answers.json")
    assert_the_loss_shows(job(submission="**/answers.json"), job)
    assert len(github.server.requests) < 6


def test_a_working_directory_that_now_leads_elsewhere(github, job, answers):
    github.files[BASE] = {"current": Link("v1"), "v1/submission.json": json.dumps(answers)}
    save(without(answers, LOST), "v2/submission.json")
    os.symlink("v2", "current")
    assert_the_loss_shows(job(working_directory="current"), job)


def test_a_deleted_shard_that_the_shell_never_named(against_last_commit, job, answers):
    save({LOST: answers.pop(LOST)}, "part-2.json")
    save(answers, "part-1.json")
    score = against_last_commit()
    os.unlink("part-2.json")
    assert_the_loss_shows(score(submission="part-1.json"), job)
