"""Joins the edits and the labelling, for the shrinker's loop."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ....basics.hashing import content_hash
from ...key import Key
from ...protocol import Reducer, Variation
from ...uses import Use
from .. import model as m
from ..evidence.exhaustive import TooLarge
from ..evidence.scope import IllFormed
from ..formats.translations import translate
from ..key import searched_key
from ..posed import Posed
from ..reader import from_data
from ..writer import to_data
from .edits import EDITS
from .refit import refitted
from .trees import tidied

_MOST_STATES = 15_000


def _drafts(edit: Callable[[m.Program], Iterator[m.Program]], posed: Posed, key: Key) -> Iterator[m.Program]:
    return map(tidied, edit(posed.program))


def _text(program: m.Program, language: Use) -> list[bytes]:
    return list(translate(program, language, "Model").files.values())


def _plainly_spelt(posed: Posed, key: Key) -> Iterator[m.Program]:
    """Without the spellings that make no difference to its text."""
    program, language = posed
    text = _text(program, language)
    for name in program.spellings:
        plainer = replace(program, spellings=tuple(each for each in program.spellings if each != name))
        program = plainer if _text(plainer, language) == text else program
    yield program


def _other_spelling(position: int, posed: Posed, key: Key) -> Iterator[Variation[m.Program]]:
    spellings = posed.program.spellings
    for name in spellings[position : position + 1]:
        draft = replace(posed.program, spellings=tuple(each for each in spellings if each != name))
        yield Variation(draft, f"The solver is right if the program is written without the feature {name}.")


class ProgramReducer(Reducer[Posed, m.Program]):
    edits = (*(partial(_drafts, edit) for edit in EDITS), _plainly_spelt)
    variations = tuple(partial(_other_spelling, position) for position in range(3))

    def __init__(self, language: Use) -> None:
        self._language = language

    def draft_of(self, model: Posed) -> m.Program:
        return model.program

    def size(self, draft: m.Program) -> tuple[int, ...]:
        nodes = m.walk(draft)
        settings = sum(node.copies for node in draft.processes) + draft.forbids_deadlock
        options = sum(part is True for node in nodes if isinstance(node, m.Statement) for part in m.parts(node))
        rounds = sum(node.high for node in nodes if isinstance(node, m.Choose))
        weighty = sum(isinstance(node, m.Call | m.Apply | m.Scoped | m.Enumeration | m.Start) for node in nodes)
        return (
            weighty,
            len(nodes),
            settings + options + rounds + len(draft.spellings),
            sum(len(each.parameters) for each in draft.processes),
            len(m.every(m.Place, draft)),
        )

    def content_hash(self, draft: m.Program) -> str:
        return content_hash(to_data(draft))

    def label(self, draft: m.Program, parent: Posed, key: Key) -> tuple[Posed, Key] | None:
        """With the parent's label if it can be kept, since most failures need that."""
        try:
            from_data(to_data(draft))  # an edit may have put a node where its type has no place
            own = searched_key(draft, _MOST_STATES)
            fitted = refitted(draft, key.violated, _MOST_STATES) if own.violated != key.violated else None
            if fitted and self.size(fitted := tidied(fitted)) < self.size(parent.program):
                draft, own = fitted, searched_key(fitted, _MOST_STATES)
        except (IllFormed, TooLarge):
            return None
        return Posed(draft, self._language), own
