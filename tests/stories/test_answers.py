"""What a submitted machine earns."""

import json
import random

import pytest

import specforge_action as api
from specforge_action.kinds.machine.model import Machine
from specforge_action.kinds.machine.search.settle import settle
from specforge_action.kinds.story.evidence import obligations

from .support import edited, graph_of, judged, stories


@pytest.mark.parametrize("ask", ["verdict", "model", "repair"])
@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_every_reference_answer_earns_credit_and_no_prompt_does(difficulty, ask):
    for task in stories(24, difficulty, "prose", ask):
        assert api.judge(task, json.dumps(task.as_dict()["answer"]), require_proofs=True)["credited"]
        assert api.judge(task, api.prompt(task, require_proofs=True))["outcome"] == "unanswered"


def mutated(task, rng):
    rules = task.spec["transitions"]
    index, part = rng.randrange(len(rules)), rng.choice(["when", "set"])
    at = rng.randrange(len(task.machine.fields))
    field, values = task.machine.fields[at], (0, 1) if at in task.machine.counters else task.machine.domains[at]
    terms = rules[index][part] | {field: rng.choice(values)}
    if rng.random() < 0.3 and len(terms) > 1:
        del terms[rng.choice(list(terms))]
    return edited(task.spec, index, **{part: terms})


def test_a_model_earns_credit_exactly_when_minicheck_finds_the_same_graph():
    rng, outcomes = random.Random(1), set()
    for task in stories(ask="model"):
        start, edges = graph_of(task.spec)
        for spec in (mutated(task, rng) for _ in range(25)):
            try:
                theirs = graph_of(spec)
            except Exception:  # a counter runs away
                theirs = None
            row = judged(task, spec)
            assert row["credited"] == (theirs == (start, edges))
            outcomes.add(row["reason"].partition(":")[0])
            if theirs and not row["credited"]:
                assert len(row["run"]) == shortest_difference(start, edges, theirs[1])
    assert outcomes == {
        "the model is accepted",
        "the machine allows what the description forbids",
        "the machine forbids what the description allows",
    }


def shortest_difference(start, ours, theirs):
    layer, length = {start}, 1
    while not any(edge[0] in layer for edge in ours ^ theirs):
        layer, length = {after for before, _, after in ours if before in layer}, length + 1
    return length


def test_order_dead_rules_and_redundant_guards_do_not_matter():
    for task in stories(ask="model"):
        spec, actor = task.spec, task.spec["fields"][0]
        rules = [rule | {"when": dict(reversed(rule["when"].items()))} for rule in spec["transitions"][::-1]]
        dead = {"label": "never", "when": {actor: "nowhere"}, "set": {actor: "idle"}}
        idle = dead | {"set": {}}
        # One rule as several, each with a condition more.
        first, other = rules.pop(), spec["fields"][1]
        split = [first | {"when": {other: stage} | first["when"]} for stage in task.machine.domains[1]]
        own = {"fields": spec["fields"][::-1], "initial": spec["initial"], "transitions": [dead, idle, *rules, *split]}
        assert judged(task, own)["credited"]


def test_each_direction_is_named():
    task = stories(ask="model")[0]
    first = task.spec["transitions"][0]["label"]
    assert "forbids what the description allows" in judged(task, edited(task.spec, 0))["reason"]
    assert judged(task, edited(task.spec, 0))["run"][-1] == first
    anything = task.spec | {"transitions": [rule | {"when": {}} for rule in task.spec["transitions"]]}
    assert "allows what the description forbids: at the start" in judged(task, anything)["reason"]


@pytest.mark.parametrize("ask", ["model", "repair"])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda spec: spec | {"transitions": []}, "at least one rule"),
        (lambda spec: {}, "can't be read"),
        (lambda spec: "__import__('os').abort()", "not an object"),
        (lambda spec: [spec], "not an object"),
        (lambda spec: spec | {"fields": [*spec["fields"], "x"]}, 'it has "x"'),
        (lambda spec: spec | {"fields": [[]]}, "list of names"),
        (lambda spec: spec | {"initial": spec["initial"] | {spec["fields"][0]: "x"}}, "initial state differs"),
        (lambda spec: edited(spec, 0, guard={}), "unknown key"),
        (lambda spec: edited(spec, 0, when={spec["fields"][0]: ["a", "b"]}), "tests only equality"),
        (lambda spec: spec | {"transitions": spec["transitions"] * 200}, "the limit is 500"),
    ],
)
def test_a_machine_that_cannot_be_used_costs_only_its_task(change, words, ask):
    task, *others = tasks = stories(ask=ask)[:3]
    answers = {each.id: each.answer() for each in others} | {task.id: {"spec": change(task.answer()["spec"])}}
    report = api.score(answers, tasks)
    assert report["balanced_accuracy"] == pytest.approx(2 / 3)
    assert words in report["per_task"][0]["reason"]


