"""Models and repairs of a user's design, and its lint."""

import copy
import json
import random
import re
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import specforge_action as api
from specforge_action.basics.limits import SUBMITTED_RULES

from ..solvers.language_model.test_language_models import said
from ..support import ROOT, commit, needs, posix_only, save, save_lines
from .support import DOOR, EVENTS, LONGEST, machine, random_machine, runs_of, saved, task_of

CRITERIA = [
    {"id": "opens", "possible": ["open", "close", "open"]},
    {"id": "not-twice", "text": "An open door can't open.", "impossible": ["open", "open"]},
    {"id": "not-first", "impossible": ["close"]},
]
DESIGN = {"ask": "model", "text": "A door opens and closes in turn.", "criteria": CRITERIA}
LOOSE = machine({"x": 0}, ("open", {}, {}), ("close", {}, {}))


def random_criteria(rng, runs):
    """All of them hold for a machine with those runs."""
    chosen = {tuple(rng.choices(EVENTS, k=rng.randint(1, 4))) for _ in range(5)}
    return [{"id": "".join(run), "possible" if run in runs else "impossible": list(run)} for run in sorted(chosen)]


def is_met(criterion, runs):
    return ("possible" in criterion) == (tuple(criterion.get("possible") or criterion["impossible"]) in runs)


def test_each_criterion_agrees_with_brute_force():
    for seed in range(150):
        rng = random.Random(seed)
        criteria, model = random_criteria(rng, runs_of(random_machine(rng), 4)), random_machine(rng, ("u", "v"))
        row, runs = api.judge(task_of(**DESIGN | {"criteria": criteria}), {"spec": model}), runs_of(model, 4)
        expected = {each["id"]: is_met(each, runs) for each in criteria}
        assert row["criteria"] == expected
        assert row["credited"] == all(expected.values())


def one_edit_away(spec):
    """Independently of the product: one term of one rule is dropped, changed or added, or a rule is dropped."""
    for index in range(len(spec["transitions"])):
        yield spec | {"transitions": spec["transitions"][:index] + spec["transitions"][index + 1 :]}
        for section in ("when", "set"):
            for field in spec["fields"]:
                for value in (None, spec["initial"][field]):
                    edited = copy.deepcopy(spec)
                    terms = edited["transitions"][index][section]
                    terms.pop(field, None)
                    terms.update({} if value is None else {field: value})
                    yield edited


def test_a_reference_accepts_just_the_machines_with_its_runs():
    results = []
    for seed in range(25):
        reference = random_machine(random.Random(seed))
        task, runs = task_of(ask="model", text="x", spec=reference), runs_of(reference)
        for model in list(one_edit_away(reference))[::3]:
            row, differing = api.judge(task, {"spec": model}), runs ^ runs_of(model)
            if differing:
                assert len(row["run"]) == min(map(len, differing))
                assert tuple(row["run"]) in differing
            assert row["credited"] == (not differing) or len(row["run"]) > LONGEST
            results.append(row["credited"])
    assert 0.2 < sum(results) / len(results) < 0.8


def lint(cli, **row):
    ran = cli("audit", "--tasks", saved(row), "--json")
    return ran.code, ran.report["lint"]


def test_every_gap_is_real_and_none_is_overlooked(cli):
    counts = []
    for seed in range(30):
        rng = random.Random(seed)
        runs = runs_of(reference := random_machine(rng))
        criteria = random_criteria(rng, runs)
        _, remarks = lint(cli, ask="model", text="x", spec=reference, criteria=criteria)
        gaps = [each for each in remarks if each["rule"] == "gap"]
        for gap in gaps:
            own = runs_of(gap["spec"], max(LONGEST, len(gap["run"])))
            assert all(is_met(each, own) for each in criteria)
            assert tuple(gap["run"]) in own ^ runs_of(reference, max(LONGEST, len(gap["run"])))
        others = (runs_of(each) for each in one_edit_away(reference))
        expected = sum(own != runs and all(is_met(each, own) for each in criteria) for own in others)
        assert bool(gaps) >= bool(expected)
        counts.append(len(gaps))
    assert max(counts) == 10


