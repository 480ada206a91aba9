"""Training packs: three splits that share no structural family, with checked right and wrong answers."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from typing import Any

import minicheck

from ..basics.about import NAME, VERSION
from ..basics.errors import Fault, InputError
from ..basics.hashing import content_hash
from ..basics.text import shorten
from ..kinds.machine.formats.prompt import to_prompt
from ..kinds.machine.model import Machine, Spec
from ..kinds.machine.structure import fingerprint
from ..scoring.outcomes import judge
from ..submission.answer import read_answer
from ..suites import suite_of
from ..suites.flat_rows import flat_row
from ..system.files import refuse_overwrite, remove, write_atomically
from ..task import Task
from . import Job

SPLITS = ("train", "validation", "test")
_FILES = (*(f"{split}.jsonl" for split in SPLITS), "README.md", "manifest.json")
_HELD_OUT_SHARE = 0.1
_CARD = """\
---
configs:
- config_name: default
  data_files:
  - {split: train, path: train.jsonl}
  - {split: validation, path: validation.jsonl}
  - {split: test, path: test.jsonl}
---

Generated verification tasks with checked answers. `manifest.json` has the settings and checksums.
"""


def family_of(task: Task) -> str:
    if isinstance(task.meta.get("family"), str):
        return str(task.meta["family"])
    return task.shape if suite_of(task.id) else fingerprint(task.machine, with_values=False)


def _kindred(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    """Tasks by family. Two families that hold the same structure, whatever its values, count as one."""
    merged_into: dict[str, str] = {}

    def root(family: str) -> str:
        while family in merged_into:
            family = merged_into[family]
        return family

    first_seen_in: dict[str, str] = {}
    for task in {task.machine: task for task in tasks}.values():
        family = family_of(task)
        twin = first_seen_in.setdefault(fingerprint(task.machine, with_values=False), family)
        if root(twin) != root(family):
            merged_into[root(family)] = root(twin)
    families: dict[str, list[Task]] = {}
    for task in tasks:
        families.setdefault(root(family_of(task)), []).append(task)
    return families


def _split(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    families = _kindred(tasks)
    if len(families) < len(SPLITS):
        raise InputError(f"a pack needs three structural families, and these tasks have {len(families)}. Add tasks.")
    waiting = sorted(families, key=content_hash)
    splits: dict[str, list[Task]] = {split: [] for split in SPLITS}
    for reserved, split in ((2, "test"), (1, "validation")):
        wanted = len(tasks) * _HELD_OUT_SHARE
        for family in waiting[::-1]:
            if len(splits[split]) + len(families[family]) <= wanted and len(waiting) > reserved:
                splits[split] += families[family]
                waiting.remove(family)
        smallest = min(waiting, key=lambda family: len(families[family]))
        is_nearer = len(splits[split]) + len(families[smallest]) / 2 < wanted
        if not splits[split] or (is_nearer and len(waiting) > reserved):
            splits[split] += families[smallest]
            waiting.remove(smallest)
    splits["train"] = [task for family in waiting for task in families[family]]
    return {split: sorted(members, key=lambda task: content_hash(task.id)) for split, members in splits.items()}


def _short_run(machine: Machine) -> list[str]:
    """Legal steps towards the property, as a solver that stops too early would give."""
    state, labels, seen = machine.initial, [], {machine.initial}
    for _ in range(8):
        if not (steps := [(rule.label, after) for rule, after in machine.successors(state) if after not in seen]):
            break
        label, state = max(steps, key=lambda step: sum(step[1][field] == value for field, value in machine.condition))
        labels.append(label)
        seen.add(state)
    return labels


def _plausible_machines(task: Task, right: Spec) -> Iterator[Spec]:
    """The task's own machine, then a rule left out, and a condition left out."""
    rules = right["transitions"]
    at = max(range(len(rules)), key=lambda index: len(rules[index].get("when") or ()))
    looser = rules[at] | {"when": dict(list((rules[at].get("when") or {}).items())[:-1])}
    yield task.spec
    yield right | {"transitions": [*rules[:at], *rules[at + 1 :]]}
    yield right | {"transitions": [*rules[:at], looser, *rules[at + 1 :]]}


def _plausible_mistakes(task: Task, reference: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if task.wants_machine():
        yield from ({"spec": spec} for spec in _plausible_machines(task, reference["spec"]))
        return
    if task.is_violated:
        trace = reference["trace"]
        middle = len(trace) // 2
        yield {"violated": True, "trace": trace[:middle] + trace[middle + 1 :]}
        yield {"violated": True, "trace": trace[:-1]}
        yield {"violated": False}
        return
    yield {"violated": True, "trace": _short_run(task.machine)}
    for form, parts in reference.get("proof", {}).items():
        yield {"violated": False, "proof": {form: parts[: len(parts) // 2]}}


def _row(task: Task, require_proofs: bool, with_story: bool) -> dict[str, Any]:
    def earns_credit(answer: dict[str, Any]) -> bool:
        return judge(task, read_answer(answer, task.wants_machine()), require_proofs).credited

    reference = task.answer(require_proofs)
    if not earns_credit(reference):
        raise Fault(f"the reference answer to {shorten(task.id)} earns no credit")
    wrong = [json.dumps(answer) for answer in _plausible_mistakes(task, reference) if not earns_credit(answer)]
    prompt = to_prompt(task.readable(), require_proofs)
    return {
        **flat_row(task, with_story),
        "family": family_of(task),
        "prompt": prompt,
        "chat_prompt": [{"role": "user", "content": prompt}],  # as `messages`, TRL would refuse it beside `prompt`
        "answer": json.dumps(reference),
        "wrong_answers": list(dict.fromkeys(wrong)),
        "require_proofs": require_proofs,
    }


def write_pack(job: Job) -> None:
    folder, task_set, require_proofs = job.output, job.task_set, job.require_proofs
    if job.blind or len(job.tasks) < len(task_set.tasks):
        raise InputError("a pack holds the answers and splits its own tasks. Leave out --blind and --shard.")
    refuse_overwrite([os.path.join(folder, name) for name in _FILES], job.inputs)
    splits, described = _split(task_set.tasks), {}
    with_story = any(task.story for task in task_set.tasks)  # every row needs the same columns
    remove(os.path.join(folder, "manifest.json"))  # written last, so that it marks a whole pack
    for split, tasks in splits.items():
        data = "".join(json.dumps(_row(task, require_proofs, with_story)) + "\n" for task in tasks).encode()
        write_atomically(os.path.join(folder, f"{split}.jsonl"), data)
        described[split] = {
            "file": f"{split}.jsonl",
            "rows": len(tasks),
            "violated": sum(task.is_violated for task in tasks),
            "families": len(set(map(family_of, tasks))),
            "sha256": hashlib.sha256(data).hexdigest(),
        }
    if not os.path.exists(card := os.path.join(folder, "README.md")):
        write_atomically(card, _CARD)
    manifest = {
        "schema_version": 1,
        "settings": {**task_set.identity(), "require_proofs": require_proofs},
        "versions": {NAME: VERSION, "minicheck": minicheck.__version__},
        "splits": described,
    }
    write_atomically(os.path.join(folder, "manifest.json"), json.dumps(manifest, indent=2) + "\n")
