"""What can be earned on `stories-v1` with no search: labels from cores, and repairs from fixed recipes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from specforge_action import Task, generate
from specforge_action.basics.means import balanced_mean
from specforge_action.export.splits import split_tasks
from specforge_action.kinds.answer import Answer
from specforge_action.kinds.machine.model import Spec
from specforge_action.kinds.story.core import core_of, nameless, parts_of, things_of
from specforge_action.scoring.shortcuts import RECIPES_SHARE
from specforge_action.suites import DIFFICULTIES, STORIES

_SEED, _TRAINING, _TESTS, _REPAIRS = 7, 1600, 400, 200


def _steps(task: Task) -> list[str]:
    """What each named step does with the protocol's fields."""
    return [repr(_step(task, rule)) for rule in task.spec["transitions"]]


def _step(task: Task, rule: Spec) -> tuple[str, tuple[tuple[str, str, str], ...]]:
    machine, things = task.machine, things_of(task.machine)[1]
    terms = [(key, name, value) for key in ("when", "set") for name, value in rule[key].items() if name in things]
    own = sorted((key, nameless(name, machine, rule), nameless(value, machine, rule)) for key, name, value in terms)
    return f"{task.shape} {nameless(rule['label'], machine, rule)}", tuple(own)


def _guesses(training: Sequence[Task], tests: Sequence[Task]) -> str:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_extraction import DictVectorizer

    def score(guesses: Sequence[bool]) -> float:
        return balanced_mean(
            (task.is_violated, guess == task.is_violated) for task, guess in zip(tests, guesses, strict=True)
        )

    def features(tasks: Sequence[Task]) -> list[dict[str, int]]:
        return [
            {
                **dict.fromkeys(map(repr, core_of(task.machine)), 1),
                **Counter(step for step in _steps(task) if "_it" in step),
            }
            for task in tasks
        ]

    votes: dict[str, Counter[bool]] = {}
    for task in training:
        votes.setdefault(repr(core_of(task.machine)), Counter())[task.is_violated] += 1
    known = [votes.get(repr(core_of(task.machine))) for task in tests]
    looked_up = score([own is None or own[True] > own[False] for own in known])
    columns = DictVectorizer()
    forest = RandomForestClassifier(300, random_state=0)
    forest.fit(columns.fit_transform(features(training)), [task.is_violated for task in training])
    learned = score(forest.predict(columns.transform(features(tests))).tolist())
    share = sum(own is not None for own in known) / len(tests)
    return f"{share:.2f} have a known core; a lookup scores {looked_up:.2f}, and a random forest {learned:.2f}"


def guessing() -> Iterator[str]:
    tasks = generate(_TRAINING + _TESTS, seed=_SEED, suite=STORIES.name)
    yield f"{len({repr(core_of(task.machine)) for task in tasks}):,} cores in {len(tasks):,} medium tasks"
    yield f"a random split: {_guesses(tasks[:_TRAINING], tasks[_TRAINING:])}"
    by_id = {task.id: task for task in tasks}
    splits = {name: [by_id[task.id] for task in own] for name, own in split_tasks([t.frozen() for t in tasks]).items()}
    yield f"a pack's test split: {_guesses(splits['train'], splits['test'])}"
    whole = Counter(task.shape for task in tasks)
    for name, own in splits.items():
        shapes = Counter(task.shape for task in own)
        gap = max(abs(shapes[shape] / len(own) - size / len(tasks)) for shape, size in whole.items())
        violated = sum(task.is_violated for task in own) / len(own)
        yield f"  {name}: {len(own):,} tasks, {violated:.0%} violated; no shape's share is off by more than {gap:.3f}"


def _waiting(task: Task, parts: Sequence[str], fields: Sequence[str]) -> Spec:
    """One step before its forbidden stage, each part waits for the values that the printed runs always show there."""
    assert task.story and task.story.keep
    machine, rules, seen = task.machine, task.spec["transitions"], dict[str, list[dict[str, Any]]]()
    for run in task.story.keep["runs"][: task.story.keep["stated"]]:
        state = machine.initial
        for label in run:
            seen.setdefault(label, []).append(machine.named(state))
            state = machine.rules_by_label[label][0].apply(state)
    forbidden = task.spec["invariants"][task.property]["forbid"]
    before = {
        (part, rule["when"][part]) for part in parts for rule in rules if rule["set"].get(part) == forbidden[part]
    }

    def guarded(rule: Spec) -> Spec:
        if not any(rule["set"].get(part) == stage for part, stage in before):
            return rule
        values = {name: {state[name] for state in seen.get(rule["label"], ())} for name in fields}
        return rule | {"when": {name: own.pop() for name, own in values.items() if len(own) == 1} | rule["when"]}

    return task.spec | {"transitions": list(map(guarded, rules))}


def _named_parts(task: Task) -> list[str]:
    return [part for part in parts_of(task.machine) if part in task.spec["invariants"][task.property]["forbid"]]


def _waiting_for_the_other(task: Task) -> Spec:
    return _waiting(task, _named_parts(task)[:1], _named_parts(task)[1:])


def _waiting_for_usual_values(task: Task) -> Spec:
    return _waiting(task, _named_parts(task), things_of(task.machine)[1])


def _usual_steps(others: Sequence[Task]) -> Callable[[Task], Spec]:
    """Gives each step the terms that a step of its name most often has in other tasks."""
    usual: dict[str, Counter[tuple[tuple[str, str, str], ...]]] = {}
    for name, terms in (_step(task, rule) for task in others for rule in task.spec["transitions"]):
        usual.setdefault(name, Counter())[terms] += 1

    def repaired(task: Task) -> Spec:
        machine, things = task.machine, things_of(task.machine)[1]
        values = [
            *machine.initial,
            *(v for rule in task.spec["transitions"] for key in ("when", "set") for v in rule[key].values()),
        ]

        def as_usual(rule: Spec) -> Spec:
            name, own = _step(task, rule)
            if name not in usual or (terms := usual[name].most_common(1)[0][0]) == own:
                return rule
            fields, spelt = ({nameless(each, machine, rule): each for each in known} for known in (things, values))
            parts = {
                key: {field: v for field, v in rule[key].items() if field not in things} for key in ("when", "set")
            }
            for key, field, value in terms:
                if field in fields:
                    parts[key][fields[field]] = spelt.get(value, value)
            return rule | parts

        return task.spec | {"transitions": list(map(as_usual, task.spec["transitions"]))}

    return repaired


def recipes() -> Iterator[str]:
    for difficulty in DIFFICULTIES[:3]:
        tasks, others = (
            generate(_REPAIRS, seed=seed, suite=STORIES.name, difficulty=difficulty, ask="repair")
            for seed in (_SEED, 1)
        )
        every = {
            "wait for the other part's stage in the printed runs": _waiting_for_the_other,
            "wait for the shared values in the printed runs": _waiting_for_usual_values,
            "give each step its usual terms": _usual_steps(others),
        }
        for name, recipe in every.items():
            checks = (task.frozen().check(Answer(None, spec=recipe(task)), False) for task in tasks)
            share = sum(bool(check and check.valid) for check in checks) / len(tasks)
            yield f"{difficulty}, {name}: {share:.0%} (`compare` warns up to {RECIPES_SHARE:.0%})"
