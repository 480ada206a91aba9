import json
import os
import random
import sys
from pathlib import Path

import pytest

from specforge_action.basics.limits import PROOF_CUBES
from specforge_action.kinds.machine.evidence.proof import check_proof
from specforge_action.kinds.machine.evidence.replay import replay
from specforge_action.kinds.machine.kind import MACHINE
from specforge_action.kinds.machine.model import Machine
from specforge_action.solvers.adapters.abc import Abc
from specforge_action.solvers.adapters.rumur import Rumur
from specforge_action.solvers.adapters.spin import Spin
from specforge_action.solvers.execute import Checker
from specforge_action.solvers.programs.launcher import Launcher
from specforge_action.submission.answer import read_answer
from specforge_action.task import Problem

from ...support import ROOT, Oracle, mutex, needs, posix_only, random_spec, read_result

ABC, SPIN, RUMUR = needs("berkeley-abc"), needs("spin"), needs("rumur")


@pytest.mark.parametrize(
    "arguments",
    [
        pytest.param(["abc", "--require-proofs"], marks=ABC),
        pytest.param(["spin"], marks=SPIN),
        pytest.param(
            [
                "--require-proofs",
                "--format",
                "aiger",
                "--",
                "berkeley-abc",
                "-c",
                "read {}; pdr -d -I i.pla; write_cex -a c",
            ],
            marks=ABC,
        ),
    ],
)
def test_full_marks_on_classic(arguments, cli):
    assert cli("run", "--seed", 42, "--jobs", 2, "--json", *arguments).report["balanced_accuracy"] == 1


@pytest.mark.parametrize(
    ("build", "each"),
    [
        pytest.param(Abc, 40, marks=ABC, id="abc"),
        pytest.param(Spin, 8, marks=SPIN, id="spin"),
        pytest.param(Rumur, 2, marks=RUMUR, id="rumur"),
    ],
)
@pytest.mark.slow
def test_against_minicheck_on_random_machines(build, each):
    rng, by_verdict = random.Random(5), {True: [], False: [], None: []}
    while min(map(len, by_verdict.values())) < each:
        spec = random_spec(rng)
        if not Oracle(spec).bad(Oracle(spec).initial) or rng.random() < 0.1:
            by_verdict[Oracle(spec).verdict()].append(Machine(spec, "p"))
    solver = Checker(build(), Launcher(60))
    for verdict, machines in by_verdict.items():
        for machine in machines[:each]:
            entry = solver.solve(Problem("t", MACHINE, machine)).entry
            assert entry["violated"] == ("unknown" if verdict is None else verdict), (machine.spec, entry)
            assert verdict is not None or "integer bound" in entry["error"], (machine.spec, entry)
            assert not verdict or replay(machine, entry["trace"]).valid, machine.spec
            assert verdict is not False or build is not Abc or check_proof(machine, entry["proof"]).valid, machine.spec


