"""The `score` command."""

from ..pipeline.output_paths import fresh_reports
from ..pipeline.run import score_files
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    with fresh_reports(invocation.settings):
        return score_files(invocation.settings, invocation.as_json)
