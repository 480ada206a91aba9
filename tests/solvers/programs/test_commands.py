import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from specforge_action.solvers.programs.checkout import words_of
from specforge_action.solvers.programs.launcher import Launcher

from ...support import COMMAND, ROOT, is_dead, needs, posix_only, wait_for

pytestmark = posix_only
SAFE = "print('{\"violated\": false}', flush=True)"


def run(cli, script, *flags, n=1):
    Path("solver.py").write_text(f"import json, os, subprocess, sys, time\ntask = json.load(sys.stdin)\n{script}\n")
    return cli("run", "--n", n, "--json", *flags, "--", sys.executable, "solver.py")


@needs("node")
def test_the_example_solver(cli):
    flags = ["run", "--suite", "fresh-v1", "--require-proofs", "--json", "--n", 12]
    report = cli(
        *flags,
        "--jobs",
        3,
        "--memory",
        "1G",
        "-o",
        "a.json",
        "--",
        "node",
        os.path.relpath(ROOT / "examples/solver.js"),
    ).report
    assert (report["balanced_accuracy"], report["valid_proofs"], len(report["solver"]["slowest"])) == (1, 6, 5)
    cli(*flags, "-o", "b.json", "--", "node", os.path.relpath(ROOT / "examples/solver.js"))
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()
    assert len(Path("a.json").read_text().splitlines()) == 12 + 3


@pytest.mark.parametrize(
    ("script", "flags", "reason"),
    [
        (f"{SAFE}; time.sleep(60)", ["--timeout", 1], "timed out"),
        (f"{SAFE}; sys.exit('x' * 10**6 + 'last words')", [], "last words"),
        ("os.abort()", [], "crashed: signal 6"),
        (f"{SAFE}; print('log')", [], "unreadable output: expected one JSON answer"),
        ("", [], "it printed nothing"),
        ('print(\'{"violated": true, "violated": false}\')', [], 'gives "violated" twice'),
        ('print(\'{"id": "other", "violated": false}\')', [], 'the answer is for "other"'),
        ("print('{\"violation\": false}')", [], 'is "violation" meant?'),
        ("print('[' * 99 + ']' * 99)", [], "nested deeper"),
        ("for _ in range(100): print('x' * 10**6)", [], "too much output"),
        (f"x = bytearray(500 * 2**20); {SAFE}", ["--memory", 100], "MemoryError"),
    ],
)
def test_a_failure_leaves_the_task_unanswered(script, flags, reason, cli):
    ran = run(cli, script, *flags)
    (row,) = ran.report["per_task"]
    assert (ran.code, row["outcome"], reason in row["reason"], len(row["reason"]) <= 600) == (
        1,
        "unanswered",
        True,
        True,
    ), row


@pytest.mark.parametrize("flags", [[], ["--allow-network"], ["--allow-network", "--memory", "100"]])
def test_a_command_that_cannot_start_is_exit_3(flags, cli):
    Path("broken").write_text("#!/no/such/interpreter\n")
    assert "isn't executable" in cli("run", *flags, "--", "./broken").err
    os.chmod("broken", 0o755)
    for command in ("./broken", "no-such-program"):
        ran = cli("run", "-o", "out.json", *flags, "--", command)
        assert (ran.code, "can't be started" in ran.err, os.listdir()) == (3, True, ["broken"])


def test_what_a_solver_sees(cli, monkeypatch, tmp_path):
    for name in ("GITHUB_TOKEN", "INPUT_SEED", "WANTED"):
        monkeypatch.setenv(name, "1")
    seen = "[list(task), list(os.environ), os.getcwd(), os.listdir()]"
    script = f"print(json.dumps({seen}), file=open('{tmp_path}/seen', 'a'))"
    run(cli, f"{script}; open('litter', 'w'); {SAFE}", "--env", "WANTED", n=2)
    first, second = map(json.loads, (tmp_path / "seen").read_text().splitlines())
    assert (first[0], {"GITHUB_TOKEN", "INPUT_SEED", "WANTED"} & set(first[1])) == (
        ["id", "spec", "property"],
        {"WANTED"},
    )
    assert (first[2] != second[2], second[3], os.path.exists(first[2])) == (True, [], False)


