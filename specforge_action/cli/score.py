"""The `score` command."""

from ..pipeline import score_files
from ..report_files import fresh_reports
from .arguments import Invocation


def main(invocation: Invocation) -> int:
    with fresh_reports(invocation.settings):
        return score_files(invocation.settings, invocation.as_json)
