"""The REST API, with bounded retries."""

import re
import time
from collections.abc import Iterator
from typing import Any

from ..basics.text import shorten
from ..system.http import Client, Response, Unreachable
from ..system.retries import Retries, Transient
from .runner import Runner

_TRIES = 4
_MOST_WAITING = 65.0  # seconds in one run; enough to sit out one secondary rate limit
_MOST_PAGES = 100
_JSON = "application/vnd.github+json"


class ApiError(Exception):
    """`status` is None if no reply came."""

    def __init__(self, status: int | None, detail: str, rate_limited: bool = False, fix: str = "") -> None:
        super().__init__(f"HTTP {status}: {detail}" if status else detail)
        self.status, self.detail, self.rate_limited, self.fix = status, detail, rate_limited, fix


class Api:
    def __init__(self, runner: Runner) -> None:
        self._client = Client(runner.api_url, runner.token, timeout=30)
        self._retries = Retries(_TRIES, all_pauses=_MOST_WAITING)
        self.repository = f"/repos/{runner.repository}"

    def request(self, method: str, path: str, payload: Any = None, accept: str = _JSON) -> Response:
        url = self._client.base_url + path if path.startswith("/") else path
        headers = {"Accept": accept, "X-GitHub-Api-Version": "2022-11-28"}
        try:
            return self._retries.run(lambda: self._attempt(method, url, headers, payload))
        except Transient as last:
            raise last.problem from None

    def _attempt(self, method: str, url: str, headers: dict[str, str], payload: Any) -> Response:
        try:
            response = self._client.send(method, url, headers, payload)
        except Unreachable as problem:
            error = ApiError(None, f"no reply from the API: {problem}", fix=problem.fix)
            if problem.fix:
                raise error from None
        else:
            if response.status < 300:
                return response
            detail = shorten(self._client.redact(_message(response)), 200)
            if (pause := _rate_limit_pause(response, detail)) is not None:
                raise Transient(ApiError(response.status, detail, rate_limited=True), pause)
            error = ApiError(response.status, detail)
        # A POST that failed half-way may have been carried out; repeating it would post twice.
        may_pass = method != "POST" and (error.status is None or error.status >= 500)
        raise Transient(error) if may_pass else error

    def get(self, path: str) -> dict[str, Any]:
        value = self.request("GET", path).json()
        if not isinstance(value, dict):
            raise ApiError(None, "the API's reply is not a JSON object")
        return value

    def pages(self, path: str) -> Iterator[dict[str, Any]]:
        for _ in range(_MOST_PAGES):
            response = self.request("GET", path)
            items = response.json()
            if not isinstance(items, list):
                raise ApiError(None, "the API's reply is not a JSON list")
            yield from (item for item in items if isinstance(item, dict))
            following = re.search(r'<([^>]+)>;\s*rel="next"', response.headers.get("link", ""))
            if not following:
                return
            path = following[1]
        raise ApiError(None, f"the list has more than {_MOST_PAGES} pages")


def _message(response: Response) -> str:
    body = response.json()
    return str(body.get("message", "")) if isinstance(body, dict) else "no details"


def _rate_limit_pause(response: Response, message: str) -> float | None:
    if response.status not in (403, 429):
        return None
    if (pause := response.retry_after()) is not None:
        return pause
    reset = response.headers.get("x-ratelimit-reset", "")
    if response.headers.get("x-ratelimit-remaining") == "0":
        return max(0.0, int(reset) - time.time()) + 1 if reset.isdecimal() else 60.0
    return 60.0 if response.status == 429 or "rate limit" in message.lower() else None
