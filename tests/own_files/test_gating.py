import json
from pathlib import Path

import pytest

from ..support import commit, posix_only
from .repository import FILES, FLAGS, MISSES_RARE, READING, propose, write_files

pytestmark = posix_only


@pytest.fixture
def check(cli):
    return lambda *flags: cli("check", *FLAGS, "--json", "--max-slowdown", "none", "--summary-file", "s.md", *flags)


def failed(report):
    return [gate["name"] for gate in report["gates"] if not gate["passed"]]


def groups(report):
    return {group: size for group, size in report["files"].items() if size}


def test_the_same_verdicts_pass_and_earn_nothing(check):
    propose("")
    report = check().report
    assert report["reason"] == "3 of 3 unlabelled files keep the base's verdict"
    assert groups(report) == {"same_verdict": 3}
    assert not any(row["credited"] for row in report["per_task"])
    assert "may be wrong on both sides" in Path("s.md").read_text()


def test_a_changed_verdict_fails_and_its_row_makes_a_fix_pass(check):
    propose("", at_base=MISSES_RARE)
    report = check().report
    assert failed(report) == ["max-changed-verdicts"]
    assert report["baseline"]["changed_verdicts"] == ["a"]
    row = '{"id": "a", "file": "models/a.toy", "violated": true}'
    assert row in Path("s.md").read_text()
    Path("labels.jsonl").write_text(row)
    report = check("--extra-tasks", "labels.jsonl").report
    assert report["passed"]
    assert groups(report) == {"label_met": 1, "same_verdict": 2}
    assert report["credited_without_evidence"] == 1


def test_a_missed_label_fails_with_no_base(check):
    propose(MISSES_RARE)
    Path("labels.yml").write_text("- {id: a, file: models/a.toy, violated: true}\n")
    report = check("--extra-tasks", "labels.yml", "--baseline", "none").report
    assert "max-wrong-verdicts" in failed(report)
    assert groups(report) == {"label_missed": 1, "not_compared": 2}


@pytest.mark.parametrize(
    ("change", "gate"),
    [
        ("has rare && kill -SEGV $$", "max-new-crashes"),
        ("has rare && echo unsat", "max-new-crashes"),
        ("has rare && echo unknown && exit", "max-regression"),
    ],
)
def test_a_lost_answer_fails(change, gate, check):
    propose(change)
    report = check().report
    assert gate in failed(report)
    assert groups(report) == {"same_verdict": 2, "lost_verdict": 1}


@pytest.mark.parametrize(("at_base", "flags"), [("", ["--baseline", "none"]), ("exit 1", [])])
def test_nothing_to_compare_is_no_pass(at_base, flags, check):
    propose("", at_base=at_base)
    assert failed(check(*flags).report) == ["usable-answers"]


def test_both_sides_get_the_heads_file_with_its_neighbours(check):
    propose("", FILES | {"d.toy": "include parts/d.h\n", "parts/d.h": "fine\n"})
    write_files({"parts/d.h": "bad\n", "b.toy": "bad\n", "new.toy": "bad\n"}, "models")
    report = check().report
    assert groups(report) == {"same_verdict": 5}
    assert all(row["predicted_violated"] for row in report["per_task"])


def test_a_file_shrinks_with_both_answers_kept(check):
    propose(MISSES_RARE)
    (shrunk,) = check().report["shrunk"]
    assert shrunk["task"]["text"].split() == ["bad", "rare"]
    assert "only the base's word" in Path("s.md").read_text()


def test_shrink_writes_the_file_in_its_own_language(cli):
    propose(MISSES_RARE)
    assert "ends in" in cli("shrink", "a", *FLAGS, "-o", "small.json").err
    assert "--baseline git:REF" in cli("shrink", "a", *FLAGS, "-o", "small.toy", "--baseline", "none").err
    assert cli("shrink", "a", *FLAGS, "-o", "models/a.toy").code == 3
    assert cli("shrink", "a", *FLAGS, "-o", "small.toy").code == 0
    assert Path("small.toy").read_text().split() == ["bad", "rare"]
    assert Path("models/a.toy").read_text() == FILES["a.toy"]


def test_folders_tell_namesakes_apart_and_a_readme_is_no_task(cli):
    propose("", {"x/a.toy": "bad", "y/a.toy": "fine", "y/b.toy": b"\xff\x00", "y/README.md": "bad"})
    report = cli("check", *READING, "--solver", "./mc {}", "--tasks", "models/*/*", "--json").report
    assert [row["id"] for row in report["per_task"]] == ["x/a", "y/a", "b"]


def test_without_a_placeholder_the_file_is_on_stdin(cli):
    write_files(FILES)
    ran = cli("run", *READING, "--tasks", "*.toy", "--json", "--", "sh", "-c", "grep -q bad && echo sat || echo unsat")
    assert [row["predicted_violated"] for row in ran.report["per_task"]] == [True, False, True]


