"""A language model as a solver."""

import os

from ...base.errors import InputError
from ...formats.entries import Entry, unanswered
from ...formats.prompt import to_prompt
from ...machine.compiled import Machine
from ...scoring.kinds import check_evidence
from ...settings.definitions import Settings
from ...submission.answer import read_answer
from ...submission.replies import outside_reasoning
from ..base import Problem, Solved, Solver
from .chat import Chat, NoCompletion

_REQUEST_SECONDS = 600.0


def feedback(machine: Machine, entry: Entry, require_proofs: bool) -> str | None:
    """Why the reply can't be accepted as it is. A machine holds no label, so neither can this."""
    answer = read_answer(entry)
    if answer.violated is None:
        return None if answer.cause == "answered unknown" else f"Your answer could not be read: {answer.reason}."
    check = check_evidence(machine, answer, require_proofs)
    return None if check is None or check.valid else f"Your evidence does not check: {check.reason}."


class LanguageModel(Solver):
    def __init__(self, chat: Chat, attempts: int, require_proofs: bool) -> None:
        self._chat, self._attempts, self._require_proofs = chat, attempts, require_proofs

    def solve(self, problem: Problem) -> Solved:
        messages = [{"role": "user", "content": to_prompt(problem.machine, self._require_proofs)}]
        replies: list[str] = []
        entry: Entry = {}
        prompt_tokens = completion_tokens = 0
        for attempt in range(1, self._attempts + 1):
            try:
                completion = self._chat.complete(messages)
            except NoCompletion as error:
                entry = entry | {"error": str(error)} if entry else unanswered(str(error))
                break
            prompt_tokens += completion.prompt_tokens
            completion_tokens += completion.completion_tokens
            entry = {"reply": completion.text} | ({"finish_reason": "length"} if completion.hit_token_limit else {})
            entry |= {"earlier_replies": list(replies)} if self._attempts > 1 else {}
            replies.append(completion.text)
            reason = feedback(problem.machine, entry, self._require_proofs) if attempt < self._attempts else None
            if reason is None:
                break
            said = (outside_reasoning(completion.text) or "").replace("\0", "").strip() or "(no answer)"
            messages.append({"role": "assistant", "content": said})
            messages.append({"role": "user", "content": f"{reason} Try again, and end with one JSON object."})
        return Solved(problem.id, entry, 0.0, prompt_tokens, completion_tokens)


def language_model(settings: Settings) -> Solver:
    if not settings.endpoint or not settings.model:
        raise InputError("run llm needs --endpoint URL and --model NAME. There is no default host.")
    key = os.environ.get(settings.api_key_env, "").strip()
    if not key and settings.gave("api-key-env"):
        raise InputError("--api-key-env takes the name of a variable that holds the key, and that one is not set.")
    asked = {"model": settings.model, "max_tokens": settings.max_tokens, "temperature": settings.temperature}
    options = {name: value for name, value in asked.items() if value is not None}
    chat = Chat(settings.endpoint, key, settings.api_key_env, settings.timeout or _REQUEST_SECONDS, options)
    return LanguageModel(chat, settings.attempts, settings.require_proofs)
