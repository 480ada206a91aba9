"""What a failure on each shape suggests checking. These sentences may change."""

HINTS = {
    "arithmetic": "the operators, their precedence, and the widths of variables",
    "branches": "guards that overlap, and else",
    "loops": "the bounds of loops, and where a break leads",
    "choices": "both ends of a choice's range",
    "scopes": "variables that are declared in an inner scope",
    "calls": "how arguments replace parameters",
    "blocks": "deterministic blocks, and undoing them on the way back",
    "atomic": "where an atomic block starts and ends",
    "jumps": "labels and gotos",
    "signal": "guards that wait for another process",
    "race": "which orders of steps a reduction leaves out",
    "broken_atomic": "an atomic block that has to wait half-way",
    "messages": "the order and the fields of messages",
    "sorting": "sorted sends, and receives from the middle of a channel",
    "polling": "polls, and tests for a full or empty channel",
    "handshake": "rendezvous, in and outside atomic blocks",
    "selection": "a choice between several receives",
    "reply": "channels that are sent in messages",
    "escape": "the priority of an escape",
    "time_out": "when a time-out may fire",
    "rounds": "loops over a channel",
    "gate": "a process that may move only while a condition holds",
    "dependence": "which reads and stores the analyses of dead, unread and shared variables see",
    "sealed": "that an atomic block stays atomic through each kind of statement",
    "twice": "labels in a procedure that is called twice",
    "relay": "which steps a reduction takes for safe",
    "crowd": "the reductions, and the table of visited states",
}


def hint(shape: str) -> str:
    """A program has other episodes too, so one failure says little about its shape."""
    return f"Where most tasks of the shape {shape} fail, check {HINTS[shape]}"
