"""A client for `POST /v1/chat/completions`, with bounded retries."""

import re
import threading
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from ...basics.causes import Cause, Failure
from ...basics.errors import InputError
from ...basics.text import count, redact, shorten, show
from ...kinds.answer import Entry
from ...submission.endings import ABORTED, FILTERED, LENGTH, ending_of
from ...submission.messages import entry_of
from ...system.http import Client, Response, Unreachable
from ...system.retries import Retries, Transient
from ..solver import Outage
from .refusals import Trouble, trouble_of
from .request import Credentials

_TRIES = 5
_LONGEST_PAUSE = 120.0
_RATE_LIMIT_SECONDS = 90  # limits are counted by the minute
_LOADING_SECONDS = 45  # a server that has never answered may still be loading its model
_LOSSES_BEFORE_A_TRIAL = 3
_NEVER_ABOUT_A_PROMPT = (200, 401, 404)
_TRIVIAL = [{"role": "user", "content": "Reply with the word OK."}]
_WANTS_THE_NEW_NAME = re.compile(r"^(?!.*too large).*max_completion_tokens")


class Completion(NamedTuple):
    entry: Entry
    prompt_tokens: int = 0
    completion_tokens: int = 0
    error: str = ""  # if the server gave one, which was taken for a filter or for the token limit


def _is_hollow(completion: Completion) -> bool:
    """Whether nothing shows that a model was at work. A blocked account can look like a filter, or like silence."""
    is_empty = not completion.entry["reply"] and completion.entry.get("finish_reason") in (None, FILTERED)
    return is_empty or bool(completion.error)


class NoCompletion(Exception):
    """This request failed, but others may not."""

    def __init__(self, cause: Cause | str, detail: str, if_general: str = "") -> None:
        """`if_general` is the message for a fault that would fail every request, which is then tested at once."""
        self.failure, self.if_general = Failure(cause, detail), if_general
        super().__init__(str(self.failure))


def completions_url(endpoint: str) -> str:
    try:
        parts = urlsplit(endpoint)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or "@" in parts.netloc:
        raise InputError("--endpoint must look like http://127.0.0.1:8080/v1. A key belongs in the environment.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") if parts.path.strip("/") else "/v1"
    return parts._replace(path=f"{path}/chat/completions").geturl()


def _status_of(response: Response) -> int:
    """A gateway may answer 200, with its provider's status in the body."""
    body = response.json() if response.status == 200 else None
    error = body.get("error") if isinstance(body, dict) else None
    code = error.get("code") if isinstance(error, dict) else None
    return code if type(code) is int and 400 <= code < 600 else response.status