@pytest.mark.parametrize(
    ("change", "rule", "code"),
    [
        ({"criteria": [*CRITERIA, {"id": "never", "impossible": ["open"]}]}, "contradiction", 1),
        ({"criteria": [*CRITERIA, {"id": "empty"}]}, "no-run", 1),
        ({"spec": LOOSE}, "contradicts-reference", 1),
        ({"criteria": [*CRITERIA, {"id": "idle", "impossible": ["close", "open"]}]}, "idle-criterion", 0),
        ({"criteria": CRITERIA[:1]}, "no-forbidden-run", 0),
        ({"criteria": CRITERIA[1:]}, "no-required-run", 0),
        ({"criteria": [*CRITERIA, {"id": "typo", "impossible": ["opne"]}]}, "unknown-event", 0),
        ({"spec": DOOR | {"transitions": [*DOOR["transitions"], {"label": "knock"}]}}, "unmentioned-event", 0),
        *(
            ({"text": f"It closes {words}."}, "vague-word", 0)
            for words in ("properly", "as\nneeded", "Correctly", "etc")
        ),
    ],
)
def test_the_lint(change, rule, code, cli):
    exit_code, remarks = lint(cli, **DESIGN | change)
    assert rule in [each["rule"] for each in remarks]
    assert exit_code == code
    assert (cli("run", "always-safe", "--tasks", "task.json").code == 3) == (code == 1)


def test_a_sound_design_has_no_remarks(cli):
    assert lint(cli, **DESIGN | {"text": "A property of /etc/door: it opens and closes in turn."}) == (0, [])


def test_a_solver_never_sees_the_criteria_or_the_reference(cli):
    saved(DESIGN | {"spec": DOOR})
    cli("export", "--tasks", "task.json", "--blind", "-o", "blind.jsonl")
    cli("export", "--tasks", "task.json", "--format", "prompts", "-o", "prompts.jsonl")
    blind = json.loads(Path("blind.jsonl").read_text())
    assert blind == {"id": "t", "ask": "model", "text": DESIGN["text"], "events": ["close", "open"]}
    for secret in ("not-twice", "An open door", "shut"):
        assert secret not in Path("prompts.jsonl").read_text()


def test_each_criterion_is_its_own_case_and_finding(job):
    save({"t": {"spec": LOOSE}})
    assert job(tasks=saved(DESIGN), junit_file="junit.xml").code == 1
    cases = {case.get("name"): len(case) for case in ElementTree.parse("junit.xml").iter("testcase")}
    assert cases == {"t": 1, "opens": 0, "not-twice": 1, "not-first": 1}
    assert len({json.dumps(result["partialFingerprints"]) for result in job.results}) == len(job.results) == 2
    assert "not-twice" in job.results[0]["message"]["text"]
    assert "not-twice" in job.report["per_task"][0]["reason"]


@pytest.mark.parametrize(
    "spec",
    [
        machine({"x": 0}, *[("open", {}, {})] * (SUBMITTED_RULES + 1)),
        machine(
            dict.fromkeys("abcdefghijklmnopqrst", 0), *[("open", {}, {name: 1}) for name in "abcdefghijklmnopqrst"]
        ),
    ],
    ids=["rules", "states"],
)
def test_a_machine_that_is_too_large_costs_only_its_task(spec, cli):
    Path("two.json").write_text(json.dumps([DESIGN | {"id": name} for name in ("large", "small")]))
    save({"large": {"spec": spec}, "small": {"spec": DOOR}})
    report = cli("score", "--tasks", "two.json", "--json").report
    assert [row["credited"] for row in report["per_task"]] == [False, True]
    assert re.search("limit is|more than", report["per_task"][0]["reason"])


@needs("git")
def test_a_model_that_gets_worse_is_a_regression(cli):
    saved(DESIGN)
    save({"t": {"spec": DOOR}})
    commit()
    save({"t": {"spec": LOOSE}})
    assert cli("score", "--tasks", "task.json", "--baseline", "git:HEAD", "--json").report["baseline"][
        "newly_failing"
    ] == ["t"]


