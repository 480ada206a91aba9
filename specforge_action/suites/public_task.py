"""A task as the generators build it and the Python API hands it out: open to change, with the fields of every kind."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import minicheck

from ..kinds import KINDS
from ..kinds.key import Key
from ..kinds.machine.key import Evidence, evidence_entry
from ..kinds.machine.kind import MACHINE
from ..kinds.machine.model import Machine, Spec
from ..kinds.story.model import Question, Story
from ..kinds.uses import Use, require
from ..task import Task


@dataclass
class PublicTask:
    id: str
    shape: str
    difficulty: str
    seed: int | str | None
    spec: Spec
    property: str
    is_violated: bool
    reachable_states: int | None
    counterexample: Sequence[dict[str, Any]] | None = None
    counterexample_length: int | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    proof: dict[str, Any] | None = None
    row_has_evidence: bool = False
    label: Literal["checked", "stated", "none"] = "checked"  # what `is_violated` rests on
    story: Story | None = None
    repaired: Spec | None = None  # the reference answer, if the story asks for a repair
    # With a circuit, `spec` holds only its file's hash, and `aiger()` gives the file.
    circuit: Any = field(default=None, compare=False, repr=False)
    circuit_key: Key | None = field(default=None, compare=False, repr=False)
    # A program, a policy or a design, as a whole task. Then the fields above are only there to be read.
    whole: Task | None = field(default=None, compare=False, repr=False)
    policy: Spec | None = None  # for `ask: refine`, where `spec` is the intent

    @classmethod
    def of_whole(cls, task: Task) -> "PublicTask":
        key, (spec, name), row = task.key, task.kind.identity(task.model), dict[str, Any]()
        if task.kind.is_users_design:
            row = task.row()
            spec, name = row.get("spec", {}), row.get("property", "")
        public = cls(task.id, task.shape, task.difficulty, task.seed, spec, name, key.violated, key.states)
        public.counterexample_length, public.meta, public.whole = key.steps, dict(task.meta), task
        if row:
            public.story, public.policy = Story(row["ask"], row.get("view", ""), row.get("text", "")), row.get("policy")
        return public

    @classmethod
    def of_kind(
        cls, kind: str, task_id: str, shape: str, difficulty: str, seed: str, model: Any, key: Key, **meta: str
    ) -> "PublicTask":
        """For a frozen suite, which may not import a kind, since that brings its search."""
        return cls.of_whole(Task(task_id, KINDS[kind].kind(), model, key, shape, difficulty, seed, meta))

    @classmethod
    def of_circuit(
        cls, task_id: str, shape: str, difficulty: str, seed: int | str | None, circuit: Any, key: Key, meta: Any
    ) -> "PublicTask":
        spec, name = KINDS["circuit"].kind().identity(circuit)
        task = cls(task_id, shape, difficulty, seed, spec, name, key.violated, None if key.violated else key.states)
        task.counterexample_length, task.meta, task.label = key.steps, dict(meta), key.basis
        task.circuit, task.circuit_key = circuit, key
        return task

    @classmethod
    def of(cls, task: Task) -> "PublicTask":
        if task.kind is KINDS["circuit"].kind():
            return cls.of_circuit(task.id, task.shape, task.difficulty, task.seed, task.model, task.key, task.meta)
        if not isinstance(task.model, Question | Machine):
            return cls.of_whole(task)
        story, machine = task.model if isinstance(task.model, Question) else (None, task.model)
        key = task.key
        trace, proof, is_in_row = key.evidence
        public = cls(
            task.id,
            task.shape,
            task.difficulty,
            task.seed,
            machine.spec,
            machine.property_name,
            key.violated,
            key.states,
            counterexample=trace,
            counterexample_length=key.steps,
            meta=dict(task.meta),
            proof=proof,
            row_has_evidence=is_in_row,
            label=key.basis,
            story=story,
            repaired=key.reference,
        )
        public.machine = machine
        return public

    def frozen(self) -> Task:
        """As the rest of the product takes it."""
        if self.whole:
            kind, own = self.whole.kind, self.whole.key._replace(violated=self.is_violated)
            return Task(self.id, kind, self.whole.model, own, self.shape, self.difficulty, self.seed, self.meta)
        if self.circuit_key:
            kind, own = KINDS["circuit"].kind(), self.circuit_key._replace(violated=self.is_violated)
            return Task(self.id, kind, self.circuit, own, self.shape, self.difficulty, self.seed, self.meta)
        evidence = Evidence(self.counterexample, self.proof, self.row_has_evidence)
        key = Key(
            self.is_violated, self.label, evidence, self.reachable_states, self.counterexample_length, self.repaired
        )
        if self.story:
            kind, question = KINDS["story"].kind(), Question(self.story, self.machine)
            return Task(self.id, kind, question, key, self.shape, self.difficulty, self.seed, self.meta)
        return Task(self.id, MACHINE, self.machine, key, self.shape, self.difficulty, self.seed, self.meta)

    def has_machine(self) -> bool:
        return not (self.circuit or self.whole)

    @functools.cached_property
    def machine(self) -> Machine:
        require([] if self.has_machine() else [self.frozen()], Use.SEARCH)
        return Machine(self.spec, self.property)

    def wants_machine(self) -> bool:
        return self.story is not None and self.story.wants_machine

    def build(self) -> Any:
        """The `minicheck.Protocol`."""
        return minicheck.protocol_from_spec(self.spec if self.has_machine() else self.machine.spec)

    def aiger(self) -> bytes:
        """The file that an AIGER checker is given."""
        from ..kinds.translation import Language

        task = self._as_it_is_now()
        require([task], Use.AIGER)
        return next(iter(task.kind.translate(task.model, Language(Use.AIGER), "model").files.values()))

    def blind(self) -> dict[str, Any]:
        return self._as_it_is_now().problem.blind_row()

    def evidence(self) -> dict[str, Any]:
        """The `trace` or `proof` that bears the label out."""
        if self.policy:
            return {key: value for key, value in self.answer(with_proof=True).items() if key != "violated"}
        return evidence_entry(self.machine, self.frozen().key)

    def answer(self, with_proof: bool = False) -> dict[str, Any]:
        """One that earns credit, in the forms that the task's prompt describes."""
        return self._as_it_is_now().reference_answer(with_proof)

    def as_dict(self) -> dict[str, Any]:
        return self._as_it_is_now().row()

    def _as_it_is_now(self) -> Task:
        """A caller may have given it another spec or property."""
        if self.has_machine() and (self.machine.spec is not self.spec or self.machine.property_name != self.property):
            del self.machine
        return self.frozen()
