"""Small random circuits, and what they do by brute force. It shares no code with the product."""

from dataclasses import dataclass, replace
from itertools import product


@dataclass
class Small:
    inputs: int
    latches: list  # of (next, reset)
    gates: list
    bad: list
    constraints: list

    @property
    def leaves(self):
        return self.inputs + len(self.latches)

    def any_literal(self, rng):
        return rng.randrange(2 * (1 + self.leaves + len(self.gates)))

    def text(self, rng=None):
        """With `rng`, the gates are shuffled and the variables have gaps."""
        spread = 3 if rng else 1

        def line(*literals):
            return " ".join(str(literal // 2 * 2 * spread + literal % 2) for literal in literals)

        gates = [line(2 * variable, *gate) for variable, gate in enumerate(self.gates, self.leaves + 1)]
        sizes = [self.inputs, len(self.latches), 0, len(gates), len(self.bad), len(self.constraints)]
        lines = [f"aag {spread * (self.leaves + len(gates))} {' '.join(map(str, sizes))}"]
        lines += [line(2 * variable) for variable in range(1, self.inputs + 1)]
        lines += [line(2 * variable, *latch) for variable, latch in enumerate(self.latches, self.inputs + 1)]
        lines += [*map(line, self.bad + self.constraints), *(rng.sample(gates, len(gates)) if rng else gates)]
        return "\n".join(lines) + "\n"

    def value(self, literal, leaves):
        variable = literal // 2
        if variable > self.leaves:
            plain = all(self.value(operand, leaves) for operand in self.gates[variable - self.leaves - 1])
        else:
            plain = variable > 0 and leaves[variable - 1]
        return int(plain) ^ literal % 2

    def is_reset(self, leaves):
        return all(leaves[at] == self.value(reset, leaves) for at, (_, reset) in enumerate(self.latches, self.inputs))

    def allows(self, leaves):
        return all(self.value(literal, leaves) for literal in self.constraints)

    def is_bad(self, leaves):
        return any(self.value(literal, leaves) for literal in self.bad)

    def after(self, leaves):
        return tuple(self.value(following, leaves) for following, _ in self.latches)

    def reachable(self):
        """Values of the inputs and latches together."""
        seen = [each for each in product((0, 1), repeat=self.leaves) if self.is_reset(each) and self.allows(each)]
        for leaves in seen:
            following = (inputs + self.after(leaves) for inputs in product((0, 1), repeat=self.inputs))
            seen += [each for each in following if each not in seen and self.allows(each)]
        return seen

    def is_violated(self):
        return any(map(self.is_bad, self.reachable()))

    def shows_violation(self, state, vectors):
        for frame, inputs in enumerate(vectors):
            if not self.allows(inputs + state) or not (frame or self.is_reset(inputs + state)):
                return False
            if self.is_bad(inputs + state):
                return True
            state = self.after(inputs + state)
        return False

    def forbidding(self, states):
        """The same circuit, in which just these values of the inputs and latches are bad."""
        gates, bad = list(self.gates), []
        for state in states:
            literal = 1
            for variable, bit in enumerate(state, 1):
                gates.append((literal, 2 * variable + 1 - bit))
                literal = 2 * (self.leaves + len(gates))
            bad.append(literal)
        return replace(self, gates=gates, bad=bad)


def random_circuit(rng):
    inputs, latches = rng.randint(0, 2), rng.randint(0, 3)
    small = Small(inputs, [None] * latches, [], [], [])
    for _ in range(rng.randint(0, 7)):
        small.gates.append((small.any_literal(rng), small.any_literal(rng)))
    small.latches = [
        (small.any_literal(rng), rng.choice([0, 0, 1, 2 * own, rng.randrange(2 * own)]))
        for own in range(inputs + 1, inputs + latches + 1)
    ]
    small.bad = [small.any_literal(rng) & ~1 for _ in range(rng.randint(1, 2))]
    small.constraints = [small.any_literal(rng) | 1 for _ in range(rng.randint(0, 2))]
    return small


def forgery(model, rng):
    """Something that looks like a certificate for the model."""
    own = replace(model, latches=list(model.latches)) if rng.random() < 0.7 else random_circuit(rng)
    for at, (following, reset) in enumerate(own.latches):
        own.latches[at] = tuple(own.any_literal(rng) if rng.random() < 0.2 else old for old in (following, reset))
    own.bad = rng.choice([own.bad, [], [own.any_literal(rng)], [*own.bad, own.any_literal(rng)]])
    own.constraints = rng.choice(
        [own.constraints, own.constraints, [], [own.any_literal(rng)], [b ^ 1 for b in own.bad]]
    )
    pairs = [f"{own.any_literal(rng)} {model.any_literal(rng)}\n" for _ in range(rng.randint(0, 3))]
    return own.text() + (f"c\nMAPPING {len(pairs)}\n{''.join(pairs)}" if rng.random() < 0.3 else "")
