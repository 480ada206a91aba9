"""One side's build, which the other side's may overwrite: notices that, and puts it back."""

import contextlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator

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


def touch_tracked_files(root: str) -> dict[str, tuple[int, int]]:
    """So that `make` can't take the other side's outputs for its own. Gives the times that the files had."""
    now, earlier = time.time_ns(), {}
    with contextlib.suppress(GitError):
        for name in git_list("ls-files", "-z", "--recurse-submodules", folder=root):
            with contextlib.suppress(OSError):
                if not os.path.islink(path := os.path.join(root, name)):
                    found = os.stat(path)
                    os.utime(path, ns=(found.st_atime_ns, now))
                    earlier[path] = found.st_atime_ns, found.st_mtime_ns
    return earlier


@contextlib.contextmanager
def _looking_new(root: str) -> Iterator[None]:
    earlier = touch_tracked_files(root)
    touched = _stamps(earlier)
    try:
        yield
    finally:
        for path in earlier.keys() - _changed(touched):
            with contextlib.suppress(OSError):
                os.utime(path, ns=earlier[path])


def clock_of_files(folder: str) -> int:
    """The time that a file written now would get, which lags the system's."""
    with tempfile.TemporaryFile(dir=folder) as marker:
        return os.fstat(marker.fileno()).st_ctime_ns


def next_tick_of_files(folder: str) -> int:
    """Waits until a new file would get a later time than any so far, and gives that time."""
    before = clock_of_files(folder)
    while (now := clock_of_files(folder)) == before:
        time.sleep(0.001)
    return now


def written_since(path: str, moment: int) -> bool:
    return os.path.isfile(path) and os.stat(path).st_ctime_ns >= moment


class Installation:
    def __init__(self, name: str, root: str, checkout: Checkout, script: str, scratch: str) -> None:
        self.name, self.root, self.checkout, self.script = name, root, checkout, script
        self.is_overwritten = False
        self.is_lost = False  # it couldn't be put back, so its solver must not run again
        self.problem = ""  # what went wrong in putting it back
        self.build_seconds = 0.0  # of its longest build
        self._scratch, self._started, self._output = scratch, 0, ""
        self._watched: set[str] = set()
        self._copies: dict[str, str] = {}
        self._replaced: set[str] = set()

    def build(self, what: str = "") -> BuildFailure | None:
        if not self.script:
            return None
        self._started = clock_of_files(self._scratch)
        started = time.monotonic()
        failure, self._output = self.checkout.build(self.script, what or self.name)
        self.build_seconds = max(self.build_seconds, time.monotonic() - started)
        return failure

    @contextlib.contextmanager
    def noticing_changes(self, in_folders_too: bool = True) -> Iterator[None]:
        """Round what the other side does, even if that fails half-way."""
        before = _stamps(self._watched if in_folders_too else self._copies)
        try:
            yield
        finally:
            if replaced := _changed(before):
                self._replaced |= replaced
                self.is_overwritten = True

    def wrote(self, path: str) -> bool:
        """Whether this file is no older than the start of its last build."""
        return bool(self._started) and written_since(path, self._started)

    def paths_in_log(self) -> Iterator[str]:
        return named_paths(self._output, self.checkout.environment)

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

    def put_back(self, other: "Installation", run_solver: Callable[[], object]) -> None:
        """Builds again from the start, since any output that both sides share may be the other's by now.

        With no build, the solver is run instead, since it may compile itself, as under `cargo run`.
        """
        files = sorted(self._replaced & self._copies.keys())
        before = _stamps(files)
        with _looking_new(self.root), other.noticing_changes():
            failure = self.build(f"{self.name} again")
            if not self.script:
                run_solver()
        rewritten = set() if failure else _changed(before)
        stale = [path for path in self._differing(files) if path not in rewritten]
        if failure or (stale and not self.script):
            cause = f"its build failed the second time, with {failure.reason}" if failure else "it has no build"
            self.problem = f"{cause}. Only the files that its solver was seen to use were copied back"
            stale = self._copy_back(self._differing(self._copies) if failure else stale)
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
