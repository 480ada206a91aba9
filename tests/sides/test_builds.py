import os
import signal
import sys
from pathlib import Path

import pytest

from specforge_action.sides.mirror import Mirror
from specforge_action.solvers.programs.checkout import Checkout
from specforge_action.system import tracing

from ..support import commit, git, needs, posix_only, wait_for
from .project import SET_UPS, Project, SetUp

pytestmark = [needs("git"), needs("make"), posix_only]
INSTALL_OTHER = "sed 2G src/*/__init__.py | install /dev/stdin $PREFIX/bin/mc"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def warnings(report):
    return [notice["message"] for notice in report["notices"] if notice["level"] == "warning"]


@needs("cmake")
@pytest.mark.parametrize("name", SET_UPS)
def test_both_sides_run_their_own_code_and_the_head_stays_installed(name, project):
    project.merge({"safe1": "unknown"})
    project.propose({"bug1": "wrong"})
    before = project.state()
    locates = not name.startswith("pip") or name == "pip" or "earlier" in name  # pip is slow
    code, report, log = project.check(SET_UPS[name], "--locate", 120 * locates)
    assert code == 1, log
    assert report["baseline"]["newly_wrong"] == ["bug1"]
    assert report["baseline"]["newly_passing"] == ["safe1"]
    assert bool(warnings(report)) == (name == "a build that runs only once")
    assert [(each["path"], each["start_line"]) for each in report["culprits"]] == [
        ("src/mysolver/__init__.py", 3)
    ] * locates
    assert project.installed_version(SET_UPS[name]) == project.versions
    assert project.state() == before


def test_builds_that_keep_to_their_own_trees_run_once_each(project):
    project.propose({})
    assert project.check(SetUp("make -s", "out/mc")).log.count("Building ") == 2


def test_the_head_is_put_back_after_a_base_that_installs_and_then_fails(project):
    project.propose({})
    set_up = SetUp('make install && test "$PWD" -ef "$(cat $PREFIX/job)"', "mc", "pwd > $PREFIX/job")
    code, report, _ = project.check(set_up)
    assert code == 0
    assert "but nothing was compared: the base doesn't build" in report["reason"]
    assert project.installed_version(set_up) == project.versions


