"""A client for `POST /v1/chat/completions`, with bounded retries."""

import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ...base.errors import InputError
from ...base.text import shorten, show
from ...system.http import Client, Response, Unreachable
from ...system.retries import Retries, Transient

_TRIES = 5
_LONGEST_PAUSE = 120.0
_TOO_LONG = re.compile(r"context|too long|too many tokens|too large|content.?(?:filter|policy)", re.IGNORECASE)


class Completion(NamedTuple):
    text: str
    hit_token_limit: bool
    prompt_tokens: int
    completion_tokens: int


class NoCompletion(Exception):
    """This request failed, but others may not."""


def completions_url(endpoint: str) -> str:
    try:
        parts = urlsplit(endpoint)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or "@" in parts.netloc:
        raise InputError("--endpoint must look like http://127.0.0.1:8080/v1. A key belongs in the environment.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return parts._replace(path=f"{path}/chat/completions").geturl()


class Chat:
    def __init__(self, endpoint: str, key: str, key_name: str, timeout: float, options: dict[str, Any]) -> None:
        self._url, self._key_name, self._options = completions_url(endpoint), key_name, options
        self._shown_url = shorten(self._url.partition("?")[0], 200)
        self._client = Client(self._url, key, timeout)
        self._has_answered = False

    def complete(self, messages: list[dict[str, str]]) -> Completion:
        try:
            return Retries(_TRIES, _LONGEST_PAUSE).run(lambda: self._attempt(messages))
        except Transient as last:
            why = f"after {_TRIES} tries" if last.out_of_tries else f"asked to wait {last.pause:.0f} s"
            raise NoCompletion(f"{last.problem} ({why})") from None

    def _attempt(self, messages: list[dict[str, str]]) -> Completion:
        options = self._options
        try:
            response = self._client.send("POST", self._url, {}, {**options, "messages": messages})
        except Unreachable as error:
            if error.kind == "timeout":
                raise NoCompletion(f"timed out: {error}") from None
            if error.kind == "connect" and not self._has_answered:
                raise InputError(
                    f"can't reach {self._shown_url}: {error}. {error.fix or 'Check --endpoint and the server'}."
                ) from None
            raise Transient(NoCompletion(f"connection failed: {error}")) from None
        if completion := self._completion(response):
            return completion
        detail = self._detail(response)
        problem = NoCompletion(f"server error: HTTP {response.status}, {detail}")
        if response.status == 400 and "max_completion_tokens" in detail and "max_tokens" in options:
            # Ollama knows only the old name, and some hosted models only the new one.
            renamed = {name: value for name, value in options.items() if name != "max_tokens"}
            self._options = renamed | {"max_completion_tokens": options["max_tokens"]}
            raise Transient(problem, 0)
        self._refuse_if_final(response.status, detail)
        raise Transient(problem, response.retry_after())

    def _completion(self, response: Response) -> Completion | None:
        body = response.json() if response.status == 200 else None
        try:
            choice = body["choices"][0]  # type: ignore[index]
            content = choice["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
            usage = body.get("usage") or {}  # type: ignore[union-attr]
            tokens = [
                usage[key] if type(usage.get(key)) is int else 0 for key in ("prompt_tokens", "completion_tokens")
            ]
            completion = Completion(self._client.redact(content), choice.get("finish_reason") == "length", *tokens)
        except (AttributeError, LookupError, TypeError):
            return None
        self._has_answered = True
        return completion if isinstance(content, str) else None

    def _detail(self, response: Response) -> str:
        found = response.json()
        for key in ("error", "message"):
            found = found.get(key, found) if isinstance(found, dict) else found
        text = found if isinstance(found, str) else response.body[:2000].decode(errors="replace")
        return shorten(self._client.redact(text), 300)

    def _refuse_if_final(self, status: int, detail: str) -> None:
        if status in (408, 409, 429) or status >= 500 or (status == 200 and self._has_answered):
            return
        said = f"{self._shown_url} answered HTTP {status} ({detail})"
        if status in (401, 402, 403):
            raise InputError(f"the key was refused: {said}. Put a valid key in {self._key_name}.")
        if status != 200 and status != 404 and (self._has_answered or _TOO_LONG.search(detail)):
            raise NoCompletion(f"request refused: HTTP {status}, {detail}")
        raise InputError(f"no chat completion: {said}. Check --endpoint, and the model {show(self._options['model'])}.")
