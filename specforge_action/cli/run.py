"""The `run` command."""

from ..pipeline.run import run_gate
from ..pipeline.solver_source import SolverRun
from ..solvers.choose import Choice
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    choice = Choice(next(iter(invocation.words), None), invocation.solver_command, invocation.format)
    source = SolverRun(
        invocation.settings, invocation.runner, choice, invocation.output, "resume" in invocation.switches
    )
    return run_gate(source, invocation.as_json)
