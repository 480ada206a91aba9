"""Finds the baseline's files."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..base.errors import InputError, Notice
from ..base.text import listing
from ..github.runner import Runner
from ..scoring.comparison import NoComparison
from ..settings.definitions import Settings
from ..settings.goalposts import Change
from ..system.files import expand, read_bytes, same_file
from ..system.workspace import Workspace

if TYPE_CHECKING:
    from .commit import Commit

_COMPARING = ("max-regression", "max-newly-failing", "significance")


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


def fetch_baseline(settings: Settings, scored: Sequence[str], runner: Runner) -> Baseline:
    """`scored` names the files being scored; none for a solver's answers that aren't saved."""
    patterns = scored or settings.submission
    if settings.baseline.startswith("git:"):
        from .git_commit import LocalCommit

        return _at_commit(settings, runner.workspace, patterns, LocalCommit(settings.baseline.removeprefix("git:")))
    if settings.baseline.lower() != "auto":
        paths = baseline_files(settings)
        chosen = _from_files(settings, paths, scored) if paths else _switched_off(settings, "baseline is none")
        return _with_goalposts(chosen, settings, runner)
    if not runner.in_actions:
        return _switched_off(settings, "outside GitHub Actions, there is no base (try --baseline git:HEAD)")
    from ..github.base_commit import BaseCommit

    if commit := BaseCommit.of_event(runner):
        return _at_commit(settings, runner.workspace, patterns, commit)
    event = runner.event_name or "this"
    why = "this push starts a new branch, so it has no base" if event == "push" else f"the {event} event has no base"
    return Baseline(absent=NoComparison("no_base", why), notices=[Notice("notice", f"Nothing was compared: {why}.")])


def _from_files(settings: Settings, paths: list[str], patterns: Sequence[str]) -> Baseline:
    found = Baseline(listing(paths, 3), [(path, read_bytes(path)) for path in paths])
    if not any(same_file(path, own) for own in expand(patterns) for path in paths):
        return found
    why = "the baseline is the submission itself"
    absent = NoComparison("not_comparable", why) if settings.require_baseline else None
    return found._replace(absent=absent, notices=[Notice("warning", f"No regression can show: {why}.")])


def _switched_off(settings: Settings, why: str) -> Baseline:
    idle = [name for name in _COMPARING if name in settings.explicit]
    notices = [Notice("notice", f"{listing(idle)} had no effect: {why}.")] if idle else []
    return Baseline(absent=NoComparison("off", why), notices=notices)


def _with_goalposts(chosen: Baseline, settings: Settings, runner: Runner) -> Baseline:
    """A pull request that picks its own baseline in the settings file has moved the goalposts most of all."""
    if not runner.in_actions or "baseline" in settings.explicit:
        return chosen
    from ..github.base_commit import BaseCommit
    from .commit import moved_goalposts

    try:
        commit = BaseCommit.of_event(runner)
        moved, notices = moved_goalposts(settings, runner.workspace, commit) if commit else ([], [])
    except InputError:
        moved, notices = [], [Notice("notice", f"The base can't be read, so changes to {settings.file} aren't listed.")]
    return chosen._replace(changes=moved, notices=[*chosen.notices, *notices])


def _at_commit(settings: Settings, workspace: Workspace, patterns: Sequence[str], commit: "Commit") -> Baseline:
    from .commit import matching_paths, moved_goalposts

    paths = dict.fromkeys(path for pattern in patterns for path in matching_paths(commit, workspace, pattern))
    contents = [(path, data) for path in paths if (data := commit.read(path)) is not None]
    moved, notices = moved_goalposts(settings, workspace, commit)
    source, absent = f"base commit {commit.sha}", None
    if not contents:
        absent = NoComparison("first_run", f"this is a first run: {source} has no {listing(patterns, 3)}")
        notices.append(Notice("notice", f"Nothing was compared, as {absent.why}."))
    return Baseline(source, contents, absent, commit.sha, moved, notices)
