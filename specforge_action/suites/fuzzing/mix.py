"""Mixes the suite's own tasks, edits of those and of kept tasks, and tiny machines, into one endless stream."""

import itertools
from collections.abc import Iterator, Sequence
from random import Random

from ...kinds.machine.kind import MACHINE
from ...kinds.machine.model import Machine
from ...task import Task
from . import drafts
from .drafts import Draft, Values
from .edits import edited
from .labels import Searched

_FAMILIES = {
    "tiny": drafts.tiny,
    "race": drafts.race,
    "alike_actors": drafts.alike_actors,
    "nearly_inductive": drafts.nearly_inductive,
}
_ORDER = ("race", "alike_actors", "tiny", "race", "alike_actors", "nearly_inductive", "tiny")
_TINY_STATES, _EDITED_STATES, _EDITED_RULES = 120, 400, 40
# One of the suite's tasks finds the most, but costs ten tiny ones. So a slow solver, which gets no further than the
# first round, is given many of them, and a quick one few.
_FIRST_ROUND, _MACHINES_A_TURN = 270, 14
_GOALS = 3


def fuzzed(seed: str, suite: Iterator[Task], kept: Sequence[Task]) -> Iterator[Task]:
    rng, families = Random(seed), itertools.cycle(_ORDER)
    parents = [task.model for task in kept if task.kind is MACHINE and _is_small(task)]
    yield from kept
    for turn, task in enumerate(suite):
        yield task
        is_early = turn < _FIRST_ROUND
        others = _edits_of(rng, task.model) if _is_small(task) else []
        others += _edits_of(rng, rng.choice(parents)) if parents else []
        for family in itertools.islice(families, 1 if is_early else _MACHINES_A_TURN):
            others += _tiny_tasks(rng, family)
        yield from rng.sample(others, min(2, len(others))) if is_early else others


def _is_small(task: Task) -> bool:
    return len(task.model.rules) <= _EDITED_RULES and (task.key.states or 0) <= _EDITED_STATES


def _edits_of(rng: Random, parent: Machine) -> list[Task]:
    rules = parent.spec["transitions"]
    for _ in range(rng.choice((1, 1, 2, 3))):
        rules = edited(rng, parent.spec["initial"], rules)
    searched = Searched(Machine(parent.spec | {"transitions": rules}, parent.property_name), _EDITED_STATES)
    conditions = [None, *(_condition(rng, searched) for _ in range(_GOALS))]
    return list(filter(None, (searched.task("edited", each) for each in conditions)))


def _searched(initial: Values, rules: list[drafts.Rule], goal: Values) -> Searched:
    transitions = [{"label": f"r{number}", **rule} for number, rule in enumerate(rules, 1)]
    spec = {
        "fields": list(initial),
        "initial": initial,
        "transitions": transitions,
        "invariants": {"p": {"forbid": goal}},
    }
    return Searched(Machine(spec, "p"), _TINY_STATES)


def _condition(rng: Random, searched: Searched) -> dict[str, Values]:
    machine = searched.machine
    fields = searched.moving_fields if rng.random() < 0.9 else machine.fields
    names = rng.sample(fields, min(rng.choice((1, 1, 2, 2, 2, 3)), len(fields)))
    if rng.random() < 0.15:
        return {"require": {name: machine.spec["initial"][name] for name in names}}
    return {"forbid": searched.goal_on(rng, names)}


def _tiny_tasks(rng: Random, family: str) -> list[Task]:
    draft = _FAMILIES[family](rng)
    if rng.random() < (0.5 if draft.mirrors else 0.3):
        draft = draft._replace(rules=edited(rng, draft.initial, draft.rules))
    if rng.random() < 0.2:
        draft = drafts.beside_another(rng, draft)
    if rng.random() < 0.15:
        draft = drafts.padded(rng, draft)
    searched = _searched(draft.initial, draft.rules, draft.goal or draft.initial)
    if not searched.is_whole or len(searched.states) < 2:
        return []
    if draft.mirrors:
        tasks = [_watching_each_actor(rng, draft, searched).task(family)]
        tasks += [searched.task(family, {"forbid": goal}) for goal in _goals_alike_for_all(rng, draft, searched)]
    else:
        conditions = [None] if draft.goal else [_condition(rng, searched) for _ in range(_GOALS)]
        tasks = [searched.task(family, each) for each in conditions]
        if rng.random() < 0.3:
            tasks.append(_watching_each_actor(rng, draft, searched).task(family))
    return list({task.id: task for task in tasks if task}.values())


def _watching_each_actor(rng: Random, draft: Draft, searched: Searched) -> Searched:
    """With a rule for each actor that raises an alarm, so that the property itself names no actor's field."""
    mirrors = draft.mirrors or ({name: name for name in searched.moving_fields},)
    names = [name for name in mirrors[0] if rng.random() < 0.75] or list(mirrors[0])
    actor = rng.choice(mirrors)
    seen = searched.goal_on(rng, [actor[name] for name in names])
    watch = {"when": {name: seen[actor[name]] for name in names}, "set": {"alarm": 1}}
    watchers = [drafts.renamed(watch, mirror) for mirror in mirrors]
    return _searched(draft.initial | {"alarm": 0}, draft.rules + watchers, {"alarm": 1})


def _goals_alike_for_all(rng: Random, draft: Draft, searched: Searched) -> Iterator[Values]:
    """A checker looks for symmetry only where the property has it too."""
    if shared := [name for name in draft.mirrors[0] if draft.mirrors[1][name] == name]:
        yield searched.goal_on(rng, shared)
    goal = searched.goal_on(rng, rng.sample(list(draft.mirrors[0]), rng.randint(1, min(2, len(draft.mirrors[0])))))
    yield {mirror[name]: value for mirror in draft.mirrors for name, value in goal.items()}
    yield searched.goal_on(rng, rng.sample(list(draft.initial), 2))