def test_a_design_makes_a_pack_that_reward_can_score(cli):
    knock = {"label": "knock", "when": {"door": "shut"}}
    designs = [
        DESIGN | {"id": "door", "spec": DOOR},
        {"id": "knock", "ask": "model", "text": "x", "spec": DOOR | {"transitions": [*DOOR["transitions"], knock]}},
        {"id": "race", "ask": "model", "text": "y", **exporter()},
    ]
    Path("designs.json").write_text(json.dumps(designs))
    assert cli("export", "--tasks", "designs.json", "--format", "pack", "-o", "pack").code == 0
    rows = [json.loads(line) for path in Path("pack").glob("*.jsonl") for line in path.read_text().splitlines()]
    assert len(rows) == 3
    for row in rows:
        completions = [row["answer"], *row["wrong_answers"]]
        columns = {key: [value] * len(completions) for key, value in row.items()}
        assert api.reward(completions=completions, **columns) == [1, 0] + [0] * (len(completions) - 2)
    save({row["id"]: json.loads(row["answer"]) for row in rows})
    assert cli("score", "--tasks", "pack/*.jsonl", "--json").report["accuracy"] == 1


def test_the_python_api_takes_a_designs_row():
    row = DESIGN | {"id": "t"}
    assert "Events: close, open" in api.prompt(row)
    assert api.judge(row, {"spec": DOOR})["credited"]
    assert api.judge(row, {"spec": LOOSE})["criteria"] == {"opens": True, "not-twice": False, "not-first": False}


def exporter(checks_and_claims=False, waits=True):
    rules = []
    for me in "ab":
        taken = {"busy": True} if checks_and_claims else {}
        rules.append((f"{me}_checks", {me: "idle"} | ({"busy": False} if waits else {}), {me: "checked"} | taken))
        rules.append((f"{me}_claims", {me: "checked"}, {me: "writing", "busy": True}))
        rules.append((f"{me}_releases", {me: "writing"}, {me: "idle", "busy": False}))
    invariants = {"one_writer": {"forbid": {"a": "writing", "b": "writing"}}}
    return {"spec": machine({"a": "idle", "b": "idle", "busy": False}, *rules) | {"invariants": invariants}}


def test_the_example_goes_from_source_to_model_to_counterexample_to_repair(cli, serve):
    shutil.copytree(ROOT / "examples/design", "design")
    replies = [exporter(waits=False), exporter(), exporter(), exporter(checks_and_claims=True)]
    server = serve(lambda _: said(json.dumps(replies.pop(0))))
    asking = ["run", "llm", "--endpoint", server.url, "--model", "m", "--attempts", 2, "--json"]
    assert cli("audit", "--tasks", "design/design.yml").code == 0

    report = cli(*asking, "--tasks", "design/design.yml", "-o", "model.json").report
    prompt, _, feedback = (message["content"] for message in server.requests[1].json["messages"])
    assert "class Exporter" in prompt
    assert "fails 2 of 8 acceptance criteria" in feedback
    assert "waits" not in prompt + feedback
    assert "checks" not in feedback
    assert report["passed"]
    (bug,) = report["possible_bugs"]
    assert sorted(bug["run"]) == ["a_checks", "a_claims", "b_checks", "b_claims"]
    assert "one_writer" in cli("explain", "exporter", "model.json", "--tasks", "design/design.yml").out

    Path("repair.json").write_text(json.dumps(bug["repair_task"]))
    report = cli(*asking, "--tasks", "repair.json", "-o", "repaired.json").report
    assert (report["first_attempt_balanced_accuracy"], report["balanced_accuracy"]) == (0, 1)
    assert "a_claims" in server.requests[3].json["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("index", "change", "reason"),
    [
        (1, {"when": {"a": "checked", "busy": "never"}}, "stuck"),
        (1, {"set": {"a": "idle"}}, "watched"),
        (0, {"when": {"a": "idle", "busy": False, "b": "idle"}, "set": {"a": "checked", "busy": True}}, ""),
    ],
)
def test_a_repair_of_a_users_machine_meets_the_obligations(index, change, reason):
    task = task_of(ask="repair", property="one_writer", **exporter())
    repair = exporter(checks_and_claims=True)
    repair["spec"]["transitions"][index] |= change
    row = api.judge(task, repair)
    assert row["credited"] == (not reason)
    assert reason in (row["reason"] or "")


