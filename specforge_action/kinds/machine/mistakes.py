"""Plausible wrong answers about a machine, for training packs."""

from collections.abc import Iterator

from ..answer import Entry
from .model import Machine

_SHORT_RUN_STEPS = 8


def wrong_verdicts(machine: Machine, reference: Entry) -> Iterator[Entry]:
    if reference["violated"]:
        trace = reference["trace"]
        middle = len(trace) // 2
        yield {"violated": True, "trace": trace[:middle] + trace[middle + 1 :]}
        yield {"violated": True, "trace": trace[:-1]}
        yield {"violated": False}
        return
    yield {"violated": True, "trace": _short_run(machine)}
    for form, parts in reference.get("proof", {}).items():
        yield {"violated": False, "proof": {form: parts[: len(parts) // 2]}}


def _short_run(machine: Machine) -> list[str]:
    """Legal steps towards the property, as a solver that stops too early would give."""
    state, labels, seen = machine.initial, [], {machine.initial}
    for _ in range(_SHORT_RUN_STEPS):
        steps = [(rule.label, after) for rule, after in machine.successors(state) if after not in seen]
        if not steps:
            break
        label, state = max(steps, key=lambda step: sum(step[1][field] == value for field, value in machine.condition))
        labels.append(label)
        seen.add(state)
    return labels
