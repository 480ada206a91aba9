"""A commit of the local repository, for `baseline: git:REF`."""

import subprocess

from ..base.errors import InputError
from ..base.text import shorten, show


def _git(*arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], capture_output=True, check=False, stdin=subprocess.DEVNULL)
    except OSError:
        raise InputError("baseline git:REF needs git, which isn't here. In the Action, use `baseline: auto`.") from None
    if done.returncode:
        detail = shorten(done.stderr.decode(errors="replace").strip().partition("\n")[0], 200) or "no such commit"
        fix = "Check the name, fetch that commit, or set `baseline: none`."
        raise InputError(
            f"git can't read the baseline {show(arguments[-1].removesuffix('^{commit}'))}: {detail}. {fix}"
        )
    return done.stdout


class LocalCommit:
    def __init__(self, ref: str) -> None:
        self.sha = _git("rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()

    def _tree(self, *path: str) -> list[tuple[str, str]]:
        listed = _git("--literal-pathspecs", "ls-tree", "-z", "--full-tree", self.sha, "--", *path)
        rows = [row.split("\t", 1) for row in listed.decode(errors="surrogateescape").split("\0") if row]
        return [(name.rpartition("/")[2], details.split()[1]) for details, name in rows]

    def read(self, path: str) -> bytes | None:
        is_file = any(kind == "blob" for _, kind in self._tree(path))
        return _git("cat-file", "blob", f"{self.sha}:{path}") if is_file else None

    def entries(self, folder: str) -> list[tuple[str, bool]]:
        return [(name, kind == "tree") for name, kind in self._tree(*([f"{folder}/"] if folder else []))]
