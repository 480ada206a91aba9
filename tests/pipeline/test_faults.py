import errno
import os
import subprocess
from pathlib import Path

import pytest

from ..support import COMMAND, posix_only, save

REPORTS = ["specforge.sarif", "specforge-report.json"]


@pytest.fixture(autouse=True)
def submission(answers, workspace):
    return Path(save(answers)).read_bytes()


@pytest.mark.parametrize(
    "mistake", [{"submission": "absent.json"}, {"n": "none"}, {"typo": "1"}, {"junit_file": "submission.json/x"}]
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
