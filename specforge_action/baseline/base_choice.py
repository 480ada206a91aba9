"""Which commit `check` builds as the base."""

import contextlib
import os

from ..basics.errors import InputError
from ..github.base_commit import may_be_merge, pull_request_head, stated_base, why_no_base
from ..github.runner import Runner
from ..settings.definitions import Settings
from ..suites import PROGRAMS
from ..system.git import GitError, commit_of, git_list, git_text
from .git_commit import resolve_ref
from .origin import Clone, Origin

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")


class NoBase(Exception):
    """Its text says why."""


def choose_base(settings: Settings, runner: Runner, scratch: str) -> str:
    if settings.baseline.startswith("git:"):
        return resolve_ref(settings.baseline.removeprefix("git:"))
    return _of_event(runner, scratch) if runner.in_actions else _of_working_tree(settings)


def repository_root() -> str:
    try:
        return os.path.abspath(git_text("rev-parse", "--show-cdup"))
    except GitError as error:
        fix = "Run actions/checkout first, on a runner or in a container that has git, or set `baseline: none`."
        raise InputError(f"the base can't be built: {error}. {fix}") from None


def has_uncommitted_changes(settings: Settings) -> bool:
    """Our own reports, such as a committed badge, are no change to the solver."""
    rows = git_list("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
    root = repository_root() if rows else ""
    changed = {os.path.realpath(os.path.join(root, row[len("XY ") :])) for row in rows}
    return bool(changed - set(map(os.path.realpath, settings.report_paths())))


def uncompared_commits(base: str) -> str | None:
    """Where this branch left the default one, if the base is HEAD and so leaves out what came since."""
    head = commit_of("HEAD")
    fork = _fork_from_default_branch(head) if base == head else None
    return fork[1][:12] if fork and fork[1] != head else None


def _fork_from_default_branch(head: str) -> tuple[str, str] | None:
    """That branch, and the commit."""
    for branch in _DEFAULT_BRANCHES:
        with contextlib.suppress(GitError):
            return branch, git_text("merge-base", head, commit_of(branch))
    return None


def _of_event(runner: Runner, scratch: str) -> str:
    if (stated := stated_base(runner)) is None:
        raise NoBase(why_no_base(runner))
    if not runner.event_name.startswith("pull_request"):
        return stated
    try:
        head = commit_of("HEAD")
    except GitError:
        return stated
    if head != pull_request_head(runner) and may_be_merge(runner) and len(parents := _parents(runner.sha)) == 2:
        return parents[0]
    return _fork_point(head, stated, runner, scratch)


def _parents(commit: str) -> list[str]:
    """A shallow checkout lacks the parents, but its commit still names them."""
    try:
        header = git_text("cat-file", "commit", commit_of(commit)).partition("\n\n")[0]
    except GitError:
        return []
    return [line.removeprefix("parent ") for line in header.splitlines() if line.startswith("parent ")]


def _fork_point(head: str, tip: str, runner: Runner, scratch: str) -> str:
    """A branch that was checked out unmerged lacks what the base branch has gained since, and mustn't pay for that."""
    if head == tip or tip in _parents(head):
        return tip
    with contextlib.suppress(GitError):
        if git_text("rev-parse", "--is-shallow-repository") == "false":
            return git_text("merge-base", head, tip)
    with contextlib.suppress(GitError):
        history = Clone(os.path.join(scratch, "history"), Origin.of(repository_root(), runner), tip)
        history.git("fetch", "-q", "--no-tags", "--filter=tree:0", "origin", head, tip)
        return history.git("merge-base", head, tip).decode().strip()
    return tip


def _of_working_tree(settings: Settings) -> str:
    try:
        head = commit_of("HEAD")
        if has_uncommitted_changes(settings):
            return head
    except GitError as error:
        if "dubious ownership" in str(error):
            raise NoBase("git doesn't trust this repository, which has another owner (see safe.directory)") from None
        raise NoBase("this is not a git repository with a commit") from None
    if (found := _fork_from_default_branch(head)) is None:
        raise NoBase("nothing has changed, and no default branch was found (try --baseline git:BRANCH)")
    branch, fork = found
    if fork == head and settings.suite == PROGRAMS.name and not settings.tasks:
        return _before_the_last_change(head, settings)
    if fork == head:
        raise NoBase(f"nothing has changed since {branch} (try --baseline git:HEAD~1)")
    return fork


def _before_the_last_change(head: str, settings: Settings) -> str:
    """Released checkers have faults that programs show, so even a first run needs a base to tell old ones from new."""
    is_being_set_up = settings.file and not git_list("ls-files", "-z", "--", settings.file)
    with contextlib.suppress(GitError):
        return head if is_being_set_up or not _parents(head) else commit_of(f"{head}~1")
    raise NoBase("nothing has changed, and the commit before is not in this clone")
