"""A circuit for a reader: its equations, and the waveform of its counterexample."""

from collections.abc import Iterator
from itertools import islice

from ...basics.text import count, listing, shorten
from ..key import Key
from ..protocol import Description
from .evidence.simulation import frames_of
from .features import features_of
from .key import LABEL_MARK
from .model import SHORTEST_HEADER, Circuit

_MOST_SIGNALS = 100
_EXPLAINED_EQUATIONS, _MOST_EQUATIONS = 500, 25
_WAVE_FRAMES, _WAVE_SIGNALS = 24, 16
_SUSPECTS = {
    "reset-functions": "resets to another signal",
    "free-latches": "free latches",
    "one-resets": "resets to 1",
    "constraints": "constraints",
    "several-properties": "several bad signals",
    "extra-outputs": "outputs beside bad signals",
    "free-numbering": "the numbering and order of an ASCII file",
}


def _name(circuit: Circuit, literal: int) -> str:
    """By place, as witnesses and messages do, since symbols may repeat."""
    variable, sign = literal >> 1, "!" * (literal & 1)
    if variable == 0:
        return str(literal)
    if variable <= circuit.inputs:
        return f"{sign}i{variable - 1}"
    if variable <= circuit.leaves:
        return f"{sign}l{variable - 1 - circuit.inputs}"
    return f"{sign}g{variable - 1 - circuit.leaves}"


def _all_equations(circuit: Circuit) -> Iterator[str]:
    for index, (following, reset) in enumerate(zip(circuit.nexts, circuit.resets, strict=True)):
        start = "free" if reset == circuit.latch_literal(index) else f"at {_name(circuit, reset)}"
        yield f"l{index} starts {start}, and next is {_name(circuit, following)}"
    for index, (left, right) in enumerate(zip(circuit.left, circuit.right, strict=True)):
        yield f"g{index} = {_name(circuit, left)} & {_name(circuit, right)}"
    for kind, role, literals in (
        ("c", "assumed in every frame", circuit.constraints),
        ("b", "bad", circuit.bad),
        ("o", "an output, and no property", circuit.spelling.outputs),
    ):
        yield from (f"{kind}{index} = {_name(circuit, each)}  ({role})" for index, each in enumerate(literals))


def _equations(circuit: Circuit, most: int) -> list[str]:
    remaining = _all_equations(circuit)
    lines = list(islice(remaining, most))
    left_out = sum(1 for _ in remaining)
    return [*lines, f"and {count(left_out, 'more line')}"] if left_out else lines


def _oddities(circuit: Circuit) -> Iterator[str]:
    spelling = circuit.spelling
    for is_odd, words in (
        (spelling.is_binary, "is binary"),
        (spelling.bad_as_outputs, "gives its bad signals as outputs"),
        (spelling.numbers, "numbers its variables out of order, or with gaps"),
        (spelling.largest > circuit.variables, "has a larger M in its header than it needs"),
        (spelling.gate_order, "lists its gates out of order"),
        (spelling.written_zeros, "writes out a reset of 0"),
        (spelling.header_numbers > SHORTEST_HEADER, "has zeros at the end of its header"),
        (circuit.symbols, "has symbols"),
        (any(line and line != LABEL_MARK for line in circuit.comments), "has a comment"),
    ):
        if is_odd:
            yield words


def _waveform(circuit: Circuit, witness: str) -> list[str]:
    """Its last frames."""
    leaves = [(_name(circuit, 2 * variable), 2 * variable) for variable in range(1, circuit.leaves + 1)]
    checked = [(f"c{index}", literal) for index, literal in enumerate(circuit.constraints)]
    checked += [(f"b{index}", literal) for index, literal in enumerate(circuit.bad)]
    if len(leaves) > _WAVE_SIGNALS:
        ever_set = {at for values in frames_of(circuit, witness) for _, at in leaves if values[at]}
        leaves = [leaf for leaf in leaves if leaf[1] in ever_set]
    signals = [*leaves[:_WAVE_SIGNALS], *checked[-_WAVE_SIGNALS:]]
    columns = [[values[literal] for _, literal in signals] for values in frames_of(circuit, witness)]
    first, width = max(0, len(columns) - _WAVE_FRAMES), len(str(len(columns) - 1))
    rows = [("frame", list(range(first, len(columns))))]
    rows += [(name, [column[at] for column in columns[first:]]) for at, (name, _) in enumerate(signals)]
    return [f"{name:<6}{' '.join(f'{cell:>{width}}' for cell in cells)}" for name, cells in rows]


def _right_answer(key: Key) -> str:
    verdict = "violated" if key.violated else "safe"
    if key.basis == "none":
        return "not known, but the solver fails whichever it is"
    if key.basis == "stated":
        return f"{verdict}, on a word that no evidence has confirmed"
    if key.violated:
        return f"violated: {key.evidence.replayed.reason}"
    return f"safe, with {count(key.states, 'reachable state')}" if key.states else "safe"


def describe(circuit: Circuit, key: Key) -> Description:
    inputs = listing(f"i{index}" for index in range(circuit.inputs))
    lines = [f"inputs: {inputs or 'none'}", *_equations(circuit, _MOST_EQUATIONS)]
    if oddities := list(_oddities(circuit)):
        lines.append(f"The file {', and '.join(oddities)}.")
    if key.evidence and key.evidence.witness:
        lines += ["", *_waveform(circuit, key.evidence.witness)]
    features = features_of(circuit)
    suspects = [words for feature, words in _SUSPECTS.items() if feature in features]
    if circuit.symbols:
        suspects.append("symbols, which may repeat or hold spaces")
    return Description(lines, _right_answer(key), suspect=" and ".join(suspects))


def explain(circuit: Circuit, key: Key) -> Iterator[str]:
    yield f"Inputs: {circuit.inputs:,}. Latches: {circuit.latches:,}. Gates: {len(circuit.left):,}."
    for title, kind, signals in (
        ("Never to be set", "b", circuit.bad),
        ("Assumed in every frame", "c", circuit.constraints),
    ):
        names = (circuit.name(kind, index) for index in range(len(signals)))
        yield f"{title}: {listing(names, _MOST_SIGNALS) or 'nothing'}"
    if oddities := list(_oddities(circuit)):
        yield f"The file {', and '.join(oddities)}."
    if circuit.variables <= _EXPLAINED_EQUATIONS:
        yield from ("", *(f"  {line}" for line in _equations(circuit, _EXPLAINED_EQUATIONS)))
        if named := [f"{place} is {shorten(name, 60)}" for place, name in circuit.symbols.items() if place[0] in "il"]:
            yield f"  where {listing(named, _MOST_SIGNALS)}"
    yield ""
    if key.basis == "none":
        yield "The task has no label. A witness or a certificate would settle it."
    elif key.basis == "stated":
        yield f"The task is stated to be {'violated' if key.violated else 'safe'}."
    else:
        yield f"The task is {_right_answer(key)}."
