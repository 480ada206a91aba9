"""A reward function for training, by the same checker as the gate."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..basics.errors import Fault
from ..kinds import MACHINE_ASKS
from ..scoring.outcomes import Judgement, judge
from ..submission.answer import read_answer
from ..submission.endings import ENDING_KEYS
from ..submission.messages import entry_of
from ..suites import ASKS, suite_of
from ..suites.flat_rows import COLUMNS, task_of
from ..task import Task


def judge_reply(task: Task | Mapping[str, Any], reply: Any, require_proofs: bool, **known: Any) -> Judgement:
    """`known` holds the reply's `prompt` and `finish_reason`, where they come apart from it."""
    wants_machine = task.wants_machine if isinstance(task, Task) else task.get("ask") in MACHINE_ASKS
    answer = read_answer(known | entry_of(reply), wants_machine)
    if not isinstance(task, Task):  # only a bare "safe" needs the label, which may take a search
        task = task_of(task, needs_label=answer.violated is False and "proof" not in answer.evidence).frozen()
    try:
        return judge(task, answer, require_proofs)
    except Fault as fault:  # here the label is the caller's
        raise ValueError(str(fault)) from None


def _is_ours(row: Mapping[str, Any], prompt: Any) -> bool:
    """Even without its task, which is then the caller's mistake. Each of our prompts quotes the answer's key."""
    if (row.get("spec") and row.get("property")) or row.get("ask") in ASKS[1:]:
        return True
    is_our_prompt = '"violated"' in str(prompt) or '"spec"' in str(prompt)
    return is_our_prompt or suite_of(str(row.get("id"))) is not None or (prompt is None and "spec" not in row)


def _rows(prompts: Sequence[Any] | None, size: int, columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    used = {name: columns[name] for name in (*COLUMNS, "require_proofs", *ENDING_KEYS) if name in columns}
    if isinstance(used.get("require_proofs"), bool):
        used["require_proofs"] = [used["require_proofs"]] * size
    if uneven := next((name for name, column in used.items() if len(column) != size), None):
        raise ValueError(f"there are {size} completions, but `{uneven}` has {len(used[uneven])} values")
    if prompts is not None and len(prompts) == size:
        used["prompt"] = prompts
    return [{name: column[index] for name, column in used.items()} for index in range(size)]


class Reward:
    """An object, since a trainer may pickle it for its workers."""

    __name__ = "reward"  # under which TRL logs it

    def __init__(self, wrong: float) -> None:
        self._wrong = wrong

    def __call__(
        self, prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any
    ) -> list[float | None]:
        if isinstance(completions, str | Mapping):
            raise ValueError("`completions` must be a list, with one for each row")
        rewards = []
        for index, row in enumerate(_rows(prompts, len(completions), columns)):
            try:
                rewards.append(self._of(row, completions[index]))
            except ValueError as error:
                raise ValueError(f"completion {index} can't be judged: {error}") from None
        return rewards

    def _of(self, row: Mapping[str, Any], completion: Any) -> float | None:
        if not _is_ours(row, row.get("prompt")):
            return None
        known = {key: row[key] for key in ("prompt", *ENDING_KEYS) if row.get(key) is not None}
        judgement = judge_reply(row, completion, bool(row.get("require_proofs")), **known)
        return 1.0 if judgement.credited else self._wrong if judgement.answer.is_given else 0.0


def make_reward(*, wrong: float = 0.0) -> Reward:
    """Like `reward`, but it pays `wrong` for a wrong verdict or bad evidence. "Unknown" and no answer still earn 0."""
    if not isinstance(wrong, int | float) or not -math.inf < wrong < 1:
        raise ValueError(f"`wrong` must be a number below 1, such as -1.0, but it is {wrong!r}")
    return Reward(float(wrong))


def reward(prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any) -> list[float | None]:
    """1.0 for each completion that earns credit, otherwise 0.0, and None for a row of another dataset.

    TRL passes a pack's columns as keywords.
    """
    return Reward(0.0)(prompts, completions, **columns)