@pytest.mark.parametrize("name", ["abc", "spin", "rumur"])
def test_a_missing_checker_gets_an_install_hint(name, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    ran = cli("run", name)
    assert (ran.code, "apt-get install" in ran.err) == (3, True)


@pytest.mark.parametrize(
    ("stdout", "files", "verdict", "replays"),
    [
        ("c hello\n1\nb0\n000\nxx\nc mid\n01\n00\n.\n", [], True, True),
        ("1\r\nb0\r\n000\r\n00\r\n00\r\n01\r\n11\r\n00\r\n.\r\n", [], True, True),
        ("was asserted in frame 2", ["000\n00\n01\n00# DONE\n"], True, True),
        ("1\nb0\n000\n00\n00\n.\n", [], True, False),
        ("1\nb0\n101\n01\n00\n.\n", [], True, False),
        ("was asserted in frame 2", ["0\n00\n01\n00# DONE\n"], True, True),
        ("000\n00\n01\n00# DONE\nOutput 0 was asserted in frame 2.", [], True, True),
        ("SAT\n", ["a log\n", "000\n00\n01\n00\n"], True, True),
        ("UNSAT\n0\n", [], False, False),
        ("u0\nu1\n0\n", [], False, False),
        ("No output failed in 19 frames.\nNetworks are equivalent.", [], False, False),
        ("No output asserted in 3 frames. Resource limit reached", [], "unknown", False),
        ("0\nb0\n.\n", [], False, False),
        ("2\nb0\n.\n", [], "unknown", False),
        ("Property UNDECIDED. Dumped inductive invariant", [".i 0\n.e\n"], "unknown", False),
    ],
)
def test_witnesses(stdout, files, verdict, replays):
    machine = mutex(guarded=False)
    entry = read_result(machine, stdout, files)
    assert (entry["violated"], replay(machine, entry.get("trace")).valid) == (verdict, replays)


@pytest.mark.parametrize(
    ("witness", "why"),
    [("101\n00", "every latch starts at 0"), ("000\n00\n011", 'frame 1 is "011"'), ("000", "no frames")],
)
def test_a_witness_that_does_not_fit_is_not_called_missing(witness, why):
    machine = mutex(guarded=False)
    check = MACHINE.check(machine, read_answer(read_result(machine, f"1\nb0\n{witness}\n.\n", [])), False)
    assert (check.status, why in check.reason) == ("wrong", True)


def test_lone_digits_that_disagree_are_no_status():
    assert read_answer(read_result(mutex(), "0\n1\n0\n", [])).cause == "unreadable output"


@needs("berkeley-abc")
@pytest.mark.parametrize("engine", ["scorr; pdr", "bmc3 -F 40; pdr", "dprove", "int", "reach"])
def test_abcs_other_engines(engine, cli):
    script = f"read {{}}; {engine}; write_cex -a /dev/stdout"
    rows = [{"id": str(guarded), "spec": mutex(guarded=guarded).spec} for guarded in (True, False)]
    Path("tasks.json").write_text(json.dumps(rows))
    ran = cli("run", "--tasks", "tasks.json", "--json", "--format", "aiger", "--", "berkeley-abc", "-c", script)
    assert ran.report["accuracy"] == 1


@posix_only
def test_output_with_no_verdict_is_unanswered_and_sat_exit_codes_are_fine(cli):
    def outcome(script):
        ran = cli("run", "--n", 1, "--json", "--format", "aiger", "--", sys.executable, "-c", script, "{}")
        return ran.report["per_task"][0]["outcome"]

    assert outcome("print('Dumped inductive invariant')") == "unanswered"
    assert (
        outcome("import sys; assert open(sys.argv[1], 'rb').read(3) == b'aig'; print('0\\nb0\\n.'); sys.exit(20)")
        == "true_negative"
    )


@pytest.mark.parametrize(
    ("kind", "suffixes"), [("aiger", [".aig"]), ("promela", [".pml"]), ("murphi", [".m"]), ("tla", [".cfg", ".tla"])]
)
def test_exports_have_safe_names_and_a_map(kind, suffixes, cli):
    Path("tasks.json").write_text(json.dumps([{"id": name, "spec": mutex().spec} for name in ("../a", "___A")]))
    assert (
        cli(
            "export",
            "--format",
            kind,
            "--tasks",
            "tasks.json",
            "--tasks",
            ROOT / "examples/models/lease.yml",
            "-o",
            "out",
        ).code
        == 0
    )
    assert sorted(os.path.splitext(name)[1] for name in os.listdir("out")) == sorted([*suffixes, ".json"] * 4)
    described = json.loads(next(Path("out").glob("*one_at_a_time.map.json")).read_text())
    assert (described["id"], list(described["fields"]["a"]["values"].values())) == (
        "lease_one_at_a_time",
        ["idle", "working"],
    )


def test_tla_checks_the_bound_and_names_its_module_as_its_file(cli):
    cli("export", "--format", "tla", "--seed", 42, "--n", 1, "-o", "out")
    text = Path("out/Task_bounded_retry_medium_42.tla").read_text()
    assert " MODULE Task_bounded_retry_medium_42 " in text
    assert "WithinBound == f0_tries \\in -64..64\n====" in text
    assert "INVARIANT WithinBound" in Path("out/Task_bounded_retry_medium_42.cfg").read_text()


@ABC
def test_a_file_with_the_witnesss_name_is_left_alone(cli):
    Path("cex.txt").write_text("mine")
    ran = cli("run", "--n", 4, "--format", "aiger", "--", "berkeley-abc", "-c", "read {}; pdr; write_cex -a cex.txt")
    assert (ran.code, Path("cex.txt").read_text()) == (0, "mine")


def test_an_invariant_past_the_limit_on_cubes_is_too_large_and_not_missing():
    machine = mutex()
    invariant = ".i 2\n.ilb lo0 lo1\n" + "11 1\n" * (PROOF_CUBES + 50) + ".e\n"
    entry = read_result(machine, "Property proved", [invariant])
    assert MACHINE.check(machine, read_answer(entry), True).cause == "the proof is too large"


@ABC
def test_abcs_witness_when_its_preprocessing_leaves_no_latch(cli):
    Path("c.aag").write_text("aag 1 1 0 0 0 1\n2\n3\n")
    flags = ["--adapter", "abc", "--solver", 'berkeley-abc -c "scorr; pdr"', "--tasks", "c.aag", "--json"]
    assert cli("run", *flags).report["valid_counterexamples"] == 1
