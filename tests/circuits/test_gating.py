import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from specforge_action.kinds.circuit.reader import read_model
from specforge_action.kinds.circuit.writer import to_ascii
from specforge_action.kinds.machine.formats.aiger import to_aiger

from ..support import ROOT, SHARED, commit, machine_of, mutex, needs, posix_only, save
from .test_evidence import HOLD, STUCK

SHOWN = {"violated": True, "witness": "1\nb0\n0\n10\n00\n.\n"}
PROVED = {"violated": False, "certificate": STUCK}
SCORE = ("score", "--json", "--tasks", "c/*.aag")
CHECKER = f"""if grep -q late "$1"; then echo sat; printf '{SHOWN["witness"]}' > "$2"
else echo unsat; cp "$1" "$3"; fi
"""


@pytest.fixture(autouse=True)
def circuits(workspace):
    Path("c").mkdir()
    Path("c/hold.aag").write_text(HOLD)
    Path("c/stuck.aag").write_text(STUCK)


def outcomes(ran):
    return [(row["outcome"], row["label"]) for row in ran.report["per_task"]]


def test_evidence_settles_a_circuit_and_a_bare_verdict_does_not(cli):
    save({"hold": SHOWN, "stuck": PROVED})
    assert outcomes(cli(*SCORE)) == [("true_positive", "checked"), ("true_negative", "checked")]
    save({"hold": SHOWN, "stuck": False})
    ran = cli(*SCORE)
    assert (outcomes(ran)[1], ran.report["balanced_accuracy"], ran.report["recall_safe"]) == (
        ("unproved", "none"),
        0.5,
        None,
    )
    save({"hold": False, "stuck": False})
    assert [gate["name"] for gate in cli(*SCORE).report["gates"] if not gate["passed"]] == ["usable-answers"]
    save({"hold": True, "stuck": True})
    ran = cli(*SCORE)
    assert (ran.code, ran.report["unreplayed_claims"], ran.report["wrong_verdicts"]) == (1, 2, 0)


def test_either_sides_evidence_makes_the_other_wrong(cli):
    save({"hold": SHOWN, "stuck": PROVED}, "right.json")
    save({"hold": False, "stuck": SHOWN}, "wrong.json", indent=1)
    reports = ("--summary-file", "s.md", "--sarif-file", "s.sarif", "--junit-file", "s.xml")
    ran = cli(*SCORE, "wrong.json", "--baseline", "right.json", *reports)
    assert (ran.code, ran.report["baseline"]["newly_wrong"]) == (1, ["hold", "stuck"])
    assert "| Frame | Inputs at 1 |" in Path("s.md").read_text(encoding="utf-8")
    assert json.loads(Path("s.sarif").read_text())["runs"][0]["results"][0]["codeFlows"]
    assert cli(*SCORE, "right.json", "--baseline", "wrong.json").report["baseline"]["balanced_accuracy"] == 0
    assert re.search(r"frame 1 .* held: 0 -> 1", cli("explain", "hold", "right.json", "--tasks", "c/*").out)


def test_a_stated_label_is_marked_and_gives_way_to_no_evidence(cli):
    Path("c/rows.jsonl").write_text('{"id": "h", "circuit": "hold.aag", "violated": false}')
    score = ("score", "--json", "--tasks", "c/rows.jsonl")
    save({"h": False})
    ran = cli(*score)
    assert (outcomes(ran), "stated" in ran.report["notices"][0]["message"]) == ([("true_negative", "stated")], True)
    assert outcomes(cli(*score, "--require-proofs")) == [("unproved", "stated")]
    save({"h": SHOWN})
    ran = cli(*score)
    assert (ran.code, "labelled safe, but a witness replays" in ran.err) == (3, True)
    Path("c/rows.jsonl").write_text('{"id": "h", "circuit": "hold.aag", "violatd": false}')
    assert '"violatd" would be ignored' in cli(*score).err


@pytest.mark.parametrize(
    "command", ["run bfs", "run -- cat", "audit", "export --format tla -o out", "shrink hold -o out -- cat"]
)
def test_what_needs_a_machine_says_so(command, cli):
    name, *rest = command.split()
    ran = cli(name, "--tasks", "c/hold.aag", *rest)
    assert (ran.code, "is a circuit" in ran.err, Path("out").exists()) == (3, True, False)


