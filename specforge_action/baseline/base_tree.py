"""The base commit as a working tree of its own, for building. The user's repository is only read."""

import contextlib
import os
import posixpath
import shutil
from urllib.parse import urlsplit

from ..base.errors import InputError
from ..github.base_commit import may_be_merge, stated_base, why_no_base
from ..github.runner import Runner
from ..system.git import GitError, commit_of, git, git_text
from .commit import SUBMODULE
from .git_commit import LocalCommit, resolve_ref

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")


class NoBase(Exception):
    """Its text says why."""


def choose_base(baseline: str, runner: Runner) -> str:
    if baseline.startswith("git:"):
        return resolve_ref(baseline.removeprefix("git:"))
    return _of_event(runner) if runner.in_actions else _of_working_tree()


def _of_event(runner: Runner) -> str:
    if (stated := stated_base(runner)) is None:
        raise NoBase(why_no_base(runner))
    with contextlib.suppress(GitError):  # a shallow checkout lacks the parents, but its commit still names them
        header = (
            git_text("cat-file", "commit", commit_of(runner.sha)).partition("\n\n")[0] if may_be_merge(runner) else ""
        )
        if len(parents := [line[7:] for line in header.splitlines() if line.startswith("parent ")]) == 2:
            return parents[0]
    return stated


def _of_working_tree() -> str:
    try:
        head = commit_of("HEAD")
        if git_text("--no-optional-locks", "status", "--porcelain", "--untracked-files=no"):
            return head
    except GitError:
        raise NoBase("this is not a git repository with a commit") from None
    for branch in _DEFAULT_BRANCHES:
        with contextlib.suppress(GitError):
            if (fork := git_text("merge-base", head, commit_of(branch))) == head:
                raise NoBase(f"nothing has changed since {branch} (try --baseline git:HEAD~1)")
            return fork
    raise NoBase("nothing has changed, and no default branch was found (try --baseline git:BRANCH)")


def repository_root() -> str:
    try:
        return os.path.abspath(git_text("rev-parse", "--show-cdup"))
    except GitError as error:
        raise InputError(
            f"the base can't be built: {error}. Run actions/checkout first, or set `baseline: none`."
        ) from None


def check_out(sha: str, root: str, folder: str, runner: Runner) -> None:
    """`root` is the user's repository, whose objects are borrowed. What it lacks is fetched."""
    try:
        address = git_text("remote", "get-url", "origin", folder=root)
    except GitError:
        address = f"{runner.server_url}/{runner.repository}" if runner.in_actions else root
    try:
        _check_out(sha, root, address if ":" in address else os.path.join(root, address), folder, _credentials(runner))
    except GitError as error:
        fix = "Give the job `permissions: contents: read`" if runner.in_actions else "Fetch it, with its submodules"
        raise InputError(
            f"the base commit {sha[:12]} can't be fetched: {error}. {fix}, or set `baseline: none`."
        ) from None


def _credentials(runner: Runner) -> dict[str, str]:
    """In variables, for the one server: never in a file or an argument, where a build could find it."""
    options = [("core.hooksPath", os.devnull)]
    if runner.token and runner.in_actions:
        options.append((f"http.{runner.server_url}/.extraheader", f"Authorization: Basic {runner.basic_credential}"))
        options.append((f"url.{runner.server_url}/.insteadOf", f"git@{urlsplit(runner.server_url).hostname}:"))
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(options))}
    for number, (key, value) in enumerate(options, first):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def _check_out(sha: str, local: str | None, address: str, folder: str, variables: dict[str, str]) -> None:
    def run(*arguments: str) -> None:
        git(*arguments, folder=folder, variables=variables)

    def start() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(folder)
        run("init", "-q")
        run("config", "remote.origin.url", address)

    try:
        start()
        _borrow(local, folder)
        run("checkout", "-q", "--detach", commit_of(sha, folder))
    except GitError:
        start()
        run("fetch", "-q", "--no-tags", "--depth=1", "origin", sha)
        run("checkout", "-q", "--detach", sha)
    commit = LocalCommit(sha, folder)
    for path, node in commit.nodes().items():
        if node.mode == SUBMODULE and (entry := commit.submodule_entry(path))[1]:
            own = LocalCommit(sha, local).submodule_folder(path, entry[0], node.sha) if local else None
            _check_out(node.sha, own, _relative_to(address, entry[1]), os.path.join(folder, path), variables)


def _borrow(local: str | None, folder: str) -> None:
    if local is None:
        return
    store = LocalCommit("", local).store
    with open(os.path.join(folder, ".git", "objects", "info", "alternates"), "wb") as file:
        file.write(os.fsencode(os.path.join(store, "objects")) + b"\n")
    if os.path.exists(shallow := os.path.join(store, "shallow")):
        shutil.copy(shallow, os.path.join(folder, ".git"))


def _relative_to(parent: str, address: str) -> str:
    if not address.startswith(("./", "../")):
        return address
    scheme, separator, path = parent.rpartition("://" if "://" in parent else ":")
    return scheme + separator + posixpath.normpath(f"{path}/{address}")
