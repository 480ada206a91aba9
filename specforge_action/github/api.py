"""The REST API, with bounded retries."""

import os
import re
import time
from collections.abc import Iterator
from typing import Any

from ..base.text import shorten
from ..system.http import Client, Response, Unreachable

_TRIES = 4
_FIRST_PAUSE = 0.5
_MOST_WAITING = 65.0  # seconds in one run; enough to sit out one secondary rate limit
_MOST_PAGES = 100
_JSON = "application/vnd.github+json"


class ApiError(Exception):
    """`status` is None if no reply came."""

    def __init__(self, status: int | None, detail: str, rate_limited: bool = False) -> None:
        super().__init__(f"HTTP {status}: {detail}" if status else detail)
        self.status, self.detail, self.rate_limited = status, detail, rate_limited


class Api:
    def __init__(self, token: str) -> None:
        self._client = Client(os.environ.get("GITHUB_API_URL") or "https://api.github.com", token, timeout=30)
        self._waited = 0.0
        self.repository = f"/repos/{os.environ.get('GITHUB_REPOSITORY', '')}"

    def request(self, method: str, path: str, payload: Any = None, accept: str = _JSON) -> Response:
        url = self._client.base_url + path if path.startswith("/") else path
        headers = {"Accept": accept, "X-GitHub-Api-Version": "2022-11-28"}
        attempt = 0
        while True:
            try:
                response = self._client.send(method, url, headers, payload)
            except Unreachable as problem:
                error, pause = ApiError(None, f"no reply from the API: {problem}"), None
            else:
                if response.status < 300:
                    return response
                detail = shorten(self._client.redact(_message(response)), 200)
                pause = _rate_limit_pause(response, detail)
                error = ApiError(response.status, detail, pause is not None)
            # A POST that failed half-way may have been carried out; repeating it would post twice.
            if pause is None and method != "POST" and (error.status is None or error.status >= 500):
                pause = _FIRST_PAUSE * 2**attempt
            attempt += 1
            if pause is None or attempt == _TRIES or self._waited + pause > _MOST_WAITING:
                raise error
            self._waited += pause
            time.sleep(pause)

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
