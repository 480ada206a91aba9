import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from specforge_action.export import FORMATS

from ..support import COMMAND, posix_only, save, spec_of

REPORTS = ["specforge.sarif", "specforge-report.json"]


@pytest.fixture(autouse=True)
def submission(answers, workspace):
    return Path(save(answers)).read_bytes()


@pytest.mark.parametrize(
    "mistake", [{"submission": "absent.json"}, {"n": "none"}, {"min_acuracy": "1"}, {"junit_file": "submission.json/x"}]
)
def test_no_stale_report_outlives_a_failed_run(mistake, job):
    assert (job(seed=42).code, all(map(os.path.exists, REPORTS))) == (0, True)
    assert job(seed=42, **mistake).code == 3
    assert (os.listdir(), job.outputs) == (["submission.json"], {"passed": "false"})


@pytest.mark.parametrize(
    "arguments",
    [
        "score --report-file ./submission.json",
        "score --sarif-file link",
        "score --n x --report-file submission.json",
        "score other.json --baseline submission.json --junit-file submission.json",
        "score --report-file out --sarif-file out",
        "run bfs -o submission.json --baseline submission.json",
        "run bfs -o specforge.yml",
        "score other.json --report-file submission.json --typo",
        "generate --tasks submission.json -o submission.json",
    ],
)
@posix_only
def test_no_output_overwrites_an_input(arguments, cli, submission):
    os.symlink("submission.json", "link")
    assert (cli(*arguments.split()).code, Path("submission.json").read_bytes()) == (3, submission)
    assert sorted(os.listdir()) == ["link", "submission.json"]


def test_a_full_disk_leaves_nothing_half_written(job, monkeypatch):
    def full_after_one(source, target, replace=os.replace):
        if os.path.exists("specforge-report.json"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        replace(source, target)

    monkeypatch.setattr(os, "replace", full_after_one)
    ran = job(seed=42)
    assert (ran.code, "No space left" in ran.err, os.listdir()) == (3, True, ["submission.json"])


@posix_only
def test_a_full_device_is_reported_and_not_replaced(cli):
    ran = cli("score", "--seed", 42, "--report-file", "/dev/full")
    assert (ran.code, "No space left" in ran.err, Path("/dev/full").is_char_device()) == (3, True, True)


@posix_only
def test_a_closed_pipe_is_not_a_pass():
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run(
        [*COMMAND, "score", "--seed", "42", "--report-file", "r"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (3, b"error: can't write to standard output: Broken pipe.\n")
    assert not os.path.exists("r")


@pytest.mark.parametrize(
    ("error", "code", "words"), [(KeyError("x"), 4, "not a verdict"), (KeyboardInterrupt(), 130, "interrupted")]
)
def test_our_own_faults_and_ctrl_c_are_not_verdicts(error, code, words, job, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr("specforge_action.pipeline.run.evaluate", fail)
    ran = job(seed=42)
    assert (ran.code, words in ran.err, "Traceback" in ran.text, job.outputs) == (
        code,
        True,
        False,
        {"passed": "false"},
    )


def test_a_terminal_that_is_not_utf_8():
    ran = subprocess.run(
        [*COMMAND, "score", "--seed", "42"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert (ran.returncode, ran.stdout[:6]) == (0, b"PASSED")


def test_a_glob_does_not_take_the_last_report_for_a_submission(cli):
    assert [cli("score", "*.json", "--seed", 42, "--report-file", "report.json").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("kind", ["sarif", "report", "junit", "summary"])
def test_every_kind_of_report_is_cleared_after_a_usage_error(kind, cli):
    assert (cli("score", "--seed", 42, f"--{kind}-file", "out").code, os.path.exists("out")) == (0, True)
    assert (cli("score", "--n", "x", f"--{kind}-file", "out").code, os.path.exists("out")) == (3, False)


@posix_only
def test_a_file_name_that_is_not_utf_8(job):
    save({"handshake_medium_43": True}, "odd/caf\udce9.json")
    assert job(seed=42, submission="odd/*", junit_file="junit.xml").code == 1


@pytest.mark.parametrize("flags", [["mine.json"], ["--baseline", "mine.json"], ["*.json"], ["mine.json", "--n", "x"]])
def test_an_input_that_starts_like_a_report_is_never_removed(flags, cli, answers):
    text = Path(save({"schema_version": 1, **answers}, "mine.json")).read_text()
    assert cli("score", *flags, "--seed", 42, "--report-file", "mine.json").code == 3
    assert Path("mine.json").read_text() == text


def test_a_report_that_is_named_as_an_input_is_never_removed(cli):
    cli("score", "--seed", 42, "--report-file", "report.json")
    assert cli("score", "--seed", 42, "--baseline", "report.json", "--report-file", "report.json").code == 3
    assert os.path.exists("report.json")


@posix_only
@pytest.mark.parametrize("command", ["score", "run bfs -o out.json", "init", "export -o t", "run -- true"])
def test_a_deleted_working_folder(command, cli):
    os.mkdir("gone")
    os.chdir("gone")
    os.rmdir("../gone")
    ran = cli(*command.split())
    assert ran.code == 3
    assert "working folder no longer exists" in ran.err


def test_no_thread_can_start(cli, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    assert cli("run", "always-safe", "--jobs", 4).code == 0
    monkeypatch.delattr("os.pidfd_open", raising=False)  # then threads read a program's output
    ran = cli("run", "--", sys.executable, "-c", "")
    assert ran.code == 3
    assert "thread" in ran.err


@posix_only
def test_an_ascii_locale_means_the_same(submission):
    Path("é.json").write_bytes(submission)
    Path("specforge.yml").write_text("submission: é.json\nreport-file: ü.json", encoding="utf-8")
    plain = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert subprocess.run([*COMMAND, "score", "--seed", "42"], env=plain).returncode == 0
    assert os.path.exists("ü.json")
    export = [*COMMAND, "export", "--suite", "fresh-v1", "--n", "2", "--seed", "é", "-o", "/dev/stdout"]
    assert subprocess.check_output(export, env=plain) == subprocess.check_output(export)


@pytest.mark.parametrize("odd", ["\ud800", "\udce9", "\0", "\uffff\x85", "*/ \\ %s {0}", " "])
@pytest.mark.parametrize(
    "command",
    [
        "audit",
        "run bfs -o o.json --require-proofs --junit-file j --sarif-file s --summary-file m",
        "run always-safe --junit-file j --sarif-file s --summary-file m",
        "explain t",
        "generate -o out",
        *(f"export -o out --format {kind}" for kind in FORMATS if kind != "pack"),
    ],
)
def test_odd_text_in_a_task_is_no_fault_of_ours(odd, command, cli):
    spec = spec_of({odd: odd}, [(odd, {}, {odd: "other"})], forbid={odd: "other"}) | {"name": odd}
    Path("t.json").write_text(json.dumps({"id": f"t{odd}", "spec": spec}))
    assert cli(*command.split(), "--tasks", "t.json").code == 0
