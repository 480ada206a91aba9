"""A circuit under construction. No gate is folded or shared, since what a checker makes of them is the point."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from ...kinds.circuit.model import Circuit
from ..stream import Stream

FALSE, TRUE = 0, 1
Start = int | Literal["free"]  # a constant, an earlier signal, or anything


class Sketch:
    def __init__(self, stream: Stream, features: Collection[str], choices: int) -> None:
        """`choices` is how many inputs and free latches it may have."""
        self.stream, self.features, self._choices = stream, features, choices
        self.inputs: list[int] = []
        self._lone_inputs: list[int] = []
        self.latches: list[int] = []  # as gadgets see them, which may be the negation of what is stored
        self.constraints: list[int] = []
        self.bad: list[int] = []
        self.gates: dict[int, tuple[int, int]] = {}
        self._nexts: dict[int, int] = {}
        self._resets: dict[int, int] = {}
        self._variables = 0

    def _variable(self) -> int:
        self._variables += 1
        return self._variables

    def signed(self, literal: int) -> int:
        return literal ^ self.stream.chance(0.5)

    def new_input(self) -> int:
        """One that nothing reads yet, while there are choices left."""
        if self._choices <= 0:
            return self.signed(self.stream.pick(self.inputs)) if self.inputs else self.stream.between(FALSE, TRUE)
        self._choices -= 1
        self.inputs.append(self.signed(2 * self._variable()))
        return self.inputs[-1]

    def lone_input(self) -> int:
        """One that no other gadget will read."""
        if self._choices <= 0:
            return self.input()
        self._choices -= 1
        self._lone_inputs.append(self.signed(2 * self._variable()))
        return self._lone_inputs[-1]

    def input(self) -> int:
        return (
            self.signed(self.stream.pick(self.inputs)) if self.inputs and self.stream.chance(0.7) else self.new_input()
        )

    def some_inputs(self, count: int) -> list[int]:
        """Different ones, as far as there are choices."""
        while len(self.inputs) < count and self._choices > 0:
            self.new_input()
        chosen = self.stream.sample(self.inputs, count)
        return [*map(self.signed, chosen), *(self.input() for _ in range(count - len(chosen)))]

    def signal(self) -> int:
        """Anything that is already there."""
        roll = self.stream.between(0, 9)
        if roll < 2 and self.gates:
            return self.signed(2 * self.stream.pick(list(self.gates)))
        return self.signed(self.stream.pick(self.latches)) if roll < 6 and self.latches else self.input()

    def any_start(self) -> Start:
        roll = self.stream.between(0, 5)
        if roll == 0:
            return "free"
        return self.signal() if roll == 1 and "reset-functions" in self.features else self.stream.between(FALSE, TRUE)

    def latch(self, start: Start = FALSE, following: int | None = None) -> int:
        """It keeps its value, unless `following` or `connect` says otherwise."""
        variable = self._variable()
        if start == "free" and "free-latches" in self.features and self._choices > 0:
            self._choices -= 1
            sign, reset = self.signed(0), 2 * variable
        else:
            if start == "free" or (start > TRUE and "reset-functions" not in self.features):
                start = self.stream.between(FALSE, TRUE)
            sign = start if start <= TRUE and "one-resets" not in self.features else self.signed(0)
            reset = start ^ sign
        self._resets[variable] = reset
        self.latches.append(latch := 2 * variable + sign)
        self.connect(latch, latch if following is None else following)
        return latch

    def connect(self, latch: int, following: int) -> None:
        self._nexts[latch >> 1] = following ^ (latch & 1)

    def both(self, first: int, second: int) -> int:
        variable = self._variable()
        self.gates[variable] = (first, second) if self.stream.chance(0.5) else (second, first)
        return 2 * variable

    def either(self, first: int, second: int) -> int:
        return self.both(first ^ 1, second ^ 1) ^ 1

    def all(self, literals: Iterable[int]) -> int:
        """As a chain or a tree."""
        waiting, is_chain = list(literals) or [TRUE], self.stream.chance(0.5)
        while len(waiting) > 1:
            waiting.insert(0 if is_chain else len(waiting), self.both(waiting.pop(0), waiting.pop(0)))
        return waiting[0]

    def any(self, literals: Iterable[int]) -> int:
        return self.all(literal ^ 1 for literal in literals) ^ 1

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        return self.either(self.both(condition, then), self.both(condition ^ 1, otherwise))

    def differ(self, first: int, second: int) -> int:
        if self.stream.chance(0.5):
            return self.choose(first, second ^ 1, second)
        return self.both(self.either(first, second), self.both(first, second) ^ 1)

    def equals(self, bits: Sequence[int], number: int) -> int:
        return self.all(bit ^ 1 ^ (number >> place & 1) for place, bit in enumerate(bits))

    def delayed(self, signal: int, frames: int) -> int:
        for _ in range(frames):
            signal = self.latch(FALSE, signal)
        return signal

    def pulse(self, frame: int) -> int:
        """1 in that frame only."""
        return self.delayed(self.latch(TRUE, FALSE), frame)

    def level(self, frame: int) -> int:
        """1 from that frame on."""
        return self.delayed(TRUE, frame)

    def once_was(self, signal: int) -> int:
        """1 in every frame after one in which the signal was."""
        latch = self.latch()
        self.connect(latch, self.either(latch, signal))
        return latch

    def counter(self, bits: int, enable: int = TRUE, wraps_after: int | None = None) -> list[int]:
        value = [self.latch() for _ in range(bits)]
        wraps = None if wraps_after is None else self.both(enable, self.equals(value, wraps_after))
        carry = enable
        for bit in value:
            following = bit ^ 1 if carry == TRUE else self.differ(bit, carry)
            self.connect(bit, following if wraps is None else self.both(following, wraps ^ 1))
            carry = bit if carry == TRUE else self.both(bit, carry)
        return value

    def assume(self, literal: int) -> None:
        if "constraints" in self.features:
            self.constraints.append(literal)

    def circuit(self, is_shuffled: bool = False) -> tuple[Circuit, list[int]]:
        """With the literal that each of the sketch's has there."""
        inputs = [each >> 1 for each in (*self.inputs, *self._lone_inputs)]
        latches = [each >> 1 for each in self.latches]
        if is_shuffled:
            inputs, latches = self.stream.shuffled(inputs), self.stream.shuffled(latches)
        moved = [FALSE, TRUE] * (self._variables + 1)
        for number, variable in enumerate((*inputs, *latches, *self.gates), 1):
            moved[2 * variable], moved[2 * variable + 1] = 2 * number, 2 * number + 1
        circuit = Circuit(
            len(inputs),
            [moved[self._nexts[latch]] for latch in latches],
            [moved[self._resets[latch]] for latch in latches],
            [moved[left] for left, _ in self.gates.values()],
            [moved[right] for _, right in self.gates.values()],
            [moved[literal] for literal in self.bad],
            [moved[literal] for literal in self.constraints],
        )
        return circuit, moved
