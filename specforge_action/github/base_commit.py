"""The commit that an event builds on, and its files, read through the API."""

import re
from urllib.parse import quote

from ..base.errors import InputError
from .api import Api, ApiError
from .runner import Runner

_RAW = "application/vnd.github.raw+json"
_BASE_FIELDS = {
    "pull_request": ("pull_request", "base", "sha"),
    "pull_request_target": ("pull_request", "base", "sha"),
    "merge_group": ("merge_group", "base_sha"),
    "push": ("before",),
}


def _unfetchable(error: ApiError) -> InputError:
    if error.rate_limited:
        problem, fix = f"the API's rate limit was reached ({error})", "Run the job again later"
    elif error.status in (401, 403, 404, 422):
        problem = f"there is no access to it, or it no longer exists ({error})"
        fix = "Give the job `permissions: contents: read` (and the command line GITHUB_TOKEN)"
    else:
        problem, fix = str(error), "Run the job again"
    return InputError(
        f"the base commit can't be fetched: {problem}. {fix}, or set `baseline: none` to skip the comparison."
    )


class BaseCommit:
    def __init__(self, api: Api, sha: str) -> None:
        self._api, self.sha = api, sha
        self._known_to_exist = False

    @classmethod
    def of_event(cls, runner: Runner) -> "BaseCommit | None":
        """None if the event has no base."""
        event = runner.event_name
        if event not in _BASE_FIELDS:
            return None
        sha = runner.event_value(*_BASE_FIELDS[event])
        if not isinstance(sha, str) or not re.fullmatch(r"[\w-]+", sha):
            raise InputError(
                f"the {event} event names no base commit. Check GITHUB_EVENT_PATH, or set `baseline: none`."
            )
        if not sha.strip("0"):
            return None
        base = cls(Api(runner), sha)
        merge, head = runner.sha, runner.event_value("pull_request", "head", "sha")
        # The payload's base can lag behind the commit that the pull request was really merged into.
        if event == "pull_request" and merge and merge != head and len(parents := base._parents(merge)) == 2:
            base.sha = parents[0]
        return base

    def _parents(self, sha: str) -> list[str]:
        try:
            commit = self._api.get(f"{self._api.repository}/git/commits/{quote(sha)}")
        except ApiError as error:
            raise _unfetchable(error) from None
        return [str(parent["sha"]) for parent in commit.get("parents", ())]

    def _contents(self, path: str) -> tuple[bytes, list[dict[str, str]] | None] | None:
        """The bytes, and the entries if it is a folder. None only if the commit is readable and lacks the path."""
        url = f"{self._api.repository}/contents/{quote(path)}?ref={quote(self.sha)}"
        try:
            response = self._api.request("GET", url, accept=_RAW)
        except ApiError as error:
            if error.status != 404 or error.detail.startswith("No commit found"):
                raise _unfetchable(error) from None
            if not self._known_to_exist:  # 404 also means "no access", and then this fails too
                self._parents(self.sha)
                self._known_to_exist = True
            return None
        listed = response.json() if response.headers.get("content-type", "").startswith("application/json") else None
        is_folder = isinstance(listed, list) and all(isinstance(each, dict) and "type" in each for each in listed)
        return response.body, listed if is_folder else None

    def read(self, path: str) -> bytes | None:
        found = self._contents(path)
        return found[0] if found and not found[1] else None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        found = self._contents(folder)
        return [(entry["name"], entry["type"] == "dir") for entry in (found and found[1]) or ()]
