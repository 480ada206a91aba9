"""Keeps reports from overwriting inputs, and an earlier run's reports from passing for this one's."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence

from ..base.errors import InputError
from ..baseline.fetch import baseline_files
from ..settings.definitions import CONFIG_FILE, Settings
from ..system.files import expand, refuse_overwrite, remove

_REPORT_START = r'(?s)\{\s*"(schema_version|passed)"|\{"runs"|<\?xml.{0,60}<testsuites|## .{1,2} (Passed|Failed): '


def input_files(settings: Settings) -> list[str]:
    return [*expand(settings.tasks), *baseline_files(settings), settings.config or CONFIG_FILE]


def _is_report(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return re.match(_REPORT_START, file.read(200)) is not None
    return False


def _clear_reports(settings: Settings) -> None:
    """After a failure the inputs may not all be known, so only what reads as a report is removed."""
    for path in filter(_is_report, settings.report_paths()):
        with contextlib.suppress(InputError):
            remove(path)


@contextlib.contextmanager
def fresh_reports(settings: Settings, saved_answers: Sequence[str] = (), inputs: Sequence[str] = ()) -> Iterator[None]:
    """A report exists afterwards only if this run finished and wrote it."""
    reports = settings.report_paths()
    try:
        _clear_reports(settings)  # first, so that a glob doesn't take an old report for a submission
        settings.require_valid()
        refuse_overwrite([*saved_answers, *reports], [*input_files(settings), *inputs])
        refuse_overwrite(reports, expand(settings.submission))
        for path in reports:
            remove(path)
        yield
    except BaseException:
        _clear_reports(settings)
        raise
