"""The `run` command."""

from ..pipeline.run import run_gate
from ..pipeline.solver_source import SolverRun
from ..solvers.choose import Choice
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, name = invocation.settings, next(iter(invocation.words), None)
    choice = Choice(name, invocation.solver_command, settings.format if settings.gave("format") else None)
    source = SolverRun(settings, invocation.runner, choice, invocation.output, "resume" in invocation.switches)
    return run_gate(source, invocation.as_json)
