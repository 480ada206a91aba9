"""A reward function for training, by the same checker as the gate."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..basics.errors import Fault
from ..scoring.outcomes import Judgement, judge
from ..submission.answer import read_answer
from ..submission.messages import entry_of
from ..suites.flat_rows import COLUMNS, task_of
from ..task import Task


def judge_reply(task: Task | Mapping[str, Any], reply: Any, require_proofs: bool) -> Judgement:
    wants_machine = task.wants_machine if isinstance(task, Task) else task.get("ask") in ("model", "repair")
    answer = read_answer(entry_of(reply), wants_machine)
    if not isinstance(task, Task):  # only a bare "safe" needs the label, which may take a search
        task = task_of(task, needs_label=answer.violated is False and "proof" not in answer.evidence).frozen()
    try:
        return judge(task, answer, require_proofs)
    except Fault as fault:  # here the label is the caller's
        raise ValueError(str(fault)) from None


def reward(prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any) -> list[float]:
    """1.0 for each completion that earns credit, otherwise 0.0. TRL passes a pack's columns as keywords."""
    if "spec" not in columns or "property" not in columns:
        raise ValueError("reward needs the pack's `spec` and `property` columns; keep them in the dataset")
    if isinstance(completions, str | Mapping):
        raise ValueError("`completions` must be a list, with one for each row")
    proofs = columns.get("require_proofs", False)
    used = {name: columns[name] for name in COLUMNS if name in columns}
    used["require_proofs"] = [proofs] * len(completions) if isinstance(proofs, bool) else proofs
    if uneven := next((name for name, column in used.items() if len(column) != len(completions)), None):
        raise ValueError(f"there are {len(completions)} completions, but `{uneven}` has {len(used[uneven])} values")
    rewards = []
    for index, completion in enumerate(completions):
        row = {name: column[index] for name, column in used.items()}
        try:
            rewards.append(float(judge_reply(row, completion, row["require_proofs"]).credited))
        except ValueError as error:
            raise ValueError(f"completion {index} can't be judged: {error}") from None
    return rewards
