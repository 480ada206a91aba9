"""The `info` command."""

import json

from ..base.errors import EXIT_PASSED
from ..report.terminal import text_table
from ..suites import classic
from ..suites import fresh_v1 as fresh
from ..suites.fresh_v1.plans import PLANS
from ..system import console
from .arguments import Invocation

_CLASSIC = "The tasks of specforge 0.1.0, and the default. At most 28 distinct machines: most broken solvers pass it."
_FRESH = "Random compositions of the same shapes. It can't be memorised; use it for a new gate."


def _fresh_sizes(difficulty: str) -> dict[str, int | None]:
    plans = PLANS[difficulty]
    return {
        "protocols": plans[0].parts + plans[0].services,
        "typical_states_from": None if plans[0].services else plans[0].states[0],
        "typical_states_to": None if plans[0].services else plans[0].states[1],
        "typical_least_steps": plans[0].depth,
    }


def main(invocation: Invocation) -> int:
    sizes = {difficulty: _fresh_sizes(difficulty) for difficulty in fresh.DIFFICULTIES}
    if invocation.as_json:
        suites = {
            "classic": {"about": _CLASSIC, "difficulties": classic.DIFFICULTIES},
            fresh.SUITE: {"about": _FRESH, "difficulties": sizes},
        }
        console.out(json.dumps({"shapes": classic.SHAPES, "suites": suites}, indent=2))
        return EXIT_PASSED
    classic_rows = [(name, *size.values()) for name, size in classic.DIFFICULTIES.items()]
    fresh_rows = [
        (name, f"{parts}+", f"{low:,} to {high:,}" if low else "too many to search", f"{steps}+")
        for name, size in sizes.items()
        for parts, low, high, steps in [size.values()]
    ]
    lines = [
        *(f"Shapes: {', '.join(classic.SHAPES)}", "", f"classic: {_CLASSIC}", ""),
        *text_table(("difficulty", "components", "extra_fields", "bound"), classic_rows),
        *("", f"{fresh.SUITE}: {_FRESH}", ""),
        *text_table(("difficulty", "protocols", "usual states", "usual steps to a violation"), fresh_rows),
    ]
    console.out("\n".join(lines))
    return EXIT_PASSED
