"""The `shrink` command."""

import contextlib
import os
import time
from collections.abc import Iterator

from ..basics.errors import EXIT_PASSED, InputError, Notice
from ..basics.text import count, for_log, listing, shorten, show
from ..kinds import MODEL_SUFFIXES
from ..kinds.uses import Use, require
from ..pipeline.check_source import CheckSource
from ..pipeline.output_paths import input_files, refuse_saved_answers
from ..pipeline.own_solver import built_solver, solver_words, use_of_solver
from ..pipeline.publish import announce
from ..pipeline.select_tasks import only_task_id, select_tasks
from ..pipeline.shrinking import explained, run_shrinker, shrunk_by
from ..report.small_tasks import render_small
from ..scoring.assess import ScoringPolicy
from ..scoring.labels import settled, with_verdicts_of_base
from ..scoring.outcomes import Judgement, Outcome, judge
from ..settings.adapters import OWN_SUFFIXES
from ..settings.option import Typed
from ..shrink.same_answers import needs_the_base, shrinker_for
from ..shrink.shrinker import Ask, Budget, on_the_bases_word
from ..sides.side import Side
from ..solvers.judging import generous_limit, judging_with
from ..solvers.solver import Solver
from ..submission.answer import read_answer
from ..system import console
from ..system.files import is_stream, read_bytes, refuse_overwrite, write_atomically
from ..task import Task, TaskSet
from ..taskfiles.reading import load_tasks
from .arguments import Invocation

_NO_BASE = (
    "a smaller version of {} has no label, so only a base that answers differently can show its failure. "
    "Name such a commit with --baseline git:REF."
)


def _companions(task: Task, path: str) -> dict[str, bytes]:
    return {} if is_stream(path) else task.companions(path)


def _write(task: Task, path: str) -> None:
    for name, data in {path: task.file(path), **_companions(task, path)}.items():
        write_atomically(name, data)


def _check_output(path: str, task: Task) -> None:
    if task.path is None:
        _refuse_other_than_tasks(path)
        if not _holds_tasks(path):
            _refuse_other_companions(path, task)
        return
    suffix = task.kind.file_suffix(task.model)
    if os.path.splitext(path)[1] != suffix and not is_stream(path):
        raise InputError(f"the small task is in its own language. Give -o a name that ends in {show(suffix)}.", path)
    refuse_overwrite([path], [task.path])
    _refuse_other_companions(path, task)


def _refuse_other_companions(path: str, task: Task) -> None:
    for name, data in _companions(task, path).items():
        if os.path.exists(name) and read_bytes(name) != data:
            raise InputError("the small task's own file of this name would overwrite it. Choose another path.", name)


def _holds_tasks(path: str) -> bool:
    with contextlib.suppress(InputError):
        return os.path.isfile(path) and not is_stream(path) and bool(load_tasks([path]))
    return False


def _refuse_other_than_tasks(path: str) -> None:
    if os.path.isfile(path) and os.path.getsize(path) and not is_stream(path) and not _holds_tasks(path):
        raise InputError("this is not a task file, and would be overwritten. Choose another path.", path)


def main(invocation: Invocation) -> int:
    settings, output = invocation.settings, str(invocation.output)
    wanted = invocation.words[0] if invocation.words else only_task_id(settings, "shrink TASK_ID -o FILE")
    refuse_overwrite([output], [*input_files(settings), *solver_words(settings, invocation.solver_command)])
    if not _holds_tasks(output):
        refuse_saved_answers(output)
    excerpt, notices, remember = select_tasks(settings, [wanted])
    _check_output(output, excerpt.tasks[0])
    require(excerpt.tasks, Use.SHRINK)
    require(excerpt.tasks, use_of_solver(settings))
    announce(invocation.runner, notices)
    policy = settings.part(ScoringPolicy)
    with _solvers(invocation, excerpt) as (task, solver, base):
        ask, started = judging_with(solver, policy), time.monotonic()
        failed = _failure(task, ask)
        if base is None and needs_the_base(failed):
            raise InputError(_NO_BASE.format(shorten(task.id)))
        solver.limit_time(generous_limit(time.monotonic() - started))
        ask_base = judging_with(base, policy) if base else None
        shrinker = shrinker_for(
            failed, ask, Budget(settings.seconds, settings.calls - 1), ask_base, settings.skip_features
        )
        try:
            run_shrinker(shrinker)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"The smallest task so far is in {output}.") from None
        finally:
            _write(shrunk_by(shrinker).small.task, output)
        shrunk = explained(shrinker)
    remember()
    small = shrinker.best.task
    console.out(render_small(shrunk))
    languages = (*MODEL_SUFFIXES, *OWN_SUFFIXES)
    written = small.shown_in(os.path.splitext(output)[1].lower())
    said = [f"Wrote {output}: {written.size.full}, after {count(shrinker.calls + 1, 'call')}."]
    if small.allows(Use.ROW) and not output.lower().endswith((".yml", ".yaml", *languages)):
        said.append(f"Its id is {shorten(small.id)}.")
    if not shrinker.is_finished:
        said.append("The budget ran out; a larger --seconds or --calls may find a smaller one.")
    console.out(for_log(" ".join(said)))
    needed = small.kind.file_suffix(small.model)
    if output.lower().endswith(languages) and not output.lower().endswith(needed):
        fix = f"Give -o a name that ends in {needed}."
        message = f"The failure was seen on a {needed} file, and may not show on {output}. {fix}"
        announce(invocation.runner, [Notice("warning", message)])
    if lacking := _out_of_reach(small, output):
        message = f"{output} needs {listing(lacking, 3)} in the same place beside it. Copy that, or it can't be solved."
        announce(invocation.runner, [Notice("warning", message)])
    return EXIT_PASSED


