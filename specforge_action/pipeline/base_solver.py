"""Checks out the base, and builds its solver."""

import os
from collections.abc import Sequence

from ..base.errors import InputError, Notice
from ..base.text import listing, shorten
from ..baseline.base_files import BaseFiles
from ..baseline.base_tree import NoBase, check_out, choose_base, repository_root
from ..baseline.fetch import Baseline, no_base, not_comparable
from ..baseline.git_commit import LocalCommit
from ..github.runner import Runner
from ..settings.definitions import Settings
from ..solvers.base import Solver
from ..solvers.choose import own_solver
from ..solvers.programs.checkout import Checkout, Mirror, words_of


def without_base(baseline: Baseline, cause: str) -> Baseline:
    absent, notice = not_comparable(baseline.source, cause)
    return baseline._replace(absent=absent, notices=[*baseline.notices, notice])


class BaseSolver:
    def __init__(self, settings: Settings, runner: Runner, scratch: str) -> None:
        """Fetches the base at once, since that may fail; building it can wait until the head has built."""
        self._settings, self._own = settings, dict[str, str]()
        try:
            sha = choose_base(settings.baseline, runner)
        except NoBase as why:
            self.baseline = no_base(str(why))
            return
        root = repository_root()
        self._mirror = Mirror(root, os.path.join(os.path.realpath(scratch), os.path.basename(root) or "base"))
        check_out(sha, root, self._mirror.base_root, runner)
        files = BaseFiles(LocalCommit(sha, self._mirror.base_root), lambda _: [root])
        theirs, moved, notices = files.settings_file(settings)
        self._own = {name: typed.text for name, typed in theirs.items() if name not in settings.explicit}
        if removed := files.changed_tasks(settings)[1]:
            notices.append(Notice("warning", f"This change removes kept tasks: {listing(map(shorten, removed), 3)}."))
        self.baseline = Baseline(
            f"base commit {sha}", commit=sha, changes=moved, notices=notices, removed_tasks=removed
        )

    def build(self, head: Checkout, words: Sequence[str], words_are_fixed: bool) -> Solver | None:
        """None if there is no base, or it can't be made to run. `baseline` then says why."""
        if self.baseline.absent:
            return None
        settings, own, checkout = self._settings, self._own, self._mirror.checkout(head)
        words = words_of(own["solver"]) if "solver" in own and not words_are_fixed else words
        try:
            if not os.path.isdir(checkout.folder):
                raise InputError("it doesn't have this folder.")
            if failure := checkout.build(self._mirror.text(own.get("build", settings.build)), "the base"):
                raise InputError(f"its build failed with {failure.reason}")
            kind = own.get("format", settings.format).lower()
            return own_solver(settings, self._mirror.words(words, checkout.folder), checkout, kind)
        except ValueError as error:
            self.baseline = without_base(self.baseline, str(error))
            return None
