"""How good the suites are. These take some minutes each."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from specforge_action import Task, generate
from specforge_action.basics.progress import silently
from specforge_action.kinds.machine.search.settle import settle
from specforge_action.kinds.machine.structure import fingerprint
from specforge_action.suites import DIFFICULTIES
from specforge_action.suites.audit import measures
from specforge_action.suites.audit.counts import counts
from specforge_action.system.parallel import cores, ordered_map

from .measure import PRODUCT, last_output, process


def _forest(tasks: Sequence[Task]) -> float:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import cross_val_score

    rows, labels = [list(counts(task.machine).values()) for task in tasks], [task.is_violated for task in tasks]
    forest = RandomForestClassifier(300, min_samples_leaf=2, random_state=0, n_jobs=-1)
    return float(cross_val_score(forest, rows, labels, cv=5, scoring="balanced_accuracy").mean())


def quality() -> Iterator[str]:
    for suite, difficulty in [("classic", "hard"), *(("fresh-v1", each) for each in DIFFICULTIES)]:
        tasks, following = (generate(2000, seed=seed, suite=suite, difficulty=difficulty) for seed in (1, 2))
        known, violated = {fingerprint(task.machine) for task in tasks}, [task for task in tasks if task.is_violated]
        best = measures.best_single_count(tasks) or {}
        found = {
            "distinct": len(known),
            "in the next seed": sum(fingerprint(task.machine) in known for task in following),
            "forest": round(_forest(tasks), 3),
            "best count": round(best["balanced_accuracy"], 3),
            "walks find": sum(measures.walks_find_violation(task.machine, task.id) for task in violated)
            / len(violated),
            "median steps": median(task.counterexample_length or 0 for task in violated),
            "most steps": max(task.counterexample_length or 0 for task in violated),
            "median states": median(task.reachable_states or 0 for task in tasks),
            "most states": max(task.reachable_states or 0 for task in tasks),
        }
        yield f"{suite}, {difficulty}, n = 2,000: {found}"


def _verdict(task: Task) -> bool | None:
    return settle(task.machine).violated


def broken_solvers() -> Iterator[str]:
    sets = [("classic", "hard", 1), ("fresh-v1", "easy", 1), ("fresh-v1", "medium", 1)]
    for suite, difficulty, seed in [*sets, *(("fresh-v1", "hard", seed) for seed in range(1, 6))]:
        tasks = generate(100, seed=seed, suite=suite, difficulty=difficulty)
        found = measures.broken_solvers(tasks, silently)
        verdicts = ordered_map(_verdict, tasks, cores())
        agreed = sum(task.is_violated is verdict for task, verdict in zip(tasks, verdicts, strict=True))
        survivors = f"{len(found['survivors'])} of {found['total']} survive"
        yield f"{suite}, {difficulty}, seed {seed}, n = 100: {survivors}; minicheck agrees with {agreed} labels"


def corners_quality() -> Iterator[str]:
    first = {fingerprint(task.machine) for task in generate(300, seed=0, suite="corners-v1")}
    for seed in range(1, 6):
        tasks = generate(300, seed=seed, suite="corners-v1")
        found, again = measures.broken_solvers(tasks, silently), sum(fingerprint(t.machine) in first for t in tasks)
        yield f"seed {seed}: {len(found['survivors'])} of {found['total']} survive; {again} tasks are in seed 0 too"
    for solver in (["abc", "--require-proofs"], ["spin"]):
        process(
            [*PRODUCT, "run", *solver, "--suite", "corners-v1", "--n", 300, "--timeout", 5, "--jobs", cores(), "--json"]
        )
        report = json.loads(last_output())
        lost = Counter((row["shape"], row["outcome"]) for row in report["per_task"] if not row["credited"])
        yield f"{solver[0]} loses {lost.total()} of 300: {dict(lost)}"


def checkers() -> Iterator[str]:
    for difficulty in DIFFICULTIES:
        for solver in (["bfs", "--require-proofs"], ["spin", "--memory", "4G"], ["abc", "--require-proofs"]):
            chosen = ["--suite", "fresh-v1", "--difficulty", difficulty, "--n", 50, "--seed", 1]
            process([*PRODUCT, "run", *solver, *chosen, "--timeout", 5, "--jobs", cores(), "--json"])
            report = json.loads(last_output())
            each = f"{report['solver']['total_seconds'] / 50:.2f} s a task"
            wrong = report["n_tasks"] - report["true_positives"] - report["true_negatives"] - report["unanswered"]
            yield f"{difficulty}, {' '.join(solver)}: {report['balanced_accuracy']:.3f}, {each}, {wrong} wrong"
