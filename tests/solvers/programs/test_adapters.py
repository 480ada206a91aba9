"""What the adapters ask for and make of saved output, with no checker installed."""

import json
from pathlib import Path

import pytest

from specforge_action.kinds.machine.formats.trails import lift_trail
from specforge_action.kinds.machine.kind import MACHINE
from specforge_action.kinds.translation import ToolResult, Trail
from specforge_action.scoring.outcomes import judge
from specforge_action.solvers.adapters.protocol import Job
from specforge_action.solvers.adapters.rumur import Rumur, read_rumur
from specforge_action.solvers.adapters.spin import Spin
from specforge_action.solvers.programs.binaries import build_key
from specforge_action.solvers.programs.finished import Finished
from specforge_action.solvers.programs.locator import Tool
from specforge_action.submission.answer import read_answer
from specforge_action.taskfiles.reading import read_tasks

from ...support import SOLVER, commit, mutex, posix_only, write_solver

(BROKEN,), _ = read_tasks([("t.json", json.dumps({"id": "t", "spec": mutex(False).spec, "property": "p"}).encode())])
CLEAN = "State-vector 12 byte, depth reached 2, errors: 0\n"


def job_for(adapter):
    return Job("t", False, MACHINE.translate(BROKEN.model, adapter.reads, "model"), "", "model")


def spin_run(options, searched=CLEAN):
    """Its commands, and its entry."""
    steps, commands = Spin().steps(Tool(["spin"], options=options, compiler=["cc"]), job_for(Spin)), []
    try:
        commands.append(next(steps).words)
        while True:
            commands.append(steps.send(Finished(searched if len(commands) > 2 else "")).words)
    except StopIteration as end:
        return commands, end.value.entry


def test_spin_keeps_its_reductions_and_takes_the_users_options():
    (_, compiler, verifier), entry = spin_run(["-collapse", "-O2", "-m99"])
    assert {"-DCOLLAPSE", "-O2"} <= set(compiler)
    assert not {"-DNOREDUCE", "-DBFS"} & set(compiler)
    assert [word for word in verifier if word.startswith("-m")] == ["-m99"]
    assert entry == {"violated": False}


@pytest.mark.parametrize(
    "warning",
    [
        "error: max search depth too small",
        "Warning: Search not completed",
        "Bit statespace search for:",
        "pan:1: too many processes (at depth 254)",
    ],
)
def test_an_incomplete_search_is_never_safe(warning):
    assert "incomplete" in spin_run([], f"{warning}\n{CLEAN}")[1]["error"]


def test_a_search_with_few_context_switches_is_never_safe():
    assert "bound on context switches" in spin_run(["-bcs"])[1]["error"]


def test_the_words_of_a_failed_assertion_are_no_limit():
    commands, _ = spin_run([], f"pan:1: assertion violated  !(aborting) (at depth 1)\n{CLEAN.replace(': 0', ': 1')}")
    assert "-t" in commands[-1]


@pytest.mark.parametrize(
    ("stdout", "code", "verdict"),
    [('<summary states="3" errors="0"/>', 0, False), ('<summary states="3" errors="0"/>', 1, None), ("", 0, None)],
)
def test_rumur_is_safe_only_with_a_summary_and_its_exit_code(stdout, code, verdict):
    assert read_answer(read_rumur(Finished(stdout, code=code), job_for(Rumur)).entry).violated is verdict


@pytest.mark.parametrize(
    ("trail", "is_credited"),
    [
        (Trail(["r0", "r2"]), True),
        (Trail(["r0", "r2"], last_state={"f0_p0": "1"}), True),
        (Trail(["r0", "r2"], last_state={"f0_p0": "0"}), False),
        (Trail(["r0", "r2"], {1: {"f0_p0": "01"}}), False),
        (Trail(["r0", "r0", "r2"]), False),
        (Trail(["r0", "r9", "r2"]), False),
        (Trail(["r0"]), False),
    ],
)
def test_every_step_and_value_of_a_trail_must_be_right(trail, is_credited):
    entry = lift_trail(BROKEN.model, r"r(\d+)", ToolResult(True, trail))
    assert judge(BROKEN, read_answer(entry), False).credited is is_credited


@posix_only
def test_a_binary_is_reused_only_if_its_files_compiler_and_flags_match(tmp_path):
    (compiler := tmp_path / "cc").write_text("one")
    Path("pan.c").write_text("c")
    Path("pan.h").write_text("h")
    first = build_key([str(compiler)], ".", {})
    assert build_key([str(compiler)], ".", {"PWD": "elsewhere"}) == first
    keys = [first, build_key([str(compiler), "-O2"], ".", {}), build_key([str(compiler)], ".", {"CPATH": "x"})]
    Path("pan.h").write_text("H")
    keys.append(build_key([str(compiler)], ".", {}))
    (newer := tmp_path / "newer").write_text("two")
    newer.replace(compiler)
    keys.append(build_key([str(compiler)], ".", {}))
    assert len(set(keys)) == len(keys)


def test_a_checker_that_gives_only_verdicts(cli):
    write_solver()
    Path("bare.sh").write_text(f"{SOLVER} | grep -q '\"violated\": true' && echo true || echo false\n")
    commit()
    flags = ["--solver", "sh bare.sh", "--suite", "classic", "--n", 6, "--seed", 1, "--baseline", "none", "--json"]
    strict = cli("check", *flags, "--shrink", 0)
    assert strict.code == 1
    assert "`require-traces: false`" in strict.err
    tolerated = cli("check", *flags, "--max-unreplayed-claims", "none").report
    assert tolerated["passed"]
    assert not tolerated.get("shrunk")
    report = cli("check", *flags, "--require-traces", "false").report
    assert report["balanced_accuracy"] == 1
    assert report["credited_without_evidence"] == 6
    Path("bare.sh").write_text("""echo '{"violated": true, "trace": ["none"]}'""")
    assert cli("check", *flags, "--require-traces", "false", "--shrink", 0).report["unreplayed_claims"] == 6
