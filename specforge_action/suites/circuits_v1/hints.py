"""What a failure on each shape suggests checking. These sentences may change."""

from ...kinds.circuit.model import Circuit

_MANY = 8
HINTS = {
    "random_logic": "Check how gates, signs and next states are read",
    "stuck_latches": "Check how latches are found to be constant, with every kind of reset",
    "twin_latches": "Check how latches are merged: their resets, their signs and their rare differences",
    "rewriting": "Check the rules that simplify gates which share operands",
    "lone_inputs": "Check that gates, next states and bad signals all count as readers of an input",
    "timing": "Check frame 0, the base case of induction, and signals that settle after start-up",
    "lock": "Check that each input stands in its own frame and place in the witness",
    "counter": "Check the step of induction, and how visited states are kept",
    "resets": "Check resets to 1, free latches and resets to another signal",
    "hidden_sources": "Check that the cone of influence follows resets, and the first line of the witness",
    "lone_resets": "Check that a reset counts as a reader of an input",
    "idle_resets": "Check how the witness starts the latches that preprocessing removed",
    "input_pairs": "Check that a latch counts as a reader of an input",
    "twin_pipelines": "Check that classes of equal latches are refined until nothing changes",
    "assumed_lone_inputs": "Check that a constraint counts as a reader of an input",
    "assumed_inputs": "Check that every constraint holds in every frame, up to and in the failing one",
    "deadline": "Check constraints on logic that no bad signal reads, and in which frames they must hold",
    "constant_constraints": "Check constraints that are constant: one that is 0 makes every circuit safe",
    "assumed_latches": "Check constraints in frame 0, and that none is needed after the failing frame",
    "many_latches": "Look for a limit on the number of latches, or on the rounds of a simulation",
    "deep": "Look for a limit on the number of frames",
    "many_levels": "Look for a limit on gates, on the depth of logic or on a binary gate's differences",
    "many_readers": "Look for collisions in the hashing of gates",
    "rare_inputs": "Look for trust in random simulation, or a limit on the number of inputs",
    "free_start": "Look for a limit on the number of free latches",
    "many_properties": "Look for a limit on the number of bad signals",
    "many_constraints": "Look for a limit on the number of constraints",
    "many_inputs": "Look for a limit on the number of inputs",
    "idle_inputs": "Check that inputs which nothing reads keep their places in the witness",
    "many_states": "Look for a limit on the number of states",
}


def hint(shape: str) -> str:
    """A circuit has other gadgets too, so one failure says little about its shape."""
    return f"Where most tasks of the shape {shape} fail, {HINTS[shape][0].lower()}{HINTS[shape][1:]}"


def still_probes(shape: str, circuit: Circuit) -> bool:
    if shape.startswith(("many_", "deep", "rare_", "free_")):
        return circuit.variables + len(circuit.bad) + len(circuit.constraints) > _MANY
    if shape.startswith(("assumed_", "deadline", "constant_")):
        return bool(circuit.constraints)
    if shape.endswith(("resets", "sources")):
        return any(circuit.resets)
    if "input" in shape or shape == "lock":
        return circuit.inputs > 0
    if shape in ("random_logic", "rewriting"):
        return bool(circuit.left)
    return circuit.latches >= (2 if shape.startswith("twin_") else 1)
