"""The `shrink` command."""

import os
import time

from ..basics.errors import EXIT_PASSED, InputError
from ..basics.text import count, for_log, shorten
from ..kinds.uses import Use, require
from ..pipeline.output_paths import check_output
from ..pipeline.own_solver import built_solver, solver_words, use_of_solver
from ..pipeline.publish import announce
from ..pipeline.select_tasks import only_task_id, select_tasks
from ..pipeline.shrinking import judging_with, limit_time_for_shrinking, run_shrinker, shrunk_by
from ..report.small_tasks import render_small
from ..shrink.shrinker import Budget, Shrinker
from ..system import console
from ..system.files import is_stream, write_atomically
from ..taskfiles.reading import load_tasks
from .arguments import Invocation


def _refuse_other_than_tasks(path: str) -> None:
    if os.path.isfile(path) and os.path.getsize(path) and not is_stream(path):
        try:
            load_tasks([path])
        except InputError:
            raise InputError("this is not a task file, and would be overwritten. Choose another path.", path) from None


def main(invocation: Invocation) -> int:
    settings, output = invocation.settings, str(invocation.output)
    wanted = invocation.words[0] if invocation.words else only_task_id(settings, "shrink TASK_ID -o FILE")
    check_output(output, settings, solver_words(settings, invocation.solver_command))
    _refuse_other_than_tasks(output)
    excerpt, notices, remember = select_tasks(settings, [wanted])
    require(excerpt.tasks, Use.SHRINK)
    require(excerpt.tasks, use_of_solver(settings))
    announce(invocation.runner, notices)
    solver, (task,) = built_solver(settings, invocation.runner, invocation.solver_command), excerpt.tasks
    ask, started = judging_with(solver, settings.require_proofs), time.monotonic()
    if (failed := ask(task)).credited:
        raise InputError(f"the solver doesn't fail on {shorten(task.id)}: {failed.reason}. There is nothing to shrink.")
    is_spec = output.endswith((".yml", ".yaml"))
    limit_time_for_shrinking(solver, time.monotonic() - started)
    shrinker = Shrinker(failed, ask, Budget(settings.seconds, settings.calls - 1))
    try:
        run_shrinker(shrinker)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"The smallest task so far is in {output}.") from None
    finally:
        write_atomically(output, shrinker.best.task.file(output))
    remember()
    console.out(render_small(shrunk_by(shrinker)))
    spent = "" if shrinker.is_finished else " The budget ran out; a larger --seconds or --calls may find a smaller one."
    wrote = f"Wrote {output}: {shrinker.best.task.size.full}, after {count(shrinker.calls + 1, 'call')}."
    name = "" if is_spec else f" Its id is {shorten(shrinker.best.task.id)}."
    console.out(for_log(wrote + name + spent))
    return EXIT_PASSED
