"""Small random machines whose labels repeat, and their runs by brute force."""

import json
from pathlib import Path

import minicheck

from specforge_action.suites.public_task import PublicTask
from specforge_action.taskfiles.reading import read_tasks

EVENTS = ("a", "b", "c")
LONGEST = 6


def random_machine(rng, fields=("x", "y")):
    values = dict(zip(fields, ([0, 1, 2], [True, False]), strict=True))

    def terms(chance):
        return {name: rng.choice(own) for name, own in values.items() if rng.random() < chance}

    rules = [{"label": rng.choice(EVENTS), "when": terms(0.4), "set": terms(0.5)} for _ in range(rng.randint(2, 7))]
    return {"fields": list(fields), "initial": terms(1), "transitions": rules}


def runs_of(spec, longest=LONGEST):
    """Every run of events up to that length, by minicheck, which wants each rule to set something."""
    rules = [rule | {"set": rule.get("set", {}) | {"_": 0}} for rule in spec["transitions"]]
    padded = {"fields": [*spec["fields"], "_"], "initial": spec["initial"] | {"_": 0}, "transitions": rules}
    protocol = minicheck.protocol_from_spec(padded | {"invariants": {"p": {"forbid": {"_": 1}}}})
    paths, runs = {((), protocol.initial)}, {()}
    for _ in range(longest):
        paths = {((*run, label), after) for run, state in paths for label, after in protocol.transitions(state)}
        runs |= {run for run, _ in paths}
    return runs


def saved(row, name="task.json"):
    Path(name).write_text(json.dumps({"id": "t", **row}, indent=1))
    return name


def task_of(**row):
    (task,), _ = read_tasks([("task.json", json.dumps({"id": "t", **row}).encode())])
    return PublicTask.of(task)


def machine(initial, *rules):
    transitions = [{"label": label, "when": when, "set": then} for label, when, then in rules]
    return {"fields": list(initial), "initial": initial, "transitions": transitions}


DOOR = machine(
    {"door": "shut"},
    ("open", {"door": "shut"}, {"door": "open"}),
    ("close", {"door": "open"}, {"door": "shut"}),
)
