"""`check`, `shrink` and `fuzz`, against the example checker and the catalogue of broken solvers."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from specforge_action import generate
from specforge_action.github.runner import Runner
from specforge_action.kinds.machine.search.settle import settle
from specforge_action.pipeline.fuzzing import Fuzzer, small_tasks
from specforge_action.pipeline.own_solver import built_solver
from specforge_action.pipeline.shrinking import most_varied_first, shows_a_bug
from specforge_action.scoring.assess import ScoringPolicy
from specforge_action.scoring.outcomes import Judgement, judge
from specforge_action.settings.resolve import resolve
from specforge_action.shrink.failures import failure_of
from specforge_action.shrink.shrinker import Budget, Shrinker
from specforge_action.sides.paired import Paired
from specforge_action.sides.side import Side
from specforge_action.sides.timing import measure_speed
from specforge_action.solvers.solver import Solved, Solver
from specforge_action.submission.answer import read_answer
from specforge_action.suites.audit.broken.solver import BrokenSolver
from specforge_action.suites.audit.catalogue import CATALOGUE, CONTROLS
from specforge_action.system.parallel import cores, ordered_map
from specforge_action.task import Problem, Task

from .measure import PRODUCT, in_folder, last_output, own_seconds, process

_ROOT = Path(__file__).resolve().parent.parent
_LIMIT = 1.5
_BARE_STARTS = """
import subprocess, sys
for _ in range(int(sys.argv[2])):
    subprocess.run("history/mc", input=sys.argv[1].encode(), capture_output=True)
