"""Paths as later steps, links and laptops need them, which is not as this process sees them."""

import os
import re
from typing import NamedTuple

from .files import ancestors


class Workspace(NamedTuple):
    folder: str = ""  # the job's; empty outside one, where the working directory stands in
    temporary: str = ""  # the job's temporary folder

    @property
    def root(self) -> str:
        return os.path.realpath(self.folder or ".")

    def relative(self, path: str) -> str:
        """Later steps run outside the container, where its absolute paths mean nothing."""
        try:
            relative = os.path.relpath(os.path.realpath(path), self.root).replace(os.sep, "/")
        except ValueError:  # another drive
            return path
        return re.sub(r"^\.\./runner_temp/", "../../_temp/", relative) if self._is_mounted else relative

    @property
    def _is_mounted(self) -> bool:
        """On the runner, a job has `WORK/NAME/NAME` and `WORK/_temp`. In a container they are mounted side by side."""
        return bool(self.folder) and self.temporary == os.path.join(os.path.dirname(self.folder), "runner_temp")

    def from_host(self, path: str, repository: str) -> str:
        """The runner translates only the start of an input, so its later lines still hold the host's paths."""
        name = re.escape(repository.rpartition("/")[2])
        for pattern, mount in ((f"/{name}/{name}/", self.folder), ("/_temp/", self.temporary)):
            if mount and (found := re.match(f"(?=/).*?{pattern}", path)) and not os.path.exists(found[0]):
                return os.path.join(mount, path[found.end() :])
        return path

    def portable(self, path: str) -> str:
        """For a command to run on a laptop."""
        inside = os.path.isabs(path) and not (relative := self.relative(path)).startswith("..")
        return relative if inside else path

    def repository_path(self, path: str) -> str | None:
        """The path from the root of its repository, or else of the workspace. None if it is in neither."""
        real, root = os.path.realpath(path), self.root
        for folder in ancestors(real):
            if os.path.exists(os.path.join(folder, ".git")) or (folder == root and self.folder):
                return os.path.relpath(real, folder).replace(os.sep, "/")
        return self.relative(real) if root in ancestors(real) else None

    def checked_out(self) -> str | None:
        """The commit that actions/checkout left in the workspace. It is read from files, as the image has no git."""
        name = "HEAD"
        try:
            for _ in range(2):  # HEAD may name a branch
                with open(os.path.join(self.root, ".git", name.removeprefix("ref: ")), errors="replace") as file:
                    name = file.readline().strip()
                if not name.startswith("ref: "):
                    return name
        except OSError:
            pass
        return None

    def checkouts(self, path: str) -> list[str]:
        """The folders above `path` that may be the root of the job's repository, the likeliest first."""
        above = [
            folder for folder in ancestors(os.path.abspath(path)) if is_within(os.path.realpath(folder), self.root)
        ]
        clones = [folder for folder in reversed(above) if os.path.isdir(os.path.join(folder, ".git"))]
        return list(dict.fromkeys([*map(os.path.realpath, clones), self.root]))


def is_within(path: str, folder: str) -> bool:
    return path == folder or folder in ancestors(path)


def paths_from(root: str, path: str) -> list[str]:
    """First as typed, since a link may have led elsewhere in another commit; then where it leads now."""
    typed, root = os.path.abspath(path), os.path.realpath(root)
    entrance = next(
        (each for each in reversed(list(ancestors(typed))) if is_within(os.path.realpath(each), root)), None
    )
    found = [os.path.join(os.path.realpath(entrance), os.path.relpath(typed, entrance))] if entrance else []
    found += [real] if is_within(real := os.path.realpath(path), root) else []
    return list(dict.fromkeys(os.path.relpath(each, root).replace(os.sep, "/") for each in found))
