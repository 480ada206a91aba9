"""The `run` command."""

from ..pipeline.run import run_gate
from ..pipeline.solver_source import SolverRun
from ..settings.definitions import ADAPTER_NAMES
from ..solvers.choose import Choice
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    settings, name = invocation.settings, next(iter(invocation.words), None)
    adapter = settings.adapter if any(map(settings.gave, ADAPTER_NAMES)) else None
    choice = Choice(name, invocation.solver_command, adapter)
    source = SolverRun(settings, invocation.runner, choice, invocation.output, "resume" in invocation.switches)
    return run_gate(source, invocation.as_json)
