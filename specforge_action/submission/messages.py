"""What chat clients and harnesses save, as the entry that `read_answer` takes."""

from collections.abc import Mapping
from typing import Any

from ..basics.causes import Cause, Failure
from ..basics.text import shorten, show
from .endings import ABORTED, ENDING_KEYS, ending_in

_ABSENT = object()
_ANSWER_KEYS = {"violated", "reply", "spec", "transitions", "error"}
_TEXT_PARTS = ("text", "output_text")
_REPLY_KEYS = ("filtered_resps", "resps", "response", "completion", "output", "result", "messages", "message")


def _part(value: Any, name: str, default: Any = None) -> Any:
    return value.get(name, default) if isinstance(value, Mapping) else getattr(value, name, default)


def _role(message: Any) -> Any:
    role = _part(message, "role") or {"human": "user", "system": "system"}.get(str(_part(message, "type")))
    return getattr(role, "value", role) or "assistant"


def _text(content: Any) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list | tuple):
        raise ValueError(f"a message's content is {show(content)}, not text or a list of parts")
    texts = [
        part if isinstance(part, str) else _part(part, "text")
        for part in content
        if isinstance(part, str) or _part(part, "type", "text") in _TEXT_PARTS
    ]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("a part of a message has no text")
    return "".join(texts)


def entry_of(reply: Any) -> dict[str, Any]:
    """From text, an answer, a message, a conversation or a chat completion, as a dict or an object.

    Raises ValueError for anything else: that is the caller's mistake, and must not count against the model.
    """
    if isinstance(reply, str):
        return {"reply": reply}
    if isinstance(reply, list | tuple):
        said = [each for each in reply if not isinstance(each, str) and _role(each) == "assistant"]
        if not said:
            raise ValueError("a list must hold a message from the assistant")
        reply = said[-1]
    if isinstance(choices := _part(reply, "choices"), list | tuple) and choices:
        reply = choices[0]
    if _part(reply, "object") == "response" and isinstance(items := _part(reply, "output"), list):  # the Responses API
        parts = [part for item in items if _part(item, "type") == "message" for part in _part(item, "content") or ()]
        stop = _part(_part(reply, "incomplete_details"), "reason")
        reply = {"content": parts, "finish_reason": stop or _part(reply, "status")}
    message = _part(reply, "message") or reply
    content, refusal = _part(message, "content", _ABSENT), _part(message, "refusal")
    if content is _ABSENT and _part(message, "role") is None:
        if isinstance(reply, Mapping) and reply.keys() & _ANSWER_KEYS:
            return dict(reply)
        raise ValueError(f"expected text, or a message with `content`, but found {show(reply)}")
    if _role(message) != "assistant":
        raise ValueError(f"the message is from {show(_role(message))}, not the assistant")
    text = _text(None if content is _ABSENT else content)
    if refusal and isinstance(refusal, str):
        return {"reply": text or refusal, "finish_reason": "refusal"}
    finish = ending_in(lambda key: _part(reply, key))
    if message is not reply and _part(reply, "error"):  # a gateway's word that its provider failed half-way
        finish = ABORTED
    return {"reply": text} | ({"finish_reason": finish} if finish else {})


def harness_row(row: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The task's id and entry, if this is a row of lm-eval's samples, of a batch API's output, or the like."""
    ids = (row.get("custom_id"), _part(row.get("doc"), "id"), row.get("id"))
    task_id = next((str(each) for each in ids if isinstance(each, str | int)), None)
    if task_id is None:
        return None
    said = next((row[key] for key in _REPLY_KEYS if row.get(key) is not None), None)
    while isinstance(said, list) and len(said) == 1 and isinstance(said[0], str | list):
        said = said[0]
    try:
        entry = entry_of(_part(said, "body", said))
    except ValueError as error:
        if "custom_id" in row:
            return task_id, {"error": str(Failure(Cause.SERVER_ERROR, "the batch has no completion for this request"))}
        failure = Failure(Cause.NO_REPLY, f'{error}. Write {{"id": ..., "reply": "..."}}')
        return None if said is None else (task_id, {"error": str(failure)})
    if "custom_id" in row and isinstance(refusal := entry.get("error"), Mapping):
        return task_id, {"error": str(Failure(Cause.SERVER_ERROR, shorten(str(refusal.get("message")), 300)))}
    return task_id, entry | {key: row[key] for key in (*ENDING_KEYS, "prompt") if key in row}
