"""The base's tree is checked out as the head's was. Each build here fails unless it finds what it should."""

import os
import subprocess

import pytest

from ..support import commit, git, needs, posix_only
from .project import CLONES, Project, SetUp

pytestmark = [needs("git"), needs("make"), posix_only]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def assert_compared(project, build="true"):
    code, report, log = project.check(SetUp(f"{build} && make", "out/mc"))
    assert report.get("baseline", {}).get("source") == f"base commit {project.base}", log
    assert (code, report["baseline"]["newly_failing"]) == (1, ["bug1"])


@pytest.mark.parametrize("clone", CLONES)
def test_each_kind_of_clone(clone, project):
    project.propose({"bug1": "unknown"}, clone)
    assert_compared(project, "test ! -e docs" if clone == "sparse" else "test -f docs/large.txt")


def test_tags(project):
    git("tag", "-am", "release", "v1.0", folder=project.origin)
    project.propose({"bug1": "unknown"})
    assert_compared(project, "git describe | grep ^v1.0")


@pytest.mark.parametrize("clone", ["whole", "shallow"])
def test_an_unmerged_branch_is_compared_with_its_fork_point(clone, project):
    project.merge({"safe1": "unknown"})
    fork = project.base
    project.propose({"safe1": "unknown"}, clone)
    project.merge({})
    code, report, _ = project.check(SetUp("make", "out/mc"))
    assert (code, report["baseline"]["source"]) == (0, f"base commit {fork}")


@pytest.mark.parametrize("is_checked_out", [True, False])
def test_a_submodule_is_there_if_the_heads_is(is_checked_out, project, tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/part.txt").write_text("")
    commit(tmp_path / "library")
    git("submodule", "add", tmp_path / "library", "library", folder=project.origin)
    project.merge({})
    project.propose({"bug1": "unknown"}, "shallow")
    if is_checked_out:
        git("submodule", "update", "--init", folder=project.job)
    (tmp_path / "library").rename(tmp_path / "unreachable")
    assert_compared(project, f"test {'' if is_checked_out else '!'} -f library/part.txt")


@needs("git-lfs")
@pytest.mark.parametrize("has_content", [True, False])
def test_large_files_have_content_if_the_heads_have(has_content, project, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    project.environment["GIT_CONFIG_GLOBAL"] = str(tmp_path / "gitconfig")
    git("lfs", "install", "--skip-repo")
    (project.origin / ".gitattributes").write_text("*.bin filter=lfs -text\n")
    for name in ("same", "changed"):
        (project.origin / f"{name}.bin").write_text(f"content of {name}")
    project.merge({})
    (project.origin / "changed.bin").write_text("content of the head's")
    with monkeypatch.context() as cloning:
        cloning.setenv("GIT_LFS_SKIP_SMUDGE", "0" if has_content else "1")
        project.propose({"bug1": "unknown"}, "shallow")
    assert_compared(project, f"test $(grep -l ^content *.bin | wc -l) = {2 * has_content}")


def test_a_base_with_a_file_missing_is_not_taken_for_whole(project):
    project.propose({})
    blob = git("rev-parse", "main:src/mysolver/__init__.py", folder=project.origin)
    project.clone("--depth=1")
    (project.origin / ".git/objects" / blob[:2] / blob[2:]).unlink()
    code, _, log = project.check(SetUp("make", "out/mc"))
    assert (code, "can't be fetched" in log) == (3, True)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a folder another owner")
def test_only_the_jobs_workspace_is_trusted_whoever_owns_it(project, cli, monkeypatch):
    project.propose({"bug1": "unknown"}, "shallow")
    subprocess.run(["chown", "-R", "1001", project.job], check=True)
    assert_compared(project)
    monkeypatch.chdir(project.job)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.origin))
    assert "dubious ownership" in cli("check", "--baseline", "git:HEAD", "--", "cat").err