def cheats(task):
    """Each way to stop one rule, or to hide what it does."""
    forbidden = task.spec["invariants"][task.property]["forbid"]
    for index, rule in enumerate(task.spec["transitions"]):
        actor, stage = next(iter(rule["when"].items()))
        yield edited(task.spec, index)
        yield edited(task.spec, index, when=rule["when"] | {actor: "nowhere"})
        yield edited(task.spec, index, set={actor: stage})
        yield edited(task.spec, index, set=rule["set"] | {actor: stage})
        yield edited(task.spec, index, label="renamed")
        for field in forbidden.keys() - rule["set"].keys():
            yield edited(task.spec, index, set=rule["set"] | {field: task.spec["initial"][field]})
    for field, value in forbidden.items():
        rules = json.dumps(task.spec["transitions"]).replace(f'"{field}": "{value}"', f'"{field}": "alias"')
        yield task.spec | {"transitions": json.loads(rules)}
    yield task.spec | {"invariants": {task.property: {"forbid": dict.fromkeys(forbidden, "nowhere")}}}


@pytest.mark.parametrize("difficulty", ["easy", "medium"])
def test_no_way_to_stop_a_rule_or_hide_the_symptom_is_a_repair(difficulty):
    safe = 0
    for task in stories(24, difficulty, "prose", "repair"):
        assert "still unsafe" in judged(task, task.spec)["reason"]
        for spec in cheats(task):
            row = judged(task, spec)
            assert not row["credited"]
            safe += "still unsafe" not in row["reason"]
    assert safe > 500


def test_repairs_that_are_not_ours_earn_credit_and_are_safe_by_minicheck():
    rng, others = random.Random(2), 0
    for task in stories(ask="repair"):
        for spec in (mutated(task, rng) for _ in range(120)):
            if judged(task, spec)["credited"]:
                assert settle(Machine(spec, task.property)).violated is False
                assert {label for _, label, _ in graph_of(spec)[1]} == set(task.machine.rules_by_label)
                others += graph_of(spec) != graph_of(task.repaired)
    assert others >= 10


def lock_task(runs, stated=9):
    """Two parts and a lock, which `b` takes without looking."""
    rules = []
    for part in "ab":
        when = {part: "idle"} | ({"lock": "free"} if part == "a" else {})
        rules.append({"label": f"{part}_in", "when": when, "set": {part: "in", "lock": "held"}})
        rules.append({"label": f"{part}_out", "when": {part: "in"}, "set": {part: "idle", "lock": "free"}})
    rules.append({"label": "tick", "when": {"clock": 0}, "set": {"clock": 1}})
    rules.append({"label": "tock", "when": {"clock": 1}, "set": {"clock": 0}})
    initial = {"a": "idle", "b": "idle", "lock": "free", "clock": 0}
    spec = {"fields": list(initial), "initial": initial, "transitions": rules}
    spec["invariants"] = {"p": {"forbid": {"a": "in", "b": "in"}}}
    keep = {"fields": ["a", "b"], "runs": runs, "hazards": [], "stated": stated, "edits": 4}
    row = {"spec": spec, "property": "p", "violated": True, "ask": "repair", "view": "table", "text": "-", "keep": keep}
    return row, edited(spec, 2, when={"b": "idle", "lock": "free"})


def test_only_a_stated_run_must_keep_its_order():
    for stated, credited in ((1, False), (0, True)):
        row, spec = lock_task([["b_in", "tick"]], stated)
        assert judged(row, edited(spec, 2, when={"b": "idle", "lock": "free", "clock": 1}))["credited"] is credited
    row, spec = lock_task([["b_in"]], 0)
    assert (
        "a good run is lost" in judged(row, edited(spec, 2, when={"b": "idle", "lock": "free", "clock": 1}))["reason"]
    )


def test_each_obligation_of_a_repair(monkeypatch):
    row, spec = lock_task([["a_in", "a_out"], ["b_in", "b_out"]])
    assert judged(row, spec)["credited"]
    assert judged(row, spec | {"invariants": {}})["credited"]
    for label in ("b_in", "b_ducks"):
        ducks = {"label": label, "when": {"b": "idle"}, "set": {"b": "out"}}
        assert "watched field b" in judged(row, spec | {"transitions": [*spec["transitions"], ducks]})["reason"]
    hazardous = row | {"keep": row["keep"] | {"hazards": [{"a": "in", "clock": 1}]}}
    assert "breaks something else: after [" in judged(hazardous, spec)["reason"]
    assert "can get stuck: after [b_in]," in judged(row, edited(spec, 3, set={"b": "idle"}))["reason"]
    at_the_limit = edited(spec, 0, when={"a": "idle", "lock": "free", "b": "idle", "clock": 0})
    at_the_limit = edited(at_the_limit, 1, when={"a": "in", "b": "idle"})
    assert judged(row, at_the_limit)["credited"]
    assert "makes 5 edits" in judged(row, edited(at_the_limit, 3, when={"b": "in", "a": "idle"}))["reason"]
    assert "past ±64" in judged(row, edited(spec, 4, when={}, set={"clock": {"incr": 1}}))["reason"]
    assert "property must stay" in judged(row, spec | {"invariants": {"p": {"forbid": {"a": "in"}}}})["reason"]
    monkeypatch.setattr(obligations, "SUBMITTED_STATES", 3)
    assert "the machine has more than" in judged(row, spec)["reason"]