@pytest.mark.parametrize(
    "command",
    [
        ["sh", "-c", "cat data/answer.py | PYTHON"],
        ["PYTHON", "-m", "data.answer"],
        ["PYTHON", "../workspace/data/answer.py"],
    ],
)
def test_relative_paths_work_as_typed(command, cli):
    Path("data").mkdir()
    Path("data/answer.py").write_text(SAFE)
    assert cli("run", "--n", 1, "--", *(word.replace("PYTHON", sys.executable) for word in command)).code == 0
    assert Path("data/answer.py").exists()


def test_no_network_unless_allowed(cli):
    if Launcher(1).has_network:
        pytest.skip("this system has no unprivileged network namespaces")
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import socket; socket.create_connection({server.getsockname()}, 5); {SAFE}"
        assert (run(cli, script).code, run(cli, script, "--allow-network").code) == (1, 0)


@pytest.mark.parametrize("start", ["None", "os.setpgrp"])
def test_all_that_a_solver_started_is_stopped(start, cli, tmp_path):
    helper = f"subprocess.Popen(['sleep', '100'], preexec_fn={start})"
    assert run(cli, f"open('{tmp_path}/pid', 'w').write(str({helper}.pid)); {SAFE}").code == 0
    wait_for(lambda: is_dead((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_finished_answers_survive_and_resume(stop, cli, tmp_path):
    calls, journal = tmp_path / "calls", Path(".out.json.partial")
    script = f"print(os.getpid(), file=open('{calls}', 'a'), flush=True)\n"
    script += f"if len(open('{calls}').readlines()) == 4: time.sleep(300)\n{SAFE}"
    Path("solver.py").write_text(f"import os, time\n{script}")
    arguments = ["run", "--n", "6", "-o", "out.json", "--resume", "--", sys.executable, "solver.py"]

    def heed_ctrl_c():  # a background job inherits "ignore"
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as process:
        wait_for(
            lambda: calls.exists() and len(calls.read_text().split()) == 4 and journal.read_text().count("\n") == 4
        )
        process.send_signal(stop)
        if stop != signal.SIGKILL:
            assert (process.wait(), "3 answers saved" in process.stderr.read()) == (130, True)
        wait_for(lambda: is_dead(calls.read_text().split()[-1]))
    journal.write_text(journal.read_text() + '{"id": "cut o')
    assert "another task set" in cli("run", "--seed", 9, *arguments[1:]).err
    assert (cli(*arguments).code, len(calls.read_text().split()), journal.exists()) == (0, 7, False)
    assert (cli(*arguments).code, len(calls.read_text().split())) == (0, 7)
    assert cli("score", "out.json", "--n", 6, "--json").report["unanswered"] == 0


def test_forgetting_resume_loses_nothing(cli):
    Path(".out.json.partial").write_text("hours of work")
    assert "--resume" in cli("run", "bfs", "-o", "out.json").err
    assert Path(".out.json.partial.1").read_text() == "hours of work"


def test_a_solver_that_always_fails_neither_loses_nor_inherits_the_earlier_answers(cli):
    kept = Path(".out.json.previous")
    for script in ("sys.exit(1)", SAFE, SAFE):
        run(cli, script, "-o", "out.json")
    earlier = Path("out.json").read_text()
    assert not kept.exists()
    assert kept.name in run(cli, "sys.exit(1)", "-o", "out.json").err
    assert kept.name not in run(cli, "sys.exit(2)", "-o", "out.json").err
    assert kept.read_text() == earlier
    assert cli("score", "out.json", "--n", 1).code == 1


def test_bfs_with_proofs_jobs_and_a_time_limit(cli):
    assert cli("run", "bfs", "--require-proofs", "--jobs", 2, "--json").report["balanced_accuracy"] == 1
    assert cli("run", "always-safe", "--require-proofs", "--json").report["balanced_accuracy"] == 0
    assert "ran out of time" in cli("run", "bfs", "--timeout", "1e-9").out


def test_files_and_modules_beside_the_solver(cli):
    Path("config.json").write_text("false")
    Path("helper.py").write_text("")
    Path("solver.py").write_text("import helper; print(open('config.json').read())")
    ran = cli("run", "--n", 1, "--", sys.executable, "solver.py")
    assert (ran.code, "fresh temporary folder" in ran.err, os.getcwd() in ran.out) == (1, True, False)
    assert cli("run", "--n", 1, "--", sys.executable, "solver.py", "./config.json").code == 0
    assert cli("run", "--n", 1, "--", sys.executable, "-m", "solver", "--config=config.json").code == 0


@pytest.mark.parametrize("flag", ["-o", "--report-file"])
def test_no_output_overwrites_the_solver(flag, cli):
    assert (run(cli, SAFE, flag, "solver.py").code, SAFE in Path("solver.py").read_text()) == (3, True)


def test_stderr_is_shown_on_request_and_never_holds_a_passed_secret(cli, monkeypatch):
    monkeypatch.setenv("KEY", "a-long-secret")
    ran = run(cli, "sys.exit('bad key ' + os.environ['KEY'])", "--env", "KEY", "--show-stderr", "-o", "out.json")
    assert ("] bad key ***" in ran.err, "a-long-secret" in ran.text + Path("out.json").read_text()) == (True, False)


def test_bare_text_is_a_reply(cli):
    assert run(cli, """print(json.dumps('I think {"violated": false}'))""").report["true_negatives"] == 1


def test_resume_says_what_it_reuses(cli):
    cli("run", "bfs", "--shard", "1/2", "-o", "out.json")
    resume = ["-o", "out.json", "--resume", "--json"]
    assert "the solver was not run" in cli("run", "always-safe", "--shard", "1/2", *resume).err
    assert "another shard" in cli("run", "bfs", "--shard", "2/2", *resume).err
    assert cli("run", "bfs", "--shard", "1/2", "--require-proofs", *resume).report["balanced_accuracy"] == 1
    header = {"_meta": json.loads(Path("out.json").read_text())["_meta"], "solver": "other"}
    row = {"id": list(json.loads(Path("out.json").read_text()))[1], "entry": {"violated": False}}
    Path(".out.json.partial").write_text(f"{json.dumps(header)}\n{json.dumps(row)}\n")
    assert "another solver" in cli("run", "bfs", "--shard", "1/2", *resume).err


@pytest.mark.parametrize(("code", "reason"), [(20, "safe, as claimed"), (7, "set `exit-codes: 7`")])
def test_exit_codes_after_an_answer(code, reason, cli):
    assert reason in run(cli, f"{SAFE}; sys.exit({code})").report["per_task"][0]["reason"]


def test_a_toolchain_under_home_is_found(cli, tmp_path, monkeypatch):
    (tmp_path / ".rustup").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("RUSTUP_HOME", raising=False)
    assert run(cli, f"assert os.environ['RUSTUP_HOME'] == '{tmp_path}/.rustup'; {SAFE}").code == 0


@pytest.mark.parametrize(
    ("script", "hint"), [("sys.exit(254)", "--env HOME"), ("sys.exit('ENETUNREACH')", "--allow-network")]
)
def test_a_failure_that_the_sandbox_may_cause_says_so(script, hint, cli):
    assert hint in run(cli, script).err


def test_a_backslash_separates_folders_on_windows(monkeypatch):
    assert words_of(r"a\ b #c") == ["a b", "#c"]
    monkeypatch.setattr(sys, "platform", "win32")
    assert words_of(r'build\mc.exe "my file"') == [r"build\mc.exe", "my file"]


def test_tables_are_written_as_utf_8_whatever_the_code_page():
    ran = subprocess.run([*COMMAND, "info"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "───" in ran.stdout.decode()
