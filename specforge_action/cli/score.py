"""The `score` command."""

from ..pipeline.run import run_gate
from ..pipeline.source import Files
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    return run_gate(Files(invocation.settings, invocation.runner), invocation.as_json)
