"""`programs-v1`: what it costs, whether real checkers agree with it, and what it catches in builds of SPIN."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from specforge_action import generate
from specforge_action.github.runner import Runner
from specforge_action.pipeline.own_solver import built_solver
from specforge_action.scoring.outcomes import Judgement, judge
from specforge_action.settings.resolve import resolve
from specforge_action.shrink.shrinker import Budget, Shrinker
from specforge_action.submission.answer import read_answer
from specforge_action.system.parallel import cores, ordered_map
from specforge_action.task import Task

from .measure import PRODUCT, process

_TASKS = 300
_SEED = os.environ.get("PROGRAMS_SEED", "1")


def generation() -> Iterator[str]:
    cost = process([*PRODUCT, "export", "--blind", "--suite", "programs-v1", "--n", _TASKS, "-o", "tasks.jsonl"])
    yield f"medium, n = {_TASKS}: {cost.seconds / _TASKS:.3f} s of processor time for each program (target: 0.1)"


def _tasks() -> list[Task]:
    return [task.frozen() for task in generate(_TASKS, seed=_SEED, suite="programs-v1")]


def _judged(adapter: str, program: str, task: Task) -> Judgement:
    solver = built_solver(resolve({"adapter": adapter, "timeout": "60"}, "check"), Runner({}), [program])
    return judge(task, read_answer(solver.solve(task.problem).entry), False)


def _failure(adapter: str, program: str, task: Task) -> str:
    judged = _judged(adapter, program, task)
    return "" if judged.credited else judged.outcome.value


def agreement() -> Iterator[str]:
    """TLC is left out unless TLA2TOOLS_JAR names it."""
    tasks = _tasks()
    for adapter, program in (("spin", "spin"), ("rumur", "rumur"), ("tlc", os.environ.get("TLA2TOOLS_JAR"))):
        if program:
            failures = list(ordered_map(partial(_failure, adapter, program), tasks, cores()))
            lost = " ".join(task.id for task, failure in zip(tasks, failures, strict=True) if failure)
            yield f"{adapter}: {failures.count('')} of {len(tasks)}; {dict(Counter(filter(None, failures)))} {lost}"


def _shrunk_lines(tasks: Sequence[Task], build: Path) -> tuple[int, int] | None:
    """Of the smallest task that it loses, with the calls that it took. None if it loses none."""
    ask = partial(_judged, "spin", str(build))
    if not (failed := next((each for each in map(ask, tasks) if not each.credited), None)):
        return None
    shrinker = Shrinker(failed, ask, Budget(60, 300), partial(_judged, "spin", "spin"))
    for _ in shrinker.steps():
        pass
    small = shrinker.best.task
    return len(small.kind.describe(small.model, small.key).lines), shrinker.calls


def planted() -> Iterator[str]:
    """SPIN_BUILDS is the full path of a folder of builds of the installed SPIN, each with one bug."""
    builds, tasks = sorted(Path(os.environ["SPIN_BUILDS"]).iterdir()), sorted(_tasks(), key=lambda task: task.size.rank)
    failures = ordered_map(partial(_failure, "spin", "spin"), tasks, cores())
    earned = [task for task, failure in zip(tasks, failures, strict=True) if not failure]
    results = list(ordered_map(partial(_shrunk_lines, earned), builds, cores()))
    missed = [build.name for build, result in zip(builds, results, strict=True) if not result]
    yield f"{len(builds) - len(missed)} of {len(builds)} lose a task (target: 16 of 20); missed: {', '.join(missed)}"
    lines, calls = zip(*filter(None, results), strict=True)
    yield f"median: {median(lines):g} lines (target: 12) in {median(calls):g} calls: {sorted(lines)}"
