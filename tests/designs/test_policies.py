"""A policy against its intent."""

import itertools
import json
import random
import shutil
from pathlib import Path

import pytest
import yaml

import specforge_action as api

from ..support import ROOT, commit, needs, save
from ..test_project import blocks
from .support import DOOR, EVENTS, LONGEST, machine, random_machine, runs_of, saved, task_of


def pairs_of_machines(count):
    """Half of the intents are the policy with a rule or a condition fewer or more, so that leaks are rare and deep."""
    for seed in range(count):
        rng = random.Random(seed)
        policy, intent = random_machine(rng), random_machine(rng, ("u", "v"))
        if seed % 2:
            rules = [*policy["transitions"][1:], *random_machine(rng)["transitions"][:2]]
            intent = policy | {"transitions": rules}
        yield rng, policy, intent


def is_evidence(task, answer):
    return api.judge(task, answer, require_proofs=True)["outcome"] in ("true_positive", "true_negative", "vacuous")


def test_the_verdict_and_every_short_trace_agree_with_brute_force():
    verdicts = []
    for _, policy, intent in pairs_of_machines(120):
        task, leaks = task_of(ask="refine", spec=intent, policy=policy), runs_of(policy) - runs_of(intent)
        shortest = min(map(len, leaks), default=None)
        assert task.counterexample_length == shortest or (not leaks and task.counterexample_length > LONGEST)
        assert is_evidence(task, task.answer(with_proof=True))
        for run in itertools.chain.from_iterable(itertools.product(EVENTS, repeat=length) for length in range(4)):
            assert is_evidence(task, {"violated": True, "trace": list(run)}) == (run in leaks)
        verdicts.append(task.is_violated)
    assert 30 < sum(verdicts) < 100


def states_of(spec):
    return [dict(zip(spec["fields"], values, strict=True)) for values in itertools.product([0, 1, 2], [True, False])]


def after(spec, state, event):
    rules = [rule for rule in spec["transitions"] if rule["label"] == event and rule["when"].items() <= state.items()]
    return [state | rule["set"] for rule in rules]


def is_closed(pairs, policy, intent):
    def covers(state, reached):
        return any(pair["policy"] == state and all(each in reached for each in pair["intent"]) for pair in pairs)

    return covers(policy["initial"], [intent["initial"]]) and all(
        covers(state, [each for theirs in pair["intent"] for each in after(intent, theirs, event)])
        for pair in pairs
        for event in EVENTS
        for state in after(policy, pair["policy"], event)
    )


def test_a_damaged_proof_is_accepted_just_when_it_is_still_closed():
    results = []
    for rng, policy, intent in pairs_of_machines(150):
        task = task_of(ask="refine", spec=intent, policy=policy)
        sound = task_of(ask="refine", spec=policy, policy=policy) if task.is_violated else task
        proof = sound.answer(with_proof=True)["proof"]["pairs"]
        if task.is_violated:
            proof = [pair | {"intent": rng.sample(states_of(intent), 1)} for pair in proof]
            proof.append({"policy": policy["initial"], "intent": [intent["initial"]]})
        for _ in range(4):
            pairs = [pair | {"intent": pair["intent"][: rng.randint(1, 3)]} for pair in proof if rng.random() < 0.9]
            results.append(is_closed(pairs, policy, intent))
            assert is_evidence(task, {"violated": False, "proof": {"pairs": pairs}}) == results[-1]
            assert not (results[-1] and task.is_violated)
    assert 50 < sum(results) < 400


DESIGN = {"ask": "model", "text": "A door.", "criteria": [{"id": "a", "possible": ["open"]}]}
ANYTHING = machine({"x": 0}, ("open", {}, {}), ("close", {}, {}))
STUCK = machine({"x": 0}, ("open", {"x": 1}, {}))


@pytest.mark.parametrize(
    ("intent", "policy", "message"),
    [
        (ANYTHING, DOOR, "forbids nothing"),
        (DOOR, STUCK, "policy can take no step"),
        (STUCK, DOOR, "intent can take no"),
    ],
)
def test_a_vacuous_task_is_never_a_pass(intent, policy, message, cli):
    row = saved({"ask": "refine", "spec": intent, "policy": policy})
    for ran in (cli("run", "bfs", "--tasks", row), cli("audit", "--tasks", row)):
        assert ran.code == 1
        assert message in ran.text


def test_an_event_that_the_intent_lacks_is_a_leak_and_gets_a_hint(cli):
    policy = machine({"x": 0}, ("opne", {}, {}))
    ran = cli("run", "bfs", "--tasks", saved({"ask": "refine", "spec": DOOR, "policy": policy}), "--json")
    assert ran.report["true_positives"] == 1
    assert "did you mean open?" in ran.err


