"""Gets each side's answers from its own code, however the builds install it.

The head answers every task before the base is built, so nothing that the base's build does can change its verdicts.
The base answers straight after its own build. Each solver is traced on two quick tasks, to learn which files it uses.
That shows whether it runs the other side's code, and whether a later build overwrites its own. Runs after that, to
confirm a slowdown, go back to back if the builds coexist. Otherwise the sides take turns, with a build in between.
"""

import os
import shutil
from collections.abc import Sequence

from ..basics.errors import InputError, Notice
from ..basics.text import shorten
from ..solvers.programs.checkout import Checkout
from ..solvers.solver import Problem, Solved, Solver
from ..submission.answer import has_answer, read_answer
from ..system import console
from ..system.tracing import Usage
from .base_commit import BaseCommit
from .installation import Installation
from .mirror import is_own_file
from .paired import Paired
from .side import Side, timed_out
from .whose_code import Stray, python_roots, strays

_UNTRACED = (
    "This system can't show which files a solver uses. The base was built and run in its own checkout, but it was not "
    "verified that it ran its own code."
)
_SET_BUILD = "Set `build` to a command that builds and installs the solver from the checkout"


class Incomparable(Exception):
    """Its text says why the base gave nothing to compare with, and `brief` does so in a few words."""

    def __init__(self, why: str, brief: str) -> None:
        super().__init__(why)
        self.brief = brief


