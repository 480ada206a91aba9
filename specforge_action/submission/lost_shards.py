"""Which shards never arrived.

Shard I of K holds the tasks at positions I - 1, I - 1 + K and so on. Files that `run -o` wrote state K. Others show it:
within one shard's file, every gap between positions is a multiple of K. A file that answers most of its shard makes
that plain. One that lists only violations has few gaps, whose common divisor may be chance, so that guess is made only
where silence would otherwise earn credit.
"""

import re
from collections.abc import Sequence
from math import gcd

from ..task import Shard, Task
from .reader import Submission, spelling

_STATED = re.compile(r"([1-9][0-9]{0,5})/([1-9][0-9]{0,5})")
_MOST_SHARDS = 256  # GitHub's limit on a matrix
_ODDS_AGAINST_CHANCE = 50


def _stated(submission: Submission) -> list[Shard]:
    found = (_STATED.fullmatch(spelling(meta.get("shard"))) for _, meta in submission.metas)
    return [Shard(int(each[1]), int(each[2])) for each in found if each]


def _positions(submission: Submission, tasks: Sequence[Task]) -> list[list[int]]:
    position = {task.id: index for index, task in enumerate(tasks)}
    return [sorted({position[task_id] for task_id in file.ids if task_id in position}) for file in submission.files]


def _stride(files: list[list[int]]) -> int:
    """The largest K that every file fits; 0 if no file has two answers."""
    return gcd(*(at - own[0] for own in files for at in own))


def lost_shards(submission: Submission, tasks: Sequence[Task], reads_silence: bool) -> dict[str, Shard]:
    """The tasks that no file can have held, each with its shard."""
    if len(submission.answers) >= len(tasks) or not submission.files:
        return {}
    arrived = set(_stated(submission))
    total = max((shard.total for shard in arrived), default=0) or _guessed_total(submission, tasks, reads_silence)
    if not total:
        return {}
    shard_of = {task.id: Shard(index % total + 1, total) for index, task in enumerate(tasks)}
    unstated = (task_id for file in submission.files if not file.metas or not arrived for task_id in file.ids)
    arrived |= {shard_of[task_id] for task_id in unstated if task_id in shard_of}
    covered = {task.id for shard in arrived for task in shard.of(tasks)} | submission.answers.keys()
    return {task_id: shard for task_id, shard in shard_of.items() if task_id not in covered}


def _guessed_total(submission: Submission, tasks: Sequence[Task], reads_silence: bool) -> int:
    files = _positions(submission, tasks)
    stride, most = _stride(files), min(_MOST_SHARDS, len(tasks) // 2)
    if len(files) > 1 or (len(files[0]) >= 4 and not all(tasks[at].key.violated for at in files[0])):
        for total in range(len(files) + 1, most + 1):
            if stride % total == 0 and all(own and 3 * len(own) >= 2 * (len(tasks) // total) for own in files):
                return total
    is_likely = len(files) > 1 or stride ** max(0, len(files[0]) - 2) >= _ODDS_AGAINST_CHANCE
    return stride if reads_silence and is_likely and 1 < stride <= most else 0


def may_be_shards(submission: Submission, tasks: Sequence[Task]) -> bool:
    """Whether the files, though too small to show it, could be only some shards of the set."""
    if _stated(submission) or not submission.files:
        return False
    files = _positions(submission, tasks)
    stride = _stride(files)
    return stride > len(files) or (stride == 0 and len(files) > 1)
