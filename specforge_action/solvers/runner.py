"""Gives a solver its tasks, and saves the submission."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..base.errors import InputError, Notice
from ..base.hashing import content_hash
from ..base.limits import FILE_BYTES, MIB
from ..base.text import count
from ..formats.entries import Entry
from ..settings.definitions import Settings
from ..submission.answer import read_answer
from ..submission.writer import meta_for, submission_text
from ..system.console import progress
from ..system.files import is_stream, write_atomically
from ..task import Task, TaskSet
from .base import Problem, Solved, Solver
from .journal import Journal, worth

_SLOWEST, _MOST_STATS = 5, 12
_MISSING_FILE = re.compile("No such file|ENOENT|FileNotFound")
_NO_NETWORK = re.compile("ENETUNREACH|EADDRNOTAVAIL|Network is unreachable|assign requested address|name resolution")
_FOLDER_HINT = (
    "Each run starts in a fresh temporary folder, which is its HOME too. Name the files that the solver opens in its "
    "command, pass `--env HOME` to keep your own, or use `check`, which runs it in your checkout."
)
_NETWORK_HINT = "The solver has no network, not even a loopback. --allow-network gives it one."

Announce = Callable[[Iterable[Notice]], None]


class Run(NamedTuple):
    solver: Solver
    words: Sequence[str]  # that name the solver on the command line
    output: str | None
    resume: bool


class Outcome(NamedTuple):
    text: str  # the submission
    costs: dict[str, Any]
    seconds: dict[str, float]


def solve_tasks(run: Run, task_set: TaskSet, tasks: Sequence[Task], settings: Settings, announce: Announce) -> Outcome:
    meta, journal, saved = meta_for(task_set, settings.shard), None, {}
    if run.output and not is_stream(run.output):
        journal = Journal(run.output, task_set, meta, content_hash(list(run.words), settings.model))
        recovered, notices = journal.recover() if run.resume else ([], journal.set_aside())
        announce(notices)
        ids = {task.id for task in tasks}
        saved = {each.id: each for each in recovered if each.id in ids}
        journal.start(list(saved.values()))
    done = {key: each for key, each in saved.items() if not _needs_another_try(each.entry, settings.require_proofs)}
    if run.resume:
        idle = [Notice("warning", "Every task has a saved answer, so the solver was not run.")]
        announce([Notice("notice", f"Resuming with {count(len(done), 'saved answer')}.")])
        announce(idle if len(done) == len(tasks) else [])
    problems = [Problem(task.id, task.model()) for task in tasks if task.id not in done]
    try:
        for solved in progress(run.solver.solve_all(problems, settings.jobs), len(problems), "Solving"):
            earlier = saved.get(solved.id)
            done[solved.id] = earlier if earlier and worth(earlier.entry) > worth(solved.entry) else solved
            if journal:
                journal.add(done[solved.id])
    except BaseException as error:
        run.solver.stop()
        if journal and not done and not saved:
            journal.discard()
        elif journal and isinstance(error, KeyboardInterrupt | InputError):
            kept = f"{count(len(done), 'answer')} saved in {journal.path}; go on with --resume."
            error.args = (f"{error} {kept}".strip(),)
        raise
    entries = {task.id: done[task.id].entry for task in tasks}
    submission = submission_text(meta, entries.items())
    if journal:
        announce(journal.set_output_aside(entries))
    if run.output:
        write_atomically(run.output, submission)
        announce([_too_large(run.output, len(submission))] if len(submission) > FILE_BYTES else [])
    if journal:
        journal.discard()
    announce(_hints([str(entry.get("error", "")) for entry in entries.values()], settings.allow_network))
    return Outcome(submission, costs_of(list(done.values())), {key: each.seconds for key, each in done.items()})


def _hints(errors: list[str], has_network: bool) -> list[Notice]:
    if not has_network and any(map(_NO_NETWORK.search, errors)):
        return [Notice("notice", _NETWORK_HINT)]
    never_ran = all(error.startswith("crashed") for error in errors)
    return [Notice("notice", _FOLDER_HINT)] if never_ran or any(map(_MISSING_FILE.search, errors)) else []


def stat_totals(solved: Iterable[Solved]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for name, value in (pair for each in solved for pair in each.stats.items()):
        if name in totals or len(totals) < _MOST_STATS:
            totals[name] = totals.get(name, 0) + value
    return totals


def _needs_another_try(entry: Entry, require_proofs: bool) -> bool:
    answer = read_answer(entry)
    is_bare = answer.violated is False and answer.proof is None and answer.certificate is None
    return bool(entry.get("error")) or (require_proofs and is_bare)


def _too_large(path: str, size: int) -> Notice:
    problem = f"{path} has {size // MIB} MiB, and `score` reads at most {FILE_BYTES // MIB} from one file"
    return Notice("warning", f"{problem}. Use --shard 1/{size // FILE_BYTES + 2} and so on, or smaller evidence.", path)


def costs_of(solved: list[Solved]) -> dict[str, Any]:
    slowest = sorted(solved, key=lambda each: -each.seconds)[:_SLOWEST]
    prompt, completion = sum(each.prompt_tokens for each in solved), sum(each.completion_tokens for each in solved)
    tokens = {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
    return {
        "total_seconds": round(sum(each.seconds for each in solved), 3),
        "slowest": [{"id": each.id, "seconds": round(each.seconds, 3)} for each in slowest],
        **({"tokens": tokens} if prompt or completion else {}),
        **({"stats": stats} if (stats := stat_totals(solved)) else {}),
    }
