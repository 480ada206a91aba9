"""One side's build, which the other side's may overwrite: notices that, and puts it back."""

import contextlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator

from ..basics.text import listing, shorten
from ..solvers.programs.checkout import BuildFailure, Checkout
from ..system.git import GitError, git_list
from ..system.workspace import is_within
from .mirror import named_paths
from .whose_code import same_content

Stamp = tuple[int, int, int] | None


def _stamps(paths: Iterable[str]) -> dict[str, Stamp]:
    """Equal only if nothing has written, replaced or removed the file."""
    stamps: dict[str, Stamp] = {}
    for path in paths:
        try:
            found = os.stat(path)
            stamps[path] = found.st_ino, found.st_mtime_ns, found.st_ctime_ns
        except OSError:
            stamps[path] = None
    return stamps


def _changed(before: dict[str, Stamp]) -> set[str]:
    return {path for path, stamp in _stamps(before).items() if stamp != before[path]}


@contextlib.contextmanager
def _looking_new(root: str) -> Iterator[None]:
    """Makes the tracked files look newer than any output, so that `make` can't take the other side's for its own."""
    now, earlier = time.time_ns(), {}
    with contextlib.suppress(GitError):
        for name in git_list("ls-files", "-z", "--recurse-submodules", folder=root):
            with contextlib.suppress(OSError):
                if not os.path.islink(path := os.path.join(root, name)):
                    found = os.stat(path)
                    os.utime(path, ns=(found.st_atime_ns, now))
                    earlier[path] = (found.st_atime_ns, found.st_mtime_ns), os.stat(path).st_mtime_ns
    try:
        yield
    finally:
        for path, (times, touched) in earlier.items():
            with contextlib.suppress(OSError):
                if os.stat(path).st_mtime_ns == touched:  # the build didn't write it
                    os.utime(path, ns=times)


class Installation:
    def __init__(self, name: str, root: str, checkout: Checkout, script: str, scratch: str) -> None:
        self.name, self.root, self.checkout, self.script = name, root, checkout, script
        self.is_overwritten = False
        self.is_lost = False  # it couldn't be put back, so its solver must not run again
        self.problem = ""  # what went wrong in putting it back
        self._scratch, self._started, self._output = scratch, 0, ""
        self._watched: set[str] = set()
        self._copies: dict[str, str] = {}
        self._replaced: set[str] = set()
        self._needs_force = False

    def build(self, other: "Installation | None" = None, force: bool = False, what: str = "") -> BuildFailure | None:
        if not self.script:
            return None
        before = _stamps(other._watched if other else ())
        with tempfile.TemporaryFile(dir=self._scratch) as marker:  # by the clock that files get, which lags
            self._started = os.fstat(marker.fileno()).st_ctime_ns
        try:
            with _looking_new(self.root) if force else contextlib.nullcontext():
                failure, self._output = self.checkout.build(self.script, what or self.name)
        finally:
            if other and (replaced := _changed(before)):
                other._replaced |= replaced
                other.is_overwritten = True
        return failure

    def wrote(self, path: str) -> bool:
        """Whether this file is no older than the start of its last build."""
        return bool(self._started) and os.path.isfile(path) and os.stat(path).st_ctime_ns >= self._started

    def installs_outside(self) -> bool:
        """Whether its last build seems to have put something outside its tree, whether or not the solver uses it."""
        said, environment = f"{self.script}\n{self._output}", self.checkout.environment
        if re.search(r"\binstall", said, re.IGNORECASE):
            return True
        for place in {*named_paths(said, environment), *os.get_exec_path(environment)}:
            with contextlib.suppress(OSError):
                paths = [entry.path for entry in os.scandir(place)] if os.path.isdir(place) else [place]
                if not is_within(place, self._scratch) and any(map(self.wrote, paths)):
                    return True
        return False

    def watch(self, paths: Collection[str]) -> None:
        """These are what its solver uses. A copy of each is kept, to know it again."""
        folder = tempfile.mkdtemp(dir=self._scratch)
        self._watched, self._copies = set(paths), {}
        for number, path in enumerate(filter(os.path.isfile, paths)):
            with contextlib.suppress(OSError):
                self._copies[path] = shutil.copy2(path, os.path.join(folder, str(number)))

    def put_back(self, other: "Installation") -> None:
        """Builds again. That is enough only if it rewrites each replaced file as it was, since a build can skip steps
        whose outputs look new. Otherwise the build is forced, and whatever it then writes comes from this side."""
        files = sorted(self._replaced & self._copies.keys())
        before, failure, what = _stamps(files), None, f"{self.name} again"
        if self.script and not self._needs_force:
            failure = self.build(other, what=what)
            self._needs_force = not failure and (len(_changed(before)) < len(files) or bool(self._differing(files)))
        if self.script and self._needs_force:
            before = _stamps(files)
            failure = self.build(other, force=True, what=what)
        if failure or not self.script:
            cause = f"its build failed the second time, with {failure.reason}" if failure else "it has no build"
            stale = self._copy_back(self._differing(files))
            self.problem = f"{cause}. Only the files that its solver was seen to use were copied back"
        else:
            rewritten = _changed(before)
            stale = [path for path in self._differing(files) if path not in rewritten]
        if stale:
            self.is_lost = True
            self.problem = f"building it again didn't bring back {listing((shorten(path, 150) for path in stale), 3)}"
        self.is_overwritten, self._replaced = False, set()

    def _differing(self, files: Iterable[str]) -> list[str]:
        return [path for path in files if not same_content(path, self._copies[path])]

    def _copy_back(self, files: Iterable[str]) -> list[str]:
        """Gives those that can't be written."""
        refused = []
        for path in files:
            try:
                os.makedirs(os.path.dirname(path), exist_ok=True)
                if os.path.lexists(path):  # it may be a link to the other side's file
                    os.unlink(path)
                shutil.copy2(self._copies[path], path)
            except OSError:
                refused.append(path)
        return refused
