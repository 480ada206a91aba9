"""Runs git."""

import os
import subprocess
from collections.abc import Mapping

from ..base.text import shorten


class GitError(Exception):
    """Its text is git's reason, which may be empty."""


class GitMissing(GitError):
    pass


def git(*arguments: str, folder: str = ".", stdin: bytes = b"", variables: Mapping[str, str] | None = None) -> bytes:
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0", **(variables or {})}
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], input=stdin, capture_output=True, env=environment)
    except FileNotFoundError:
        raise GitMissing("git isn't installed") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        reason = next((line for line in lines if line.startswith(("fatal:", "error:"))), "".join(lines[:1]))
        raise GitError(shorten(reason, 200).rstrip("."))
    return done.stdout


def git_text(*arguments: str, folder: str = ".") -> str:
    return os.fsdecode(git(*arguments, folder=folder)).rstrip("\n")


def commit_of(ref: str, folder: str = ".") -> str:
    return git_text("rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}", folder=folder)
