"""Gives a solver its tasks, and saves the submission."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ..basics.causes import Cause, Failure
from ..basics.errors import InputError, Notice
from ..basics.hashing import content_hash
from ..basics.limits import FILE_BYTES, MIB
from ..basics.text import count, shorten
from ..kinds.answer import Entry
from ..settings.definitions import Settings
from ..submission.answer import has_answer, read_answer
from ..submission.author import Author
from ..submission.writer import meta_for, submission_text
from ..system.console import progress
from ..system.files import is_stream, write_atomically
from ..task import Task, TaskSet
from .journal import Journal, Saved, value_of_keeping
from .solver import Outage, Solved, Solver, tokens_of

_SLOWEST, _MOST_STATS = 5, 12
_MISSING_FILE = re.compile("No such file|ENOENT|FileNotFound")
_NO_NETWORK = re.compile("ENETUNREACH|EADDRNOTAVAIL|Network is unreachable|assign requested address|name resolution")
_FOLDER_HINT = (
    "Each run starts in a fresh temporary folder, which is its HOME too. Name the files that the solver opens in its "
    "command, pass `--env HOME` to keep your own, or use `check`, which runs it in your checkout."
)
_LOST_IN_AN_OUTAGE = Failure(Cause.SERVER_ERROR, "the reply was empty, just before an outage")
_NETWORK_HINT = "The solver has no network, not even a loopback. --allow-network gives it one."

Announce = Callable[[Iterable[Notice]], None]


class SolvingJob(NamedTuple):
    solver: Solver
    name: str
    words: Sequence[str]  # that name the solver on the command line
    output: str | None
    resume: bool


class Answered(NamedTuple):
    text: str  # the submission
    costs: dict[str, Any]
    seconds: dict[str, float]


def solve_tasks(
    job: SolvingJob, task_set: TaskSet, tasks: Sequence[Task], settings: Settings, announce: Announce
) -> Answered:
    meta, journal, recovered = meta_for(task_set, settings.shard), None, Saved()
    if job.output and not is_stream(job.output):
        journal = Journal(job.output, task_set, meta, content_hash(list(job.words), settings.model))
        if job.resume:
            recovered = journal.recover()
        else:
            announce(journal.set_aside())
    ids = {task.id for task in tasks}
    saved = {each.id: each for each in recovered.solved if each.id in ids}
    done = {key: each for key, each in saved.items() if not _needs_another_try(job, each.entry, settings)}
    author = _author(job, recovered, any(value_of_keeping(each.entry) for each in saved.values()), announce)
    if len(done) == len(tasks) and recovered.author.name:  # this solver will answer nothing
        author = recovered.author
    if journal:
        journal.start(saved.values(), author)
    if job.resume:
        announce([Notice("notice", f"Resuming with {count(len(done), 'saved answer')}.")])
        if len(done) == len(tasks):
            announce([Notice("warning", "Every task has a saved answer, so the solver was not run.")])
    if not author.mixed_with:
        job.solver.resume({key: each.entry for key, each in saved.items()})
    problems = [task.problem for task in tasks if task.id not in done]
    try:
        for solved in progress(job.solver.solve_all(problems, settings.jobs), len(problems), "Solving"):
            earlier, author = saved.get(solved.id), author.having_spent(*tokens_of([solved]))
            keeps_earlier = earlier and value_of_keeping(earlier.entry) > value_of_keeping(solved.entry)
            done[solved.id] = solved._replace(entry=earlier.entry) if earlier and keeps_earlier else solved
            if journal:
                journal.add(done[solved.id])
    except BaseException as error:
        job.solver.stop()
        if journal and isinstance(error, Outage):
            for task_id in error.task_ids.intersection(done):
                if not has_answer(entry := done[task_id].entry) and not entry.get("error"):
                    done[task_id] = Solved(task_id, entry | {"error": str(_LOST_IN_AN_OUTAGE)})  # --resume asks again
                    journal.add(done[task_id])
        if journal and not done and not saved:
            journal.discard()
        elif journal and isinstance(error, KeyboardInterrupt | InputError):
            answered = sum(not each.entry.get("error") for each in done.values())
            kept = f"{count(answered, 'answer')} saved in {journal.path}; go on with --resume."
            error.args = (f"{error} {kept}".strip(),)
        raise
    entries = {task.id: done[task.id].entry for task in tasks}
    submission = submission_text(meta | author.as_meta(), entries.items())
    if journal:
        announce(journal.set_output_aside(entries))
    if job.output:
        write_atomically(job.output, submission)
        if len(submission) > FILE_BYTES:
            announce([_too_large(job.output, len(submission))])
    if journal:
        journal.discard()
    announce(_hints([str(entry.get("error", "")) for entry in entries.values()], settings.allow_network))
    costs = costs_of(list(done.values()), author.prompt_tokens, author.completion_tokens)
    if version := job.solver.version():
        costs["version"] = version
    return Answered(submission, costs, {key: each.seconds for key, each in done.items()})


def _author(job: SolvingJob, saved: Saved, has_answers: bool, announce: Announce) -> Author:
    earlier = saved.author
    author = Author(job.name, job.solver.sampling, earlier.prompt_tokens, earlier.completion_tokens)
    if not has_answers:
        return author
    others = [name for name in earlier.mixed_with if name != job.name]
    if (earlier.name and not author.is_like(earlier)) or not saved.is_same_command:
        name = earlier.name or "an unnamed solver"
        others.append(name if name != job.name else f"{name} with other settings")
        message = f"The saved answers came from another solver: {shorten(others[-1], 200)}. They are kept."
        announce([Notice("warning", message)])
    elif not earlier.name:
        announce([Notice("notice", "The saved answers name no solver, and are taken to be this one's.")])
    return author._replace(mixed_with=tuple(dict.fromkeys(others)))


def _hints(errors: list[str], has_network: bool) -> list[Notice]:
    if not has_network and any(map(_NO_NETWORK.search, errors)):
        return [Notice("notice", _NETWORK_HINT)]
    never_ran = all(Failure.read(error).cause is Cause.CRASHED for error in errors)
    return [Notice("notice", _FOLDER_HINT)] if never_ran or any(map(_MISSING_FILE.search, errors)) else []


def stat_totals(solved: Iterable[Solved]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for name, value in (pair for each in solved for pair in each.stats.items()):
        if name in totals or len(totals) < _MOST_STATS:
            totals[name] = totals.get(name, 0) + value
    return totals


def _needs_another_try(job: SolvingJob, entry: Entry, settings: Settings) -> bool:
    answer = read_answer(entry)
    is_bare = answer.violated is False and not answer.has_proof
    has_more_room = job.solver.may_do_better(entry) and not has_answer(entry)
    return bool(entry.get("error")) or (settings.require_proofs and is_bare) or has_more_room


def _too_large(path: str, size: int) -> Notice:
    problem = f"{path} has {size // MIB} MiB, and `score` reads at most {FILE_BYTES // MIB} from one file"
    return Notice("warning", f"{problem}. Use --shard 1/{size // FILE_BYTES + 2} and so on, or smaller evidence.", path)


def costs_of(solved: list[Solved], prompt: int = 0, completion: int = 0) -> dict[str, Any]:
    slowest = sorted(solved, key=lambda each: -each.seconds)[:_SLOWEST]
    compiling = sum(each.compiler_seconds for each in solved)
    tokens = {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
    return {
        "total_seconds": round(sum(each.seconds for each in solved), 3),
        **({"compiler_seconds": round(compiling, 3)} if compiling else {}),
        "slowest": [{"id": each.id, "seconds": round(each.seconds, 3)} for each in slowest],
        **({"tokens": tokens} if prompt or completion else {}),
        **({"stats": stats} if (stats := stat_totals(solved)) else {}),
    }
