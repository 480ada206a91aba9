"""A task of any kind with its answer key, and a set of them."""

import functools
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .basics.hashing import content_hash, hash_after
from .basics.text import count, shorten
from .kinds import MACHINE_ASKS
from .kinds.answer import Answer, Entry
from .kinds.checked import Checked
from .kinds.key import Key
from .kinds.protocol import Kind, Size
from .kinds.remarks import Remark
from .kinds.uses import Use

SHRUNK_PREFIX = "shrunk_"
HINT = "suggests"  # in a task's `meta`: one sentence on what a failure suggests checking


class Problem(NamedTuple):
    """A task with no answer key, as solvers get it."""

    id: str
    kind: Kind[Any]
    model: Any

    @property
    def wants_machine(self) -> bool:
        return self.kind.ask(self.model) in MACHINE_ASKS

    def blind_row(self) -> dict[str, Any]:
        return {"id": self.id, **self.kind.blind_row(self.model)}


class Task(NamedTuple):
    id: str
    kind: Kind[Any]
    model: Any
    key: Key
    shape: str
    difficulty: str
    seed: int | str | None = None
    meta: Mapping[str, Any] = {}

    @property
    def problem(self) -> Problem:
        return Problem(self.id, self.kind, self.model)

    @property
    def ask(self) -> str:
        return self.kind.ask(self.model)

    @property
    def wants_machine(self) -> bool:
        """Whether the answer is a machine, and not a verdict."""
        return self.kind.ask(self.model) in MACHINE_ASKS

    @property
    def has_class(self) -> bool:
        """Whether it counts as violated or as safe in a balanced accuracy."""
        return self.key.basis != "none" and not self.wants_machine

    @property
    def path(self) -> str | None:
        """Of the user's file, if the solver is given that as it is."""
        return self.kind.path(self.model)

    @property
    def is_unlabelled_file(self) -> bool:
        """Then no answer can earn credit, and only the base's answer says anything about the solver's."""
        return self.key.basis == "none" and not self.kind.has_evidence

    def is_replaced_by(self, labelled: Collection[str]) -> bool:
        """A row that states a file's label takes the place of the bare file."""
        return bool(labelled) and self.is_unlabelled_file and os.path.realpath(self.path or "") in labelled

    @property
    def hint(self) -> str:
        return shorten(str(self.meta.get(HINT, "")), 300)

    @property
    def vacuity(self) -> Remark | None:
        return self.kind.vacuity(self.model)

    @property
    def size(self) -> Size:
        return self.kind.size(self.model)

    def shown_in(self, suffix: str | None) -> "Task":
        """For a checker whose own files have this suffix."""
        return self._replace(model=self.kind.shown_in(self.model, suffix)) if suffix else self

    def allows(self, use: Use) -> bool:
        return use in self.kind.uses(self.model)

    def check(self, answer: Answer, require_proofs: bool) -> Checked | None:
        return self.kind.check(self.model, answer, require_proofs)

    def settled_by(self, answer: Answer) -> "Task":
        """With the key that the answer's evidence gives, if that checks and its own label doesn't rest on any."""
        check = None if self.key.basis == "checked" else self.check(answer, False)
        return self._replace(key=self.kind.key_from(self.model, answer, check)) if check and check.valid else self

    def reference_answer(self, with_proof: bool) -> Entry:
        return self.kind.reference_answer(self.model, self.key, with_proof)

    def row(self) -> dict[str, Any]:
        """As a task file holds it."""
        common = {"id": self.id, "shape": self.shape, "difficulty": self.difficulty, "seed": self.seed}
        return common | self.kind.row(self.model, self.key, self.meta)

    @property
    def features(self) -> Collection[str]:
        return self.kind.features(self.model)

    @property
    def file_name(self) -> str:
        """To keep it under."""
        return re.sub(r"[/\\]", "_", self.id) + self.kind.file_suffix(self.model)

    def file(self, path: str) -> bytes:
        """A task file of its own."""
        return self.kind.task_file(self.model, self.row, path)

    def companions(self, path: str) -> dict[str, bytes]:
        """The files that go beside that one, by path."""
        stem = os.path.splitext(path)[0]
        return {stem + suffix: data for suffix, data in self.kind.companions(self.model, path).items()}


