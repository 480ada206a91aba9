"""How quick and how good `stories-v1` is."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from specforge_action import Task, generate
from specforge_action.kinds.answer import Answer
from specforge_action.kinds.machine.model import Machine
from specforge_action.kinds.story.kind import STORY
from specforge_action.kinds.story.model import Question
from specforge_action.suites import ASKS, DIFFICULTIES, STORIES
from specforge_action.suites.audit.counts import counts

from .measure import PRODUCT, process

_ROUNDS = 12
_UNTUNED_SEED = 7
_VERDICT_VIEWS = ("table", "prose", "code")


def _scoring_seconds(seed: int, suite: str, ask: str) -> float:
    tasks = generate(100, seed=seed, suite=suite, ask=ask)
    Path("answers.json").write_text(json.dumps({task.id: task.answer() for task in tasks}))
    chosen = ["--suite", suite, "--ask", ask, "--seed", seed, "--n", 100, "--min-balanced-accuracy", 1]
    return process([*PRODUCT, "score", "answers.json", *chosen, "--json"], 2, codes=[0]).seconds


def speed() -> Iterator[str]:
    """Seed by seed, so that a busy moment falls on every kind alike."""
    kinds = [("fresh-v1", "verdict"), *((STORIES.name, ask) for ask in ASKS)]
    fresh, *ours = map(sum, zip(*([_scoring_seconds(seed, *kind) for kind in kinds] for seed in range(5)), strict=True))
    for ask, seconds in zip(ASKS, ours, strict=True):
        yield f"generating and scoring 100 medium tasks, ask {ask}: {seconds / fresh:.2f} of fresh-v1 (target: 1)"


def graph_print(machine: Machine) -> int:
    """Of the bare state graph: no names, values or property. Isomorphic graphs always get the same one."""
    number, states, successors = {machine.initial: 0}, [machine.initial], []
    for state in states:
        reached = [after for _, after in machine.successors(state)]
        for after in reached:
            if number.setdefault(after, len(states)) == len(states):
                states.append(after)
        successors.append([number[after] for after in reached])
    colours = [int(index == 0) for index in range(len(states))]
    for _ in range(_ROUNDS):
        colours = [hash((own, *sorted(colours[at] for at in to))) for own, to in zip(colours, successors, strict=True)]
    return hash((colours[0], *sorted(colours)))


def _counts(task: Task) -> list[float]:
    model = task.frozen().model
    machines = [model.intent, model.policy] if task.policy else [task.machine]
    return [number for machine in machines for number in counts(machine).values()]


def _guessing(tasks: Sequence[Task], longest_phrase: int) -> dict[str, float]:
    from scipy.sparse import csr_matrix, hstack
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.preprocessing import MaxAbsScaler

    texts = [task.story.text if task.story else "" for task in tasks]
    words = CountVectorizer(token_pattern="[a-z0-9]+", ngram_range=(1, longest_phrase), min_df=5).fit_transform(texts)
    sizes = [[*_counts(task), len(text)] for task, text in zip(tasks, texts, strict=True)]
    rows, labels = MaxAbsScaler().fit_transform(hstack([words, csr_matrix(sizes)])), [t.is_violated for t in tasks]
    models: dict[str, Any] = {
        "forest": RandomForestClassifier(300, min_samples_leaf=2, random_state=0, n_jobs=-1),
        "linear": LogisticRegression(max_iter=2000),
    }
    return {
        name: round(float(cross_val_score(model, rows, labels, cv=5, scoring="balanced_accuracy").mean()), 3)
        for name, model in models.items()
    }


def quality() -> Iterator[str]:
    for difficulty in DIFFICULTIES[:3]:
        tasks = generate(2000, seed=_UNTUNED_SEED, suite=STORIES.name, difficulty=difficulty)
        steps = Counter(task.counterexample_length for task in tasks if task.counterexample_length)
        graphs, states = (
            len({graph_print(task.machine) for task in tasks}),
            median(t.reachable_states or 0 for t in tasks),
        )
        yield f"{difficulty}, n = 2,000: {graphs:,} state graphs; a median of {states:g} states"
        yield f"  counterexamples by length: {dict(sorted(steps.items()))}"
    for difficulty, view in [("easy", "prose"), *(("medium", view) for view in _VERDICT_VIEWS)]:
        tasks = generate(2000, seed=_UNTUNED_SEED, suite=STORIES.name, difficulty=difficulty, view=view)
        yield f"{difficulty}, {view}: counts and words {_guessing(tasks, 1)}; with pairs of words {_guessing(tasks, 2)}"


def policies() -> Iterator[str]:
    for view in _VERDICT_VIEWS:
        tasks = generate(2000, seed=_UNTUNED_SEED, suite=STORIES.name, view=view, ask="refine")
        yield f"medium, {view}: counts and words {_guessing(tasks, 1)}; with pairs of words {_guessing(tasks, 2)}"


def _added_conditions(task: Task) -> Iterator[dict[str, Any]]:
    rules = task.spec["transitions"]
    for index, rule in enumerate(rules):
        for at, field in enumerate(task.machine.fields):
            values = (0, 1) if at in task.machine.counters else task.machine.domains[at]
            for value in values if field not in rule["when"] else ():
                edited = rule | {"when": rule["when"] | {field: value}}
                yield task.spec | {"transitions": [*rules[:index], edited, *rules[index + 1 :]]}


def repairs() -> Iterator[str]:
    """Of all the ways to add one condition, what becomes of those that make the machine safe."""
    causes, tasks, with_another = Counter[str](), generate(100, seed=1, suite=STORIES.name, ask="repair"), 0
    for task in tasks:
        assert task.story and task.story.keep
        keep = {**task.story.keep, "runs": task.story.keep["runs"][: task.story.keep["stated"]]}
        stated = Question(task.story._replace(keep=keep), task.machine)
        found = Counter[str]()
        for spec in _added_conditions(task):
            check = STORY.check(stated, Answer(None, spec=spec), False)
            if check and check.valid:
                whole = task.frozen().check(Answer(None, spec=spec), False)
                found[
                    "ours" if spec == task.repaired else "credited" if whole and whole.valid else "an unlisted run"
                ] += 1
            elif check and check.cause != "the machine is still unsafe":
                found[check.cause] += 1
        causes += found
        with_another += found["credited"] > 0
    yield f"{dict(causes)}; {with_another} of {len(tasks)} tasks have such a repair that isn't ours"
