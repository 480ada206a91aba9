"""The server that the head's checkout came from, and temporary repositories that fetch from it."""

import os
import posixpath
import re
import shutil
from typing import NamedTuple
from urllib.parse import urlsplit

from ..github.runner import Runner
from ..system.git import GitError, config_variables, git, git_list, git_text

_ACCESS_KEYS = re.compile(r"(?:http|url|credential|lfs)\.|core\.sshcommand")


def local_config(root: str) -> list[tuple[str, str]]:
    rows = (row.partition("\n") for row in git_list("config", "--local", "--includes", "-z", "--list", folder=root))
    return [(key, value if has_value else "true") for key, has_value, value in rows]


class Origin(NamedTuple):
    address: str
    access: list[tuple[str, str]]  # git settings that hold credentials

    @classmethod
    def of(cls, root: str, runner: Runner) -> "Origin":
        """Reached as the head's checkout would reach it, or else with the job's token."""
        try:
            address = git_text("remote", "get-url", "origin", folder=root)
        except GitError:
            address = f"{runner.server_url}/{runner.repository}" if runner.in_actions else root
        access = [(key, value) for key, value in local_config(root) if _ACCESS_KEYS.match(key)]
        header = f"http.{runner.server_url}/.extraheader"
        if runner.token and runner.in_actions and header not in dict(access):
            access.append((header, f"Authorization: Basic {runner.basic_credential}"))
            access.append((f"url.{runner.server_url}/.insteadOf", f"git@{urlsplit(runner.server_url).hostname}:"))
        return cls(address if ":" in address else os.path.join(root, address), access)

    def of_submodule(self, address: str) -> "Origin":
        if not address.startswith(("./", "../")):
            return self._replace(address=address)
        scheme, separator, path = self.address.rpartition("://" if "://" in self.address else ":")
        return self._replace(address=scheme + separator + posixpath.normpath(f"{path}/{address}"))


class Clone:
    """A new, empty repository."""

    def __init__(self, folder: str, origin: Origin, commit: str) -> None:
        """`commit` is a hash that it will hold, whose length tells which kind of hash to use."""
        self.folder, self._access = folder, origin.access
        shutil.rmtree(folder, ignore_errors=True)
        os.makedirs(os.path.join(folder, ".git"))
        self.git("init", "-q", f"--object-format={'sha256' if len(commit) == 64 else 'sha1'}")
        self.git("config", "remote.origin.url", origin.address)

    def git(
        self,
        *arguments: str,
        stdin: bytes = b"",
        options: tuple[tuple[str, str], ...] = (),
        deadline: float | None = None,
    ) -> bytes:
        quiet = [("core.hooksPath", os.devnull), ("gc.auto", "0"), ("maintenance.auto", "false")]
        variables = config_variables([*quiet, *self._access, *options])
        return git(*arguments, folder=self.folder, stdin=stdin, variables=variables, deadline=deadline)
