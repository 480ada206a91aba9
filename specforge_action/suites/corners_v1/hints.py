"""What a failure on each shape suggests checking."""

from collections.abc import Callable

from ...kinds.machine.model import Machine

_MANY = 8
HINTS = {
    "mixed_features": "Check how guards, updates and the property are read; this machine mixes several features.",
    "similar_values": "Check that text, numbers, booleans and null stay distinct when parsed, coded and stored.",
    "similar_names": "Check that field names are compared whole and exactly, and are never taken for keywords.",
    "arithmetic": "Check incr and decr: negative and zero amounts, values of exactly ±64, and text or null left alone.",
    "repeated_rule": "Check that one rule can fire many times in a row, and that a later overflow hides no violation.",
    "blocked_step": "Check that a step past ±64 is not taken, clamped or wrapped, and that the search goes on.",
    "race_disabling": "Check that a reduction takes a write as dependent on every guard that tests the field.",
    "race_enabling": "Check that a reduction adds every rule that could enable a disabled one, increments included.",
    "race_blind_writes": "Check that a reduction takes two writes to one field as dependent, even if neither reads it.",
    "race_visible_steps": "Check that a reduction never postpones a step that changes any field of the property.",
    "race_starving_cycle": "Check the cycle proviso: a reduction must not put a rule off for ever round a cycle.",
    "race_reached_twice": "Check that a state is explored again when it is reached with fewer rules asleep.",
    "race_interleaving": "Check which steps a reduction takes as independent; the violation needs one interleaving.",
    "symmetry": "Check that actors are swapped whole, only if rules and property agree, and swapped back in the trace.",
    "dependency_chain": "Check that slicing follows every guard and every kind of update, up to a fixed point.",
    "idle_rules": "Check what is dropped as constant, dead or idle; counters and initial values count too.",
    "near_duplicates": "Check that rules are merged only if all their guards and updates agree, whatever their labels.",
    "induction_base": "Check the base case and the first few depths, and that a failed inductive step is no violation.",
    "detour": "Check that a state which is reached again by a shorter way is explored again under a depth bound.",
    "maze": "Check backtracking, dead ends, cycles and depth limits, and that the trace holds only the final path.",
    "wide_state": "Check that every bit of a wide state is stored, hashed and compared, across word boundaries too.",
    "long_rules": "Check for limits on the fields of a state, and on the guards and updates of one rule.",
    "many_values": "Check for limits on the values of one field, and on the rules enabled in one state.",
    "many_rules": "Check bit masks over rules or fields; here there are more than 64 of each.",
    "needle": "Check for lost states and limits on depth: hash collisions, table growth, stack size and index width.",
    "wide_frontier": "Check the queue and the visited set as they grow; there is only one way to each state.",
    "many_interleavings": "Check the time and memory that a search of tens of thousands of states takes.",
}


def _has_odd_values(machine: Machine) -> bool:
    tested = (value for rule in machine.rules for _, value in rule.guards)
    return any(type(value) is not int for values in (*machine.domains, tested) for value in values)


def _has_race(machine: Machine) -> bool:
    """Two rules that are enabled at the start, or soon after."""
    states = [machine.initial, *(after for _, after in machine.successors(machine.initial))]
    return any(len(list(machine.successors(state))) > 1 for state in states)


def _has_like_actors(machine: Machine) -> bool:
    moving = [frozenset(domain) for domain in machine.domains if len(domain) > 1]
    return len(machine.rules) > 1 and len(set(moving)) < len(moving)


def _has_like_rules(machine: Machine) -> bool:
    written = [frozenset(field for field, _ in (*rule.sets, *rule.deltas)) for rule in machine.rules]
    return len(set(written)) < len(written) or not machine.labels_are_unique


def _has_chain(machine: Machine) -> bool:
    watched = dict(machine.condition)
    return any(field not in watched for rule in machine.rules for field, _ in rule.guards)


def _has_many_rules(machine: Machine) -> bool:
    return len(machine.rules) > _MANY


_PROBES: dict[tuple[str, ...], Callable[[Machine], bool]] = {
    ("similar_values",): _has_odd_values,
    ("similar_names",): lambda machine: any(len(name) > 1 or not name.islower() for name in machine.fields),
    ("arithmetic", "repeated_rule", "blocked_step"): lambda machine: bool(machine.counters),
    ("race_", "detour", "maze"): _has_race,
    ("symmetry",): _has_like_actors,
    ("dependency_chain", "idle_rules"): _has_chain,
    ("near_duplicates",): _has_like_rules,
    ("induction_base",): lambda machine: len(machine.rules) <= _MANY,
    ("wide_state", "long_rules"): lambda machine: len(machine.fields) > _MANY,
    ("many_", "needle", "wide_frontier"): _has_many_rules,
}


def still_probes(shape: str, machine: Machine) -> bool:
    return any(probes(machine) for starts, probes in _PROBES.items() if shape.startswith(starts))
