"""The base commit as a side: its tree, its own settings, its build and its solver."""

import os
from collections.abc import Callable, Sequence

from ..baseline.base_choice import choose_base, has_uncommitted_changes, repository_root
from ..baseline.base_files import BaseFiles
from ..baseline.base_tree import BaseTree
from ..baseline.fetch import Baseline
from ..baseline.git_commit import LocalCommit
from ..basics.errors import InputError, Notice
from ..basics.text import listing, shorten
from ..github.runner import Runner
from ..settings.definitions import Settings
from ..solvers.choose import own_solver
from ..solvers.programs.checkout import Checkout, words_of
from ..solvers.solver import Solver
from ..system.git import commit_of
from .installation import Installation
from .mirror import Mirror


class BaseCommit:
    def __init__(self, settings: Settings, runner: Runner, head: Checkout, typed: Sequence[str], scratch: str) -> None:
        """Fetches it at once, since that may fail. `typed` is a command for both sides. Raises NoBase."""
        sha, self.head_root = choose_base(settings.baseline, runner, scratch), repository_root()
        root = os.path.join(scratch, "base", os.path.basename(self.head_root) or "base")
        self._settings, self._scratch = settings, scratch
        self._tree, self.mirror = BaseTree(sha, self.head_root, root, runner), Mirror(head, self.head_root, root)
        files = BaseFiles(LocalCommit(sha, root), lambda _: [self.head_root])
        theirs, moved, notices = files.settings_file(settings)
        if removed := files.changed_tasks(settings)[1]:
            notices.append(Notice("warning", f"This change removes kept tasks: {listing(map(shorten, removed), 3)}."))
        self.baseline = Baseline(
            f"base commit {sha}", commit=sha, changes=moved, notices=notices, removed_tasks=removed
        )
        own = {name: each.text for name, each in theirs.items() if name not in settings.explicit}
        self._words = list(typed) or words_of(own.get("solver", settings.solver))
        self._format = own.get("format", settings.format).lower()
        self.installation = Installation("the base", root, head, own.get("build", settings.build), scratch)
        is_head = sha == commit_of("HEAD") and not has_uncommitted_changes()
        has_own_command = not typed and self._words != words_of(settings.solver)
        # Whether a comparison says nothing if both sides turn out to run one program.
        self.needs_own_program = not is_head and not has_own_command

    def build(self, head: Installation) -> None:
        """Raises InputError, with the reason why it can't be compared."""
        mirror, installation = self.mirror, self.installation
        mirror.separate_outputs(head.script, self._scratch)
        installation.checkout = mirror.checkout()
        installation.script = mirror.text(installation.script, is_build=True)
        if not os.path.isdir(installation.checkout.folder):
            raise InputError("it doesn't have this folder.")
        failure = installation.build(head, force=True)
        # Only now, since a build that makes its own environment would write through the link into the head's.
        remedies: list[Callable[[], bool]] = [mirror.lend_environments, self._tree.add_other_submodules]
        for remedy in remedies:
            if failure and remedy():
                failure = installation.build(head, force=True, what="the base again")
        if failure:
            raise InputError(f"its build failed with {failure.reason}")
        mirror.lend_environments()

    def solver(self, python_path: Sequence[str] = ()) -> tuple[Solver, list[str]]:
        """With its command. Python looks in `python_path` before anywhere else."""
        checkout = self.installation.checkout
        if python_path:
            folders = [*python_path, *filter(None, [checkout.environment.get("PYTHONPATH")])]
            checkout = checkout._replace(environment={**checkout.environment, "PYTHONPATH": os.pathsep.join(folders)})
        words = self.mirror.words(self._words, checkout)
        return own_solver(self._settings, words, checkout, self._format), words
