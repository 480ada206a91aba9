"""A solver in C that answers one violated task and one safe one. `answer` decides its verdict on the first."""

import json
import re
from pathlib import Path

import pytest

from specforge_action import action
from specforge_action.locate.inquiry import Inquiry
from specforge_action.locate.workbench import OutOfTime, Workbench

from ..own_files.repository import write_files
from ..support import commit, git, mutex, needs, posix_only

pytestmark = [needs("git"), needs("make"), needs("cc"), posix_only]

MAIN = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include "limits.h"

static int first(void) { return 1; }

static int second(void) { return 1; }

static int spare(void) { return 7; }

int main(void) {
    char task[4096];
    fgets(task, sizeof task, stdin);
    int answer = first() || second();

    answer = answer && LIMIT > 2;

    if (!strstr(task, "\"bug") || !answer) return puts("false") < 0;
    return puts("{\"violated\": true, \"trace\": [\"enter0\", \"enter1\"]}") < 0;
}
"""
FILES = {"mc.c": MAIN, "limits.h": "#define LIMIT 3\n", "Makefile": "mc: mc.c limits.h\n\tcc -w -o mc *.c\n"}
BUG = ("LIMIT > 2", "LIMIT > 3")
FLAGS = ["--build", "make", "--solver", "./mc", "--tasks", "tasks.json", "--shrink", 0, "--baseline", "git:base"]


def edit(old, new, path="mc.c"):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def start(**files):
    ids = ["bug", "bug2", *(f"safe{number}" for number in range(6))]
    rows = [{"id": name, "spec": mutex("safe" in name).spec, "property": "p"} for name in ids]
    write_files(FILES | {"tasks.json": json.dumps(rows), ".gitignore": "mc\n"} | files)
    git("tag", "base", commit())


@pytest.fixture
def check(cli):
    def run(*flags):
        report = cli("check", *FLAGS, "--json", "--summary-file", "../s.md", *flags).report
        assert not report["passed"]
        return report

    return run


def lines(report):
    """The text of each line that is named."""
    return [
        line.strip()
        for each in report["culprits"]
        for line in Path(each["path"]).read_text().splitlines()[each["start_line"] - 1 : each["end_line"]]
    ]


def summary():
    return Path("../s.md").read_text(encoding="utf-8")


def test_the_line_and_its_commit_are_found_among_hunks_that_do_not_build_alone(check):
    start()
    edit("first", "foremost")
    commit()
    edit(*BUG)
    edit("return 7", "return 8")
    guilty = commit()
    edit("#include <time.h>\n", "#include <time.h>\n/* A note. */\nstatic void idle(void) {}\n")
    edit("    answer = answer", "    idle();\n    answer = answer")
    commit()
    report = check()
    assert lines(report) == ["answer = answer && LIMIT > 3;"]
    assert report["culprits"][0]["commit"] == guilty
    assert report["culprits"][0]["tasks"] == ["bug", "bug2"]
    assert re.match(
        r"## ❌ Failed: 2 wrong verdicts\n\n- `max-wrong-verdicts`[^\n]*\n\n### The failure comes from", summary()
    )
    assert "-    answer = answer && LIMIT > 2;\n+    answer = answer && LIMIT > 3;" in summary()
    assert sum(not gate["passed"] for gate in report["gates"]) == 3


def test_a_bug_that_needs_two_hunks_names_both(check):
    start()
    edit("first(void) { return 1", "first(void) { return 0")
    edit("return 7", "return 8")
    edit("first() || second()", "first()")
    assert lines(check()) == ["static int first(void) { return 0; }", "int answer = first();"]
    assert "made together" in summary()


def test_two_causes_of_one_failure_are_both_named(check):
    start()
    edit("LIMIT 3", "LIMIT 2", "limits.h")
    edit("return 7", "return 8")
    edit("first() || second()", "0")
    assert lines(check()) == ["#define LIMIT 2", "int answer = 0;"]


def test_later_refactoring_hides_neither_the_line_nor_its_commit(check):
    start()
    edit(*BUG)
    guilty = commit()
    git("mv", "mc.c", "main.c")
    edit("mc.c", "main.c", "Makefile")
    edit("answer", "verdict", "main.c")
    edit("    ", "\t", "main.c")
    commit()
    report = check()
    assert lines(report) == ["verdict = verdict && LIMIT > 3;"]
    assert report["culprits"][0]["commit"] == guilty


def test_a_bug_from_a_merged_branch_has_its_own_commit(check):
    start()
    git("checkout", "-qb", "side")
    edit(*BUG)
    guilty = commit()
    git("checkout", "-q", "main")
    edit("return 7", "return 8")
    commit()
    git("merge", "-q", "--no-edit", "side")
    assert [each["commit"] for each in check()["culprits"]] == [guilty]


def test_a_line_that_was_changed_while_its_code_moved(check):
    start()
    body = MAIN[MAIN.index("int main") :]
    edit(body, '#include "body.h"\n')
    edit("limits.h", "*.h", "Makefile")
    Path("body.h").write_text(body.replace(*BUG))
    commit()
    assert lines(check()) == ["answer = answer && LIMIT > 3;"]


def test_a_bug_at_the_start_of_moved_functions_that_lose_a_modifier(check):
    helpers = "static int limit(void) {\n    return LIMIT;\n}\n\n"
    helpers += "static int unit(void) {\n    int one;\n    one = 1;\n    return one;\n}\n"
    start(**{"mc.c": MAIN.replace("int main", f"{helpers}int main").replace("LIMIT > 2", "limit() > 2 * unit()")})
    edit(helpers, "int limit(void), unit(void);\n")
    Path("helpers.c").write_text('#include "limits.h"\n' + helpers.replace("static ", "").replace("LIMIT", "LIMIT - 1"))
    edit("limits.h", "*.c *.h", "Makefile")
    commit()
    assert lines(check()) == ["return LIMIT - 1;"]


def test_a_line_that_a_formatter_wrapped_later_is_one_cause(check):
    start()
    edit(*BUG)
    guilty = commit()
    edit("answer && LIMIT", "answer &&\n        LIMIT")
    commit()
    report = check()
    assert lines(report) == ["answer = answer &&", "LIMIT > 3;"]
    assert [each["commit"] for each in report["culprits"]] == [guilty]


def test_a_new_constant_is_shown_with_its_use(check):
    start()
    edit("LIMIT > 2", "LIMIT > LEAST")
    edit("3\n", "3\n#define LEAST 9\n", "limits.h")
    assert set(lines(check())) == {"answer = answer && LIMIT > LEAST;", "#define LEAST 9"}


def test_a_harmless_commit_that_uncovers_a_bug_is_not_named_alone(check):
    start()
    edit("second(void) { return 1", "second(void) { return 0")
    commit()
    edit("first() || second()", "second()")
    commit()
    assert lines(check()) == ["int answer = second();", "static int second(void) { return 0; }"]


def test_uncommitted_work_with_a_renamed_file_and_a_new_one(check):
    start()
    git("mv", "mc.c", "main.c")
    edit("mc.c", "main.c", "Makefile")
    commit()
    Path("extra.h").write_text("#define EXTRA 1\n")
    edit("#include <time.h>", '#include "extra.h"', "main.c")
    edit(*BUG, "main.c")
    before = git("status", "--porcelain")
    (culprit,) = check()["culprits"]
    assert (culprit["path"], culprit["start_line"], culprit["commit"]) == ("main.c", 18, None)
    assert git("status", "--porcelain") == before


def test_a_build_that_misses_a_header_names_no_harmless_line(check):
    start(Makefile="mc: mc.c\n\tcc -w -o mc mc.c\n")
    edit("LIMIT 3", "LIMIT 2", "limits.h")
    edit("return 7", "return 8")
    edit("4096", "8192")
    assert lines(check()) == ["#define LIMIT 2"]


def test_a_flaky_crash(check):
    start()
    edit("return 7", "return 8")
    edit("4096", "8192")
    edit("    answer = answer", '    if (fgetc(fopen("/dev/urandom", "r")) < 170) abort();\n    answer = answer')
    report = check("--max-unreplayed-claims", "none")
    assert lines(report) == ['if (fgetc(fopen("/dev/urandom", "r")) < 170) abort();']


def test_a_slowdown(check):
    start()
    edit("return 7", "return 8")
    edit("    answer = answer", "    while (clock() < 40000);\n    answer = answer")
    assert lines(check()) == ["while (clock() < 40000);"]
    assert "The slowdown comes from" in summary()


def test_a_line_of_the_settings(cli):
    start(**{"specforge.yml": "build: make\nsolver: ./mc\n"})
    edit("./mc", "echo false", "specforge.yml")
    edit("return 7", "return 8")
    assert lines(cli("check", *FLAGS[4:], "--json").report) == ["solver: echo false"]


def test_when_time_runs_out_the_smallest_part_so_far_is_given(check, monkeypatch):
    def third_build_is_the_last(bench):
        if bench.builds > 2:
            raise OutOfTime
        return 60

    start()
    edit("LIMIT 3", "LIMIT 2", "limits.h")
    for old, new in (
        ("return 7", "return 8"),
        ("4096", "8192"),
        ("second(void) { return 1", "second(void) { return 2"),
    ):
        edit(old, new)
    monkeypatch.setattr(Workbench, "seconds_left", third_build_is_the_last)
    report = check()
    assert lines(report) == ["#define LIMIT 2", "static int second(void) { return 2; }"]
    assert not report["culprits"][0]["finished"]
    assert "The time ran out, so fewer lines may be enough" in summary()


def test_lines_that_were_not_tried_in_the_head_are_not_said_to_fix_it(check, monkeypatch):
    def no_time_to_confirm(*_, **__):
        raise OutOfTime

    start()
    edit(*BUG)
    commit()
    edit("LIMIT 3", "LIMIT 2", "limits.h")
    commit()
    monkeypatch.setattr(Inquiry, "confirmed", no_time_to_confirm)
    assert lines(check()) == ["answer = answer && LIMIT > 3;"]
    assert "other lines may be at fault too" in summary()
    assert "With this undone" not in summary()


def test_a_submodules_fault_is_not_blamed_on_the_last_commit(check):
    git("init", "-q", "lib")
    Path("lib/limits.h").write_text(FILES["limits.h"])
    git("-C", "lib", "add", "-A")
    git("-C", "lib", "commit", "-qm", "Add")
    git("init", "-qb", "main")
    git("submodule", "add", "-q", "./lib", "lib")
    start(**{"limits.h": '#include "lib/limits.h"\n'})
    edit("LIMIT 3", "LIMIT 2", "lib/limits.h")
    git("-C", "lib", "commit", "-qam", "Lower")
    guilty = commit()
    edit("return 7", "return 8")
    commit()
    assert [(each["path"], each["commit"]) for each in check()["culprits"]] == [("lib/limits.h", guilty)]
    assert "The first commit" not in summary()


def test_a_build_that_hangs_is_stopped_and_the_verdict_stands(check):
    start()
    edit(*BUG)
    report = check("--locate", 0.5, "--build", "test ! -e mc || sleep 600; make")
    assert (report["wrong_verdicts"], report["culprits"]) == (2, [])
    assert "the time ran out; raise" in report["notices"][-1]["message"]


def test_nothing_is_located_when_it_is_off(check):
    start()
    edit(*BUG)
    assert check("--locate", 0)["culprits"] == []


def test_the_annotation_and_each_sarif_result_sit_on_the_line(job, monkeypatch, capsys):
    start()
    base = git("rev-parse", "HEAD")
    edit(*BUG)
    job.event("push", {"before": base, "after": commit()})
    monkeypatch.setenv(
        "SPECFORGE_INPUTS", json.dumps({"build": "make", "solver": "./mc", "tasks": "tasks.json", "shrink": "0"})
    )
    assert action.check() == 1
    annotations = [line for line in capsys.readouterr().out.splitlines() if line.startswith("::error file=")]
    assert [line.split(",title")[0] for line in annotations] == ["::error file=mc.c,line=18,endLine=18"]
    places = [result["locations"][0]["physicalLocation"] for result in job.results]
    assert [(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places] == [("mc.c", 18)] * 2
    assert len({result["partialFingerprints"]["primaryLocationLineHash"] for result in job.results}) == 2


def test_an_annotation_has_the_line_of_the_branch_and_sarif_that_of_the_merge(job, monkeypatch, capsys):
    start()
    git("checkout", "-qb", "branch")
    edit(*BUG)
    branch = commit()
    git("checkout", "-q", "main")
    edit("#include <stdio.h>\n", "\n" * 10 + "#include <stdio.h>\n")
    base = commit()
    git("merge", "-q", "--no-edit", "branch")
    monkeypatch.setenv("GITHUB_SHA", git("rev-parse", "HEAD"))
    job.event("pull_request", {"pull_request": {"number": 1, "base": {"sha": base}, "head": {"sha": branch}}})
    monkeypatch.setenv(
        "SPECFORGE_INPUTS", json.dumps({"build": "make", "solver": "./mc", "tasks": "tasks.json", "shrink": "0"})
    )
    assert action.check() == 1
    assert "::error file=mc.c,line=18,endLine=18," in capsys.readouterr().out
    assert {result["locations"][0]["physicalLocation"]["region"]["startLine"] for result in job.results} == {28}
