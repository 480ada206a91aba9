"""What a total could hide: a crash, a hang, a lost verdict, and costs that have grown."""

import sys
from pathlib import Path

import pytest

from specforge_action.basics.limits import MIB
from specforge_action.sides.growth import grown_stats, memory_notices, waiting_notices
from specforge_action.solvers.solver import Solved

from ..support import commit, needs, posix_only

pytestmark = [needs("git"), posix_only]
CLASSIC = ["check", "--suite", "classic", "--n", 10, "--seed", 1, "--shrink", 0, "--max-wrong-verdicts", "none"]
CLASSIC += ["--max-slowdown", "none", "--json", "--solver", "sh solver.sh"]


def write(*cases, rest="echo false"):
    Path("solver.sh").write_text(f"case $(cat) in {' '.join(f'{each};;' for each in cases)} *) {rest};; esac\n")


def failed(report):
    return [gate["name"] for gate in report["gates"] if not gate["passed"]]


@pytest.mark.parametrize("fault", ["kill -SEGV $$", "echo nonsense {", "yes", "yes >&2"])
def test_a_new_crash_fails_though_the_base_earned_nothing_there(fault, cli):
    write("*handshake*) echo null")
    commit()
    write(f"*handshake*) {fault}")
    report = cli(*CLASSIC, "--n", 5, "--timeout", 1).report
    assert failed(report) == ["max-new-crashes"]
    assert report["baseline"]["new_crashes"] == [each["id"] for each in report["findings"] if each["new"]] != []
    assert "crashes" in failed(cli(*CLASSIC, "--n", 5, "--timeout", 1, "--baseline", "none").report)


def test_the_limit_on_new_crashes_can_be_raised_or_turned_off(cli):
    write("*handshake*) echo null")
    commit()
    write("*handshake*) exit 9")
    crashes = len(cli(*CLASSIC).report["baseline"]["new_crashes"])
    codes = [cli(*CLASSIC, "--max-new-crashes", limit).code for limit in (crashes - 1, crashes, "none")]
    assert codes == [1, 0, 0]


def test_a_lost_verdict_that_earned_nothing_is_named(cli):
    Path("bug.aag").write_text("aag 1 1 0 1 0\n2\n2\n")
    Path("safe.aag").write_text("aag 1 0 1 1 0\n2 2\n2\n")
    script = "if grep -q '^2 2' $1; then echo %s; else printf '1\\nb0\\n\\n1\\n.\\n'; fi"
    Path("mc.sh").write_text(script % "UNSAT")
    commit()
    Path("mc.sh").write_text(script % "UNKNOWN")
    ran = cli("check", "--tasks", "*.aag", "--format", "aiger", "--solver", "sh mc.sh {}", "--json")
    assert ran.report["baseline"]["lost_verdicts"] == ["safe"]
    assert "with 1 task lost since the base" in ran.report["reason"]
    assert "no verdict on 1 task where the base had one: safe" in ran.err


@pytest.mark.parametrize(("hangs", "base_hangs", "code"), [(3, 0, 1), (2, 0, 0), (3, 1, 0)])
def test_time_outs_that_pass_on_a_retry_are_counted(hangs, base_hangs, code, cli):
    write(rest=f"echo >> runs; test $(wc -l < runs) != {9 * base_hangs} || sleep 60; echo false")
    commit()
    write(rest=f"echo >> runs; test $(wc -l < runs) -gt {hangs} || sleep 60; echo false")
    ran = cli(*CLASSIC, "--timeout", 1)
    assert failed(ran.report) == ["repeated-time-outs"] * code
    assert {side: len(ids) for side, ids in ran.report["solver"]["retried_time_outs"].items()} == {
        "head": hangs,
        "base": base_hangs,
    }
    assert f"{hangs} tasks timed out at first" in ran.err
    assert ran.report["solver"]["total_seconds"] >= hangs


def test_waiting_for_a_shared_witness_file_is_no_part_of_a_tasks_time(cli):
    Path("mc.sh").write_text("sleep 0.3; echo UNSAT")
    flags = ["--suite", "classic", "--n", 8, "--jobs", 8, "--timeout", 1.5, "--format", "aiger", "--shrink", 0]
    report = cli("check", *flags, "--json", "--solver", "sh mc.sh {} cex.txt").report
    assert (report["unanswered"], report["solver"]["retried_time_outs"]["head"]) == (0, [])


def test_a_pass_with_no_base_says_so_unless_none_was_asked_for(cli):
    write()
    flags = [*CLASSIC, "--max-newly-wrong", "none", "--summary-file", "summary.md"]
    assert cli(*flags).code == 0
    heading = Path("summary.md").read_text(encoding="utf-8").splitlines()[0]
    assert heading.endswith("but nothing was compared: this is not a git repository with a commit")
    assert "compared" not in cli(*flags, "--baseline", "none").report["reason"]


def test_a_real_growth_in_memory_is_measured_from_the_bases_own_size(cli):
    write()
    commit()
    write(f"*handshake*) {sys.executable} -c \"b'x' * (700 << 20)\"; echo false")
    warning = next(line for line in cli(*CLASSIC, "--n", 5).err.splitlines() if "Peak memory" in line)
    before, after = (int(word) for word in warning.split() if word.isdecimal())
    assert before < 30
    assert after > 700


def runs(**costs):
    return {name: Solved(name, {}, **cost) for name, cost in costs.items()}


@pytest.mark.parametrize(
    ("seconds", "cpu_seconds", "warns"), [(3, 0.1, True), (3, 3, False), (0.9, 0.1, False), (0.1, 0.1, False)]
)
def test_waiting_is_warned_of_if_processor_time_does_not_explain_it(seconds, cpu_seconds, warns):
    base = runs(a={"seconds": 0.1, "cpu_seconds": 0.1}, b={"seconds": 9, "cpu_seconds": 9})
    head = base | runs(a={"seconds": seconds, "cpu_seconds": cpu_seconds})
    assert len(waiting_notices(["a", "b"], head, base)) == warns


def test_memory_that_merely_doubles_is_no_warning():
    base, head = runs(a={"peak_bytes": 4000 * MIB}), runs(a={"peak_bytes": 8000 * MIB})
    assert memory_notices(["a"], head, base, lambda _: None) == []


def test_the_tasks_whose_figures_grew_most_come_first():
    base = runs(a={"stats": {"states": 100}}, b={"stats": {"states": 9, "depth": 3}}, c={"stats": {"states": 50}})
    head = runs(a={"stats": {"states": 300}}, b={"stats": {"states": 99, "depth": 4}}, c={"stats": {"states": 50}})
    assert grown_stats(["a", "b", "c"], head, base) == [("b", "states", 9, 99), ("a", "states", 100, 300)]
