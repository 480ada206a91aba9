"""Everything else works with stories."""

import json
import sys
from pathlib import Path

import pytest

import specforge_action as api

from ..solvers.language_model.test_language_models import said
from ..support import ROOT, commit, needs, posix_only, save, save_lines
from .support import edited, stories

KINDS = [("table", "verdict"), ("prose", "verdict"), ("code", "model"), ("prose", "repair"), ("table", "repair")]
KINDS += [("table", "refine"), ("code", "refine"), ("terse", "model"), ("table", "complete"), ("prose", "complete")]


def flags(view, ask, n=24):
    return ["--suite", "stories-v1", "--difficulty", "easy", "--seed", 1, "--n", n, "--view", view, "--ask", ask]


def right(tasks):
    return {task.id: task.answer() for task in tasks}


@pytest.mark.parametrize(("view", "ask"), KINDS)
def test_rows_and_packs_are_tasks_again(view, ask, cli):
    tasks = stories(view=view, ask=ask)
    cli("export", *flags(view, ask), "-o", "rows.jsonl")
    cli("generate", *flags(view, ask), "-o", "tasks.json")
    cli("export", *flags(view, ask), "--format", "pack", "-o", "pack")
    rows = list(map(json.loads, Path("rows.jsonl").read_text().splitlines()))
    save_lines({row["id"]: row["answer"] for row in rows}, "answers.jsonl")
    for source in (flags(view, ask), ["--tasks", "rows.jsonl"], ["--tasks", "tasks.json"], ["--tasks", "pack/*.jsonl"]):
        assert cli("score", "answers.jsonl", *source, "--json").report["balanced_accuracy"] == 1
    cli("export", "--tasks", "rows.jsonl", "--format", "prompts", "-o", "prompts.jsonl")
    prompts = [json.loads(line)["prompt"] for line in Path("prompts.jsonl").read_text().splitlines()]
    assert prompts == list(map(api.prompt, tasks)) == list(map(api.prompt, rows))
    for row in map(json.loads, Path("pack/train.jsonl").read_text().splitlines()):
        completions = [row["answer"], *row["wrong_answers"]]
        columns = {key: [value] * len(completions) for key, value in row.items()}
        assert api.reward(completions=completions, **columns) == [1, 0] + [0] * (len(completions) - 2)


def test_blind_rows_are_neither_tasks_nor_answers_nor_models(cli):
    cli("export", *flags("prose", "verdict"), "--blind", "-o", "blind.jsonl")
    assert "this row is blind" in cli("run", "always-safe", "--tasks", "blind.jsonl").err
    cli("export", *flags("table", "repair"), "--blind", "-o", "blind.jsonl")
    assert "a blind row lacks" in cli("run", "always-safe", "--tasks", "blind.jsonl").err
    cli("export", *flags("code", "model"), "-o", "full.jsonl")
    assert "this is a task file" in cli("score", "full.jsonl", *flags("code", "model")).err
    for words in (["run", "bfs"], ["export", "--format", "tla", "-o", "models"]):
        ran = cli(*words, *flags("prose", "verdict"))
        assert ran.code == 3
        assert "needs view table and ask verdict" in ran.err
    assert cli("run", "bfs", *flags("table", "verdict"), "--require-proofs", "--json").report["accuracy"] == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--view", "prose"], "view prose conflicts with suite classic"),
        (["--suite", "fresh-v1", "--ask", "repair"], "ask repair conflicts with suite fresh-v1"),
        (["--suite", "stories-v1", "--ask", "model", "--view", "table"], "would show the answer"),
        (["--suite", "stories-v1", "--ask", "model", "--require-proofs"], "no effect with ask model"),
        (["--tasks", "t.json", "--view", "code"], "tasks and view conflict"),
    ],
)
def test_settings_that_do_not_go_together(words, message, cli):
    assert message in cli("export", "-o", "out", *words).err


def test_answers_to_an_easier_view_are_not_taken_for_a_harder_ones(cli):
    cli("run", "bfs", *flags("table", "verdict"), "-o", "out.json")
    assert "view table there, prose here" in cli("score", "out.json", *flags("prose", "verdict")).err


@posix_only
def test_a_command_reads_the_text_alone(cli):
    Path("solver.py").write_text(
        (ROOT / "tests/stories/note_reader.py").read_text()
        + "import json, sys\ntask = json.load(sys.stdin)\nassert set(task) == {'id', 'ask', 'view', 'text'}\n"
        + "print(json.dumps({'spec': read_note(task['text'])}))"
    )
    chosen = ["--suite", "stories-v1", "--ask", "model", "--n", 4, "--json"]
    report = cli("run", *chosen, "-o", "out.json", "--", sys.executable, "solver.py").report
    assert report["machines"] == {"asked": 4, "right": 4, "rejected": 0}
    assert report["task_set"]["view"] == "prose"
    assert cli("check", *chosen, "--baseline", "none", "--", sys.executable, "solver.py").report["passed"]
    unusable = cli("run", *chosen, "--", "echo", "false")
    assert unusable.code == 1
    assert "asks for a machine" in unusable.out


