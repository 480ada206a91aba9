"""The asks `refine` and `complete`, and the view `terse`."""

import copy
import random
import re

import pytest
from minicheck.spec import IntBoundExceeded

import specforge_action as api

from ..designs.support import runs_of
from .support import graph_of, judged, stories


@pytest.mark.parametrize("difficulty", ["easy", "medium"])
def test_a_policys_label_is_what_a_search_finds(difficulty):
    tasks = stories(40, difficulty, "table", "refine")
    assert sum(task.is_violated for task in tasks) == 20
    for task, found in zip(tasks, api.bfs_baseline(tasks).values(), strict=True):
        assert found["violated"] is task.is_violated
        assert len(found.get("trace", ())) == (task.counterexample_length or 0)
        assert api.judge(task, task.answer(with_proof=True), require_proofs=True)["credited"]


def test_short_leaks_agree_with_brute_force():
    for task in stories(40, "easy", "table", "refine"):
        leaks = (run for run in runs_of(task.policy, 7) if not allows(task.spec, run))
        assert min(map(len, leaks), default=None) == task.counterexample_length


def allows(intent, run):
    state, rules = intent["initial"], {rule["label"]: rule for rule in intent["transitions"]}
    for event in run:
        if not rules[event]["when"].items() <= state.items():
            return False
        state = state | rules[event]["set"]
    return True


def test_the_code_view_runs_as_the_intent_does():
    for task in stories(20, "medium", "code", "refine"):
        exec(task.story.text, program := {})
        for marks in {program["Marks"](), *(after for _, after in program["intent"](program["Marks"]()))}:
            state = marks._asdict()
            rules = [rule for rule in task.spec["transitions"] if rule["when"].items() <= state.items()]
            expected = [(rule["label"], state | rule["set"]) for rule in rules]
            assert [(label, after._asdict()) for label, after in program["intent"](marks)] == expected


@pytest.mark.parametrize("ask", ["refine", "complete"])
def test_every_view_has_the_same_tasks_and_only_a_table_shows_machines(ask):
    table, prose, code = (stories(12, "easy", view, ask) for view in ("table", "prose", "code"))
    assert [task.id for task in table] == [task.id for task in prose] == [task.id for task in code]
    assert set(prose[0].blind()) == set(code[0].blind()) == {"id", "ask", "view", "text"}


def test_a_ticket_is_shorter_and_vague_but_is_graded_as_prose_is():
    for ticket, note in zip(*(stories(40, "medium", view, "model") for view in ("terse", "prose")), strict=True):
        assert (ticket.id, ticket.answer()) == (note.id, note.answer())
        assert len(ticket.story.text) < len(note.story.text)
        assert re.search("appropriate|safe to|usual|as needed|properly", ticket.story.text)
        assert api.judge(ticket, note.answer())["credited"]


def meets_the_contract(task, spec):
    """By minicheck, and a search from each state."""
    try:
        initial, edges = graph_of(spec | {"invariants": task.spec["invariants"]})
    except IntBoundExceeded:
        return False
    states = {initial, *(after for _, _, after in edges)}
    bad = [task.spec["invariants"][task.property]["forbid"], *task.story.keep["hazards"]]
    if any(state >= set(terms.items()) for state in states for terms in bad):
        return False
    for event in {rule["label"] for rule in spec["transitions"]}:
        able = {before for before, label, _ in edges if label == event}
        while more := {before for before, _, after in edges if after in able} - able:
            able |= more
        if able != states:
            return False
    return True


def own_rules(task, spec):
    return [rule for rule in spec["transitions"] if task.story.keep["part"] in rule["when"]]


def with_one_term_changed(task, rng):
    """Of the missing part's, and within its rights."""
    spec, contract = copy.deepcopy(task.answer()["spec"]), task.story.keep
    rights = [("when", name) for name in contract["reads"]] + [("set", name) for name in contract["writes"]]
    section, name = rng.choice(rights)
    values = [spec["initial"][name], *(rule["when"][name] for rule in spec["transitions"] if name in rule["when"])]
    terms = rng.choice(own_rules(task, spec))[section]
    if terms.pop(name, None) is None:
        terms[name] = rng.choice(values)
    return spec


def test_a_completion_within_its_rights_is_judged_as_brute_force_judges_it():
    rng, results = random.Random(0), []
    for task in stories(30, "easy", "table", "complete"):
        assert meets_the_contract(task, task.answer()["spec"])
        for _ in range(12):
            spec = with_one_term_changed(task, rng)
            results.append(meets_the_contract(task, spec))
            assert judged(task, spec)["credited"] == results[-1]
    assert 0.1 < sum(results) / len(results) < 0.9


def breaches(task):
    """Each is a reason, and the rules that take the place of one of the missing part's."""
    own, other = own_rules(task, task.answer()["spec"])[0], task.spec["transitions"][0]
    stage = next(name for name in other["when"] if task.spec["initial"][name] == "idle")
    yield "may not read", [own | {"when": own["when"] | {stage: "idle"}}]
    yield "may not write", [own | {"set": own["set"] | {stage: "idle"}}]
    yield "as its outline does", [own | {"when": {}}]
    yield "is gone", []
    yield "belongs to another part", [own, other | {"when": {}}]
    yield "is no event", [own, own | {"label": "new"}]


def test_a_completion_may_not_go_beyond_its_contract():
    for task in stories(12, "easy", "table", "complete"):
        spec = task.answer()["spec"]
        rest = [rule for rule in spec["transitions"] if rule != own_rules(task, spec)[0]]
        for reason, rules in breaches(task):
            row = judged(task, spec | {"transitions": [*rest, *rules]})
            assert row["outcome"] == "wrong_completion"
            assert reason in row["reason"]


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_the_reference_earns_credit_and_the_bare_outline_does_not(difficulty):
    for task in stories(13, difficulty, "prose", "complete"):
        assert judged(task, task.answer()["spec"])["credited"]
        row = judged(task, task.spec | {"transitions": [*task.spec["transitions"], *task.story.keep["steps"]]})
        assert not row["credited"]
        assert row["run"] is not None
