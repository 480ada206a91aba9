"""ABC's own messages. Many AIGER checkers are built on it, so any of them may print these."""

import re
from itertools import takewhile

from ...documents.aiger_results import SAFE, UNKNOWN, VIOLATED

END_OF_WITNESS = "# DONE"
# The first that appears decides. A bounded search that ran out comes last, since another engine may follow it.
_PHRASES = (
    (r"Properties: .* Disproved = [1-9]", VIOLATED),  # the summary of `pdr -a`
    ("was asserted in frame|Networks are not equivalent", VIOLATED),
    (r"Properties: .* Disproved = 0\. +Undecided = 0", SAFE),
    (r"Properties: .* Undecided = [1-9]", UNKNOWN),
    ("Property UNDECIDED|Networks are UNDECIDED", UNKNOWN),
    ("Property proved|Networks are equivalent|miter is proved unreachable|Explored all reachable states", SAFE),
    ("No output (?:asserted|failed) in|did not assert POs", UNKNOWN),
)


def abc_status(stdout: str) -> str | None:
    return next((status for phrase, status in _PHRASES if re.search(phrase, stdout)), None)


def abc_witness(stdout: str) -> str:
    """The bits before its closing mark, from among its messages."""
    before, mark, _ = stdout.partition(END_OF_WITNESS)
    bits = takewhile(lambda line: not line.strip("01x"), reversed(before.split("\n")))
    return "\n".join(reversed(list(bits))) if mark else ""


def abc_frames(stdout: str) -> int | None:
    """Its witness doesn't show how many there are if the circuit has no inputs."""
    found = re.search(r"was asserted in frame +([0-9]{1,5})\b", stdout)
    return int(found[1]) + 1 if found else None