@pytest.mark.parametrize("pause_in", ["build", "solver"])
def test_the_head_is_put_back_after_ctrl_c(pause_in, project):
    project.propose({})
    pause = 'test "$(mc --version)" != 1 || { touch $PREFIX/paused; sleep 60; }'
    set_up = SetUp(f"make install; {pause}", "mc") if pause_in == "build" else SetUp("make install", f"{pause}; mc")
    process = project.start(set_up)
    wait_for((project.folder / "prefix/paused").exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130
    assert project.shell("mc --version") == "2"


@pytest.mark.parametrize(
    ("set_up", "doubt"),
    [
        (SetUp("", "sh wrapper.sh", "make install"), "the base didn't run its own code"),
        (SetUp("", "sh wrapper.sh", 'ln -s "$PWD/src/mysolver/__init__.py" $PREFIX/bin/mc'), "the base didn't"),
        (SetUp("make", "sh wrapper.sh", "make install && echo >> $PREFIX/bin/mc"), "the base didn't run its own code"),
        (SetUp("true", f"make -n > /dev/null; test -e $PREFIX/bin/mc || {INSTALL_OTHER}; mc"), "both sides may"),
        (SetUp("true", "mc", "make install && echo >> $PREFIX/bin/mc"), "both sides may have run the same program"),
    ],
    ids=["a copy", "a link", "a changed copy", "what the head wrote", "an unknown program"],
)
def test_a_base_that_may_run_the_heads_code_excuses_nothing(set_up, doubt, project):
    project.propose({"safe1": "unknown"})
    code, report, _ = project.check(set_up)
    assert code == 0
    assert f"but nothing was compared: {doubt}" in report["reason"]
    project.shell("rm $PREFIX/bin/mc")
    assert project.check(set_up, "--require-baseline").code == 1
    project.shell("rm $PREFIX/bin/mc")
    project.propose({"safe1": "crash"})
    assert project.check(set_up).report["baseline"]["new_crashes"] == ["safe1"]


def test_a_head_that_runs_an_old_installation_is_refused(project):
    project.propose({"bug1": "wrong"})
    code, _, log = project.check(SetUp("", "mc", "git checkout -q origin/main && make install && git checkout -q -"))
    assert code == 3
    assert "which is the base's version of src/mysolver/__init__.py" in log


def test_a_slowdown_is_confirmed_with_a_build_between_the_sides(project, cli, monkeypatch):
    monkeypatch.setattr("specforge_action.sides.timing.blow_ups", lambda timings, limit: timings)
    project.propose({})
    monkeypatch.chdir(project.job)
    monkeypatch.setattr(os, "environ", project.environment)
    set_up = SetUp("make install", 'echo "$(mc --version) $PWD" >> $PREFIX/runs; mc', installed="mc")
    flags = ["--tasks", "tasks.json", "--baseline", "git:origin/main", "--locate", 0, "--json"]
    ran = cli("check", *flags, "--build", set_up.build, "--solver", set_up.solver)
    assert (ran.code, len(ran.report["speed"]["blow_ups"])) == (1, 4), ran.err
    runs = {tuple(line.split()) for line in (project.folder / "prefix/runs").read_text().splitlines()}
    assert {(version, folder == str(project.job)) for version, folder in runs} == {("2", True), ("1", False)}
    assert project.installed_version(set_up) == 2


def test_a_system_that_cannot_trace_says_so_and_builds_again(project, cli, monkeypatch):
    monkeypatch.setattr(tracing.Tracer, "usage", lambda self: None)
    project.propose({"bug1": "wrong"})
    monkeypatch.chdir(project.job)
    monkeypatch.setattr(os, "environ", project.environment)
    flags = ["--tasks", "tasks.json", "--baseline", "git:origin/main", "--json"]
    ran = cli("check", *flags, "--build", "make install", "--solver", "sh wrapper.sh")
    assert ran.report["baseline"]["newly_wrong"] == ["bug1"]
    assert "not verified that it ran its own code" in ran.err
    assert project.shell("mc --version") == "2"


def test_inside_a_hook_the_commit_is_the_one_that_was_staged(project):
    project.propose({})
    hook = project.job / ".git/hooks/pre-commit"
    check = f"{sys.executable} -m specforge_action check --tasks tasks.json --require-baseline"
    hook.write_text(
        f"#!/bin/sh\n{check} --build 'test -e docs/moved.txt || git read-tree HEAD; make' --solver out/mc\n"
    )
    hook.chmod(0o755)
    git("mv", "docs/large.txt", "docs/moved.txt", folder=project.job)
    git("commit", "-qam", "move", folder=project.job)
    assert git("ls-tree", "--name-only", "HEAD:docs", folder=project.job) == "moved.txt"


@pytest.mark.parametrize(
    ("text", "mirrored"),
    [
        ("{head}/mc", "/base/mc"),
        ("-I{head}/include -o{head}/mc", "-I/base/include -o/base/mc"),
        ("--prefix={head}", "--prefix=/base"),
        ("/usr/bin:{head}/bin:{home}/link/out", "/usr/bin:/base/bin:/base/out"),
        ("~/link/mc $HOME/link/mc ${{HOME}}/link", "/base/mc /base/mc /base"),
        ('"$HOME"/link/mc', '""/base/mc'),
        ("{head}/.venv/bin/python {head}2/mc $UNSET/mc a/b", "{head}/.venv/bin/python {head}2/mc $UNSET/mc a/b"),
    ],
)
@pytest.mark.parametrize("name", ["head", "my head"])
def test_paths_into_the_checkout_lead_to_the_bases(text, mirrored, name, workspace):
    head = workspace / name
    (head / ".venv").mkdir(parents=True)
    (head / ".venv/pyvenv.cfg").touch()
    Path("link").symlink_to(head)
    mirror = Mirror(Checkout(str(head), {"HOME": str(workspace)}), str(head), "/base")
    assert mirror.text(text.format(head=head, home=workspace)) == mirrored.format(head=head)


def test_env_reaches_the_build_and_stays_out_of_its_log(cli, monkeypatch):
    monkeypatch.setenv("ACTIONS_RUNTIME_TOKEN", "a-made-up-token")
    commit()
    ran = cli(
        "check", "--env", "ACTIONS_RUNTIME_TOKEN", "--build", "echo got $ACTIONS_RUNTIME_TOKEN; false", "--", "cat"
    )
    assert "got ***" in ran.text
    assert "a-made-up-token" not in ran.text


@pytest.mark.parametrize(
    "set_up",
    [
        SetUp("make OUT=$PREFIX/out && mkdir -p out && cp $PREFIX/out/mc out", "out/mc"),
        SetUp("", "make -s OUT=$PREFIX/out >&2 && $PREFIX/out/mc"),
        SetUp("", "make -s OUT=$PREFIX/out >&2 && mkdir -p out && cp -u $PREFIX/out/mc out && out/mc"),
    ],
    ids=["objects that the solver doesn't use", "a solver that builds itself", "both"],
)
def test_a_shared_folder_holds_nothing_of_the_bases_for_the_next_run(set_up, project):
    project.propose({"bug1": "wrong"})
    for _ in range(2):
        report = project.check(set_up).report
        assert (report["baseline"]["newly_wrong"], warnings(report)) == (["bug1"], [])


def test_a_file_that_only_the_base_installs_is_removed(project):
    (project.origin / "part.sh").write_text("true\n")
    project.merge({})
    (project.origin / "part.sh").unlink()
    project.propose({})
    project.check(SetUp("make install; cp *.sh $PREFIX", "test ! -e $PREFIX/part.sh || . $PREFIX/part.sh; mc"))
    assert [path.name for path in (project.folder / "prefix").glob("*.sh")] == ["wrapper.sh"]


def test_a_folder_beside_the_checkout_serves_both_builds(project):
    project.propose({"bug1": "wrong"})
    assert project.check(SetUp("ls ../prefix/bin; make", "out/mc")).report["baseline"]["newly_wrong"] == ["bug1"]


def test_a_build_that_reaches_into_the_heads_checkout_by_itself_is_doubted(project):
    makefile = project.origin / "Makefile"
    makefile.write_text(makefile.read_text().replace("src/", f"{project.job}/src/"))
    project.merge({})
    project.propose({"bug1": "unknown"})
    assert (
        "its build reads src/mysolver/__init__.py in your checkout"
        in warnings(project.check(SET_UPS["make"]).report)[0]
    )
