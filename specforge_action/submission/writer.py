"""Writes a submission with one answer to a line, so that diffs and annotations fall on single tasks."""

import json
from collections.abc import Iterable
from typing import Any

from ..task import Shard, TaskSet
from .reader import BARE_DIGEST, META


def meta_for(task_set: TaskSet, shard: Shard | None) -> dict[str, Any]:
    meta = {key: value for key, value in task_set.identity().items() if value is not None}
    if task_set.is_excerpt:  # so that the file also fits the whole set
        del meta["n"], meta["digest"]
    elif (bare := task_set.digest_without_notes) != task_set.digest:
        meta[BARE_DIGEST] = bare
    if not task_set.is_excerpt and "generated" in (described := task_set.description()):
        meta["generated"] = described["generated"]
    return meta | ({"shard": str(shard)} if shard else {})


def submission_text(meta: dict[str, Any], answers: Iterable[tuple[str, Any]]) -> str:
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in [(META, meta), *answers]]
    return "{\n" + ",\n".join(lines) + "\n}\n"
