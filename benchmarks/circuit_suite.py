"""`circuits-v1`, against AIGER checkers whose bugs were planted without sight of it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from specforge_action import generate
from specforge_action.github.runner import Runner
from specforge_action.pipeline.own_solver import built_solver
from specforge_action.pipeline.shrinking import shows_a_bug
from specforge_action.scoring.outcomes import Judgement, judge
from specforge_action.settings.resolve import resolve
from specforge_action.shrink.shrinker import Budget, Shrinker
from specforge_action.submission.answer import read_answer
from specforge_action.system.parallel import cores, ordered_map
from specforge_action.task import Task

from .held_out import build
from .measure import PRODUCT, process

CHECKERS = Path(__file__).with_name("held_out_aiger_checkers")


def generation() -> Iterator[str]:
    corners, ours = (
        process([*PRODUCT, "export", "--blind", "--suite", suite, "--n", 300, "-o", "tasks.jsonl"]).seconds
        for suite in ("corners-v1", "circuits-v1")
    )
    yield f"medium, n = 300: {ours:.1f} s, {ours / corners:.2f} of corners-v1 (target: 1)"


def _smallest_first(seed: int) -> list[Task]:
    tasks = [task.frozen() for task in generate(300, seed=seed, suite="circuits-v1")]
    return sorted(tasks, key=lambda task: (task.key.states or 0) + task.model.variables)


def _judged(program: str, mode: str, task: Task) -> Judgement:
    solver = built_solver(resolve({"format": "aiger"}, "check"), Runner({}), [program, mode, "{}"])
    return judge(task, read_answer(solver.solve(task.problem).entry), False)


def _losses(program: str, tasks: Sequence[Task], bug: str, control: str) -> Iterator[Judgement]:
    """Where the bug earns nothing, and the same checker without it earns credit."""
    for task in tasks:
        if not (judged := _judged(program, bug, task)).credited and _judged(program, control, task).credited:
            yield judged


def _survives(program: str, tasks: Sequence[Task], bug_and_control: tuple[str, str]) -> bool:
    return next(_losses(program, tasks, *bug_and_control), None) is None


def survivors(folder: Path, seed: int) -> str:
    program, bugs = build(folder)
    fates = ordered_map(partial(_survives, program, _smallest_first(seed)), list(bugs.items()), cores())
    alive = [bug for bug, survives in zip(bugs, fates, strict=True) if survives]
    caught = f"{len(bugs) - len(alive)} of {len(bugs)} lose a task"
    return f"{folder.name} set, seed {seed}: {caught} (target: 38); survivors: {', '.join(alive) or 'none'}"


def held_out() -> Iterator[str]:
    for folder in sorted(CHECKERS.iterdir()):
        yield from (survivors(folder, seed) for seed in range(1, 6))


def _shrunk(program: str, tasks: Sequence[Task], bug_and_control: tuple[str, str]) -> tuple[int, int] | None:
    """Of the smallest failure, which `check` would show first: its size at the end, and the calls that it took."""
    failed = next(filter(shows_a_bug, _losses(program, tasks, *bug_and_control)), None)
    if not failed:
        return None
    shrinker = Shrinker(failed, partial(_judged, program, bug_and_control[0]), Budget(10, 1000))
    for _ in shrinker.steps():
        pass
    circuit = shrinker.best.task.model
    return circuit.variables - circuit.inputs, shrinker.calls


def shrinking() -> Iterator[str]:
    tasks = _smallest_first(1)
    for folder in sorted(CHECKERS.iterdir()):
        program, bugs = build(folder)
        shrunk = ordered_map(partial(_shrunk, program, tasks), list(bugs.items()), cores())
        sizes, calls = zip(*filter(None, shrunk), strict=True)
        yield (
            f"{folder.name} set, {len(sizes)} failures: median {median(sizes):g} latches and gates (target: 6) "
            f"in {median(calls):g} calls; at most {max(sizes):,}"
        )
