"""Does a submission answer this task set? If not all of it does, why not?"""

import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.limits import TASKS
from ..basics.text import count, listing, nearest, shorten, show
from ..suites import STORIES, suite_of
from ..task import Shard, Task, TaskSet, digest_of
from .lost_shards import lost_shards, may_be_shards
from .reader import BARE_DIGEST, Submission, spelling

_SIZE_KEYS = {"n", "digest"}


class Match(NamedTuple):
    notices: list[Notice]
    strays: list[str]  # ids that are no task of the set
    other_set: str | None  # the set that the ids fit better than ours
    lost: dict[str, Shard]  # the tasks of shards that are missing
    silence_is_sure: bool  # no answer can have gone astray, so a task with no entry was left out on purpose
    is_same_set: bool | None  # by `_meta`; None if that doesn't say
    has_same_machines: bool  # a stored digest shows that each answer is to the task as it is now


def match(
    submission: Submission, task_set: TaskSet, scored: Sequence[Task], reads_silence: bool, is_earlier: bool = False
) -> Match:
    """An earlier submission may be for more, fewer or since edited tasks, as long as the seed is the same."""
    resized = [check_meta(meta, task_set, name, is_earlier) for name, meta in submission.metas]
    ids = {task.id for task in task_set.tasks}
    strays = [task_id for task_id in submission.answers if task_id not in ids and not task_set.is_excerpt]
    notices, other = list(submission.notices), None
    if strays:
        unanswered = [task.id for task in task_set.tasks if task.id not in submission.answers]
        other = _other_set(list(submission.answers), strays, task_set) if unanswered else None
        notices.append(_stray_ids(submission, task_set, strays, other or "", unanswered))
    missing = {} if any(resized) or task_set.is_excerpt else lost_shards(submission, task_set.tasks, reads_silence)
    wanted = {task.id for task in scored}
    lost = {task_id: shard for task_id, shard in missing.items() if task_id in wanted}
    if lost:
        names = listing(map(str, sorted(set(lost.values()))), 20)
        notices.append(Notice("warning", f"No file holds the answers of shard {names}; those tasks are unanswered."))
    # A base's strays may be tasks that are gone. Doubting its silence for that would lower the bar for the head.
    is_sure = not submission.skipped_records and (is_earlier or not strays)
    if reads_silence and not wanted <= submission.answers.keys():
        notices += _doubts_about_silence(submission, task_set, is_sure, bool(missing))
    states_size = any(_SIZE_KEYS & meta.keys() for _, meta in submission.metas)
    is_same_set = False if any(resized) else True if states_size else None
    return Match(notices, strays, other, lost, is_sure, is_same_set, _has_same_machines(submission, task_set))


def _stray_ids(
    submission: Submission, task_set: TaskSet, strays: list[str], other: str, unanswered: list[str]
) -> Notice:
    cause = f"They fit another task set, probably {other}" if other else _typo(strays, unanswered)
    if len(strays) == len(submission.answers):
        message = f"none of its ids, such as {show(strays[0])}, is a task of this run ({task_set.describe()})."
        raise InputError(f"{message} {cause}. Use the settings that the solver had.", submission.name)
    names, place = listing(map(shorten, strays), 3), submission.places.get(strays[0])
    message = f"{submission.name} has {count(len(strays), 'id')} matching no task: {names}. {cause}."
    return Notice("warning", message, place.document.name if place else None)


def _doubts_about_silence(submission: Submission, task_set: TaskSet, is_sure: bool, has_lost: bool) -> list[Notice]:
    if not is_sure:
        return [Notice("warning", "No missing answer was read as safe, since some records fit no task.")]
    if has_lost or not may_be_shards(submission, task_set.tasks):
        return []
    fix = 'To rule that out, give each file a `_meta` with its `shard`, or "1/1" if there are none'
    return [Notice("warning", f"Missing answers were read as safe, but a lost shard would look the same. {fix}.")]


def check_meta(meta: Any, task_set: TaskSet, name: str, may_differ_in_size: bool = False) -> bool:
    """Whether it does differ in size or content."""
    if not isinstance(meta, dict):
        raise InputError(f"_meta is {show(meta)}. It must be an object, or be left out.", name)
    ours = task_set.identity()
    differing = [
        key
        for key, value in ours.items()
        if not (task_set.is_excerpt and key in _SIZE_KEYS)
        if value is not None and meta.get(key) is not None and spelling(meta[key]) != str(value)
    ]
    if differing == ["digest"] and meta.get(BARE_DIGEST, meta["digest"]) == task_set.digest_without_notes:
        return False
    if differing and not (may_differ_in_size and _SIZE_KEYS.issuperset(differing)):
        details = "; ".join(
            f"{key} {shorten(spelling(meta[key]), 40)} there, {shorten(str(ours[key]), 40)} here"
            for key in (differing[:-1] if differing[-1] == "digest" and differing[:-1] else differing)
        )
        details += "".join(
            f"; {key} {shorten(spelling(meta[key]), 40)} there"
            for key in meta
            if key in ("view", "ask", "skip_features") and key not in ours and meta[key] != "verdict"
        )
        named = (key for key in ("suite", "seed", "n", "difficulty", "view", "ask") if key in differing)
        flags = " ".join(f"--{key} {shlex.quote(shorten(spelling(meta[key]), 80))}" for key in named)
        fix = f"Use the same settings ({flags})" if flags and task_set.suite else "Use the same settings"
        if not meta.get("suite") and task_set.suite:
            fix = "It answers task files, so name those in `tasks`"
        elif differing == ["digest"] and not task_set.suite:
            fix = "The task files have changed since it was written. Restore them"
        elif _SIZE_KEYS.issuperset(differing) and "generated" in meta:
            fix = f"It was run with n {shorten(spelling(meta['generated']))} and `extra-tasks`. Use the same"
        message = f"its _meta names another task set ({details}). {fix}, or run the solver again."
        raise InputError(message, name)
    return bool(differing)


def _has_same_machines(submission: Submission, task_set: TaskSet) -> bool:
    """Tasks may have been added since, so the digest of just the answered ones counts too."""
    stored = [meta.get(BARE_DIGEST, meta.get("digest")) for _, meta in submission.metas]
    if not stored or all(meta.get("digest") == task_set.digest for _, meta in submission.metas):
        return bool(stored)
    answered = [task for task in task_set.tasks if task.id in submission.answers]
    part = task_set._replace(tasks=answered, digest=digest_of(answered))
    known = (task_set.digest_without_notes, part.digest, part.digest_without_notes)
    return all(digest in known for digest in stored)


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
    return (
        ("another seed, difficulty or ask" if suite is STORIES else "another seed or difficulty")
        if is_our_suite
        else f"one of suite {suite.name}"
    )


def _typo(strays: list[str], unanswered: list[str]) -> str:
    if not unanswered:
        return "Every task has an answer, so the solver probably had a larger n"
    if meant := nearest(strays[0], unanswered[:2000], cutoff=0.8):
        return f"Probably a typo for {shorten(meant)}, which has no answer"
    return "Check for a typo, or another seed or difficulty"
