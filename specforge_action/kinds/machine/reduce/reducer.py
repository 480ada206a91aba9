"""Joins the edits and the labelling, for the shrinker's loop."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from ....basics.hashing import content_hash
from ...key import Key
from ...protocol import Reducer
from ..model import Machine, Spec
from ..spec_check import Compiler, SpecProblem
from .edits import EDITS, Labelled, plain_names, shorten_the_run, size
from .labels import key_for, meets_overflow_first
from .variations import VARIATIONS

T = TypeVar("T")


def _candidates(edit: Callable[[Labelled], Iterator[T]], machine: Machine, key: Key) -> Iterator[T]:
    return edit(Labelled(machine, key))


class MachineReducer(Reducer[Machine, Spec]):
    edits = tuple(partial(_candidates, edit) for edit in EDITS)
    shortcuts = (partial(_candidates, shorten_the_run),)
    variations = tuple(partial(_candidates, vary) for vary in VARIATIONS)

    def __init__(self, machine: Machine, key: Key) -> None:
        self._allows_overflow = key.violated and meets_overflow_first(machine)

    def final_touches(self, model: Machine, key: Key) -> Iterator[Spec]:
        return plain_names(Labelled(model, key))

    def draft_of(self, model: Machine) -> Spec:
        return model.spec

    def size(self, draft: Spec) -> tuple[int, ...]:
        return size(draft)

    def content_hash(self, draft: Spec) -> str:
        return content_hash(repr(draft))  # the order of keys may be what a solver misreads

    def label(self, draft: Spec, parent: Machine, key: Key) -> tuple[Machine, Key] | None:
        try:
            machine = Compiler().machine(draft, parent.property_name)
        except SpecProblem:
            return None
        own = key_for(machine, key, self._allows_overflow)
        return (machine, own) if own else None
