"""Small changes to a small circuit. Each says what it means if the solver is right after it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....basics.text import count
from ...key import Key
from ...protocol import Variation
from ..model import Circuit, Spelling
from .edits import Draft
from .rebuild import keeping_signals, rebuilt

_FEW = 4


def _unused_logic(circuit: Circuit, key: Key) -> Iterator[Variation[Draft]]:
    if unused := circuit.variables - rebuilt(circuit, {}).circuit.variables:
        sentence = f"No property depends on {count(unused, 'signal')}, but without that logic the solver is right."
        yield Variation(Draft(partial(rebuilt, circuit, {})), sentence)


def _spelling(circuit: Circuit, key: Key) -> Iterator[Variation[Draft]]:
    if circuit.symbols:
        yield Variation(Draft(partial(replace, circuit, symbols={})), "Without the symbols, the solver is right.")
    plain = Draft(partial(replace, circuit, spelling=Spelling(outputs=circuit.spelling.outputs)))
    if plain.written.source != circuit.source:
        yield Variation(plain, "On the same circuit as plain ASCII, with everything in order, the solver is right.")


def _resets(circuit: Circuit, key: Key) -> Iterator[Variation[Draft]]:
    for latch in [at for at, reset in enumerate(circuit.resets) if reset][:_FEW]:
        resets = [0 if at == latch else reset for at, reset in enumerate(circuit.resets)]
        sentence = f"If {circuit.name('l', latch)} starts at 0 instead, the solver is right."
        yield Variation(Draft(partial(replace, circuit, resets=resets)), sentence)


def _properties(circuit: Circuit, key: Key) -> Iterator[Variation[Draft]]:
    if circuit.constraints:
        yield Variation(Draft(partial(keeping_signals, circuit, "c", ())), "With no constraint, the solver is right.")
    if len(circuit.bad) > 1:
        fewer = Draft(partial(keeping_signals, circuit, "b", range(1, len(circuit.bad))))
        yield Variation(fewer, f"It fails with {len(circuit.bad):,} bad signals, but not without the first.")


VARIATIONS = (_spelling, _unused_logic, _resets, _properties)
