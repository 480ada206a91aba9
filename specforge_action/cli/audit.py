"""The `audit` command."""

import json
from collections.abc import Iterator
from typing import Any

from ..basics.errors import EXIT_GATE_FAILED, EXIT_PASSED, Notice
from ..basics.text import for_log, json_for_log
from ..kinds.uses import Use, require
from ..pipeline.publish import announce
from ..pipeline.select_tasks import request_for, select_tasks
from ..report.lint import lint_lines, lint_rows
from ..report.terminal import text_table
from ..settings.definitions import Settings
from ..suites import SUITES
from ..suites.audit.measures import WALK_STEPS, WALKS, audit
from ..suites.public_task import PublicTask
from ..system import console
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings = invocation.settings
    task_set, notices, _ = select_tasks(settings)
    require(task_set.tasks, Use.AUDIT)
    linted = {task.id: remarks for task in task_set.tasks if (remarks := task.kind.lint(task.model)) is not None}
    measured = [task for task in task_set.tasks if task.id not in linted]
    if not all(task.allows(Use.SEARCH) for task in measured):
        notices.append(Notice("notice", "These measures are of deciding the machines, not of reading or writing them."))
    remarks = [remark for own in linted.values() for remark in own]
    listed = {remark.notice() for remark in remarks}
    announce(invocation.runner, [notice for notice in notices if notice not in listed])
    found = audit(list(map(PublicTask.of, measured)), _another_seed(settings), console.progress) if measured else {}
    if invocation.as_json:
        report = {"task_set": task_set.identity(), **found, **({"lint": lint_rows(linted)} if linted else {})}
        console.out(json_for_log(json.dumps(report, indent=2)))
    else:
        lines = [f"Audit of {task_set.describe()}", *(_measures(found) if found else ()), *lint_lines(linted)]
        console.out("\n".join(map(for_log, lines)))
    return EXIT_GATE_FAILED if any(remark.level == "error" for remark in remarks) else EXIT_PASSED


def _measures(found: dict[str, Any]) -> Iterator[str]:
    yield from ("", *text_table(("measure", "result"), _rows(found), left=2))
    if survivors := found["broken_solvers"]["survivors"]:
        yield from ("", "Broken solvers that still score 1.000:", *(f"- {bug}" for bug in survivors))


def _another_seed(settings: Settings) -> list[PublicTask] | None:
    if settings.tasks:
        return None
    generator = SUITES[settings.suite].generator()
    return generator.generate(generator.unrelated(request_for(settings)))


def _spread(values: dict[str, float] | None) -> str:
    return "not counted" if values is None else f"median {values['median']:,g} ({values['min']:,} to {values['max']:,})"


def _rows(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    table, walks, best, broken = (
        found[key] for key in ("lookup_table", "random_walks", "best_single_count", "broken_solvers")
    )
    yield "distinct machines", f"{found['distinct_machines']:,} of {found['n_tasks']:,}"
    yield (
        "lookup table from another seed",
        f"scores {table['balanced_accuracy']:.3f}; holds {table['tasks_found']:,} of the tasks"
        if table
        else "needs a suite",
    )
    yield (
        f"{WALKS} random walks of {WALK_STEPS} steps",
        f"score {walks['balanced_accuracy']:.3f}; "
        f"find {walks['violations_found']:,} of {found['n_violated']:,} violations",
    )
    yield (
        "guessing from one count (0.5 is chance)",
        f"scores {best['balanced_accuracy']:.3f}, by {best['count']}" if best else "too few tasks",
    )
    for key in ("counterexample_steps", "reachable_states", "fields", "rules"):
        yield key.replace("_", " "), _spread(found[key])
    survivors = broken["survivors"]
    unmeasured = "not measured: a correct breadth-first solver settles no task"
    if survivors is not None and broken["tasks_used_for_techniques"] < broken["tasks_used"]:
        yield "tasks tried beyond plain search", f"the smallest {broken['tasks_used_for_techniques']:,}"
    yield "broken solvers that survive", unmeasured if survivors is None else f"{len(survivors)} of {broken['total']}"
