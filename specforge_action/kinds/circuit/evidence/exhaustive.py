"""Breadth-first search of every state of a small circuit, on all inputs at once.

A signal's values are the bits of one integer, so a gate costs one `&` for a whole layer. Each bit, called a lane, is
one state with one input vector. The next states are found by splitting the lanes on one latch after another: lanes that
stay together lead to the same state.

FROZEN in when it raises TooLarge, and in the frame that it gives each state: a suite chooses its circuits by those.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ....documents.aiger_results import VIOLATED, Witness
from ..model import Circuit

MOST_CHOICES = 14  # inputs and free latches together


class TooLarge(Exception):
    pass


class Layer(NamedTuple):
    """The states that are first reached in one frame."""

    values: list[int]  # for each literal, the lanes in which it is 1
    allowed: int  # the lanes in which every constraint holds
    parents: list[int]  # for each state, a lane of the layer before that leads to it; none in frame 0


class Found(NamedTuple):
    witness: Witness | None  # a shortest one; None if the circuit is safe
    states: int  # that are reachable within the constraints, up to the frame in which the search ended


@cache
def _counting(bits: int) -> list[int]:
    """For each bit of a number, the lanes in which it is 1 when lane k holds the number k."""
    everything = (1 << (1 << bits)) - 1
    return [everything // ((1 << (1 << bit)) + 1) << (1 << bit) for bit in range(bits)]


def _evaluate(circuit: Circuit, leaves: list[int], everything: int) -> list[int]:
    values = [0, everything]
    for leaf in leaves:
        values += (leaf, leaf ^ everything)
    for left, right in zip(circuit.left, circuit.right, strict=True):
        gate = values[left] & values[right]
        values += (gate, gate ^ everything)
    return values


def _layer(circuit: Circuit, values: list[int], parents: list[int]) -> Layer:
    allowed = values[1]
    for literal in circuit.constraints:
        allowed &= values[literal]
    return Layer(values, allowed, parents)


def _first_layer(circuit: Circuit) -> Layer:
    free, computed, inputs = circuit.free_latches, circuit.computed_latches, circuit.inputs
    if inputs + len(free) > MOST_CHOICES:
        raise TooLarge
    choices, width = _counting(inputs + len(free)), 1 << inputs + len(free)
    everything = (1 << width) - 1
    leaves = [*choices[:inputs], *(everything if reset == 1 else 0 for reset in circuit.resets)]
    for latch, lanes in zip(free, choices[inputs:], strict=True):
        leaves[inputs + latch] = lanes
    # Resets have no cycle, so each round settles at least one more of those that are computed.
    while True:
        values = _evaluate(circuit, leaves, everything)
        if all(leaves[inputs + latch] == values[circuit.resets[latch]] for latch in computed):
            return _layer(circuit, values, [])
        for latch in computed:
            leaves[inputs + latch] = values[circuit.resets[latch]]


def successors(circuit: Circuit, layer: Layer) -> list[tuple[int, int]]:
    """Each next state, with latch k as its bit k, and the lanes that lead to it."""
    return _split(layer, circuit.nexts)


def _split(layer: Layer, literals: Iterable[int]) -> list[tuple[int, int]]:
    """Each value that they have together while the constraints hold, and its lanes."""
    groups = [(0, layer.allowed)] if layer.allowed else []
    for latch, literal in enumerate(literals):
        if not (ones := layer.values[literal] & layer.allowed):
            continue
        split = []
        for state, lanes in groups:
            high = lanes & ones
            if high:
                split.append((state | 1 << latch, high))
            if high != lanes:
                split.append((state, lanes ^ high))
        groups = split
    return groups


def _lowest(lanes: int) -> int:
    return (lanes & -lanes).bit_length() - 1


def layers(circuit: Circuit, most_lanes: int) -> Iterator[Layer]:
    """Raises TooLarge if the layers after the first have more lanes than that in all.

    The first states aren't marked as seen, since a reset may tie them to some inputs only.
    """
    layer, seen, block = _first_layer(circuit), set[int](), 1 << circuit.inputs
    while True:
        yield layer
        new = [(state, lanes) for state, lanes in successors(circuit, layer) if state not in seen]
        if not new:
            return
        seen.update(state for state, _ in new)
        if len(seen) * block > most_lanes:
            raise TooLarge
        width, latches = block * len(new), [0] * circuit.latches
        for position, (state, _) in enumerate(new):
            lanes = ((1 << block) - 1) << position * block
            while state:
                latches[_lowest(state)] |= lanes
                state &= state - 1
        everything = (1 << width) - 1
        each_block = everything // ((1 << block) - 1)
        inputs = [pattern * each_block for pattern in _counting(circuit.inputs)]
        values = _evaluate(circuit, inputs + latches, everything)
        layer = _layer(circuit, values, [_lowest(lanes) for _, lanes in new])


def search(circuit: Circuit, most_lanes: int) -> Found:
    """Raises TooLarge."""
    parents: list[list[int]] = []
    states: set[int] = set()
    latches = [circuit.latch_literal(latch) for latch in range(circuit.latches)]
    for layer in layers(circuit, most_lanes):
        if not parents:
            first = layer
        parents.append(layer.parents)
        states.update(state for state, _ in _split(layer, latches))
        for index, literal in enumerate(circuit.bad):
            if lanes := layer.values[literal] & layer.allowed:
                return Found(_witness(circuit, first, parents, _lowest(lanes), index), len(states))
    return Found(None, len(states))


def _witness(circuit: Circuit, first: Layer, parents: list[list[int]], lane: int, bad: int) -> Witness:
    """In every layer, a lane's low bits are its inputs."""
    lanes = [lane]
    for earlier in reversed(parents[1:]):
        lanes.append(earlier[lanes[-1] >> circuit.inputs])
    start = "".join(str(first.values[circuit.latch_literal(at)] >> lanes[-1] & 1) for at in range(circuit.latches))
    vectors = ("".join(str(each >> bit & 1) for bit in range(circuit.inputs)) for each in reversed(lanes))
    return Witness([start, *vectors], VIOLATED, [bad])
