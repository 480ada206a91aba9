"""An AIGER checker for small ASCII files, with bugs to switch on: `checker.py BUG FILE`."""

import sys
from itertools import product

bug, path = sys.argv[1:]
with open(path, encoding="latin-1") as file:
    head, *lines = file.read().split("\n")
if not head.startswith("aag"):
    sys.exit("only ASCII is supported")
sizes = [*map(int, head.split()[2:]), 0, 0]
rows = iter(lines)
inputs, latches, outputs, bad, constraints, gates = (
    [list(map(int, next(rows).split())) for _ in range(sizes[at])] for at in (0, 1, 2, 4, 5, 3)
)
bad = [row[0] for row in bad or outputs]
operands = {gate: rest for gate, *rest in gates}
if constraints and bug == "no-constraints":
    sys.exit("constraints are not supported")


def evaluate(vector, state):
    known = {0: 0} | {row[0]: bit for row, bit in zip(inputs + latches, vector + state, strict=True)}

    def value(literal):
        if literal & ~1 not in known:
            known[literal & ~1] = int(all(map(value, operands[literal & ~1])))
        return known[literal & ~1] ^ literal & 1

    return value


vectors = list(product((0, 1), repeat=len(inputs)))
resets = [[*row, 0][2] for row in latches]
if bug == "ones-are-zeros":
    resets = [0 if reset == 1 else reset for reset in resets]
starts = product(*([reset] if reset < 2 else (0, 1) for reset in resets))
queue = [
    (state, [state, vector])
    for state, vector in product(starts, vectors)
    if tuple(map(evaluate(vector, state), resets)) == state
]
seen = set()
for state, run in queue:
    value = evaluate(run[-1], state)
    if not all(value(row[0]) for row in constraints):
        continue
    for index, literal in enumerate(bad):
        if value(literal):
            print("1", f"b{index}", *("".join(map(str, bits)) for bits in run), ".", sep="\n")
            sys.exit()
    if (after := tuple(value(row[1]) for row in latches)) not in seen:
        seen.add(after)
        queue += [(after, [*run, vector]) for vector in vectors]
print("unsat")
