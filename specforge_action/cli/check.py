"""The `check` command."""

from ..pipeline.check_source import Check
from ..pipeline.run import run_gate
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    return run_gate(Check(invocation.settings, invocation.runner, invocation.solver_command), invocation.as_json)
