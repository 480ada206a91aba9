"""Finds the baseline's files."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..basics.errors import InputError, Notice
from ..basics.text import listing
from ..github.runner import Runner
from ..scoring.comparison import NoComparison
from ..settings import values
from ..settings.definitions import OPTIONS, Settings
from ..settings.goalposts import Change
from ..submission.reader import Submission
from ..system.files import expand, read_bytes, same_file

if TYPE_CHECKING:
    from .base_files import BaseFiles

_COMPARING = ("max-regression", "max-newly-failing", "significance")


class Baseline(NamedTuple):
    """Either `contents` or `absent` is set."""

    source: str = ""
    contents: Sequence[tuple[str, bytes]] = ()
    absent: NoComparison | None = None
    commit: str | None = None
    changes: Sequence[Change] = ()
    notices: Sequence[Notice] = ()
    changed_tasks: Mapping[str, bool] | None = None  # see `BaseFiles.changed_tasks`
    submission: Submission | None = None  # in place of `contents`, when the base's solver was run
    removed_tasks: Sequence[str] = ()
    removed: Sequence[tuple[str, bytes]] = ()  # files named like the scored ones, which the change deletes
    doubt: str = ""  # see `Comparison.doubt`


def not_comparable(source: str, cause: str, brief: str = "") -> tuple[NoComparison, Notice]:
    why = f"the baseline ({source}) is not comparable"
    absent = NoComparison("not_comparable", why, brief or "the baseline is not comparable")
    return absent, Notice("warning", f"Nothing was compared, as {why}: {cause}")


def no_base(why: str, status: str = "no_base") -> Baseline:
    return Baseline(absent=NoComparison(status, why), notices=[Notice("notice", f"Nothing was compared: {why}.")])


def baseline_patterns(settings: Settings) -> list[str]:
    names_files = settings.baseline.lower() not in ("auto", "none") and not settings.baseline.startswith("git:")
    return [settings.baseline] if names_files else []


def fetch_baseline(settings: Settings, scored: Sequence[str], runner: Runner) -> Baseline:
    """`scored` names the files being scored; none for a solver's answers that aren't saved."""
    if settings.baseline.startswith("git:"):
        return _at_commit(settings, scored, local_files(settings.baseline.removeprefix("git:")))
    if settings.baseline.lower() != "auto":
        paths = expand(baseline_patterns(settings))
        chosen = _from_files(settings, paths, scored) if paths else switched_off(settings, "baseline is none")
        # Only the workflow may say that the API is not to be asked. A change to the settings file may not.
        asks_api = runner.in_actions and (paths or "baseline" not in settings.explicit)
        return _with_goalposts(chosen, settings, runner) if asks_api else chosen
    if not runner.in_actions:
        return switched_off(settings, "outside GitHub Actions, there is no base (try --baseline git:HEAD)")
    if files := _event_files(runner, settings):
        return _at_commit(settings, scored, files)
    from ..github.base_commit import why_no_base

    return no_base(why_no_base(runner))


def local_files(ref: str) -> "BaseFiles":
    from .base_files import BaseFiles
    from .git_commit import LocalCommit

    commit = LocalCommit.at(ref)
    return BaseFiles(commit, lambda _: [commit.root])


def _event_files(runner: Runner, settings: Settings) -> "BaseFiles | None":
    from .api_commit import ApiCommit
    from .base_files import BaseFiles

    commit = ApiCommit.of_event(runner)
    # As typed: the folder may be a link that led elsewhere at the base.
    folder = os.path.join(runner.workspace.root, settings.working_directory) if settings.working_directory else ""
    return BaseFiles(commit, runner.workspace.checkouts, folder) if commit else None


def _from_files(settings: Settings, paths: list[str], patterns: Sequence[str]) -> Baseline:
    found = Baseline(listing(paths, 3), [(path, read_bytes(path)) for path in paths])
    if not same_file(paths, expand(patterns)):
        return found
    why = "the baseline is the submission itself"
    absent = NoComparison("not_comparable", why) if settings.require_baseline else None
    return found._replace(absent=absent, doubt=why, notices=[Notice("warning", f"No regression can show: {why}.")])


def switched_off(settings: Settings, why: str) -> Baseline:
    idle = [name for name in _COMPARING if name in settings.explicit]
    notices = [Notice("notice", f"{listing(idle)} had no effect: {why}.")] if idle else []
    return Baseline(absent=NoComparison("off", why), notices=notices)


def _with_goalposts(chosen: Baseline, settings: Settings, runner: Runner) -> Baseline:
    try:
        files = _event_files(runner, settings) if settings.config else None
        _, moved, notices = files.settings_file(settings) if files else ({}, [], [])
    except InputError:
        unlisted = Notice("notice", f"The base can't be read, so changes to {settings.file} aren't listed.")
        moved, notices = [], [unlisted] if settings.file else []
    return chosen._replace(changes=moved, notices=[*chosen.notices, *notices])


def _at_commit(settings: Settings, scored: Sequence[str], files: "BaseFiles") -> Baseline:
    from .commit import LeavesRepository

    theirs, moved, notices = files.settings_file(settings)
    source, patterns = f"base commit {files.commit.sha}", scored or settings.submission
    found = Baseline(source, commit=files.commit.sha, changes=moved, notices=notices)
    # Where the settings file names the submission, the base's own file says where the base's is.
    is_renamed = any(each.setting == "submission" for each in moved) and "submission" not in settings.explicit
    own = values.paths(theirs["submission"].text if "submission" in theirs else OPTIONS["submission"].default)
    try:
        contents = files.contents(own) if is_renamed and tuple(patterns) == settings.submission else []
        contents = contents or files.contents(patterns)
    except LeavesRepository as problem:
        absent, notice = not_comparable(source, f"{problem}.")
        return found._replace(absent=absent, notices=[*notices, notice])
    if contents:
        changed, gone = files.changed_tasks(settings)
        return found._replace(
            contents=contents, changed_tasks=changed, removed_tasks=gone, removed=files.removed(patterns)
        )
    absent = NoComparison(
        "first_run", f"this is a first run: {source} has no {listing(patterns, 3)}", "this is a first run"
    )
    return found._replace(
        absent=absent, notices=[*notices, Notice("notice", f"Nothing was compared, as {absent.why}.")]
    )
