"""Which commit an event builds on."""

import re
from urllib.parse import quote

from ..basics.errors import InputError
from .api import Api, ApiError
from .runner import Runner

_PULL_REQUEST = ("pull_request", "base", "sha")
_BASE_FIELDS = {"merge_group": ("merge_group", "base_sha"), "push": ("before",)}


def unfetchable(error: ApiError) -> InputError:
    if error.rate_limited:
        problem, fix = f"the API's rate limit was reached ({error})", "Run the job again later"
    elif error.status in (401, 403, 404, 422):
        problem = f"there is no access to it, or it no longer exists ({error})"
        fix = "Give the job `permissions: contents: read` (and the command line GITHUB_TOKEN)"
    else:
        problem, fix = str(error), error.fix or "Run the job again"
    return InputError(
        f"the base commit can't be fetched: {problem}. {fix}, or set `baseline: none` to skip the comparison."
    )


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
    event = runner.event_name or "this"
    return "this push starts a new branch, so it has no base" if event == "push" else f"the {event} event has no base"


def base_of_event(runner: Runner, api: Api) -> str | None:
    sha, head = stated_base(runner), pull_request_head(runner)
    try:
        if sha and head and head == runner.workspace.checked_out():  # unmerged, so it lacks what the base has gained
            compared = api.get(f"{api.repository}/compare/{quote(sha)}...{quote(head)}?per_page=1")
            return str(compared.get("merge_base_commit", {}).get("sha", sha))
        if sha is None or not may_be_merge(runner):
            return sha
        parents = api.get(f"{api.repository}/git/commits/{quote(runner.sha)}").get("parents", ())
    except ApiError as error:
        raise unfetchable(error) from None
    return str(parents[0]["sha"]) if len(parents) == 2 else sha