def test_a_files_name_never_reaches_a_shell(cli):
    propose("", {"$(touch run) 'x.toy": "bad"})
    report = cli("check", *READING, "--solver", "./mc {} | cat", "--tasks", "models/*", "--json").report
    assert report["per_task"][0]["predicted_violated"] is True
    assert not Path("run").exists()


def test_an_unusual_exit_code_names_its_setting(check):
    propose(own := "has bad && echo sat && exit 12", at_base=own)
    assert "`exit-codes: 12`" in check().report["per_task"][0]["reason"]
    assert groups(check("--exit-codes", "1,12").report) == {"same_verdict": 3}


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--adapter", "text", "--tasks", "models/*"], "needs `violated-when`"),
        (READING, "Name them in `tasks`"),
        (["--safe-when", "x"], "no effect with adapter json"),
        (["--adapter", "text", "--tasks", "models/*", "--safe-when", "("], "a regular expression"),
        (["--tasks", "models/*"], "set `adapter`"),
        (["--adapter", "spin", "--format", "aiger"], "Keep only adapter"),
        (["--exit-codes", "256"], "from 0 to 255"),
    ],
)
def test_a_set_up_that_cannot_work_is_refused(flags, said, cli):
    propose("")
    ran = cli("check", "--solver", "./mc {}", *flags)
    assert ran.code == 3
    assert said in ran.err


@pytest.mark.parametrize(
    ("row", "said"),
    [({"file": "gone.toy"}, "gone.toy"), ({"file": "models/a.toy", "violates": True}, 'Write "violated"')],
)
def test_a_bad_row_is_refused(row, said, check):
    propose("")
    Path("labels.json").write_text(json.dumps({"id": "a", **row}))
    assert said in check("--extra-tasks", "labels.json").err


def test_init_writes_a_whole_set_up(cli):
    propose("")
    assert cli("init", *FLAGS, "--exit-codes", "1,12").code == 0
    commit()
    propose(MISSES_RARE)
    assert cli("check", "--json").report["baseline"]["changed_verdicts"] == ["a"]


@pytest.mark.parametrize("result", ["$1.res", "$(dirname $1)/out/$(basename $1)-result"])
def test_a_base_that_reads_the_heads_results_is_no_comparison(result, check):
    cached = f'mkdir -p models/out; [ -e "{result}" ] && exec cat "{result}"'
    Path(".gitignore").write_text("*.res\n")
    propose(f'{cached}; echo sat | tee "{result}"; exit', at_base=cached)
    for _ in range(2 if result == "$1.res" else 1):  # the second run finds the first one's results
        report = check().report
        assert failed(report) == ["usable-answers"]
        assert "may repeat the head's answers" in report["notices"][0]["message"]


def test_a_marker_that_the_base_only_looks_for_is_no_comparison(check):
    marked = '[ -e "$1.safe" ] && echo unsat && exit'
    propose(f'{marked}; has rare && touch "$1.safe" && echo unsat && exit', at_base=marked)
    assert "models/a.toy.safe" in check().report["notices"][0]["message"]


def test_a_change_may_start_to_write_beside_its_tasks(check):
    propose('echo done > "$1.log"')
    assert check().report["passed"]


def test_both_sides_may_write_beside_a_task_and_nothing_is_removed(check):
    through_a_file = 'cp "$1" "$1.tmp"; text=$(cat "$1.tmp" "$1.opts")'
    propose(through_a_file, FILES | {f"{name}.opts": "" for name in FILES}, at_base=through_a_file)
    assert check().report["passed"]
    assert Path("models/a.toy.tmp").exists()


def test_shrink_warns_if_the_small_file_cannot_reach_what_it_includes(cli):
    propose(MISSES_RARE, {"a.toy": "include a.h\nrare\n", "a.h": "bad\n"})
    assert "needs models/a.h" in cli("shrink", "a", *FLAGS, "-o", "small.toy").err
    assert "needs" not in cli("shrink", "a", *FLAGS, "-o", "models/small.toy").err


def test_a_crash_shrinks_though_its_message_has_the_files_name(cli):
    propose('has rare && echo "parser.c:12: parser failed" >&2 && exit 3', {"parser.toy": FILES["a.toy"]})
    assert cli("shrink", "parser", *FLAGS, "-o", "small.toy", "--baseline", "none").code == 0
    assert Path("small.toy").read_text().split() == ["rare"]


def test_a_solver_that_changes_its_input_is_refused(check):
    propose('echo bad >> "$1"')
    ran = check()
    assert ran.code == 3
    assert "changed its input" in ran.err


def test_a_namesake_among_the_kept_tasks_is_a_task_of_its_own(check):
    propose("", {"a.toy": "include a.h\n", "a.h": "fine"})
    write_files({"a.toy": "include a.h\n", "a.h": "bad"}, "kept")
    rows = check("--extra-tasks", "kept/a.toy").report["per_task"]
    assert {row["id"]: row["predicted_violated"] for row in rows} == {"models/a": False, "kept/a": True}


def test_a_link_does_not_rename_a_file(check):
    propose("")
    Path("models/0.toy").symlink_to("a.toy")
    assert [row["id"] for row in check().report["per_task"]] == ["a", "b", "c"]
