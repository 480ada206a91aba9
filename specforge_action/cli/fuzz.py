"""The `fuzz` command."""

import os
import tempfile
from collections.abc import Sequence

from ..basics.causes import Cause
from ..basics.errors import EXIT_GATE_FAILED, EXIT_PASSED, InputError
from ..basics.text import count, for_log, listing, shorten
from ..kinds.uses import Use, require
from ..pipeline.fuzzing import Fuzzer, small_tasks
from ..pipeline.own_solver import built_solver, use_of_solver
from ..pipeline.shrinking import (
    DistinctFailures,
    most_varied_first,
    shows_a_bug,
)
from ..report.result import Context, Shrunk
from ..report.small_tasks import render_small, small_blocks
from ..scoring.assess import ScoringPolicy
from ..scoring.outcomes import Judgement
from ..settings.definitions import Settings
from ..settings.task_paths import extra_files
from ..shrink.shrinker import Budget
from ..solvers.judging import generous_limit, judging_with
from ..system import console
from ..system.files import ancestors, write_atomically
from ..task import Task
from ..taskfiles.reading import load_tasks
from .arguments import Invocation

_MOST_FAILURES = 5
_LEAST_SHRINKING_SECONDS, _SHRINKING_CALLS = 30, 500


def _keep(found: Sequence[Shrunk], folder: str) -> None:
    for shrunk in found:
        task = shrunk.small.task
        console.out(render_small(shrunk))
        write_atomically(path := os.path.join(folder, task.file_name), task.file(path))
        for name, data in task.companions(path).items():
            write_atomically(name, data)
        console.out(for_log(f"  Wrote {path}.") + "\n\n")


def _try_folder(folder: str) -> None:
    """Now, and not after a night's search."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise InputError("this is a file. Give -o a folder.", folder)
    nearest = next(
        each for each in (os.path.abspath(folder), *ancestors(os.path.abspath(folder))) if os.path.lexists(each)
    )
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"no file can be written there: {error.strerror}. Give -o another folder.", folder) from None


def _kept_tasks(settings: Settings) -> list[Task]:
    """Those that this solver can take, and whose labels can be trusted."""
    tasks, _ = load_tasks(extra_files(settings), settings.own_suffix)
    use, tasks = use_of_solver(settings), [task.shown_in(settings.own_suffix) for task in tasks]
    return [task for task in tasks if task.allows(use) and task.allows(Use.SHRINK) and task.key.basis == "checked"]


def _distinct(fuzzer: Fuzzer, hangs: Sequence[Judgement], settings: Settings) -> DistinctFailures:
    bugs = most_varied_first(filter(shows_a_bug, fuzzer.failures.values()))
    failures = [(each, None) for each in (*bugs[:1], *hangs, *bugs[1:])]
    return DistinctFailures(failures, _MOST_FAILURES, settings.skip_features)


def main(invocation: Invocation) -> int:
    settings, folder = invocation.settings, str(invocation.output)
    _try_folder(folder)
    require([next(small_tasks(settings))], use_of_solver(settings))
    tasks, policy = small_tasks(settings, _kept_tasks(settings)), settings.part(ScoringPolicy)
    solver = built_solver(settings, invocation.runner, invocation.solver_command)
    fuzzer, distinct = Fuzzer(solver, tasks, policy), None
    console.err(f"Fuzzing with seed {shorten(settings.seed)}, for {settings.seconds:g} s.")
    try:
        fuzzer.run(settings.seconds, settings.jobs)
        if fuzzer.causes.total() == fuzzer.tried:
            reason = next((each.reason for each in fuzzer.failures.values()), "none finished in time")
            fix = "Raise --seconds" if set(fuzzer.causes) <= {Cause.TIMED_OUT} else "Check its command"
            raise InputError(f"the solver answered none of {count(fuzzer.tried, 'task')} ({reason}). {fix}.")
        distinct = _distinct(fuzzer, fuzzer.confirmed_hang(), settings)
        solver.limit_time(generous_limit(fuzzer.slowest))
        budget = Budget(max(_LEAST_SHRINKING_SECONDS, settings.seconds / 2), _SHRINKING_CALLS)
        found = distinct.shrink(judging_with(solver, policy), budget)
    except KeyboardInterrupt:
        _keep((distinct or _distinct(fuzzer, (), settings)).so_far(), folder)
        raise
    _keep(found, folder)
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