class Chat:
    def __init__(self, endpoint: str, credentials: Credentials, timeout: float, options: dict[str, Any]) -> None:
        self._url, self._credentials, self._options = completions_url(endpoint), credentials, options
        self._shown_url = shorten(self._url.partition("?")[0], 200)
        self._client = Client(self._url, credentials.key, timeout)
        query = [pair.partition("=") for pair in urlsplit(self._url).query.split("&")]
        in_address = [value for name, _, value in query if name != "api-version"]
        self._secrets = [*credentials.secrets, *in_address, *map(unquote, in_address)]
        self._has_answered = False
        self._losses: list[str] = []  # a task's id for each failed request that no later one has cleared
        self._trial_lock = threading.Lock()
        self._outage = ""
        limit = options.get("max_tokens", options.get("max_completion_tokens"))
        self.token_limit = limit if type(limit) is int else None

    def complete(self, task_id: str, messages: list[dict[str, str]]) -> Completion:
        """Raises NoCompletion if only this request is lost, and InputError if the server is of no use."""
        earlier = list(self._losses)  # a reply that was already under way says nothing of later failures
        try:
            completion = self._with_retries(messages)
        except NoCompletion as lost:
            self._count_loss(task_id, at_once=bool(lost.if_general))
            raise
        if _is_hollow(completion):
            self._count_loss(task_id)
        elif earlier:
            with self._trial_lock:
                self._losses = [each for each in self._losses if each not in earlier]
        return completion

    def _count_loss(self, task_id: str, at_once: bool = False) -> None:
        with self._trial_lock:
            self._losses.append(task_id)
            if self._outage or at_once or len(self._losses) >= _LOSSES_BEFORE_A_TRIAL:
                self._try_a_trivial_request()

    def _try_a_trivial_request(self) -> None:
        """No message says for sure whether the fault is the task's or the server's, but this does."""
        if not self._outage:
            try:
                completion = self._with_retries(_TRIVIAL, may_last=0 if self._has_answered else _LOADING_SECONDS)
                if _is_hollow(completion):
                    raise NoCompletion(Cause.SERVER_ERROR, completion.error or "the reply is empty")
            except NoCompletion as trial:
                self._outage = trial.if_general or self._describe_outage(trial.failure)
        if self._outage:
            raise Outage(self._outage, self._losses) from None
        self._losses = []

    def _describe_outage(self, failure: Failure) -> str:
        lost = f"{self._shown_url} failed {count(len(self._losses), 'request')} in a row, and then a trivial one"
        fix = " If it is only slow, raise --timeout or lower --jobs." if failure.cause is Cause.TIMED_OUT else ""
        return f"{lost}, so there is no score ({failure}).{fix}"

    def _with_retries(self, messages: list[dict[str, str]], may_last: float = 0) -> Completion:
        def attempt() -> Completion:
            try:
                return self._attempt(messages)
            except Transient as failure:
                failure.may_last = max(failure.may_last, may_last)
                raise

        try:
            return Retries(_TRIES, _LONGEST_PAUSE).run(attempt)
        except Transient as last:
            why = f"after {last.tries} tries" if last.out_of_tries else f"asked to wait {last.pause:.0f} s"
            assert isinstance(last.problem, NoCompletion)
            raise NoCompletion(last.problem.failure.cause, f"{last.problem.failure.detail} ({why})") from None

    def _attempt(self, messages: list[dict[str, str]]) -> Completion:
        options = self._options
        try:
            response = self._client.send(
                "POST", self._url, self._credentials.headers, {**options, "messages": messages}
            )
        except Unreachable as error:
            if error.kind == "timeout":
                raise NoCompletion(Cause.TIMED_OUT, str(error)) from None
            if error.kind == "connect" and not self._has_answered:
                raise InputError(
                    f"can't reach {self._shown_url}: {error}. {error.fix or 'Check --endpoint and the server'}."
                ) from None
            raise Transient(NoCompletion(Cause.CONNECTION_FAILED, str(error))) from None
        if completion := self._completion(response):
            if completion.entry.get("finish_reason") == ABORTED:
                raise Transient(NoCompletion(Cause.ABORTED, "the reply was ended before the model had finished"))
            return completion
        said, detail = self._error(response)
        problem = NoCompletion(Cause.SERVER_ERROR, f"HTTP {response.status}, {detail}")
        pause, status = response.retry_after(), _status_of(response)
        trouble = trouble_of(status, said, pause is not None, self.token_limit, self._has_answered)
        if response.status == 400 and "max_tokens" in options and _WANTS_THE_NEW_NAME.search(detail):
            # Ollama knows only the old name, and some hosted models only the new one.
            renamed = {name: value for name, value in options.items() if name != "max_tokens"}
            self._options = renamed | {"max_completion_tokens": options["max_tokens"]}
            raise Transient(problem, 0)
        if trouble is Trouble.PASSING:
            raise Transient(problem, pause, _RATE_LIMIT_SECONDS if status == 429 else 0)
        if trouble in (Trouble.FILTERED, Trouble.RAN_OUT_OF_TOKENS):
            ending = FILTERED if trouble is Trouble.FILTERED else LENGTH
            return Completion({"reply": "", "finish_reason": ending}, error=problem.failure.detail)
        raise self._final(trouble, response.status, detail)

    def _redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = redact(text, secret)
        return text

    def _completion(self, response: Response) -> Completion | None:
        body = response.json() if response.status == 200 else None
        try:
            choice, usage = body["choices"][0], body.get("usage") or {}  # type: ignore[index, union-attr]
            # A choice that was stopped may come with no message at all.
            message = choice.get("message") or ({} if ending_of(choice["finish_reason"]) else choice["message"])
            entry = entry_of({**choice, "message": {**message, "role": "assistant"}})
            if not entry["reply"] and not choice.get("finish_reason"):
                entry = {"finish_reason": ABORTED} | entry
            asked, written = [
                usage[key] if type(usage.get(key)) is int else 0 for key in ("prompt_tokens", "completion_tokens")
            ]
        except (AttributeError, LookupError, TypeError, ValueError):
            return None
        self._has_answered = True
        return Completion(entry | {"reply": self._redacted(entry["reply"])}, asked, written)

    def _error(self, response: Response) -> tuple[str, str]:
        """Its code and whole message, and the message as it may be shown."""
        found, code = response.json(), ""
        for key in ("error", "message"):
            if isinstance(found, dict):
                code += "".join(f" {found[name]}" for name in ("code", "type") if isinstance(found.get(name), str))
                found = found.get(key, found)
        text = found if isinstance(found, str) else response.body[:2000].decode(errors="replace")
        return f"{code} {text[:2000]}", shorten(self._redacted(text), 300)

    def _final(self, trouble: Trouble, status: int, detail: str) -> Exception:
        said, model = f"{self._shown_url} answered HTTP {status} ({detail})", show(self._options["model"])
        if_general = {
            Trouble.THIS_TASK: "",
            Trouble.TOKEN_LIMIT: f"the token limit is above the model's: {said}. Lower --max-tokens.",
            Trouble.KEY: f"the key was refused: {said}. Put a valid key in {self._credentials.source}.",
            Trouble.QUOTA: f"out of quota, so there is no score: {said}. Add credit, or use another key.",
            Trouble.SETUP: f"no chat completion: {said}. Check --endpoint, and the model {model}.",
        }[trouble]
        if trouble is Trouble.QUOTA or status in _NEVER_ABOUT_A_PROMPT:
            return InputError(if_general)
        return NoCompletion(Cause.REQUEST_REFUSED, f"HTTP {status}, {detail}", if_general)
