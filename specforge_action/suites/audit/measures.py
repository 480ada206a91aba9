"""The figures that `audit` reports."""

import random
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate, groupby
from statistics import median
from typing import Any

from ...basics.limits import SEARCH_STATES
from ...basics.means import balanced_mean
from ...basics.progress import Progress
from ...kinds.machine.model import Machine
from ...kinds.machine.search.packed import PackedMachine, StateSpace
from ...kinds.machine.structure import fingerprint
from ...system import parallel
from ..public_task import PublicTask as Task
from .catalogue import CATALOGUE, CORRECT, PLAIN
from .counts import counts

WALKS, WALK_STEPS = 20, 50
_WIDE = 20  # fields
TECHNIQUE_STATES = 400_000


def _balanced(tasks: Sequence[Task], credited: Sequence[bool]) -> float:
    return balanced_mean((task.is_violated, right) for task, right in zip(tasks, credited, strict=True))


def walks_find_violation(machine: Machine, seed: str) -> bool:
    packed, stream = PackedMachine(machine), random.Random(seed.encode(errors="surrogatepass"))
    seen = {packed.initial}
    for _ in range(WALKS):
        state = packed.initial
        for _ in range(WALK_STEPS):
            state = stream.choice(packed.successors(state) or [state])
            seen.add(state)
    return any(machine.is_bad(packed.unpack(state)) for state in seen)


def _best_rule(rows: list[tuple[dict[str, float], bool]]) -> tuple[str, float, bool]:
    """The count, the cut and the side that best tell these rows' labels."""
    violated = sum(label for _, label in rows)
    weight = {True: 1 / max(1, violated), False: -1 / max(1, len(rows) - violated)}
    best = (0.0, "none", 0.0, True)
    for name in rows[0][0]:
        lead = 0.0
        for value, group in groupby(sorted((row[name], label) for row, label in rows), key=lambda pair: pair[0]):
            lead += sum(weight[label] for _, label in group)
            if abs(lead) > best[0] + 1e-9:
                best = (abs(lead), name, value, lead > 0)
    return best[1:]


def best_single_count(tasks: Sequence[Task]) -> dict[str, Any] | None:
    """Chosen on each half and scored on the other: among so many counts, one always fits its own tasks by luck."""
    if min(sum(task.is_violated is label for task in tasks) for label in (True, False)) < 2:
        return None
    ordered = sorted(tasks, key=lambda task: task.is_violated)
    rows = [(counts(task.machine), task.is_violated) for task in ordered]
    rules = [_best_rule(rows[1::2]), _best_rule(rows[::2])]
    right = []
    for index, (row, label) in enumerate(rows):
        name, cut, low_is_violated = rules[index % 2]
        right.append(((row.get(name, 0) <= cut) == low_is_violated) == label)
    return {"count": _best_rule(rows)[0], "balanced_accuracy": _balanced(ordered, right)}


def _spread(values: Sequence[int]) -> dict[str, float] | None:
    return {"min": min(values), "median": median(values), "max": max(values)} if values else None


def _within_budget(tasks: Sequence[Task]) -> list[Task]:
    """The smallest tasks. A reduction written in Python takes too long on all of a hard set."""
    ordered = sorted(tasks, key=lambda task: task.reachable_states or SEARCH_STATES)
    spent = accumulate(task.reachable_states or SEARCH_STATES for task in ordered)
    return [task for task, total in zip(ordered, spent, strict=True) if total <= TECHNIQUE_STATES]


def _survives(tasks: Sequence[Task], smallest: Sequence[Task], number: int) -> bool:
    return all(map(CATALOGUE[number].earns_credit, tasks if number < len(PLAIN) else smallest))


def _is_settled(task: Task) -> bool:
    if task.reachable_states is not None and task.reachable_states < SEARCH_STATES:
        return True
    return StateSpace(task.machine, SEARCH_STATES).exhaustive or (task.is_violated and CORRECT.earns_credit(task))


def broken_solvers(tasks: Sequence[Task], progress: Progress) -> dict[str, Any]:
    """Only tasks that the solver gets right without a bug can show a bug."""
    workers = parallel.cores() if sum(task.reachable_states or SEARCH_STATES for task in tasks) > 20_000 else 1
    checks = progress(parallel.ordered_map(_is_settled, tasks, workers), len(tasks), "Searching tasks")
    usable = [task for task, settled in zip(tasks, checks, strict=True) if settled]
    # Most bugs then show at once. On a wide task, a misread guard can open countless states.
    usable.sort(key=lambda task: (not task.is_violated, len(task.machine.fields) > _WIDE, task.reachable_states or 0))
    violated = [task for task in usable if task.is_violated]
    smallest = _within_budget(violated) + _within_budget(usable[len(violated) :])
    fates = parallel.ordered_map(partial(_survives, usable, smallest), range(len(CATALOGUE)), workers) if usable else ()
    survivors = [
        CATALOGUE[at].bug for at, alive in enumerate(progress(fates, len(CATALOGUE), "Broken solvers")) if alive
    ]
    return {
        "total": len(CATALOGUE),
        "tasks_used": len(usable),
        "tasks_used_for_techniques": len(smallest),
        "survivors": survivors if usable else None,
    }


def audit(tasks: Sequence[Task], other_seed: Sequence[Task] | None, progress: Progress) -> dict[str, Any]:
    print_of = cache(fingerprint)
    prints = [print_of(task.machine) for task in tasks]
    distinct = list({task.machine: task for task in tasks}.values())
    violated = [task for task in tasks if task.is_violated]
    found = {task.id for task in violated if walks_find_violation(task.machine, task.id)}
    table = None
    if other_seed is not None:
        known = {print_of(task.machine) for task in other_seed}
        table = {
            "tasks_found": sum(each in known for each in prints),
            "balanced_accuracy": _balanced(
                tasks, [p in known or not t.is_violated for t, p in zip(tasks, prints, strict=True)]
            ),
        }
    return {
        "n_tasks": len(tasks),
        "n_violated": len(violated),
        "distinct_machines": len(set(prints)),
        "lookup_table": table,
        "random_walks": {
            "violations_found": len(found),
            "balanced_accuracy": _balanced(tasks, [task.id in found or not task.is_violated for task in tasks]),
        },
        "best_single_count": best_single_count(tasks),
        "counterexample_steps": _spread([task.counterexample_length or 0 for task in violated]),
        "reachable_states": _spread([task.reachable_states for task in tasks if task.reachable_states]),
        "fields": _spread([len(task.machine.fields) for task in tasks]),
        "rules": _spread([len(task.machine.rules) for task in tasks]),
        "broken_solvers": broken_solvers(distinct, progress),
    }
