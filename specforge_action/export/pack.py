"""Training packs: three splits that share no structural family, with checked right and wrong answers."""

import hashlib
import json
import os
from collections.abc import Sequence
from typing import Any

import minicheck

from ..basics.about import NAME, VERSION
from ..basics.errors import Fault, InputError
from ..basics.text import shorten
from ..scoring.outcomes import judge
from ..submission.answer import read_answer
from ..suites.flat_rows import columns_for, flat_row
from ..suites.public_task import PublicTask
from ..system.files import refuse_overwrite, remove, write_atomically
from ..task import Task
from . import Job
from .splits import SPLITS, family_of, split_tasks

_FILES = (*(f"{split}.jsonl" for split in SPLITS), "README.md", "manifest.json")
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


def _row(task: Task, require_proofs: bool, columns: Sequence[str]) -> dict[str, Any]:
    def earns_credit(answer: dict[str, Any]) -> bool:
        return judge(task, read_answer(answer, task.wants_machine), require_proofs).credited

    reference = task.reference_answer(require_proofs)
    if not earns_credit(reference):
        raise Fault(f"the reference answer to {shorten(task.id)} earns no credit")
    mistakes = task.kind.mistakes(task.model, task.key, reference)
    wrong = [json.dumps(answer) for answer in mistakes if not earns_credit(answer)]
    prompt = task.kind.prompt(task.model, require_proofs)
    return {
        **flat_row(PublicTask.of(task), columns),
        "family": family_of(task),
        "prompt": prompt,
        "chat_prompt": [{"role": "user", "content": prompt}],  # as `messages`, TRL would refuse it beside `prompt`
        "answer": json.dumps(reference),
        "wrong_answers": list(dict.fromkeys(wrong)),
        "require_proofs": require_proofs,
    }


def _require_a_right_answer(task: Task) -> None:
    if task.vacuity:
        raise InputError(f"task {shorten(task.id)} can't go in a pack, because {task.vacuity.message}.")
    if task.wants_machine and task.reference_answer(False)["spec"] is None:
        key = "answer" if task.ask == "repair" else "spec"
        raise InputError(f'a pack holds a right answer to each task. Give {shorten(task.id)} a reference "{key}".')


def write_pack(job: Job) -> None:
    folder, task_set, require_proofs = job.output, job.task_set, job.require_proofs
    if job.blind or len(job.tasks) < len(task_set.tasks):
        raise InputError("a pack holds the answers and splits its own tasks. Leave out --blind and --shard.")
    refuse_overwrite([os.path.join(folder, name) for name in _FILES], job.inputs)
    for task in task_set.tasks:
        _require_a_right_answer(task)
    splits, described = split_tasks(task_set.tasks), {}
    columns = columns_for(map(PublicTask.of, task_set.tasks))
    remove(os.path.join(folder, "manifest.json"))  # written last, so that it marks a whole pack
    for split, tasks in splits.items():
        data = "".join(json.dumps(_row(task, require_proofs, columns)) + "\n" for task in tasks).encode()
        write_atomically(os.path.join(folder, f"{split}.jsonl"), data)
        described[split] = {
            "file": f"{split}.jsonl",
            "rows": len(tasks),
            "violated": sum(task.key.violated for task in tasks),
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
