"""Finds the submission to compare with, and says why when there is none."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple, Protocol

from .errors import InputError, Notice
from .files import expand, is_pattern, read_bytes, repository_path
from .github import runner
from .matching import match
from .scoring.comparison import Comparison, NoComparison, compare
from .scoring.score import Score
from .settings.definitions import Settings
from .settings.goalposts import Change, changes
from .settings.resolve import read_settings_file
from .submission.reader import Submission, read_submission
from .task import TaskSet
from .text import listing

_COMPARING = ("max-regression", "max-newly-failing", "significance")


class Commit(Protocol):
    sha: str

    def read(self, path: str) -> bytes | None:
        """None if the commit has no such file."""

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        """Each name in a folder, and whether it is a folder too."""


class Baseline(NamedTuple):
    """Either `contents` or `absent` is set."""

    source: str = ""
    contents: Sequence[tuple[str, bytes]] = ()
    absent: NoComparison | None = None
    commit: str | None = None
    changes: Sequence[Change] = ()
    notices: Sequence[Notice] = ()


def baseline_files(settings: Settings) -> list[str]:
    names_files = settings.baseline.lower() not in ("auto", "none") and not settings.baseline.startswith("git:")
    return expand([settings.baseline]) if names_files else []


def fetch_baseline(settings: Settings, patterns: Sequence[str], token: str) -> Baseline:
    if paths := baseline_files(settings):
        return Baseline(listing(paths, 3), [(path, read_bytes(path)) for path in paths])
    if settings.baseline.startswith("git:"):
        from .git import LocalCommit

        return _at_commit(settings, patterns, LocalCommit(settings.baseline.removeprefix("git:")))
    if settings.baseline.lower() == "none":
        return _switched_off(settings, "baseline is none", token)
    if not runner.in_actions():
        return _switched_off(settings, "outside GitHub Actions, there is no base (try --baseline git:HEAD)", token)
    from .github.base_commit import BaseCommit

    if commit := BaseCommit.of_event(token):
        return _at_commit(settings, patterns, commit)
    event = runner.event_name() or "this"
    why = "this push starts a new branch, so it has no base" if event == "push" else f"the {event} event has no base"
    return Baseline(absent=NoComparison("no_base", why), notices=[Notice("notice", f"Nothing was compared: {why}.")])


def _switched_off(settings: Settings, why: str, token: str) -> Baseline:
    """A pull request that turns the comparison off in the settings file has moved the goalposts most of all."""
    idle = [name for name in _COMPARING if name in settings.explicit]
    notices = [Notice("notice", f"{listing(idle)} had no effect: {why}.")] if idle else []
    moved: list[Change] = []
    if runner.in_actions() and "baseline" not in settings.explicit:
        from .github.base_commit import BaseCommit

        try:
            if commit := BaseCommit.of_event(token):
                moved, found = _goalposts(settings, commit)
                notices += found
        except InputError:
            notices.append(Notice("notice", f"Nothing was compared: {settings.file} sets `baseline: none`."))
    return Baseline(absent=NoComparison("off", why), changes=moved, notices=notices)


def _at_commit(settings: Settings, patterns: Sequence[str], commit: Commit) -> Baseline:
    paths = dict.fromkeys(path for pattern in patterns for path in _matching_paths(commit, pattern))
    contents = [(path, data) for path in paths if (data := commit.read(path)) is not None]
    moved, notices = _goalposts(settings, commit)
    source, absent = f"base commit {commit.sha}", None
    if not contents:
        absent = NoComparison("first_run", f"this is a first run: {source} has no {listing(patterns, 3)}")
        notices.append(Notice("notice", f"Nothing was compared, as {absent.why}."))
    return Baseline(source, contents, absent, commit.sha, moved, notices)


def _matching_paths(commit: Commit, pattern: str) -> Iterator[str]:
    if (path := repository_path(pattern)) is not None:
        yield from sorted(_walk(commit, "", path.split("/"))) if is_pattern(pattern) else [path]


def _walk(commit: Commit, prefix: str, parts: list[str]) -> Iterator[str]:
    """As `glob` does on disk."""
    part, rest = parts[0], parts[1:]
    if not any(char in part for char in "*?["):
        yield from _walk(commit, f"{prefix}{part}/", rest) if rest else [prefix + part]
        return
    if part == "**":
        yield from _walk(commit, prefix, rest or ["*"])
    for name, is_folder in commit.entries(prefix.rstrip("/")):
        if not fnmatchcase(name, part) or (name.startswith(".") and not part.startswith(".")):
            continue
        if is_folder and (rest or part == "**"):
            yield from _walk(commit, f"{prefix}{name}/", parts if part == "**" else rest)
        elif not is_folder and not rest:
            yield prefix + name


def _goalposts(settings: Settings, commit: Commit) -> tuple[list[Change], list[Notice]]:
    path = repository_path(settings.config) if settings.config else None
    if path is None:
        return [], []
    base_data = commit.read(path) or b""
    head_data = read_bytes(settings.file) if settings.file else b""
    if base_data == head_data:
        return [], []
    try:
        moved = changes(read_settings_file(base_data, path), read_settings_file(head_data, path), settings.hide_seed)
    except InputError as error:
        return [], [Notice("warning", f"The base's settings can't be read, so changes aren't listed: {error}", path)]
    return moved, [
        Notice("warning", f"{path} loosens the gate: {name} goes from {before} to {after} ({how}).", path)
        for name, before, after, how in moved
        if how
    ]


def compare_with(
    baseline: Baseline, head: Score, task_set: TaskSet, score_of: Callable[[Submission], Score]
) -> tuple[Comparison | NoComparison, list[Notice]]:
    if baseline.absent:
        return baseline.absent, []
    try:
        submission = read_submission(baseline.contents)
        if other := match(submission, task_set).other_set:
            raise InputError(f"it answers another task set, probably {other}.", submission.name)
    except InputError as error:
        why = f"the baseline ({baseline.source}) is not comparable"
        return NoComparison("not_comparable", why), [Notice("warning", f"Nothing was compared, as {why}: {error}")]
    return compare(score_of(submission), head, baseline.source), []
