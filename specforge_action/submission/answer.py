"""What one entry of a submission claims."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ..basics.causes import Cause, Failure
from ..basics.limits import REPLY_CHARACTERS
from ..basics.text import nearest, shorten, show
from ..basics.unreadable import Repeated, Unreadable
from ..kinds import EVIDENCE_KEYS
from ..kinds.answer import Answer
from .endings import ABORTED, ENDING_KEYS, FILTERED, LENGTH, REFUSED, UNSURE, ending_in

_VERDICTS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "unknown": None}
_WITHHELD = {
    ABORTED: (Cause.ABORTED, "the server ended the reply before the model had finished"),
    FILTERED: (Cause.CONTENT_FILTER, "a content filter stopped the reply"),
    REFUSED: (Cause.REFUSED, "the model refused to answer"),
}
_REFUSAL = (
    r"\W*(?:I.m sorry|I apologi[sz]e|Sorry)?[\w ,]{0,12}\bI(?: can.?(?:no)?t|.m unable to) (?:help|assist|comply)"
)


NO_ENTRY = Answer(None, cause=Cause.NO_ENTRY, reason="the submission has no entry for this task")
# All that scoring reads of an entry.
ENTRY_KEYS = (
    *("violated", *EVIDENCE_KEYS, "witness_error", "reply", *ENDING_KEYS, "prompt", "error"),
    *("earlier_replies", "first_finish_reason"),
)


def _malformed(reason: str) -> Answer:
    return Answer(None, cause=Cause.MALFORMED, reason=reason)


def _unanswered(cause: Cause | str, reason: str) -> Answer:
    return Answer(None, cause=cause, reason=reason)


def _verdict_word(raw: Any) -> str | None:
    if isinstance(raw, str):
        word = raw.strip().lower() if len(raw) < 50 else ""
        return word if word in _VERDICTS else None
    if isinstance(raw, int | float) and raw in (0, 1):
        return "true" if raw else "false"
    return "unknown" if raw is None else None


def read_answer(entry: Any, wants_machine: bool = False) -> Answer:
    form = _MACHINE if wants_machine else _VERDICT
    if isinstance(entry, Repeated):
        return _malformed(f"the entry gives {show(entry.repeated_key)} twice")
    if isinstance(entry, dict):
        if entry.get("reply") is None and "finish_reason" not in entry:
            return form.read(entry)
        if entry.get(form.keys[0]) is not None:  # an answer that the user extracted; the reply is only a record
            return form.read(entry)
        ending = ending_in(entry.get)
        return _read_reply(entry.get("reply"), ending, form, entry.get("prompt"))._replace(from_reply=True)
    if _verdict_word(entry) is not None:
        return form.read({"violated": entry})
    if isinstance(entry, str):
        return _read_reply(entry, None, form)._replace(from_reply=True)
    return _malformed(f"the entry is {show(entry)}" + ("" if isinstance(entry, Unreadable) else ", not an answer"))


def _with_evidence(violated: bool | None, entry: dict[str, Any]) -> Answer:
    return Answer(violated, {key: entry[key] for key in EVIDENCE_KEYS if entry.get(key) is not None})


def _read_claim(entry: dict[str, Any]) -> Answer:
    raw = entry.get("violated")
    if raw is True and entry.get("trace") is None and isinstance(problem := entry.get("witness_error"), str):
        return Answer(True, cause=Cause.UNUSABLE_WITNESS, reason=shorten(problem, 600))
    if raw is True or raw is False:
        return _with_evidence(raw, entry)
    word = _verdict_word(raw)
    if word is None:
        return _malformed(f'"violated" is {show(raw)}; it must be true, false or "unknown"')
    if word != "unknown":
        return _with_evidence(_VERDICTS[word], entry)
    if isinstance(error := entry.get("error"), str) and error.strip():
        cause = Failure.read(error).cause
        return _unanswered(cause if isinstance(cause, Cause) else shorten(cause, 60), shorten(error, 600))
    if "violated" in entry:
        return _unanswered(Cause.ANSWERED_UNKNOWN, "the solver answered unknown")
    misspelt = next((key for key in list(entry)[:20] if nearest(key, ["violated"])), None)
    hint = f" (is {show(misspelt)} meant?)" if misspelt else ""
    return _unanswered(Cause.NO_VERDICT, f'the entry has no "violated" or "reply"{hint}')


def _read_machine(entry: dict[str, Any]) -> Answer:
    spec = entry if "transitions" in entry else entry.get("spec")
    if isinstance(spec, str) and spec.lstrip().startswith("{"):  # as a pack has it
        spec = _read_reply(spec, None, _MACHINE).spec or spec
    if spec is not None and _verdict_word(spec) != "unknown":
        return Answer(None, spec=spec)
    if entry.get("error") or "spec" in entry or entry.get("violated") == "unknown":
        return _read_claim({"violated": "unknown", "error": entry.get("error")})
    return _unanswered(Cause.NO_MACHINE, 'this task asks for a machine, but the entry has no "spec"')


class _Form(NamedTuple):
    keys: tuple[str, ...]  # that mark an object as the answer
    read: Callable[[dict[str, Any]], Answer]


_VERDICT, _MACHINE = _Form(("violated",), _read_claim), _Form(("spec", "transitions"), _read_machine)


def _read_reply(reply: Any, ending: str | None, form: _Form, prompt: Any = None) -> Answer:
    from .reasoning import opens_reasoning, outside_reasoning
    from .replies import Unfinished, find_answer

    if reply is not None and not isinstance(reply, str):
        return _malformed(f'"reply" is {show(reply)}, not text')
    if len(reply or "") > REPLY_CHARACTERS:
        return _malformed(f"the reply is longer than the limit of {REPLY_CHARACTERS:,} characters")
    if ending in _WITHHELD:  # whatever came before is no final answer
        return _unanswered(*_WITHHELD[ending])
    visible, hit_token_limit = outside_reasoning(reply or "", opens_reasoning(prompt)), ending == LENGTH
    if visible is None:
        return _unanswered(Cause.CUT_OFF_WHILE_THINKING, "the reply opens a reasoning block and never closes it")
    try:
        found = find_answer(visible, form.keys, ending in (LENGTH, UNSURE))
    except Unfinished as unfinished:
        if ending == UNSURE:
            return _unanswered(
                Cause.ABORTED, "the reply stops after a draft, and nothing says that the model had finished"
            )
        if not hit_token_limit:
            place = (
                f"stops being JSON at {show(str(unfinished))}" if str(unfinished) else "is unfinished, or is not JSON"
            )
            return _unanswered(Cause.NO_ANSWER_IN_REPLY, f"the reply's last answer {place}")
        found = None
    except ValueError as error:
        return _malformed(f"the reply's answer can't be read: {error}")
    if found is not None:
        return read_answer(found) if isinstance(found, Repeated) else form.read(found)
    visible = visible.replace("\0", "").strip()
    if hit_token_limit:
        cause = Cause.CUT_OFF if visible else Cause.CUT_OFF_WHILE_THINKING
        return _unanswered(cause, "the reply reached the token limit before its final answer")
    if not visible:
        return _unanswered(Cause.EMPTY_REPLY, "the reply is empty")
    if re.match(_REFUSAL, visible[:200]):
        return _unanswered(*_WITHHELD[REFUSED])
    if ending == UNSURE:
        return _unanswered(Cause.ABORTED, "the reply has no answer, and nothing says that the model had finished")
    return _unanswered(Cause.NO_ANSWER_IN_REPLY, f'the reply has no complete JSON object with "{form.keys[0]}"')


def has_answer(entry: Any) -> bool:
    """A verdict or a machine, where the task isn't at hand to say which is wanted."""
    return read_answer(entry).is_given or read_answer(entry, wants_machine=True).is_given
