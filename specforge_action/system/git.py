"""Runs git."""

import os
import subprocess
import time
from collections.abc import Mapping

from ..basics.text import shorten
from .files import ancestors
from .workspace import Workspace, is_within

# Git sets some of these for a hook. They would point every command, in any folder, at the user's repository.
_REPOSITORY_VARIABLES = {
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "IMPLICIT_WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "CONFIG"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "GRAFT_FILE", "SHALLOW_FILE"),
    )
}
_LEAST_SECONDS = 2  # even past a deadline, which is enough for whatever needs no network


class GitError(Exception):
    """Its text is git's reason, which may be empty."""


class GitMissing(GitError):
    pass


def without_repository(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name not in _REPOSITORY_VARIABLES}


def _root_above(folder: str) -> str | None:
    real = os.path.realpath(folder)
    return next((each for each in (real, *ancestors(real)) if os.path.exists(os.path.join(each, ".git"))), None)


def _environment_in(folder: str) -> dict[str, str]:
    root = _root_above(folder)
    if root is None:  # only GIT_DIR can say where the repository is
        return dict(os.environ)
    environment = without_repository(os.environ)
    workspace = os.environ.get("GITHUB_WORKSPACE") if os.environ.get("GITHUB_ACTIONS") == "true" else None
    if workspace and is_within(root, os.path.realpath(workspace)):
        # In a container the workspace has another owner. Every version of git accepts a repository that is named.
        environment |= {"GIT_DIR": os.path.join(root, ".git"), "GIT_WORK_TREE": root}
    return environment


def git(
    *arguments: str,
    folder: str = ".",
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    deadline: float | None = None,
) -> bytes:
    environment = {**_environment_in(folder), "GIT_TERMINAL_PROMPT": "0", **(variables or {})}
    command, timeout = ["git", "-C", folder, *arguments], deadline and max(deadline - time.monotonic(), _LEAST_SECONDS)
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise GitError("the time ran out") from None
    except FileNotFoundError:
        raise GitMissing("git isn't installed") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        reason = next((line for line in lines if line.startswith(("fatal:", "error:"))), "".join(lines[:1]))
        raise GitError(shorten(reason, 200).rstrip("."))
    return done.stdout


def git_text(*arguments: str, folder: str = ".") -> str:
    return os.fsdecode(git(*arguments, folder=folder)).rstrip("\n")


def git_list(*arguments: str, folder: str = ".") -> list[str]:
    """For a command with `-z`."""
    return os.fsdecode(git(*arguments, folder=folder)).split("\0")[:-1]


def commit_of(ref: str, folder: str = ".") -> str:
    return git_text("rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}", folder=folder)


def config_variables(options: list[tuple[str, str]]) -> dict[str, str]:
    """Settings for one command, after the user's own. They are in no file or argument, where a build could look."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(options))}
    for number, (key, value) in enumerate(options, first):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def head_commit() -> str | None:
    try:
        return commit_of("HEAD")
    except GitMissing:  # as in the root action's image
        return Workspace(_root_above(".") or "").checked_out()
    except GitError:
        return None
