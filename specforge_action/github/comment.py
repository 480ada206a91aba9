"""One comment for each name, updated in place. Nothing here raises: a comment must not change the verdict."""

import re
from collections.abc import Callable
from typing import Any

from ..basics.errors import InputError, Notice
from ..basics.hashing import content_hash
from .api import Api, ApiError
from .runner import Runner

_MARKS = re.compile(r"<!-- specforge-action (\w+) -->(?:<!-- step (\w+) run (\w*) -->)?")
_ADVICE = "It needs `pull-requests: write`, which a fork's token lacks. The job summary has the same report."


def _short_hash(value: Any) -> str:
    return content_hash(value)[:16]


def post_comment(runner: Runner, name: str, markdown: str, only_refresh: bool) -> Notice | None:
    def post(thread: _Thread) -> None:
        mark = _short_hash(name)
        ours = thread.ours(lambda marks: marks[1] == mark)
        if ours or not only_refresh:
            thread.write(ours[-1][0] if ours else None, mark, markdown)

    return _on_thread(runner, post, only_refresh)


def retract_comments(runner: Runner, name: str, markdown: str, whole_step: bool) -> Notice | None:
    """`whole_step` also takes what this step wrote in earlier runs under any name. A matrix's jobs share a step."""

    def is_stale(marks: re.Match[str]) -> bool:
        earlier = marks[2] == _short_hash(runner.step) and not (runner.run_id and marks[3] == runner.run_id)
        return marks[1] == _short_hash(name) or (whole_step and earlier)

    def retract(thread: _Thread) -> None:
        for comment_id, mark in thread.ours(is_stale):
            thread.write(comment_id, mark, markdown)

    return _on_thread(runner, retract, True)


def _on_thread(runner: Runner, work: "Callable[[_Thread], None]", optional: bool) -> Notice | None:
    try:
        number = runner.event_value("pull_request", "number") or runner.event_value("number")
        if not isinstance(number, int):
            return None if optional else Notice("notice", "No comment was written: this run is not for a pull request.")
        work(_Thread(runner, number))
    except (ApiError, InputError) as error:
        return Notice("warning", f"The comment could not be written ({error}). {getattr(error, 'fix', '') or _ADVICE}")
    return None


class _Thread:
    def __init__(self, runner: Runner, number: int) -> None:
        self._api = Api(runner)
        self._url = f"{self._api.repository}/issues/{number}/comments"
        self._origin = f"<!-- step {_short_hash(runner.step)} run {runner.run_id} -->"

    def ours(self, wanted: Callable[[re.Match[str]], bool]) -> list[tuple[Any, str]]:
        """The id and the name's mark of each. Anyone can paste a mark, so the author counts too."""
        marked = [
            (comment, marks[1])
            for comment in self._api.pages(f"{self._url}?per_page=100")
            if (marks := _MARKS.match(str(comment.get("body")))) and wanted(marks)
        ]
        login = self._own_login() if marked else None
        wanted_author = ("login", login) if login else ("type", "Bot")
        return [(each.get("id"), mark) for each, mark in marked if wanted_author in (each.get("user") or {}).items()]

    def write(self, comment_id: Any, mark: str, markdown: str) -> None:
        body = {"body": f"<!-- specforge-action {mark} -->{self._origin}\n{markdown}"}
        try:
            if comment_id is not None:
                self._api.request("PATCH", f"{self._api.repository}/issues/comments/{comment_id}", body)
                return
        except ApiError as error:
            if error.status not in (403, 404) or error.rate_limited:  # it is another app's, or has just been deleted
                raise
        self._api.request("POST", self._url, body)

    def _own_login(self) -> str | None:
        """An app's token, the job's included, may not ask who it is. Its comments are a bot's."""
        try:
            return str(self._api.get("/user").get("login"))
        except ApiError as error:
            if error.status in (401, 403, 404) and not error.rate_limited:
                return None
            raise
