"""The `fuzz` command."""

import os

from ..basics.causes import Cause
from ..basics.errors import EXIT_GATE_FAILED, EXIT_PASSED, InputError
from ..basics.text import count, for_log, listing, shorten
from ..kinds.uses import require
from ..pipeline.fuzzing import Fuzzer, small_tasks
from ..pipeline.own_solver import built_solver, use_of_solver
from ..pipeline.shrinking import (
    most_varied_first,
    one_of_each_limit,
    shows_a_bug,
    shrink_distinct,
)
from ..report.result import Context
from ..report.small_tasks import render_small, small_blocks
from ..scoring.assess import ScoringPolicy
from ..shrink.shrinker import Budget
from ..solvers.judging import generous_limit, judging_with
from ..system import console
from ..system.files import write_atomically
from ..task import Task
from .arguments import Invocation

_MOST_FAILURES = 5
_LEAST_SHRINKING_SECONDS, _SHRINKING_CALLS = 30, 500


def _keep(task: Task, folder: str) -> str:
    path = os.path.join(folder, task.file_name)
    write_atomically(path, task.file(path))
    return path


def main(invocation: Invocation) -> int:
    settings, folder = invocation.settings, str(invocation.output)
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError("this is a file. Give -o a folder.", folder)
    require([next(small_tasks(settings))], use_of_solver(settings))
    solver = built_solver(settings, invocation.runner, invocation.solver_command)
    policy = settings.part(ScoringPolicy)
    fuzzer = Fuzzer(solver, small_tasks(settings), policy)
    console.err(f"Fuzzing with seed {shorten(settings.seed)}, for {settings.seconds:g} s.")
    try:
        fuzzer.run(settings.seconds, settings.jobs)
    except KeyboardInterrupt:
        for failed in list(filter(shows_a_bug, fuzzer.failures.values()))[:_MOST_FAILURES]:
            _keep(failed.task, folder)
        raise
    if fuzzer.causes.total() == fuzzer.tried:
        reason = next((each.reason for each in fuzzer.failures.values()), "none finished in time")
        raise InputError(f"the solver answered none of {count(fuzzer.tried, 'task')} ({reason}). Check its command.")
    hangs = one_of_each_limit(each for each in fuzzer.failures.values() if each.cause == Cause.TIMED_OUT)
    bugs = most_varied_first(filter(shows_a_bug, fuzzer.failures.values()))
    failures = [(each, None) for each in (*bugs[:1], *hangs, *bugs[1:])]
    solver.limit_time(generous_limit(fuzzer.slowest))
    budget = Budget(max(_LEAST_SHRINKING_SECONDS, settings.seconds / 2), _SHRINKING_CALLS)
    found = shrink_distinct(failures, judging_with(solver, policy), budget, _MOST_FAILURES, settings.skip_features)
    for shrunk in found:
        path = _keep(shrunk.small.task, folder)
        console.out(f"{render_small(shrunk)}\n{for_log(f'  Wrote {path}.')}\n\n")
    verdict = f"{count(len(found), 'distinct failure') if found else 'no failure'} in {count(fuzzer.tried, 'task')}"
    causes = listing(f"{cause}: {times:,}" for cause, times in fuzzer.causes.most_common())
    console.out(
        for_log(f"{'FAILED' if found else 'PASSED'}: {verdict}" + (f" (no verdict: {causes})." if causes else "."))
    )
    if invocation.runner.in_actions:
        blocks = [block for shrunk in found for block in small_blocks(shrunk, Context())]
        invocation.runner.write_summary(
            "\n\n".join([f"## {'❌ Failed' if found else '✅ Passed'}: {verdict}", *blocks]) + "\n"
        )
    return EXIT_GATE_FAILED if found else EXIT_PASSED
