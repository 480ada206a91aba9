"""A language model as a solver."""

from collections.abc import Mapping
from typing import Any

from ...basics.causes import Cause
from ...basics.errors import InputError
from ...kinds.answer import Entry
from ...kinds.uses import Use
from ...settings.definitions import Settings
from ...submission.answer import read_answer
from ...submission.endings import LENGTH
from ...submission.reasoning import outside_reasoning
from ...task import Problem
from ..solver import Solved, Solver
from .chat import Chat, Completion, NoCompletion
from .request import credentials, request_fields

_REQUEST_SECONDS = 600.0


def feedback(problem: Problem, entry: Entry, require_proofs: bool) -> str | None:
    """Why the reply can't be accepted as it is. A problem holds no label, so neither can this."""
    answer = read_answer(entry, problem.wants_machine)
    if answer.cause in (Cause.ANSWERED_UNKNOWN, Cause.CONTENT_FILTER):
        return None
    if not answer.is_given:
        return f"Your answer could not be read: {answer.reason}."
    check = problem.kind.check(problem.model, answer, require_proofs)
    if check is None or check.valid:
        return None
    return f"Your {'evidence' if answer.spec is None else 'answer'} does not check: {check.feedback or check.reason}."


class LanguageModel(Solver):
    use = Use.PROMPT

    def __init__(self, chat: Chat, settings: Settings, sampling: Mapping[str, Any]) -> None:
        self._chat, self._attempts, self._require_proofs = chat, settings.attempts, settings.require_proofs
        self._opening = [{"role": "system", "content": settings.system_prompt}] if settings.system_prompt else []
        self.sampling = sampling
        self._saved: Mapping[str, Entry] = {}

    def resume(self, saved: Mapping[str, Entry]) -> None:
        self._saved = saved

    def _attempts_to_keep(self, problem: Problem) -> list[Entry]:
        """Those that the model had finished before an earlier run lost one. Asking again would hide its mistakes."""
        saved = self._saved.get(problem.id, {})
        earlier = saved.get("earlier_replies")
        if not isinstance(earlier, list) or not (saved.get("error") or saved.get("finish_reason") == LENGTH):
            return []
        if not all(isinstance(reply, str) for reply in (*earlier, saved.get("reply"))):
            return []
        kept: list[Entry] = [{"reply": reply} for reply in earlier]
        if kept and "first_finish_reason" in saved:
            kept[0]["finish_reason"] = saved["first_finish_reason"]
        if saved.get("error"):
            kept.append({key: saved[key] for key in ("reply", "finish_reason") if key in saved})
            while kept and not kept[-1]["reply"] and kept[-1].get("finish_reason") != LENGTH:
                kept.pop()  # silence just before a loss was probably the server's
        elif kept and kept[0].get("finish_reason") == LENGTH:  # with more room, the first attempt may finish too
            return []
        return kept[: self._attempts - 1]

    def solve(self, problem: Problem) -> Solved:
        prompt = problem.kind.prompt(problem.model, self._require_proofs)
        messages = [*self._opening, {"role": "user", "content": prompt}]
        kept, replies = self._attempts_to_keep(problem), list[str]()
        entry: Entry = {}
        first_ending = None
        prompt_tokens = completion_tokens = 0
        for attempt in range(1, self._attempts + 1):
            try:
                completion = Completion(kept.pop(0)) if kept else self._chat.complete(problem.id, messages)
            except NoCompletion as error:
                entry = entry | {"error": str(error)} if entry else error.failure.entry()
                break
            prompt_tokens += completion.prompt_tokens
            completion_tokens += completion.completion_tokens
            entry = completion.entry
            if entry.get("finish_reason") == LENGTH and self._chat.token_limit:
                entry |= {"max_tokens": self._chat.token_limit}
            entry |= {"earlier_replies": list(replies)} if self._attempts > 1 else {}
            if not replies:
                first_ending = entry.get("finish_reason")
            elif first_ending:  # or a draft that was cut off would count as the first attempt's answer
                entry |= {"first_finish_reason": first_ending}
            replies.append(entry["reply"])
            reason = feedback(problem, entry, self._require_proofs) if attempt < self._attempts else None
            if reason is None:
                break
            said = (outside_reasoning(entry["reply"]) or "").replace("\0", "").strip() or "(no answer)"
            messages.append({"role": "assistant", "content": said})
            messages.append({"role": "user", "content": f"{reason} Try again, and end with one JSON object."})
        return Solved(problem.id, entry, 0.0, prompt_tokens, completion_tokens)

    def may_do_better(self, entry: Entry) -> bool:
        if entry.get("finish_reason") != LENGTH:
            return False
        then, now = entry.get("max_tokens"), self._chat.token_limit
        # With no limit of ours, the server chose one that we don't know.
        return now > then if now and isinstance(then, int) else now != then


def language_model(settings: Settings) -> Solver:
    if not settings.endpoint or not settings.model:
        raise InputError("run llm needs --endpoint URL and --model NAME. There is no default host.")
    fields = request_fields(settings)
    chat = Chat(settings.endpoint, credentials(settings), settings.timeout or _REQUEST_SECONDS, fields)
    ours = {
        "attempts": settings.attempts > 1 and settings.attempts,
        "system_prompt": settings.system_prompt,
        "require_proofs": settings.require_proofs,
    }
    return LanguageModel(chat, settings, fields | {name: value for name, value in ours.items() if value})