@pytest.mark.parametrize("ask", ["model", "repair", "complete"])
def test_a_model_is_given_the_counterexample_and_tries_again(ask, cli, serve):
    (task,) = stories(1, view="prose", ask=ask)
    wrong = edited(task.spec, 0) if ask == "model" else task.spec
    if ask == "complete":
        wrong = wrong | {"transitions": [*wrong["transitions"], *task.story.keep["steps"]]}
    replies = [said(f"```json\n{json.dumps(wrong)}\n```"), said(f"Then: {task.answer()!r}")]
    server = serve(lambda _: replies.pop(0))
    report = cli(
        "run", "llm", "--endpoint", server.url, "--model", "m", *flags("prose", ask, 1), "--attempts", 3, "--json"
    ).report
    assert (report["first_attempt_balanced_accuracy"], report["balanced_accuracy"]) == (0, 1)
    first, _, feedback = (message["content"] for message in server.requests[1].json["messages"])
    assert first == api.prompt(task)
    assert api.judge(task, {"spec": wrong})["run"][-1] in feedback


@needs("git")
def test_a_wrong_machine_fails_the_gate_and_every_report_shows_its_run(cli, job):
    task, *_ = tasks = stories(view="prose", ask="model")
    save(right(tasks), indent=1)
    commit()
    last = len(task.spec["transitions"]) - 1
    save(right(tasks) | {task.id: {"spec": edited(task.spec, last, when={})}}, indent=1)
    ran = job(suite="stories-v1", difficulty="easy", seed=1, n=24, ask="model", baseline="git:HEAD")
    label = task.spec["transitions"][last]["label"]
    assert ran.code == 1
    assert job.report["baseline"]["newly_failing"] == [task.id]
    assert job.report["balanced_accuracy"] == 23 / 24
    assert job.summary.startswith("## ❌ Failed: 1 rejected machine")
    assert "The credited share of all tasks" in job.summary
    (result,) = job.results
    line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
    assert result["ruleId"] == "wrong_model"
    assert label in Path("submission.json").read_text().splitlines()[line]
    assert label in result["codeFlows"][0]["threadFlows"][0]["locations"][-1]["location"]["message"]["text"]
    explained = cli("explain", task.id, *flags("prose", "model")).out
    assert "Design note" in explained
    assert "<-- breaks here" in explained


def test_silence_is_no_machine(cli):
    tasks = stories(view="table", ask="repair")
    save(right(tasks[:6]))
    assert cli("score", *flags("table", "repair"), "--missing-answers", "safe", "--json").report["accuracy"] == 0.25


def test_compare_sets_one_solvers_views_side_by_side(cli):
    tasks = stories()
    for view, lost in (("table", 0), ("prose", 8), ("code", 1)):
        meta = {"suite": "stories-v1", "seed": 1, "n": 24, "difficulty": "easy", "view": view, "solver_name": "m"}
        save({"_meta": meta, **right(tasks[lost:])}, f"{view}.json")
    report = cli("compare", "*.json", "--json").report
    assert [entry["name"] for entry in report["entries"]] == ["m (table)", "m (code)", "m (prose)"]
    (views,) = report["views"]
    assert [(cost["view"], cost["against"], cost["tasks_lost"]) for cost in views["costs"]] == [
        ("code", "table", 1),
        ("prose", "table", 8),
    ]
    assert views["per_task"][1] == {
        "id": tasks[1].id,
        "shape": tasks[1].shape,
        "credited": {"table": 1, "code": 1, "prose": 0},
    }
    assert "What reading costs" in cli("compare", "*.json").out


@pytest.mark.parametrize("ask", ["verdict", "repair"])
def test_audit(ask, cli):
    assert cli("audit", *flags("prose", ask, 6), "--json").report["distinct_machines"] == 6


def test_a_run_in_another_view_keeps_the_earlier_answers(cli):
    cli("run", "always-safe", *flags("code", "verdict"), "-o", "out.json")
    earlier = Path("out.json").read_text()
    cli("run", "always-safe", *flags("prose", "verdict"), "-o", "out.json")
    assert Path(".out.json.previous").read_text() == earlier


@pytest.mark.parametrize("lost", [["view"], ["text"], ["ask", "view", "text"]])
def test_a_story_that_has_lost_a_key_is_not_taken_for_a_plain_task(lost, cli):
    task = stories(view="code", ask="model")[0]
    row = {key: value for key, value in task.as_dict().items() if key not in lost}
    Path("tasks.json").write_text(json.dumps(row))
    ran = cli("export", "--tasks", "tasks.json", "--format", "prompts", "-o", "out")
    assert ("a story needs its" in ran.err) == (len(lost) < 3), "with no key of a story, it is a row for its machine"
    with pytest.raises(ValueError, match="a story needs its"):
        api.reward(completions=[task.answer()], **{key: [value] for key, value in row.items()})
