"""A real git repository, which the stand-in API serves too."""

import hashlib
from pathlib import Path

from ..github.stand_in import Link, Submodule
from ..support import git


def publish(github, sha, folder="."):
    github.files[sha] = files = {}
    for row in git("ls-tree", "-rz", sha, folder=folder).split("\0")[:-1]:
        details, path = row.split("\t")
        mode, _, blob = details.split()
        if mode == "160000":
            files[path] = Submodule(publish(github, blob, Path(folder, path)))
        else:
            text = Path(folder, path).read_text() if mode != "120000" else None
            files[path] = Link(git("cat-file", "blob", blob, folder=folder)) if text is None else text
    return sha


def move_to_lfs(github, path):
    """What Git LFS commits: a pointer, with the content in its stores. Returns the content."""
    text = Path(path).read_text()
    oid = hashlib.sha256(text.encode()).hexdigest()
    stored = Path(".git/lfs/objects", oid[:2], oid[2:4], oid)
    stored.parent.mkdir(parents=True, exist_ok=True)
    stored.write_text(text)
    github.large_files[oid] = text
    Path(path).write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(text)}\n")
    return text