def _out_of_reach(task: Task, output: str) -> list[str]:
    """The files that it includes, which its new place lacks."""
    if task.path is None or is_stream(output):
        return []
    folder, written = os.path.dirname(task.path), task.companions(task.path)
    return [
        shorten(path, 200)
        for path in task.kind.describe(task.model, task.key).needs
        if os.path.abspath(path) not in written
        and not os.path.isfile(os.path.join(os.path.dirname(output), os.path.relpath(path, folder)))
    ]


@contextlib.contextmanager
def _solvers(invocation: Invocation, excerpt: TaskSet) -> Iterator[tuple[Task, Solver, Solver | None]]:
    """The task with the best label that can be had, the solver, and the base's if the labels must come from it."""
    settings, (task,) = invocation.settings, excerpt.tasks
    if task.key.basis != "checked":
        task = task._replace(key=task.kind.searched_key(task.model) or task.key)
    if task.key.basis == "checked" or settings.baseline.lower() == "none":
        if "baseline" in settings.explicit and settings.baseline.lower() not in ("none", "auto"):
            unused = "--baseline is not used, since this task's smaller versions get their labels from a search."
            announce(invocation.runner, [Notice("notice", unused)])
        yield task, built_solver(settings, invocation.runner, invocation.solver_command), None
        return
    source = CheckSource(
        settings.replace({"max-slowdown": Typed("none")}), invocation.runner, invocation.solver_command
    )
    with source.opened():
        answers = source.answers(excerpt, [task])
        if answers.build_log is not None:
            raise InputError(answers.gates[0].message)
        (task,) = settled([task], answers.submission.answers)
        yield _with_the_bases_help(task, source.head.solver, source.usable_base)


def _with_the_bases_help(task: Task, head: Solver, base: Side | None) -> tuple[Task, Solver, Solver | None]:
    """Its evidence settles a task, but its mere word labels only one that has no label. A wrong base is no help."""
    if base is None:
        return task, head, None
    entry = base.answers[task.id].entry
    answer = read_answer(entry)
    if not task.kind.has_evidence:
        is_wrong = task.key.basis == "stated" and answer.violated is (not task.key.violated)
        return with_verdicts_of_base([task], {task.id: entry})[0], head, None if is_wrong else base.solver
    task = task.settled_by(answer)
    if task.key.basis == "none":
        task = on_the_bases_word(judge(task, answer, False)).task
    return task, head, base.solver if answer.violated == task.key.violated else None


def _failure(task: Task, ask: Ask) -> Judgement:
    failed = ask(task)
    # This refuses a stated label that the solver's evidence contradicts.
    settled([task], {task.id: {"violated": failed.answer.violated, **failed.answer.evidence}})
    if failed.credited and failed.task.key.basis == "stated":
        whose = "the base or the task's row says, and no evidence settles it"
        raise InputError(f"on {shorten(task.id)} the solver says what {whose}. There is nothing to shrink.")
    if failed.outcome is Outcome.UNCHECKED:
        fix = "Name a commit that answers differently with --baseline git:REF"
        raise InputError(f"nothing shows a failure on {shorten(task.id)}: {failed.reason}. {fix}.")
    if failed.credited:
        raise InputError(f"the solver doesn't fail on {shorten(task.id)}: {failed.reason}. There is nothing to shrink.")
    if task.key.basis == "none" and failed.outcome is Outcome.UNPROVED and not failed.rejected_proof:
        fix = "Name a commit that gets it right with --baseline git:REF, or give it as a row with its `witness`"
        raise InputError(f'the solver says "safe", and nothing shows whether {shorten(task.id)} is. {fix}.')
    return failed
