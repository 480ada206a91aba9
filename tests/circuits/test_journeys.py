import json
import shlex
import sys
from pathlib import Path

import pytest

import specforge_action as api
from specforge_action.kinds.circuit.builder import GateBuilder
from specforge_action.kinds.circuit.reader import read_model
from specforge_action.kinds.circuit.writer import to_binary

from ..support import commit, git, needs, posix_only, save
from .test_evidence import HOLD, STUCK

pytestmark = posix_only
EASY = ("--suite", "circuits-v1", "--difficulty", "easy", "--seed", "1", "--n", "16")
ASCII = (*EASY, "--skip-features", "binary")
TWO = "aag 1 1 0 0 0 2\n2\n0\n2\n"  # only b1 can be set
WIDE = "aag 20 20 0 0 0 1\n" + "".join(f"{2 * variable}\n" for variable in (*range(1, 21), 1))  # too wide to search
SHOWS_WIDE = f"printf '1\\nb0\\n\\n{'1' * 20}\\n.\\n'\n"
HOLDS, FAILS, UNDECIDED = "0\nb0\n.\n", "1\nb1\n\n1\n.\n", "2\nb0\n.\n"


def checker(bug):
    command = [sys.executable, "-IS", str(Path(__file__).with_name("checker.py")), bug]
    return "--format", "aiger", "--solver", shlex.join(command) + " {}"


def circuit_in(path):
    return read_model(Path(path).read_bytes(), path)


def test_a_failure_is_shrunk_shown_and_kept(cli):
    ran = cli("check", *ASCII, *checker("ones-are-zeros"), "--baseline=none", "--shrink=1", "--summary-file=s.md")
    summary = Path("s.md").read_text(encoding="utf-8")
    assert (ran.code, "l0 starts at 1" in ran.text, "resets to 1" in summary) == (1, True, True)
    Path("kept").mkdir()
    Path("kept/small.aag").write_text("aag " + summary.partition("```text\naag ")[2].partition("```")[0])
    assert circuit_in("kept/small.aag").variables <= 2
    again = ("check", *ASCII, "--n=2", "--extra-tasks=kept", "--baseline=none", "--shrink=0", "--json")
    for bug, is_credited in (("ones-are-zeros", False), ("none", True)):
        (row,) = (row for row in cli(*again, *checker(bug)).report["per_task"] if row["id"] == "small")
        assert (row["credited"], row["label"]) == (is_credited, "checked")


def test_a_spelling_that_is_the_cause_is_kept_and_the_output_may_be_written_again(cli):
    tasks = api.generate(16, suite="circuits-v1", difficulty="easy", seed=1)
    binary = next(task for task in tasks if task.aiger().startswith(b"aig"))
    for name in ("small.aig", "small.json", "small.json"):
        assert cli("shrink", binary.id, *EASY, *checker("none"), "-o", name).code == 0
    small = circuit_in("small.aig")
    assert (small.spelling.is_binary, small.variables) == (True, 0)
    assert "aig_base64" in json.loads(Path("small.json").read_text())
    assert "may not show on small.aag" in cli("shrink", binary.id, *EASY, *checker("none"), "-o", "small.aag").text


def test_fuzz_writes_a_small_circuit(cli):
    chosen = ("--suite", "circuits-v1", "--skip-features", "binary", "--seed", "1", "--seconds", "1")
    assert cli("fuzz", *chosen, "--format", "aiger", "-o", "found", "--", "sh", "-c", "echo unsat", "{}").code == 1
    assert [circuit_in(str(path)).variables for path in Path("found").glob("*.aag")] == [0]


