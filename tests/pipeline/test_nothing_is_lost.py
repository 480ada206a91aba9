"""Kept tasks aren't dropped, saved answers aren't overwritten, and limits aren't loosened, in silence."""

from pathlib import Path

import pytest

from specforge_action.settings.definitions import Typed
from specforge_action.settings.goalposts import changes
from specforge_action.settings.resolve import resolve

from ..support import ROOT, save

LEASE = (ROOT / "examples/models/lease.yml").read_text()


@pytest.mark.parametrize(
    ("name", "setting", "tasks", "warning"),
    [
        ("a.yml", "kept/*.yaml", 1, "matches no file"),
        ("a.yml", "kpet/*.yml", 1, "matches no file"),
        ("a.yml.txt", "kept", 1, "leaves out kept/a.yml.txt"),
        ("A.YML", "kept", 3, ""),
    ],
)
def test_a_kept_task_is_read_or_warned_of(name, setting, tasks, warning, cli):
    Path("kept").mkdir()
    Path("kept", name).write_text(LEASE)
    Path("kept/README.md").write_text("Notes")
    report = cli("run", "bfs", "--n", 1, "--extra-tasks", setting, "--json").report
    assert report["n_tasks"] == tasks
    assert [warning in notice["message"] for notice in report["notices"]] == [True] * bool(warning)


@pytest.mark.parametrize(
    "command",
    [
        "generate -o",
        "export -o",
        "export --format prompts -o",
        "shrink mutual --solver false -o",
        "run bfs --report-file",
        "run bfs --summary-file",
        "compare other.json --html-file",
    ],
)
@pytest.mark.parametrize("entry", [{"violated": False}, {"reply": "I can't tell."}])
def test_no_other_output_replaces_saved_answers(command, entry, cli):
    before = Path(save({"some_task": entry}, "saved.json")).read_bytes()
    ran = cli(*command.split(), "saved.json")
    assert (ran.code, "this holds a solver's answers" in ran.err) == (3, True), ran.err
    assert Path("saved.json").read_bytes() == before


@pytest.mark.parametrize("flags", ["", "--blind", "--format prompts", "--suite stories-v1 --ask model --blind"])
def test_tasks_still_replace_tasks(flags, cli):
    assert [cli("export", "--n", 2, *flags.split(), "-o", "tasks.jsonl").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "command", ["shrink mutual_exclusion_medium_4 --suite classic --solver false -o", "compare other.json --html-file"]
)
def test_a_small_task_or_a_page_replaces_only_its_like(command, cli):
    Path("notes.txt").write_text("My notes")
    assert "would be overwritten" in cli(*command.split(), "notes.txt").err


@pytest.mark.parametrize(
    ("name", "before", "after", "loosens"),
    [
        ("timeout", None, "600", True),
        ("timeout", "600", None, False),
        ("timeout", "5", None, True),
        ("memory", "100", "8G", True),
        ("memory", "100", None, True),
        ("memory", None, "100", False),
        ("max-new-crashes", None, "none", True),
    ],
)
def test_a_looser_limit_is_a_moved_goalpost(name, before, after, loosens):
    Path("specforge.yml").write_text(f"{name}: {after}\n" if after else "")
    (change,) = changes({name: Typed(before)} if before else {}, resolve({}, "check"))
    assert bool(change.loosening) == loosens
