"""A machine as a circuit. The inputs pick a rule, and a rule that can't fire changes nothing."""

from itertools import accumulate
from typing import Any

from ...circuit.builder import FALSE, GateBuilder
from ...circuit.model import Circuit
from ...circuit.writer import to_binary
from ..model import COUNTER_VALUES, Machine, Rule, Terms


class Encoding:
    """A field's latches hold its code XOR its initial code, so every latch starts at 0, as ABC assumes."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.widths = [max(1, (len(codes) - 1).bit_length()) for codes in machine.codes]
        *self.offsets, self.latches = accumulate(self.widths, initial=0)
        self.inputs = max(1, (len(machine.rules) - 1).bit_length())
        self.initial_codes = [codes[value] for codes, value in zip(machine.codes, machine.initial, strict=True)]

    def stored(self, field: int, code: int) -> int:
        return code ^ self.initial_codes[field]

    def describe(self) -> dict[str, Any]:
        machine = self.machine
        return {
            "inputs": "the number of the rule to take, least significant bit first",
            "output": "the property is broken, or an enabled rule leaves the integer bound (which is undetermined)",
            "rules": [rule.label for rule in machine.rules],
            "fields": {
                name: {
                    "latches": list(range(self.offsets[field], self.offsets[field] + self.widths[field])),
                    "values": {self.stored(field, code): value for value, code in machine.codes[field].items()},
                }
                for field, name in enumerate(machine.fields)
            },
        }


def to_aiger(machine: Machine, flag_overflow: bool = True) -> bytes:
    return to_binary(to_circuit(machine, flag_overflow), bad_as_outputs=True)


def to_circuit(machine: Machine, flag_overflow: bool = True) -> Circuit:
    """Without `flag_overflow`, "safe" means only that no violation lies within the bound."""
    model = _Model(Encoding(machine))
    circuit = model.circuit
    next_bits = [list(bits) for bits in model.bits]
    overflows = []
    for number, rule in enumerate(machine.rules):
        enabled, escapes = model.holds(rule.guards), model.escapes(rule)
        overflows.append(circuit.both(enabled, escapes))
        fires = circuit.all([circuit.equals(circuit.inputs, number), enabled, escapes ^ 1])
        for field, bits in model.updates(rule):
            next_bits[field] = [
                circuit.choose(fires, new, old) for new, old in zip(bits, next_bits[field], strict=True)
            ]
    broken = model.holds(machine.condition) ^ (not machine.forbids)
    latches = [literal for field, bits in enumerate(next_bits) for literal in model.flipped(field, bits)]
    return circuit.finish(latches, [circuit.any([broken, *overflows]) if flag_overflow else broken])


class _Model:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding, self.codes = encoding, encoding.machine.codes
        self.circuit = GateBuilder(encoding.inputs, encoding.latches)
        self.bits = [
            self.flipped(field, self.circuit.latches[offset : offset + width])
            for field, (offset, width) in enumerate(zip(encoding.offsets, encoding.widths, strict=True))
        ]

    def flipped(self, field: int, bits: list[int]) -> list[int]:
        """From a field's latches to its code, or back."""
        return [bit ^ (self.encoding.initial_codes[field] >> place & 1) for place, bit in enumerate(bits)]

    def holds(self, terms: Terms) -> int:
        return self.circuit.all(
            self.circuit.equals(self.bits[field], self.codes[field][value]) if value in self.codes[field] else FALSE
            for field, value in terms
        )

    def _is_integer(self, field: int) -> int:
        return self.circuit.below(self.bits[field], len(COUNTER_VALUES))

    def escapes(self, rule: Rule) -> int:
        circuit, tests = self.circuit, []
        for field, amount in rule.deltas:
            bits = self.bits[field]
            outside = (
                circuit.below(bits, -amount) if amount < 0 else circuit.below(bits, len(COUNTER_VALUES) - amount) ^ 1
            )
            tests.append(circuit.both(self._is_integer(field), outside))
        return circuit.any(tests)

    def updates(self, rule: Rule) -> list[tuple[int, list[int]]]:
        found = [
            (field, [self.codes[field][value] >> place & 1 for place in range(len(self.bits[field]))])
            for field, value in rule.sets
        ]
        for field, amount in rule.deltas:
            bits = self.bits[field]
            moved = self.circuit.plus(bits, amount)
            if len(self.codes[field]) > len(COUNTER_VALUES):  # it also holds values that don't count
                is_integer = self._is_integer(field)
                moved = [self.circuit.choose(is_integer, new, old) for new, old in zip(moved, bits, strict=True)]
            found.append((field, moved))
        return found
