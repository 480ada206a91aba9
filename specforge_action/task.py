"""A task with its answer key, and a set of them."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import minicheck

from .basics.hashing import content_hash, hash_after
from .basics.text import count, shorten
from .kinds.machine.evidence.check import Check
from .kinds.machine.evidence.values import read_state
from .kinds.machine.model import RULE_KEYS, SPEC_KEYS, Machine, Spec
from .kinds.story.model import Model, Question, Story, blind_row, needs_machine

if TYPE_CHECKING:
    from .kinds.circuit.model import Circuit

SHRUNK_PREFIX = "shrunk_"
HINT = "suggests"  # in a task's `meta`: one sentence on what a failure suggests checking


@dataclass
class Task:
    id: str
    shape: str
    difficulty: str
    seed: int | str | None
    spec: Spec
    property: str
    is_violated: bool
    reachable_states: int | None
    counterexample: list[dict[str, Any]] | None = None
    counterexample_length: int | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    proof: dict[str, Any] | None = None
    row_has_evidence: bool = False
    circuit: "Circuit | None" = None  # then `spec` holds only its file's hash
    label: Literal["checked", "stated", "none"] = "checked"  # what `is_violated` rests on
    witness: Check | None = None  # that settled a circuit
    story: Story | None = None
    repaired: Spec | None = None  # the reference answer, if the story asks for a repair

    def model(self) -> Model:
        return self.circuit or self.readable()

    def readable(self) -> Machine | Question:
        """What a prompt is made from."""
        return Question(self.story, self.machine) if self.story else self.machine

    def wants_machine(self) -> bool:
        return self.story is not None and self.story.wants_machine

    def has_class(self) -> bool:
        """Whether it counts as violated or as safe in a balanced accuracy."""
        return self.label != "none" and not self.wants_machine()

    def is_plain(self) -> bool:
        return not self.circuit and (self.story is None or self.story.is_plain)

    @functools.cached_property
    def machine(self) -> Machine:
        if self.circuit:
            raise needs_machine(self.id)
        return Machine(self.spec, self.property)

    def hint(self) -> str:
        return shorten(str(self.meta.get(HINT, "")), 300)

    def build(self) -> Any:
        """The `minicheck.Protocol`."""
        return minicheck.protocol_from_spec(self.spec)

    def blind(self) -> dict[str, Any]:
        if self.circuit:
            raise needs_machine(self.id)
        if self.story:
            return blind_row(self.id, self.model())
        return {"id": self.id, "spec": self.spec, "property": self.property}

    def evidence(self) -> dict[str, Any]:
        """The `trace` or `proof` that bears the label out. Most proofs are only worked out when asked for."""
        if self.is_violated:
            steps = self.counterexample or []
            return {"trace": [step["label"] for step in steps[1:]] if self.machine.labels_are_unique else steps}
        from .kinds.machine.search.invariant import prove

        return {"proof": self.proof or prove(self.machine)}

    def answer(self, with_proof: bool = False) -> dict[str, Any]:
        """One that earns credit, in the forms that the task's prompt describes."""
        if self.wants_machine():
            return {"spec": self.repaired or self.spec}
        evidence = self.evidence() if self.is_violated or with_proof else {}
        if not self.machine.labels_are_unique and "trace" in evidence:
            evidence = {"trace": [step["state"] for step in evidence["trace"]]}
        if states := (evidence.get("proof") or {}).get("states"):
            evidence = {"proof": {"states": [self.machine.named(read_state(self.machine, each)) for each in states]}}
        return {"violated": self.is_violated, **evidence}

    def as_dict(self) -> dict[str, Any]:
        if self.circuit:
            raise needs_machine(self.id)
        return {
            "id": self.id,
            "shape": self.shape,
            "difficulty": self.difficulty,
            "seed": self.seed,
            "spec": self.spec,
            "property": self.property,
            "violated": self.is_violated,
            "reachable_states": self.reachable_states,
            "counterexample_length": self.counterexample_length,
            **self.meta,
            **(self.evidence() if self.row_has_evidence and not self.story else {}),
            **self._story_keys(),
        }

    def _story_keys(self) -> dict[str, Any]:
        told = {key: value for key, value in self.story._asdict().items() if value} if self.story else {}
        return told and told | {"answer": self.answer(with_proof=True)}


def without_notes(spec: Spec) -> Spec:
    """The parts that decide what a machine does, and the name."""
    if "transitions" not in spec:
        return spec
    rules = [{key: value for key, value in rule.items() if key in RULE_KEYS} for rule in spec["transitions"]]
    return {key: value for key, value in spec.items() if key in SPEC_KEYS} | {"transitions": rules}


def digest_of(tasks: Sequence[Task], view: Callable[[Spec], Spec] = lambda spec: spec) -> str:
    """Covers what a solver sees. Labels stay out: there are few enough ways to label 20 tasks to try them all."""
    hashers: dict[int, Callable[[Any], str]] = {}  # tasks may share one spec, which is then read once
    rows = []
    for task in tasks:
        if id(task.spec) not in hashers:
            hashers[id(task.spec)] = functools.cache(hash_after(view(task.spec)))
        rows.append((task.id, hashers[id(task.spec)](task.property)))
    return content_hash(*sorted(rows))


def summary_of(tasks: Sequence[Task]) -> dict[str, Any]:
    violated = sum(task.is_violated for task in tasks)
    return {
        "n_tasks": len(tasks),
        "n_violated": violated,
        "n_safe": len(tasks) - violated,
        "shapes": sorted({task.shape for task in tasks}),
        "difficulties": sorted({task.difficulty for task in tasks}),
        "total_states": sum(task.reachable_states or 0 for task in tasks),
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

    @property
    def digest_without_notes(self) -> str:
        return digest_of(self.tasks, without_notes) if self.file else self.digest

    def identity(self) -> dict[str, Any]:
        stories = [task.story for task in self.tasks if task.story]
        told = {"view": {story.view for story in stories}, "ask": {story.ask for story in stories}}
        return {
            "suite": self.suite,
            "seed": self.seed,
            "n": len(self.tasks),
            "difficulty": self.difficulty,
            **{key: " and ".join(sorted(values)) for key, values in told.items() if values},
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
    if identity["suite"] is None:
        return (f"tasks from {file}, {size}" if file else f"{size}, {digest}") + told
    seed = f"hidden seed ({digest})" if identity["seed"] is None else f"seed {shorten(str(identity['seed']))}"
    used = f"; {count(identity['n'], 'task')} in this run" if "generated" in identity else ""
    return f"suite {identity['suite']}, {seed}, {size}, {identity['difficulty']}{told}{used}"