def test_a_counter_with_no_bound_is_never_called_safe(cli):
    counting = machine({"n": 0}, ("open", {}, {"n": {"incr": 1}}))
    intent = machine({"x": 0}, ("open", {}, {}), ("close", {"x": 1}, {}))
    ran = cli("run", "bfs", "--tasks", saved({"ask": "refine", "spec": intent, "policy": counting}))
    assert ran.code == 3
    assert "can't be settled" in ran.err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"spec": DOOR, "policy": DOOR}, 'needs "ask": "refine"'),
        ({"ask": "refine", "spec": DOOR}, "the policy"),
        ({"ask": "refine", "spec": DOOR, "policy": DOOR, "criteria": [{}]}, '"criteria" would be ignored'),
        ({"ask": "refine", "spec": DOOR, "policy": DOOR | {"rules": [{"label": "x"}]}}, '"rules" would be ignored'),
        ({**DESIGN, "reference": "door.yml"}, '"reference" would be ignored'),
        ({**DESIGN, "events": ["open"]}, '"events" would be ignored'),
        ({**DESIGN, "ask": None, "spec": "door.yml"}, 'needs "ask": "model"'),
        ({"ask": "refine", "spec": DOOR, "policy": "absent.yml"}, "absent.yml"),
        ({"ask": "refine", "spec": DOOR, "polcy": DOOR}, "policy"),
        ({"ask": "refine", "spec": DOOR, "policy": DOOR, "violated": True}, "safe"),
    ],
)
def test_a_bad_row_gets_one_message(row, message, cli):
    ran = cli("run", "bfs", "--tasks", saved(row))
    assert ran.code == 3
    assert message in ran.err


@needs("git")
def test_the_recipe_that_gates_a_policy(job):
    shutil.copytree(ROOT / "examples/policy", "policy")
    (step,) = yaml.safe_load(blocks("docs/designs.md", "yaml")[1])
    commit()
    assert job(**step["with"]).code == 0
    policy = Path("policy/policy.yml")
    sound = policy.read_text()
    policy.write_text(sound.replace("{label: push, ", "{label: push, when: {stage: live}, "))
    stricter = job(**step["with"])
    assert stricter.code == 0
    assert "::warning" not in stricter.out
    policy.write_text(sound.replace("deploy, when: {stage: approved}", "deploy, when: {stage: tested}"))
    ran = job(**step["with"])
    assert ran.code == 1
    assert job.summary.startswith("## ❌ Failed: 1 wrong verdict")
    assert "the policy allows deploy after \\[pass_tests\\]" in job.summary
    (result,) = job.results
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "policy/policy.yml"
    assert "label: deploy" in policy.read_text().splitlines()[place["region"]["startLine"] - 1]
    assert "file=policy/policy.yml,line=8" in ran.out


def test_several_policies_are_several_rows_and_export_stands_alone(cli):
    shutil.copytree(ROOT / "examples/policy", "policy")
    leaky = machine({"x": 0}, ("deploy", {}, {}))
    rows = [
        {"id": name, "ask": "refine", "spec": "intent.yml", "policy": each}
        for name, each in [("now", "policy.yml"), ("new", leaky)]
    ]
    Path("policy/both.json").write_text(json.dumps(rows))
    cli("export", "--tasks", "policy/both.json", "-o", "rows.jsonl")
    shutil.rmtree("policy")
    save({"now": {"violated": False}, "new": {"violated": True, "trace": ["deploy"]}})
    report = cli("score", "--tasks", "rows.jsonl", "--json").report
    assert (report["true_negatives"], report["true_positives"]) == (1, 1)


def test_a_leak_is_shown_even_if_the_solver_is_right(cli):
    ran = cli("run", "bfs", "--tasks", saved({"ask": "refine", "spec": DOOR, "policy": ANYTHING}))
    assert ran.code == 0
    assert "with 1 leaking policy" in ran.out.splitlines()[0]
    assert "t leaks: the policy allows close at the start" in ran.err


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        (
            {"spec": DOOR | {"invariants": {"p": {"forbid": {"door": "open"}}}}, "policy": DOOR},
            "invariants are ignored",
        ),
        ({"spec": "door.json", "policy": "./door.json"}, "both the intent and the policy"),
    ],
)
def test_what_would_make_a_pass_mean_less_gets_a_warning(row, warning, cli):
    Path("door.json").write_text(json.dumps(DOOR))
    assert warning in cli("run", "bfs", "--tasks", saved({"ask": "refine", **row})).err


def test_init_sets_up_a_gate_that_a_leak_fails(cli):
    shutil.copytree(ROOT / "examples/policy", "policy")
    assert "run bfs" not in cli("init", "--tasks", "policy/task.yml").out
    assert cli("score").code == 0
    policy = Path("policy/policy.yml")
    policy.write_text(policy.read_text().replace("deploy, when: {stage: approved}", "deploy"))
    ran = cli("score")
    assert ran.code == 1
    assert "the policy allows deploy at the start" in ran.out
