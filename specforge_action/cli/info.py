"""The `info` command."""

import json

from ..basics.errors import EXIT_PASSED
from ..report.terminal import text_table
from ..suites import SUITES
from ..suites.classic import SHAPES
from ..system import console
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    sizes = {name: suite.generator().sizes() for name, suite in SUITES.items()}
    if invocation.as_json:
        suites = {name: {"about": suite.about, "difficulties": sizes[name]} for name, suite in SUITES.items()}
        for name, suite in SUITES.items():
            if suite.features:
                suites[name]["features"] = suite.features
        console.out(json.dumps({"shapes": SHAPES, "suites": suites}, indent=2))
        return EXIT_PASSED
    lines = [f"Shapes: {', '.join(SHAPES)}"]
    for name, suite in SUITES.items():
        header = [key.replace("_", " ") for key in sizes[name][suite.difficulties[0]]]
        rows = [
            (difficulty, *("too many" if figure is None else f"{figure:,}" for figure in size.values()))
            for difficulty, size in sizes[name].items()
        ]
        lines += ["", f"{name}: {suite.about}", "", *text_table(("difficulty", *header), rows)]
        if suite.features:
            lines += ["", f"Features that skip-features can name: {', '.join(suite.features)}"]
    console.out("\n".join(lines))
    return EXIT_PASSED