class BothSides:
    def __init__(self, head: Side, words: Sequence[str], built: Installation, commit: BaseCommit, jobs: int) -> None:
        self.head, self._words, self._commit, self._jobs = head, words, commit, jobs
        self._head_files, self._base_files = built, commit.installation
        self.doubt = ""  # why the base may have run the head's code
        self.notices: list[Notice] = []
        self._is_traced = False
        self._is_base_installed = False  # outside its tree, whether or not the head's solver uses those files

    def run_base(self, problems: Sequence[Problem]) -> Side:
        """After the head has answered. Raises Incomparable."""
        probes = _probes(problems, self.head)
        head_paths = self._check_head(probes)
        try:
            self._commit.build(self._head_files)
        except InputError as error:
            raise Incomparable(str(error), "the base doesn't build") from None
        finally:
            self._notice_what_the_base_installed()
        if self._base_files.script and not self._head_files.is_overwritten:
            now = self.head.solver.usage(
                probes
            )  # a link that the build has turned changes no file, but leads to others
            self._head_files.is_overwritten = not now or any(map(self._is_the_bases, now.paths - head_paths))
        try:
            solver, usage = self._base_solver(probes)
        except ValueError as error:
            raise Incomparable(str(error), "the base's solver doesn't start") from None
        self.base = base = Side("the base", solver, self._jobs, may_not_start=True)
        base.answer(problems)
        base.retry(problem for problem in problems if not timed_out(self.head.answers[problem.id]))
        if not any(has_answer(each.entry) for each in base.answers.values()):
            reason = read_answer(base.answers[problems[0].id].entry).reason
            raise Incomparable(f"its solver answered no task ({reason}).", "the base answered no task")
        if probes and not (usage and self._is_traced):
            self.notices.append(Notice("notice", _UNTRACED))
        elif usage and not self.doubt and self._may_be_one_program(usage):
            self.doubt = "both sides may have run the same program"
            cause = "the base's solver uses no file from its checkout or its build, and gave the head's answers"
            self.notices.append(Notice("warning", f"Both sides may have run the same program: {cause}. {_SET_BUILD}."))
        return base

    def run_both(self, problems: Sequence[Problem], doing: str) -> tuple[list[Solved], list[Solved]]:
        """The head's answers and the base's. A side whose build is lost gives none."""
        if self.can_run_both:
            return Paired(self.head, self.base).run(problems, self._jobs, doing)
        order = [self.base, self.head] if self._head_files.is_overwritten else [self.head, self.base]
        found = {side: side.run(problems, doing) if self.switch_to(side) else [] for side in order}
        return found[self.head], found[self.base]

    @property
    def can_run_both(self) -> bool:
        return not any(each.is_overwritten or each.is_lost for each in (self._head_files, self._base_files))

    def switch_to(self, side: Side) -> bool:
        """Puts its build back if the other's has overwritten it. False if that can't be done."""
        own, other = self._head_files, self._base_files
        if side is not self.head:
            own, other = other, own
        if own.is_overwritten and not own.is_lost:
            own.put_back(other)
            self._is_base_installed = side is not self.head
            other.is_overwritten = True  # what one build overwrote, the other overwrites in turn
        return not own.is_lost

    def leave_head_installed(self) -> bool:
        """False if the head's solver must not run again."""
        head = self._head_files
        if not (head.is_overwritten or (self._is_base_installed and head.script)):
            return not head.is_lost
        try:
            if head.is_overwritten:
                self.switch_to(self.head)
            else:
                head.build(self._base_files, what="the solver again")
        except KeyboardInterrupt:
            head.is_overwritten = False  # the user doesn't want to wait for it
            console.err("warning: The base's build may still be installed. Run your build again.")
            raise
        finally:
            self._is_base_installed = False
        return not head.is_lost

    def installation_notices(self) -> list[Notice]:
        if not (problem := self._head_files.problem):
            return []
        message = f"The base's files may still be installed. This change was put back after the base, but {problem}."
        return [Notice("warning", message)]

    def _check_head(self, probes: Sequence[Problem]) -> frozenset[str]:
        """Gives the paths that it uses."""
        usage, head = self.head.solver.usage(probes), self._head_files
        self._is_traced = usage is not None
        if found := strays(usage.paths if usage else (), {self._base_files.root: head.root}):
            original = shorten(os.path.relpath(found[0].original, self._base_files.root), 150)
            problem = f"the solver runs {shorten(found[0].used, 200)}, which is the base's version of {original}"
            raise InputError(f"{problem}, so this change was not tested. {_SET_BUILD}.")
        if self._base_files.script:
            head.watch(_used(usage, self._words, head.checkout))
        return usage.paths if usage else frozenset()

    def _notice_what_the_base_installed(self) -> None:
        """Also after a build that failed or was interrupted, which may have got half-way."""
        if self._base_files.script:
            self._is_base_installed = self._base_files.installs_outside()
            self._head_files.is_overwritten |= not self._is_traced

    def _base_solver(self, probes: Sequence[Problem]) -> tuple[Solver, Usage | None]:
        def strays_in(usage: Usage | None) -> list[Stray]:
            return strays(usage.paths if usage else (), self._commit.mirror.folders)

        solver, words = self._commit.solver()
        found = strays_in(usage := solver.usage(probes))
        if roots := python_roots(found):  # the head was installed with pip, and the base's build didn't replace it
            solver, words = self._commit.solver(roots)
            found = strays_in(usage := solver.usage(probes))
        if found:
            self._note_stray(found[0])
        if self._head_files.script:
            self._base_files.watch(_used(usage, words, self._base_files.checkout))
        return solver, usage

    def _note_stray(self, stray: Stray) -> None:
        original = shorten(os.path.relpath(stray.original, self._head_files.root), 150)
        self.doubt = "the base ran this change's code"
        if stray.used == stray.original:
            cause, fix = f"it uses {original} in your checkout", "Reach that file by a relative path"
        else:
            cause, fix = f"it uses {shorten(stray.used, 200)}, which is a copy of your {original}", _SET_BUILD
        self.notices.append(Notice("warning", f"The base ran this change's code: {cause}. {fix}."))

    def _is_the_bases(self, path: str) -> bool:
        in_its_folders = any(is_own_file(path, folder) for folder in self._commit.mirror.folders.values())
        return os.path.isfile(path) and (in_its_folders or self._base_files.wrote(path))

    def _may_be_one_program(self, usage: Usage) -> bool:
        same_answers = all(each.entry == self.base.answers[key].entry for key, each in self.head.answers.items())
        return self._commit.needs_own_program and same_answers and not any(map(self._is_the_bases, usage.paths))


def _probes(problems: Sequence[Problem], head: Side) -> list[Problem]:
    """The quickest task for each verdict, since a solver may load other code to give a trace or a proof."""
    quickest: dict[bool | None, Problem] = {}
    for problem in sorted(problems, key=lambda each: head.answers[each.id].seconds):
        if (solved := head.answers[problem.id]).seconds and not timed_out(solved):
            quickest.setdefault(read_answer(solved.entry).violated, problem)
    with_verdict = [problem for verdict, problem in quickest.items() if verdict is not None]
    return with_verdict or list(quickest.values())


def _used(usage: Usage | None, words: Sequence[str], checkout: Checkout) -> set[str]:
    """With the files that the command names, which are all that is known if it couldn't be traced."""
    program = shutil.which(words[0], path=checkout.environment.get("PATH")) if os.sep not in words[0] else None
    named = (os.path.abspath(os.path.join(checkout.folder, word)) for word in (*words, program) if word)
    return {*filter(os.path.isfile, named), *(usage.paths if usage else ())}
