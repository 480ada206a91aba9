"""Paths as later steps, links and laptops need them, which is not as this process sees them."""

import os
from typing import NamedTuple

from .files import ancestors


class Workspace(NamedTuple):
    folder: str = ""  # the job's; empty outside one, where the working directory stands in

    @property
    def root(self) -> str:
        return os.path.realpath(self.folder or ".")

    def relative(self, path: str) -> str:
        """Later steps run outside the container, where its absolute paths mean nothing."""
        try:
            return os.path.relpath(os.path.realpath(path), self.root).replace(os.sep, "/")
        except ValueError:  # another drive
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
