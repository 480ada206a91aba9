"""The base commit as a side: its tree, its own settings, its build and its solver."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..baseline.base_choice import choose_base, has_uncommitted_changes, repository_root, uncompared_commits
from ..baseline.base_files import BaseFiles
from ..baseline.base_tree import BaseTree
from ..baseline.fetch import Baseline
from ..baseline.git_commit import LocalCommit
from ..basics.errors import InputError, Notice
from ..basics.text import listing, shorten
from ..github.runner import Runner
from ..settings.definitions import ADAPTER_NAMES, READING_NAMES, Settings
from ..settings.option import Typed
from ..settings.resolve import read_settings_file
from ..solvers.choose import program
from ..solvers.programs.checkout import Checkout, words_of
from ..solvers.solver import Solver
from ..system.files import read_bytes
from ..system.git import commit_of
from .installation import Installation, touch_tracked_files
from .mirror import Mirror


class Incomparable(Exception):
    """Its text says why the base gave nothing to compare with, and `brief` does so in a few words."""

    def __init__(self, why: str, brief: str) -> None:
        super().__init__(why)
        self.brief = brief


class _SetUp(NamedTuple):
    settings: Settings
    build: str
    words: list[str]


def _for_the_base(settings: Settings, theirs: Mapping[str, Typed]) -> Settings:
    """Its own file says how to talk to its solver, except for what an input or flag sets for both sides."""
    fixed = {*settings.explicit, *(ADAPTER_NAMES if any(name in settings.explicit for name in ADAPTER_NAMES) else ())}
    own = {name: theirs[name] for name in READING_NAMES if name in theirs and name not in fixed}
    if "solver" in theirs and "solver" not in fixed and theirs["solver"].text != settings.solver:
        return settings.replace(own, without=[name for name in READING_NAMES if name not in fixed])
    return settings.replace(own, without=() if own.keys().isdisjoint(ADAPTER_NAMES) else ADAPTER_NAMES)


class BaseCommit:
    def __init__(self, settings: Settings, runner: Runner, head: Checkout, typed: Sequence[str], scratch: str) -> None:
        """Fetches it at once, since that may fail. `typed` is a command for both sides. Raises NoBase."""
        sha, self.head_root = choose_base(settings, runner, scratch), repository_root()
        root = os.path.join(scratch, "base", os.path.basename(self.head_root) or "base")
        self.sha, self.scratch = sha, scratch
        self._tree, self.mirror = BaseTree(sha, self.head_root, root, runner), Mirror(head, self.head_root, root)
        self.clone = self._tree.clone
        files = BaseFiles(LocalCommit(sha, root), lambda _: [self.head_root])
        theirs, moved, notices = files.settings_file(settings)
        changed, removed = files.changed_tasks(settings)
        self.changed_tasks = changed or {}
        if removed:
            notices.append(Notice("warning", f"This change removes kept tasks: {listing(map(shorten, removed), 3)}."))
        if settings.baseline.lower() == "auto" and not runner.in_actions and (branch := uncompared_commits(sha)):
            only = "Only your uncommitted changes are compared, and not this branch's commits"
            notices.append(Notice("notice", f"{only}. For those too, use --baseline git:{branch}."))
        self.baseline = Baseline(
            f"base commit {sha}", commit=sha, changes=moved, notices=notices, removed_tasks=removed
        )
        self._heads_settings, self._typed = settings, typed
        self._set_up = self._set_up_from(theirs)
        self.installation = Installation("the base", root, head, self._set_up.build, scratch)
        is_head = sha == commit_of("HEAD") and not has_uncommitted_changes(settings)
        has_own_command = not typed and self._set_up.words != words_of(settings.solver)
        # Whether a comparison says nothing if both sides turn out to run one program.
        self.needs_own_program = not is_head and not has_own_command

    def _set_up_from(self, theirs: Mapping[str, Typed]) -> _SetUp:
        settings = self._heads_settings
        own = {name: each.text for name, each in theirs.items() if name not in settings.explicit}
        words = list(self._typed) or words_of(own.get("solver", settings.solver))
        return _SetUp(_for_the_base(settings, theirs), own.get("build", settings.build), words)

    def build_again(self, deadline: float) -> bool:
        """After the files in its tree were changed. Its settings file may be among them."""
        config = self._heads_settings.config
        path = config and self.mirror.counterpart(os.path.abspath(config))
        try:
            theirs = read_settings_file(read_bytes(path), path) if path and os.path.isfile(path) else {}
            self._set_up = self._set_up_from(theirs)
        except InputError:
            return False
        return self.installation.checkout.builds_quietly(self.mirror.text(self._set_up.build, is_build=True), deadline)

    def build(self, head: Installation) -> None:
        """Raises Incomparable."""
        mirror, installation = self.mirror, self.installation
        mirror.separate_outputs(head.script, self.scratch)
        installation.checkout = mirror.checkout()
        installation.script = mirror.text(installation.script, is_build=True)
        if not os.path.isdir(installation.checkout.folder):
            raise Incomparable("it doesn't have this folder.", "the base doesn't have this folder")
        touch_tracked_files(installation.root)
        failure = installation.build()
        # Only now, since a build that makes its own would write through a link into the head's.
        remedies: dict[str, Callable[[], bool]] = {
            "your virtual environment": mirror.lend_environments,
            "its other submodules": self._tree.add_other_submodules,
            "the folders beside your checkout": lambda: mirror.lend_neighbours(failure.log if failure else ()),
        }
        for lacking, add in remedies.items():
            if failure and add():
                failure = installation.build(f"the base again, with {lacking}")
        if failure:
            raise Incomparable(f"its build failed with {failure.reason}", "the base doesn't build")
        mirror.lend_environments()

    def solver(self, python_path: Sequence[str] = ()) -> tuple[Solver, list[str]]:
        """With its command. Python looks in `python_path` before anywhere else."""
        checkout = self.installation.checkout
        if python_path:
            folders = [*python_path, *filter(None, [checkout.environment.get("PYTHONPATH")])]
            checkout = checkout._replace(environment={**checkout.environment, "PYTHONPATH": os.pathsep.join(folders)})
        words = self.mirror.words(self._set_up.words, checkout)
        return program(self._set_up.settings, words, checkout), words
