"""What fixed recipes earn on `ask: complete`. Each reads only the task's table and contract, and does no search."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest.mock import patch

from specforge_action import Task, judge
from specforge_action.kinds.machine.model import Spec
from specforge_action.suites import DIFFICULTIES
from specforge_action.suites.stories_v1 import generate, holes

_SEED, _TASKS, _EXAMPLES = 7, 200, 400
_Recipe = Callable[[Task], list[Spec]]  # gives the missing rules
_RIGHTS = {"when": "reads", "set": "writes"}


def _contract(task: Task) -> Any:
    assert task.story
    return task.story.keep


def _with(task: Task, outline: Spec, **terms: dict[str, Any]) -> Spec:
    """The outline, with those of the terms that the contract allows."""
    allowed = {
        section: {name: value for name, value in own.items() if name in _contract(task)[_RIGHTS[section]]}
        for section, own in terms.items()
    }
    return outline | {section: own | outline[section] for section, own in allowed.items()}


def _forbidden(task: Task) -> list[dict[str, Any]]:
    return [task.spec["invariants"][task.property]["forbid"], *_contract(task)["hazards"]]


def _enters(task: Task, outline: Spec, terms: dict[str, Any]) -> bool:
    part = _contract(task)["part"]
    return part in terms and outline["set"].get(part) == terms[part]


def _outline(task: Task) -> list[Spec]:
    return list(_contract(task)["steps"])


def _waiting_for_the_other(task: Task) -> list[Spec]:
    """The contract forbids it, so it is not passed through `_with`."""

    def guarded(outline: Spec) -> Spec:
        named = [name for terms in _forbidden(task) if _enters(task, outline, terms) for name in terms]
        idle = {name: "idle" for name in named if task.spec["initial"][name] == "idle"}
        return outline | {"when": idle | outline["when"]}

    return list(map(guarded, _outline(task)))


def _waiting_for_shared_values(task: Task) -> list[Spec]:
    """It enters a forbidden stage only on the values that things have at first."""
    return [
        _with(task, step, when=task.spec["initial"])
        if any(_enters(task, step, each) for each in _forbidden(task))
        else step
        for step in _outline(task)
    ]


def _parts(task: Task) -> list[str]:
    return [name for name, start in task.spec["initial"].items() if start == "idle"]


def _renamed(word: Any, names: dict[str, str]) -> Any:
    if not isinstance(word, str):
        return word
    old = next((name for name in names if f"{word}_".startswith(f"{name}_")), None)
    return names[old] + word.removeprefix(old) if old else word


def _mirroring(task: Task) -> list[Spec]:
    """Each step gets the terms of another part's step of the same name, with the two parts exchanged."""
    me, by_label = _contract(task)["part"], {rule["label"]: rule for rule in task.spec["transitions"]}

    def mirrored(outline: Spec) -> Spec:
        for swap in ({me: other, other: me} for other in _parts(task)):
            if rule := by_label.get(_renamed(outline["label"], swap)):
                terms = {key: {_renamed(n, swap): _renamed(v, swap) for n, v in rule[key].items()} for key in _RIGHTS}
                return _with(task, outline, **terms)
        return outline

    return list(map(mirrored, _outline(task)))


def _roles(task: Task, rule: Spec) -> dict[str, str]:
    """The part as "me", the other parts as "other", and the noun that ends the rule's label as "it"."""
    me = _contract(task)["part"]
    return {**dict.fromkeys(_parts(task), "other"), me: "me", rule["label"].rpartition("_")[2]: "it"}


def _deed(task: Task, rule: Spec) -> str:
    return str(rule["label"].removeprefix(_contract(task)["part"]).rpartition("_")[0])


def _usual_terms(examples: Sequence[Task]) -> _Recipe:
    """Each step gets the terms that a step of its name most often has in the references of other tasks."""
    usual: dict[str, Counter[tuple[tuple[str, Any, Any], ...]]] = {}
    for task in examples:
        missing = {step["label"] for step in _outline(task)}
        for rule in (rule for rule in task.answer()["spec"]["transitions"] if rule["label"] in missing):
            roles = _roles(task, rule)
            terms = tuple(
                (
                    section,
                    _renamed(name, roles),
                    tuple(value.items()) if isinstance(value, dict) else _renamed(value, roles),
                )
                for section, right in _RIGHTS.items()
                for name, value in rule[section].items()
                if name in _contract(task)[right]
            )
            usual.setdefault(_deed(task, rule), Counter())[terms] += 1

    def as_usual(task: Task, outline: Spec) -> Spec:
        names = {role: name for name, role in _roles(task, outline).items()}
        terms: dict[str, dict[str, Any]] = {section: {} for section in _RIGHTS}
        for section, name, value in usual.get(_deed(task, outline), Counter([()])).most_common(1)[0][0]:
            terms[section][_renamed(name, names)] = dict(value) if isinstance(value, tuple) else _renamed(value, names)
        return _with(task, outline, **terms)

    return lambda task: [as_usual(task, step) for step in _outline(task)]


def _shares(tasks: Sequence[Task], examples: Sequence[Task]) -> Iterator[tuple[str, float]]:
    every = {
        "the outline alone": _outline,
        "wait until the other part is idle": _waiting_for_the_other,
        "wait for the shared values": _waiting_for_shared_values,
        "give each step its usual terms": _usual_terms(examples),
        "mirror another part": _mirroring,
    }
    for name, recipe in every.items():
        specs = (task.spec | {"transitions": [*task.spec["transitions"], *recipe(task)]} for task in tasks)
        credited = sum(judge(task, {"spec": spec})["credited"] for task, spec in zip(tasks, specs, strict=True))
        yield name, credited / len(tasks)


def _sets(difficulty: str) -> list[list[Task]]:
    return [
        [generate.make_task(str(seed), difficulty, "table", "complete", index) for index in range(n)]
        for n, seed in ((_TASKS, _SEED), (_EXAMPLES, 1))
    ]


def recipes() -> Iterator[str]:
    for difficulty in DIFFICULTIES[:3]:
        for name, share in _shares(*_sets(difficulty)):
            yield f"{difficulty}, {name}: {share:.1%} (target: 5%)"
    # A control, which shows that the recipes can earn something.
    with patch.object(holes, "recipes", return_value=()), patch.object(generate, "disguised", lambda _, own, __: own):
        for name, share in _shares(*_sets("medium")):
            yield f"medium, with no task dropped and nothing renamed, {name}: {share:.1%}"
