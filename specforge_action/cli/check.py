"""The `check` command."""

from ..pipeline.check_source import CheckSource
from ..pipeline.run import run_gate
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    return run_gate(CheckSource(invocation.settings, invocation.runner, invocation.solver_command), invocation.as_json)