def test_a_repair_meets_the_criteria_too():
    criteria = [{"id": "both-check", "possible": ["a_checks", "b_checks"]}]
    row = api.judge(task_of(ask="repair", criteria=criteria, **exporter()), exporter(checks_and_claims=True))
    assert not row["credited"]
    assert "both-check" in row["reason"]


def test_a_repair_may_not_break_an_invariant_that_held():
    def with_claims_logged(spec, logs):
        rules = [
            rule | {"set": rule["set"] | {"log": True}} if rule["label"] in logs else rule
            for rule in spec["transitions"]
        ]
        invariants = spec["invariants"] | {"logged": {"forbid": {"a": "writing", "log": False}}}
        fields = {"fields": [*spec["fields"], "log"], "initial": spec["initial"] | {"log": False}}
        return {"spec": spec | fields | {"transitions": rules, "invariants": invariants}}

    task = task_of(ask="repair", property="one_writer", **with_claims_logged(exporter()["spec"], ["a_claims"]))
    sound = exporter(checks_and_claims=True)["spec"]
    assert "logged" in api.prompt(task)
    assert api.judge(task, with_claims_logged(sound, ["a_claims"]))["credited"]
    assert "it breaks logged, which held before" in api.judge(task, with_claims_logged(sound, []))["reason"]


def test_events_that_no_criterion_mentions_are_named():
    row = api.judge(task_of(**DESIGN), {"spec": DOOR | {"transitions": [*DOOR["transitions"], {"label": "Open"}]}})
    assert row["credited"]
    assert "no criterion mentions its events [Open]" in row["reason"]


@needs("git")
def test_removing_a_criterion_gets_a_warning(cli):
    saved(DESIGN)
    save({"t": {"spec": DOOR}})
    commit()
    assert "edits the criteria" not in cli("score", "--tasks", "task.json", "--baseline", "git:HEAD").err
    saved(DESIGN | {"criteria": CRITERIA[:2]})
    assert "edits the criteria" in cli("score", "--tasks", "task.json", "--baseline", "git:HEAD").err


@needs("git")
@posix_only
def test_check_finds_the_line_behind_a_wrong_model(cli):
    script = (
        "import json\nspec = {spec!r}\nspec['transitions'][0]['when']{change}\nprint(json.dumps({{'spec': spec}}))\n"
    )
    saved(DESIGN)
    Path("solve.py").write_text(script.format(spec=DOOR, change=".copy()"))
    commit()
    Path("solve.py").write_text(script.format(spec=DOOR, change=".clear()"))
    report = cli("check", "--tasks", "task.json", "--solver", f"{sys.executable} solve.py", "--json").report
    assert [(each["path"], each["start_line"]) for each in report["culprits"]] == [("solve.py", 3)]


@pytest.mark.parametrize(
    ("invariants", "caveat"),
    [({}, "it has no invariant"), ({"p": {"forbid": {"door": "opne"}}}, "names a value that never occurs")],
)
def test_a_model_that_could_show_no_bug_says_so(invariants, caveat):
    assert caveat in api.judge(task_of(**DESIGN), {"spec": DOOR | {"invariants": invariants}})["reason"]


def test_the_lint_of_a_machine_to_repair(cli):
    once = machine({"door": "shut"}, ("open", {"door": "shut"}, {"door": "open"}))
    invariants = {name: {"forbid": {"door": "open"}} for name in ("p", "q")}
    criteria = [{"id": "opens", "possible": ["open"]}]
    code, remarks = lint(cli, ask="repair", spec=once | {"invariants": invariants}, property="p", criteria=criteria)
    assert code == 0
    assert [each["rule"] for each in remarks] == ["broken-invariant", "can-get-stuck", "requires-the-bug"]
    assert "also breaks q after [open]" in cli("run", "always-safe", "--tasks", "task.json").err


@pytest.mark.parametrize("note", ["criteria", "text_file"])
def test_only_a_designs_row_is_refused_as_a_submission(note, cli, tasks):
    save_lines({task.id: task.answer() | {note: "a note"} for task in tasks}, "answers.jsonl")
    assert cli("score", "answers.jsonl", "--seed", 42, "--json").report["accuracy"] == 1
    assert "this is a task file" in cli("score", saved(DESIGN, "copy.json"), "--tasks", saved(DESIGN)).err
