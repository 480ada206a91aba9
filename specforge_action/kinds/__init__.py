"""The kinds of task. A kind is a folder here with a `Kind`, and one row below; it is loaded when used.

The modules beside this one are the interface, which is all that the rest of the product may import.
"""

from typing import Any, NamedTuple

from ..basics.lazy import load


class KindRow(NamedTuple):
    """What must be known of a kind without loading it."""

    location: str
    suffixes: tuple[str, ...] = ()  # of files that are each a task
    violation_keys: tuple[str, ...] = ()  # in an answer, for the evidence of "violated"
    safety_keys: tuple[str, ...] = ()  # and of "safe"

    def kind(self) -> Any:
        """Its `Kind`."""
        return load(self.location, __name__)


# A file or a row is offered to them in this order, so a kind comes before any that it builds on.
KINDS = {
    "program": KindRow("program.kind:PROGRAM"),  # its traces have a machine's key
    "design": KindRow("design.kind:DESIGN"),
    "policy": KindRow("policy.kind:POLICY"),
    "story": KindRow("story.kind:STORY"),
    "machine": KindRow("machine.kind:MACHINE", (), ("trace",), ("proof",)),
    "circuit": KindRow("circuit.kind:CIRCUIT", (".aig", ".aag"), ("witness",), ("certificate",)),
    "file": KindRow("file.kind:FILE"),
}
MACHINE_ASKS = ("model", "repair", "complete")  # whose answer is a machine, and not a verdict
DOCUMENT_SUFFIXES = (".json", ".jsonl", ".yml", ".yaml")  # of files that hold rows
COMPANION_SUFFIXES = {".tla": (".cfg",)}  # of files that are part of the user's model with the same name
MODEL_SUFFIXES = tuple(suffix for row in KINDS.values() for suffix in row.suffixes)
VIOLATION_KEYS = tuple(key for row in KINDS.values() for key in row.violation_keys)
SAFETY_KEYS = tuple(key for row in KINDS.values() for key in row.safety_keys)
EVIDENCE_KEYS = (*VIOLATION_KEYS, *SAFETY_KEYS)