@needs("berkeley-abc")
@pytest.mark.parametrize("witness", ["; write_cex -a $2", ""], ids=["with a witness", "with a bare verdict"])
def test_a_large_circuit_with_no_label_shrinks_on_the_bases_word(witness, cli):
    graph = GateBuilder(40, 1)
    chain = graph.latches[0]
    for step in range(600):
        chain = graph.differ(graph.choose(graph.inputs[step % 39], chain, chain ^ 1), graph.inputs[39])
    Path("big.aig").write_bytes(to_binary(graph.finish([chain], [graph.latches[0]])))
    Path("mc.sh").write_text(f'berkeley-abc -c "read $1; strash; pdr{witness}"\n')
    commit()
    Path("mc.sh").write_text("echo unsat\n")
    git("commit", "-qam", "give up")
    chosen = (
        "shrink",
        "--tasks",
        "big.aig",
        "--format",
        "aiger",
        "--solver",
        "sh mc.sh {} {witness}",
        "-o",
        "small.aag",
    )
    assert "nothing shows whether big is" in cli(*chosen, "--baseline", "none").err
    assert cli(*chosen, "--baseline", "git:HEAD~").code == 0
    assert circuit_in("small.aag").variables <= 2


@pytest.mark.parametrize(
    ("bug", "skipped", "named"),
    [
        ("none", "", "binary"),
        ("no-constraints", "binary", "binary,constraints"),
        ("no-constraints", "", "binary,constraints"),
        ("no-constraints", "binary,constraints", None),
    ],
)
def test_failures_that_share_features_name_the_setting(bug, skipped, named, cli):
    ran = cli("check", *EASY, f"--skip-features={skipped}", *checker(bug), "--baseline=none", "--shrink=0")
    assert ran.code == (1 if named else 0)
    assert (f"`skip-features: {named}`" if named else "PASSED") in ran.text


def test_rows_exports_and_shards_hold_the_same_circuits(cli):
    tasks = api.generate(16, suite="circuits-v1", difficulty="easy", seed=1)
    save({task.id: task.answer(with_proof=True) for task in tasks})
    assert cli("generate", *EASY, "-o", "rows.json").code == 0
    assert cli("export", *EASY, "--format", "aiger", "-o", "files").code == 0
    assert {path.stem: path.read_bytes() for path in Path("files").iterdir()} == {t.id: t.aiger() for t in tasks}
    for chosen in (EASY, ("--tasks", "rows.json"), ("--tasks", "files/*")):
        assert cli("score", *chosen, "--require-proofs", "--json").report["balanced_accuracy"] == 1
    assert cli("export", *EASY, "--blind", "-o", "blind.jsonl").code == 0
    blind = Path("blind.jsonl").read_text().splitlines()
    assert {key for line in blind for key in json.loads(line)} == {"id", "aag", "aig_base64"}
    for shard in (1, 2):
        cli("run", *ASCII, *checker("none"), "--shard", f"{shard}/2", "-o", f"shard{shard}.json")
    assert cli("score", *ASCII, "shard?.json", "--json").report["balanced_accuracy"] == 1
    assert "The task is violated: bad signal" in cli("explain", next(t.id for t in tasks if t.is_violated), *EASY).out


def test_explain_settles_a_circuit_from_the_answer(cli):
    Path("hold.aag").write_text(HOLD)
    save({"hold": {"violated": True, "witness": "1\nb0\n0\n10\n00\n.\n"}})
    assert "The task is violated" in cli("explain", "hold", "submission.json", "--tasks", "hold.aag").out


def test_init_writes_the_suite_for_an_aiger_checker(cli):
    commit()
    assert cli("init", *checker("none")).code == 0
    assert "suite: circuits-v1" in Path("specforge.yml").read_text()


@pytest.mark.parametrize(
    ("printed", "outcome"),
    [
        (HOLDS + FAILS, "true_positive"),
        (UNDECIDED + FAILS, "true_positive"),
        (HOLDS + "2\nb1\n.\n", "unanswered"),
        (HOLDS, "unanswered"),
        (FAILS + "1\nb0\n\n1\n.\n", "false_negative_unreplayed"),
        (FAILS + "0\nb1\n.\n", "unanswered"),
        (UNDECIDED + "UNSAT\n", "unanswered"),
        ("0\nj0\n.\n", "unanswered"),
        (HOLDS + "0\nb1\n.\n", "false_negative"),
        ("Properties:  All = 2. Proved = 1. Disproved = 0. Undecided = 1.\n", "unanswered"),
        ("Properties:  All = 2. Proved = 2. Disproved = 0. Undecided = 0.\n", "false_negative"),
    ],
)
def test_a_result_for_each_property_is_read_whole(printed, outcome, cli):
    save({"id": "two", "aag": TWO, "witness": FAILS}, "two.json")
    ran = cli("run", "--tasks", "two.json", "--format", "aiger", "--json", "--", "printf", printed + "%.0s", "{}")
    assert ran.report["per_task"][0]["outcome"] == outcome


