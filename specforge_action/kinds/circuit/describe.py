"""A circuit for a reader."""

from collections.abc import Iterator

from ...basics.text import listing
from ..key import Key
from .model import Circuit

_MOST_SIGNALS = 100


def explain(circuit: Circuit, key: Key) -> Iterator[str]:
    yield f"Inputs: {circuit.inputs:,}. Latches: {circuit.latches:,}. Gates: {len(circuit.left):,}."
    for title, kind, signals in (
        ("Never to be set", "b", circuit.bad),
        ("Assumed in every frame", "c", circuit.constraints),
    ):
        names = (circuit.name(kind, index) for index in range(len(signals)))
        yield f"{title}: {listing(names, _MOST_SIGNALS) or 'nothing'}"
    yield ""
    if key.basis == "none":
        yield "The task has no label. A witness or a certificate would settle it."
    elif key.basis == "stated":
        yield f"The task is stated to be {'violated' if key.violated else 'safe'}."
    else:
        yield f"The task is violated: {key.evidence.reason}." if key.violated else "The task is safe."
