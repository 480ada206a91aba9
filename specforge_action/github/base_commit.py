"""Which commit an event builds on."""

import re

from ..basics.errors import InputError
from .runner import Runner

_PULL_REQUEST = ("pull_request", "base", "sha")
_BASE_FIELDS = {"merge_group": ("merge_group", "base_sha"), "push": ("before",)}


def stated_base(runner: Runner) -> str | None:
    """As the payload has it. None if the event has no base."""
    event = runner.event_name
    fields = _PULL_REQUEST if event.startswith("pull_request") else _BASE_FIELDS.get(event)
    if fields is None:
        return None
    sha = runner.event_value(*fields)
    if not isinstance(sha, str) or not re.fullmatch(r"\w[\w-]*", sha):
        raise InputError(f"the {event} event names no base commit. Check GITHUB_EVENT_PATH, or set `baseline: none`.")
    return sha if sha.strip("0") else None


def pull_request_head(runner: Runner) -> str | None:
    sha = runner.event_value("pull_request", "head", "sha")
    return sha if isinstance(sha, str) else None


def may_be_merge(runner: Runner) -> bool:
    """Then its first parent is the base: the payload's can lag behind what the pull request was merged into."""
    is_merged = runner.event_name.startswith("pull_request") and runner.event_name != "pull_request_target"
    return is_merged and runner.sha not in ("", pull_request_head(runner))


def why_no_base(runner: Runner) -> str:
    if runner.event_name == "push":
        return "this push starts a new branch, so it has no base"
    return f"the {runner.event_name} event has no base" if runner.event_name else "this event has no base"