"""


def _corners(seed: int) -> list[Task]:
    return [task.frozen() for task in generate(300, seed=seed, suite="corners-v1")]


def _history() -> None:
    if not os.path.exists("history"):
        subprocess.run(["bash", _ROOT / ".ci/example-history", "history"], check=True)
        subprocess.run(["make", "-sC", "history"], check=True)


def own_time() -> Iterator[str]:
    _history()
    with in_folder("history"):
        flags = [
            "--build",
            "make",
            "--solver",
            "./mc",
            "--baseline",
            "git:HEAD",
            "--seed",
            1,
            "--report-file",
            "../r.json",
        ]
        own = min(own_seconds(["check", *flags]) for _ in range(3))
    speed = json.loads(Path("r.json").read_text())["speed"]
    solvers = speed["base_seconds"] + speed["head_seconds"]
    yield f"check's own time: {own:.2f} s, {own / solvers:.2f} times that of both solvers together"


def fuzzing_cost() -> Iterator[str]:
    """A bare start is the processor time of starting the checker on a tiny task and reading its answer."""
    _history()
    task = json.dumps(min(_corners(1), key=lambda task: task.key.states or 99).problem.blind_row())
    many, none = (process([sys.executable, "-c", _BARE_STARTS, task, starts], 3).seconds for starts in (3000, 0))
    bare = (many - none) / 3000
    whole = process(
        [*PRODUCT, "fuzz", "--seconds", 20, "--seed", 1, "-o", "kept", "--", "history/mc"], codes=[0]
    ).seconds
    tasks = int(re.findall(r"in ([0-9,]+) tasks", last_output())[-1].replace(",", ""))
    yield f"{tasks / 20:,.0f} tasks a second, each for {1000 * whole / tasks:.2f} ms with the solver's own time"
    yield f"that is {whole / tasks / bare:.2f} bare starts of {1000 * bare:.2f} ms (target: 3)"


def _searching_twice() -> str:
    """The example checker, which forgets its first search and does it again. Reading and printing cost the same."""
    source = Path("history/mc.c").read_text()
    start, end = source.index("    Value *next = calloc"), source.index("    putchar('{');")
    first = f"{{\n{source[start:end]}}}\nstate_count = table_size = 0;\nfree(states);\nstates = NULL;\n"
    Path("history/twice.c").write_text(source[:start] + first + source[start:])
    subprocess.run(["cc", "-O2", "-o", "twice", "twice.c", "json.c"], cwd="history", check=True)
    return "history/twice"


def _blowing_up(tasks: list[Task], name: str) -> str:
    """The example checker, which takes thirty times as long on the three tasks that take it longest."""
    side = _side("history/mc")
    side.answer([task.problem for task in tasks])
    largest = sorted(side.answers, key=lambda task_id: side.answers[task_id].cpu_seconds)[-3:]
    is_chosen = " || ".join(rf'strstr(member(task, "\"id\"")->text, "{task_id}")' for task_id in largest)
    source = Path("history/mc.c").read_text()
    wait = f"if ({is_chosen}) for (clock_t until = 30 * clock(); clock() < until;);\n"
    end = source.index("    putchar('{');")
    Path(f"history/{name}.c").write_text(f"#include <time.h>\n{source[:end]}{wait}{source[end:]}")
    subprocess.run(["cc", "-O2", "-o", name, f"{name}.c", "json.c"], cwd="history", check=True)
    return f"history/{name}"


def _side(program: str) -> Side:
    return Side(program, built_solver(resolve({}, "check"), Runner({}), [program]), 1)


def _raises_alarm(program: str, tasks: list[Task], takes_turns: bool) -> bool:
    """`takes_turns` times the sides as `check` must when their builds overwrite each other."""
    head, base = _side(program), _side("history/mc")
    for side in (head, base):
        side.answer([task.problem for task in tasks])

    def run_both(problems: Sequence[Problem], doing: str) -> tuple[list[Solved], list[Solved]]:
        if takes_turns:
            at_base = base.run(problems, doing)
            return head.run(problems, doing), at_base
        return Paired(head, base).run(problems, 1, doing)

    speed = measure_speed(tasks, head.answers, base.answers, run_both, _LIMIT)
    if speed is None:
        raise RuntimeError("there should be enough tasks to time")
    return speed.is_too_slow(_LIMIT)


def alarms() -> Iterator[str]:
    """The solving and timing of `check`, on five seeds. In every other run, the sides take turns."""
    _history()
    sets = [_corners(seed) for seed in range(1, 6)]
    cases = (
        ("against itself", ["history/mc"] * len(sets), 50),
        ("searching twice", [_searching_twice()] * len(sets), 10),
        ("blowing up", [_blowing_up(tasks, f"blowing{number}") for number, tasks in enumerate(sets)], 10),
    )
    for what, heads, runs in cases:
        for beside in (0, cores()):
            load = [
                subprocess.Popen([sys.executable, "-c", "while True: sum(bytearray(1 << 24))"]) for _ in range(beside)
            ]
            try:
                raised = sum(
                    _raises_alarm(heads[run % len(sets)], sets[run % len(sets)], run % 2 == 1) for run in range(runs)
                )
            finally:
                for each in load:
                    each.kill()
            yield f"{what}, beside {beside} busy processes: {raised} alarms in {runs} runs"


def _judged(solver: BrokenSolver, task: Task) -> Judgement:
    return judge(task, read_answer(solver.answer(task.model)), False)


def _shrunk(tasks: list[Task], number: int) -> tuple[int, int, bool]:
    """The first failure, which `check` would choose among the small tasks."""
    ask = partial(_judged, CATALOGUE[number])
    small = [task for task in tasks if len(task.model.fields) < 20 and (task.key.states or 0) < 2000]
    failed = most_varied_first(filter(shows_a_bug, map(ask, small))) or [next(filter(shows_a_bug, map(ask, tasks)))]
    shrinker = Shrinker(failed[0], ask, Budget(60, 1000))
    for _ in shrinker.steps():
        pass
    task = shrinker.best.task
    is_sound = failure_of(ask(task)) == failure_of(failed[0]) and settle(task.model).violated is task.key.violated
    return len(task.model.rules), shrinker.calls, is_sound


def shrinking() -> Iterator[str]:
    tasks = sorted(_corners(1), key=lambda task: (not task.key.violated, task.key.states or 0))
    rules, calls, sound = zip(*ordered_map(partial(_shrunk, tasks), range(len(CATALOGUE)), cores()), strict=True)
    yield f"median {median(rules):g} rules (target: 3) in {median(calls):g} calls (target: 150)"
    yield f"at most {max(rules)} rules and {max(calls)} calls"
    yield f"{sum(sound)} of {len(sound)} fail in the same way and agree with minicheck"
    yield f"the others: {[solver.bug for solver, is_sound in zip(CATALOGUE, sound, strict=True) if not is_sound]}"


class _InProcess(Solver):
    def __init__(self, solver: BrokenSolver) -> None:
        self._solver = solver

    def solve(self, problem: Problem) -> Solved:
        return Solved(problem.id, self._solver.answer(problem.model))


def _seconds_to_a_failure(solvers: list[BrokenSolver], most: float, number: int) -> float | None:
    fuzzer, started = (
        Fuzzer(_InProcess(solvers[number]), small_tasks(resolve({"seed": "benchmark"}, "fuzz")), ScoringPolicy()),
        time.monotonic(),
    )
    fuzzer.run(most, 1, until_one_fails=True)
    return time.monotonic() - started if fuzzer.failures else None


def fuzzing() -> Iterator[str]:
    """The catalogue's solvers are called in this process, each on one core."""
    found = list(ordered_map(partial(_seconds_to_a_failure, CATALOGUE, 60), range(len(CATALOGUE)), cores()))
    missed = [solver.bug for solver, seconds in zip(CATALOGUE, found, strict=True) if seconds is None]
    yield f"found {len(found) - len(missed)} of {len(found)}, the slowest in {max(filter(None, found)):.1f} s"
    yield f"missed: {missed}"
    wrong = ordered_map(partial(_seconds_to_a_failure, CONTROLS, 10), range(len(CONTROLS)), cores())
    yield f"{sum(each is not None for each in wrong)} of {len(CONTROLS)} controls fail in 10 s each"