@needs("berkeley-abc")
def test_abc_as_a_command_earns_credit_with_no_inputs_or_no_latches(cli):
    skipped = "ascii,constraints,free-latches,reset-functions,extra-outputs,symbols,several-properties"
    command = ("berkeley-abc", "-c", "read {}; pdr -d -I inv.pla; write_cex -a cex.txt")
    ran = cli("run", *EASY, "--n=60", "--skip-features", skipped, "--format=aiger", "--json", "--", *command)
    assert [row["reason"] for row in ran.report["per_task"] if not row["credited"]] == []


def test_shrink_refuses_a_stated_label_that_a_witness_contradicts(cli):
    save({"id": "wide", "aag": WIDE, "violated": False}, "w.json")
    printed = f"1\nb0\n\n{'1' * 20}\n.\n%.0s"
    ran = cli(
        "shrink", "--tasks=w.json", "--format=aiger", "--baseline=none", "-o", "s.aag", "--", "printf", printed, "{}"
    )
    assert (ran.code, "Correct the label" in ran.err) == (3, True)


def shrink_beside_a_base_that_says_safe(cli, tasks, head):
    Path("mc.sh").write_text("echo unsat\n")
    commit()
    Path("mc.sh").write_text(head)
    solver = ("--format=aiger", "--solver", "sh mc.sh {}", "--baseline=git:HEAD")
    return cli("shrink", "--tasks", tasks, *solver, "-o", "s.aag")


def test_a_bases_bare_verdict_does_not_replace_a_stated_label(cli):
    save({"id": "wide", "aag": WIDE, "violated": True}, "w.json")
    ran = shrink_beside_a_base_that_says_safe(cli, "w.json", "echo UNSAT\n")
    assert (ran.code, "Missed violation" in ran.out, "base gets it right" in ran.out) == (0, True, False), ran.text
    assert circuit_in("s.aag").variables <= 1


def test_the_heads_witness_outranks_a_bases_bare_verdict(cli):
    Path("wide.aag").write_text(WIDE)
    ran = shrink_beside_a_base_that_says_safe(cli, "wide.aag", SHOWS_WIDE)
    assert (ran.code, "the solver doesn't fail on wide: the witness replays" in ran.err) == (3, True), ran.text


def test_files_that_share_a_name_are_told_apart_by_their_folders(cli):
    for folder, text in (("a", HOLD), ("b", STUCK)):
        Path(folder).mkdir()
        Path(folder, "design.aag").write_text(text)
    ran = cli("run", "always-safe", "--tasks", "*/design.aag", "--json")
    assert [row["id"] for row in ran.report["per_task"]] == ["a/design", "b/design"]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("aag 1 1 0 0 0 1\n2\n0\n", "constant 0"),
        ("aag 1 1 0 0 0 1 2\n2\n2\n2\n3\n", "can't all hold in frame 0"),
        ("aag 1 1 0 0 0 1 1\n2\n2\n3\n", None),
    ],
)
def test_a_circuit_that_is_safe_for_no_good_reason_gets_a_warning(text, warning, cli):
    Path("own.aag").write_text(text)
    said = cli("run", "always-safe", "--tasks", "own.aag").text
    assert warning in said if warning else "warning" not in said


@needs("berkeley-abc")
def test_abc_earns_every_task_with_proofs(cli):
    ran = cli("run", "abc", "--suite", "circuits-v1", "--difficulty", "easy", "--n", "40", "--require-proofs", "--json")
    assert ran.report["balanced_accuracy"] == 1
