"""Keeps reports from overwriting inputs, and an earlier run's reports from passing for this one's."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence

from ..baseline.fetch import baseline_patterns
from ..basics.errors import InputError
from ..kinds import MODEL_SUFFIXES
from ..settings.definitions import CONFIG_FILE, Settings
from ..settings.task_paths import task_patterns
from ..submission.answer import has_answer, read_answer
from ..submission.reader import read_submission
from ..system.files import expand, is_pattern, is_stream, read_bytes, refuse_overwrite, remove, same_file

_REPORT_START = (
    r'\{\s*"schema_version": \d+,\s*"name": ".*",\s*"passed"'
    r'|\{\s*"schema_version": \d+,\s*"compared_by"|<!doctype html>(?s:.{0,100})"generator" content="specforge-action"'
    r'|\{"runs"|<\?xml.{0,60}\s*<testsuites|## .{1,2} (Passed|Failed)|<svg [^>]*aria-label="specforge'
)
_START_CHARACTERS = 30_000  # room for the longest name


def _input_patterns(settings: Settings) -> list[str]:
    return [*task_patterns(settings), *baseline_patterns(settings), settings.config or CONFIG_FILE]


def input_files(settings: Settings) -> list[str]:
    return expand(_input_patterns(settings))


def _start_of(path: str) -> str:
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            return file.read(_START_CHARACTERS)
    return ""


def _holds_answers(path: str) -> bool:
    if not (start := _start_of(path)) or is_stream(path):
        return False
    if re.match(r'\{\s*"_meta": ', start):
        return True
    try:
        answers = read_submission([(path, read_bytes(path))]).answers
    except InputError:
        return False
    return any(
        has_answer(entry) or (read_answer(entry).from_reply and isinstance(entry, dict)) for entry in answers.values()
    )


def refuse_saved_answers(path: str) -> None:
    """They may have cost hours. A flag that lacks its value takes the first file of a glob, for example."""
    if _holds_answers(path):
        raise InputError("this holds a solver's answers, which would be overwritten. Choose another path.", path)


def check_output(path: str, settings: Settings) -> None:
    """For a command that writes tasks."""
    refuse_overwrite([path], input_files(settings))
    refuse_saved_answers(path)


def _refuse_other_than_page(path: str) -> None:
    if (start := _start_of(path).lstrip("\ufeff \t\r\n")) and not start.startswith("<") and not is_stream(path):
        raise InputError("this is not a web page, and would be overwritten by one. Choose another path.", path)


def _clear_reports(reports: Sequence[str], named: Sequence[str]) -> None:
    """After a failure the inputs may not all be known, so only what reads as a report is removed."""
    for path in reports:
        with contextlib.suppress(InputError, OSError, ValueError):
            if re.match(_REPORT_START, _start_of(path)) and not same_file([path], named):
                remove(path)


@contextlib.contextmanager
def fresh_reports(
    settings: Settings, saved_answers: Sequence[str] = (), inputs: Sequence[str] = (), pages: Sequence[str] = ()
) -> Iterator[None]:
    """A report exists afterwards only if this run finished and wrote it."""
    reports, patterns = [*settings.report_paths(), *pages], [*_input_patterns(settings), *settings.submission]
    named = [*saved_answers, *inputs, *(path for path in patterns if not is_pattern(path))]
    try:
        _clear_reports(reports, named)  # first, so that a glob doesn't take an old report for a submission
        settings.require_valid()
        refuse_overwrite([*saved_answers, *reports], [*input_files(settings), *inputs])
        # A row in a task file may name a model's file, and task files aren't read yet.
        models = [path for path in (*saved_answers, *reports) if path.lower().endswith(MODEL_SUFFIXES)]
        refuse_overwrite(models, filter(os.path.exists, models))
        refuse_overwrite(reports, expand(settings.submission))
        for path in reports:
            refuse_saved_answers(path)
        for path in pages:
            _refuse_other_than_page(path)
        _clear_reports(reports, ())  # any other file stays until there is a report to take its place
        yield
    except BaseException:
        _clear_reports(reports, named)
        raise
