"""Joins the edits and the labelling, for the shrinker's loop."""

import hashlib

from ....documents.aiger_results import Witness
from ...key import Key
from ...protocol import Reducer
from ..evidence.simulation import frames_of, replay_witness
from ..key import quickly_searched_key, witness_key
from ..model import Circuit
from ..reader import cyclic_reset
from .edits import EDITS, Draft, size
from .variations import VARIATIONS


class CircuitReducer(Reducer[Circuit, Draft]):
    edits, variations = EDITS, VARIATIONS

    def __init__(self) -> None:
        self._run: tuple[Circuit, list[tuple[list[int], list[int]]]] | None = None

    def draft_of(self, model: Circuit) -> Draft:
        return Draft(lambda: model)

    def size(self, draft: Draft) -> tuple[int, ...]:
        return size(draft.made.circuit)

    def content_hash(self, draft: Draft) -> str:
        return hashlib.sha256(draft.written.source).hexdigest()

    def label(self, draft: Draft, parent: Circuit, key: Key) -> tuple[Circuit, Key] | None:
        """Any verdict will do, since a crash may need neither. A large circuit may be left with no label."""
        circuit = draft.written
        if cyclic_reset(circuit) is not None:
            return None
        own = quickly_searched_key(circuit) or self._followed(draft, parent, key)
        return circuit, own or Key(False, "none")

    def _followed(self, draft: Draft, parent: Circuit, key: Key) -> Key | None:
        """The parent's witness, on the inputs and latches that are left."""
        if not key.evidence or not key.evidence.witness:
            return None
        if not self._run or self._run[0] is not parent:
            leaves = (values[2 : 2 * parent.leaves + 2 : 2] for values in frames_of(parent, key.evidence.witness))
            self._run = parent, [(each[: parent.inputs], each[parent.inputs :]) for each in leaves]
        frames, (circuit, inputs, latches) = self._run[1][draft.skipped_frames :], draft.made
        start = [circuit.resets[at] if circuit.resets[at] < 2 else frames[0][1][old] for at, old in enumerate(latches)]
        lines = [start, *([vector[old] for old in inputs] for vector, _ in frames)]
        witness = Witness(["".join(map(str, line)) for line in lines]).text()
        replayed = replay_witness(circuit, witness)
        return witness_key(witness, replayed) if replayed.valid else None