def test_both_answers_work_for_a_machine(cli):
    still = machine_of({"a": 0}, [("r", {"a": 1}, {"a": 2})], forbid={"a": 2})
    machines = {"safe": still, "broken": mutex(guarded=False)}
    Path("t.json").write_text(json.dumps([{"id": name, "spec": each.spec} for name, each in machines.items()]))
    own = {name: to_ascii(read_model(to_aiger(each), "f")) for name, each in machines.items()}
    score = ("score", "--json", "--tasks", "t.json", "--require-proofs")
    save(
        {
            "safe": {"violated": False, "certificate": own["safe"]},
            "broken": {"violated": False, "certificate": own["broken"]},
        }
    )
    report = cli(*score).report
    assert (report["valid_proofs"], report["rejected_proofs"]) == (1, 1)
    witness = "1\nb0\n000\n00\n01\n00\n.\n"
    save({"safe": {"violated": False, "certificate": own["safe"]}, "broken": {"violated": True, "witness": witness}})
    assert cli(*score).report["accuracy"] == 1
    save({"broken": {"violated": True, "witness": "1\nb0\n000\n0\n.\n"}})
    assert "the witness can't be used: frame 0" in cli(*score).report["per_task"][1]["reason"]


@posix_only
@needs("git")
def test_check_gates_a_competition_checker(cli):
    Path("checker.sh").write_text(CHECKER)
    Path("specforge.yml").write_text(
        "solver: sh checker.sh {} {witness} {certificate}\nformat: aiger\nextra-tasks: c\ntasks: c/hold.aag\n"
    )
    commit()
    assert cli("check", "--json", "--baseline", "git:HEAD").report["accuracy"] == 1
    Path("checker.sh").write_text(CHECKER.replace("late", "never"))
    ran = cli("check")
    assert (ran.code, "claimed safe, but bad signal b0 (late) is set in frame 1" in ran.out) == (1, True)
    printed = ran.err.partition("run: specforge-action ")[2].splitlines()[0]
    assert "Missed violation, shrunk from hold" in cli(*shlex.split(printed)).text


@needs("yosys")
@needs("berkeley-abc")
def test_abc_on_verilog_sound_and_broken(cli):
    subprocess.run(["sh", ROOT / "examples/circuits/compile.sh", "fifo"], check=True)
    ran = cli("run", "abc", "--json", "--tasks", "fifo/*.aig", "--require-proofs", "--min-balanced-accuracy", 1)
    assert (ran.code, outcomes(ran)) == (0, [("true_positive", "checked"), ("true_negative", "checked")])


@needs("berkeley-abc")
@pytest.mark.skipif(not SHARED.exists(), reason="the public circuits are not here")
def test_abc_on_public_circuits(cli):
    report = cli("run", "abc", "--json", "--tasks", SHARED / "circuits/*.aig").report
    assert (report["valid_proofs"], report["valid_counterexamples"]) == (2, 1)


@posix_only
@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ('echo junk > "$2"; echo sat', "is not an AIGER witness"),
        ("echo sat; echo unsat", "more than one of the verdicts"),
        ('echo junk > "$3"; echo "s UNSATISFIABLE"', "the certificate can't be read"),
        (f"""printf '{SHOWN["witness"]}' > "$2"; echo unsat""", "claims safety"),
        ("echo sat", "gives no witness"),
    ],
)
def test_what_a_checker_wrote_is_never_called_missing(script, reason, cli):
    command = ["sh", "-c", script, "sh", "{}", "{witness}", "{certificate}"]
    ran = cli("run", "--json", "--tasks", "c/hold.aag", "--format", "aiger", "--", *command)
    assert reason in ran.report["per_task"][0]["reason"]


@pytest.mark.parametrize("flag", ["-o", "--report-file"])
def test_a_circuit_that_a_row_names_is_not_overwritten(flag, cli):
    Path("rows.jsonl").write_text('{"id": "h", "circuit": "c/hold.aag"}')
    ran = cli("run", "always-safe", "--tasks", "rows.jsonl", flag, "c/hold.aag")
    assert (ran.code, Path("c/hold.aag").read_text()) == (3, HOLD)


@posix_only
def test_a_lone_digit_in_a_file_is_no_claim_of_a_violation(cli):
    command = ["sh", "-c", 'echo 0 > "$2"', "sh", "{}", "{witness}"]
    ran = cli("run", "--json", "--tasks", "c/stuck.aag", "--format", "aiger", "--", *command)
    assert ran.report["per_task"][0]["outcome"] == "unanswered"