def labelled_files(tasks: Iterable[Task]) -> set[str]:
    return {os.path.realpath(task.path) for task in tasks if task.key.basis == "stated" and task.path}


def digest_of(tasks: Sequence[Task], with_notes: bool = True) -> str:
    """Covers what a solver sees. Labels stay out: there are few enough ways to label 20 tasks to try them all."""
    hashers: dict[int, tuple[Any, Callable[[Any], str]]] = {}  # what tasks share is read once, and kept for its id
    rows = []
    for task in tasks:
        shared, own = task.kind.identity(task.model)
        if id(shared) not in hashers:
            covered = shared if with_notes else task.kind.without_notes(shared)
            hashers[id(shared)] = shared, functools.cache(hash_after(covered))
        rows.append((task.id, hashers[id(shared)][1](own)))
    return content_hash(*sorted(rows))


def summary_of(tasks: Sequence[Task]) -> dict[str, Any]:
    violated = sum(task.key.violated for task in tasks)
    return {
        "n_tasks": len(tasks),
        "n_violated": violated,
        "n_safe": len(tasks) - violated,
        "shapes": sorted({task.shape for task in tasks}),
        "difficulties": sorted({task.difficulty for task in tasks}),
        "total_states": sum(task.key.states or 0 for task in tasks),
    }


class Shard(NamedTuple):
    number: int
    total: int

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"

    def of(self, tasks: Sequence[Task]) -> list[Task]:
        return list(tasks[self.number - 1 :: self.total])


class TaskSet(NamedTuple):
    """`seed` is None when it is hidden. A set read from `file` has no suite, seed or difficulty."""

    tasks: list[Task]
    digest: str
    suite: str | None = None
    seed: int | str | None = None
    difficulty: str | None = None
    file: str | None = None
    is_excerpt: bool = False  # a few tasks that were picked from a set
    generated: int | None = None  # the `n` that was asked for, before any were added or picked
    skipped: Sequence[str] = ()  # features that no generated task has

    @property
    def digest_without_notes(self) -> str:
        return digest_of(self.tasks, with_notes=False) if self.file else self.digest

    def identity(self) -> dict[str, Any]:
        traits: dict[str, set[str]] = {}
        for task in self.tasks:
            for name, value in task.kind.traits(task.model).items():
                traits.setdefault(name, set()).add(value)
        return {
            "suite": self.suite,
            "seed": self.seed,
            "n": len(self.tasks),
            "difficulty": self.difficulty,
            **{name: " and ".join(sorted(values)) for name, values in traits.items()},
            **({"skip_features": ",".join(self.skipped)} if self.skipped else {}),
            "digest": self.digest,
        }

    def description(self) -> dict[str, Any]:
        is_resized = self.generated not in (None, len(self.tasks))
        return self.identity() | ({"generated": self.generated} if is_resized else {})

    def describe(self) -> str:
        return describe_set(self.description(), self.file)


def describe_set(identity: dict[str, Any], file: str | None = None) -> str:
    size, digest = f"n = {identity.get('generated', identity['n']):,}", f"digest {identity['digest'][:12]}"
    told = "".join(f", {key} {identity[key]}" for key in ("view", "ask") if key in identity)
    if "skip_features" in identity:
        told += f", without {identity['skip_features'].replace(',', ', ')}"
    if identity["suite"] is None:
        return (f"tasks from {file}, {size}" if file else f"{size}, {digest}") + told
    seed = f"hidden seed ({digest})" if identity["seed"] is None else f"seed {shorten(str(identity['seed']))}"
    used = f"; {count(identity['n'], 'task')} in this run" if "generated" in identity else ""
    return f"suite {identity['suite']}, {seed}, {size}, {identity['difficulty']}{told}{used}"
