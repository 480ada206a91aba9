"""A reward function for training, by the same checker as the gate."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..machine.compiled import Machine
from ..machine.spec_check import Compiler
from ..scoring.kinds import check_evidence
from ..search.settle import settle
from ..submission.answer import read_answer


@lru_cache(maxsize=1024)
def _machine(spec_text: str, property_name: str) -> Machine:
    return Compiler().machine(json.loads(spec_text), property_name)


@lru_cache(maxsize=1024)
def _is_safe(machine: Machine) -> bool:
    return settle(machine).violated is False


def _text(completion: Any) -> Any:
    """A string, or the content of the last assistant message."""
    if isinstance(completion, list):
        said = [each for each in completion if isinstance(each, dict) and each.get("role", "assistant") == "assistant"]
        completion = said[-1] if said else None
    content = completion.get("content") if isinstance(completion, dict) else completion
    if isinstance(content, list):
        return "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content


def reward(prompts: Sequence[Any] | None = None, completions: Sequence[Any] = (), **columns: Any) -> list[float]:
    """1.0 for each completion that earns credit, otherwise 0.0. TRL passes a pack's columns as keywords."""
    if "spec" not in columns or "property" not in columns:
        raise ValueError("reward needs the pack's `spec` and `property` columns; keep them in the dataset")
    labels = columns.get("violated", [None] * len(completions))
    proofs = columns.get("require_proofs", False)
    proofs = [proofs] * len(completions) if isinstance(proofs, bool) else proofs
    rewards = []
    for completion, spec, name, violated, require_proofs in zip(
        completions, columns["spec"], columns["property"], labels, proofs, strict=True
    ):
        machine = _machine(spec if isinstance(spec, str) else json.dumps(spec), name)
        answer = read_answer({"reply": _text(completion)})
        if check := check_evidence(machine, answer, require_proofs):
            rewards.append(float(check.valid))
        else:  # only a bare "safe" needs the label
            rewards.append(
                float(answer.violated is False and (_is_safe(machine) if violated is None else not violated))
            )
    return rewards
