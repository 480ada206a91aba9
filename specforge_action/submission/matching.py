"""Does a submission answer this task set? If not all of it does, why not?"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..base.errors import InputError, Notice
from ..base.limits import TASKS
from ..base.text import count, listing, nearest, shorten, show
from ..suites import suite_of
from ..task import Shard, Task, TaskSet
from .reader import Submission

_SHARD = re.compile(r"([1-9][0-9]{0,5})/([1-9][0-9]{0,5})")
_MOST_SHARDS = 256  # GitHub's limit on a matrix


class Match(NamedTuple):
    notices: list[Notice]
    other_set: str | None  # the set that the ids fit better than ours
    lost: dict[str, Shard]  # the tasks of shards that are missing


def match(submission: Submission, task_set: TaskSet, scored: Sequence[Task]) -> Match:
    for name, meta in submission.metas:
        check_meta(meta, task_set, name)
    ids = {task.id for task in task_set.tasks}
    strays = [task_id for task_id in submission.answers if task_id not in ids]
    notices, other = list(submission.notices), None
    if strays:
        unanswered = [task.id for task in task_set.tasks if task.id not in submission.answers]
        other = _other_set(list(submission.answers), strays, task_set) if unanswered else None
        cause = f"They fit another task set, probably {other}" if other else _typo(strays, unanswered)
        if len(strays) == len(submission.answers):
            message = f"none of its ids, such as {show(strays[0])}, is a task of this run ({task_set.describe()})."
            raise InputError(f"{message} {cause}. Use the settings that the solver had.", submission.name)
        names = listing(map(shorten, strays), 3)
        message = f"{submission.name} has {count(len(strays), 'id')} matching no task: {names}. {cause}."
        place = submission.places.get(strays[0])
        notices.append(Notice("warning", message, place.document.name if place else None))
    wanted = {task.id for task in scored}
    shards = [
        shard
        for shard in _lost_shards(submission, task_set)
        if any(task.id in wanted for task in shard.of(task_set.tasks))
    ]
    if shards:
        names = listing(map(str, shards), 20)
        notices.append(Notice("warning", f"No file holds the answers of shard {names}; those tasks are unanswered."))
    return Match(notices, other, {task.id: shard for shard in shards for task in shard.of(task_set.tasks)})


def check_meta(meta: Any, task_set: TaskSet, name: str) -> None:
    if not isinstance(meta, dict):
        raise InputError(f"_meta is {show(meta)}. It must be an object, or be left out.", name)
    ours = task_set.identity()
    differing = [
        key
        for key, value in ours.items()
        if value is not None and meta.get(key) is not None and _spelling(meta[key]) != str(value)
    ]
    if differing:
        details = "; ".join(
            f"{key} {shorten(_spelling(meta[key]), 40)} there, {shorten(str(ours[key]), 40)} here"
            for key in (differing[:-1] if differing[-1] == "digest" and differing[:-1] else differing)
        )
        message = f"its _meta names another task set ({details}). Use the same settings, or run the solver again."
        raise InputError(message, name)


def _spelling(value: Any) -> str:
    return value.strip() if isinstance(value, str) else str(value) if type(value) is int else show(value)


def _other_set(ids: list[str], strays: list[str], task_set: TaskSet) -> str | None:
    suite = suite_of(strays[0])
    if suite is None or not all(map(suite.owns, strays)) or len(ids) > TASKS:
        return None
    is_our_suite = suite.name == task_set.suite
    if request := suite.generator().likely_request(ids):
        is_our_seed = is_our_suite and (request.seed, request.difficulty) == (task_set.seed, task_set.difficulty)
        fits = {task.id for task in suite.generator().generate(request)} == set(ids)
        if not fits and (len(strays) < len(ids) or is_our_seed):
            return None
        named = "" if is_our_suite else f"suite {suite.name}, "
        return f"{named}seed {request.seed}, n = {len(ids):,}, {request.difficulty}"
    if len(strays) * 2 <= len(ids):
        return None
    return "another seed or difficulty" if is_our_suite else f"one of suite {suite.name}"


def _typo(strays: list[str], unanswered: list[str]) -> str:
    if not unanswered:
        return "Every task has an answer, so the solver probably had a larger n"
    if meant := nearest(strays[0], unanswered[:2000], cutoff=0.8):
        return f"Probably a typo for {shorten(meant)}, which has no answer"
    return "Check for a typo, or another seed or difficulty"


def _lost_shards(submission: Submission, task_set: TaskSet) -> list[Shard]:
    tasks = task_set.tasks
    stated = [_SHARD.fullmatch(_spelling(meta.get("shard"))) for _, meta in submission.metas]
    total = min((int(found[2]) for found in stated if found), default=0) or _guess_shard_count(submission, tasks)
    shards = [Shard(number, total) for number in range(1, min(total, len(tasks)) + 1)]
    return [shard for shard in shards if not any(task.id in submission.answers for task in shard.of(tasks))]


def _guess_shard_count(submission: Submission, tasks: list[Task]) -> int:
    """Files with no `_meta` show that they are shards by each answering most of one shard, and nothing else.

    Shard I of K holds the tasks at positions I - 1, I - 1 + K and so on. So this looks for the least K, above the
    number of files, for which each file's positions leave one remainder and make up two thirds of such a shard.
    """
    if len(submission.answers) >= len(tasks) or not submission.files:
        return 0
    position = {task.id: index for index, task in enumerate(tasks)}
    files = [[position[task_id] for task_id in file.ids if task_id in position] for file in submission.files]
    if len(files) == 1 and (len(files[0]) < 4 or all(tasks[index].is_violated for index in files[0])):
        return 0  # it may be chance, or a list of violations

    def is_shard(own: list[int], total: int) -> bool:
        return (
            bool(own) and all(at % total == own[0] % total for at in own) and 3 * len(own) >= 2 * (len(tasks) // total)
        )

    totals = range(len(files) + 1, min(_MOST_SHARDS, len(tasks) // 2) + 1)
    return next((total for total in totals if all(is_shard(own, total) for own in files)), 0)
