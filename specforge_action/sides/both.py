"""Gets each side's answers from its own code, however the builds install it.

The head answers every task before the base is built, so nothing that the base's build does can change its verdicts.
The base answers straight after its own build. Each solver is traced on two quick tasks, to learn which files it uses.
That shows whether it runs the other side's code, and whether a later build overwrites its own. Runs after that, to
confirm a slowdown, go back to back if the builds coexist. Otherwise the sides take turns, with a build in between.
"""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence

from ..basics.errors import InputError, Notice
from ..basics.text import shorten
from ..kinds.uses import require
from ..solvers.programs.checkout import Checkout
from ..solvers.solver import Solved, Solver
from ..submission.answer import has_answer, read_answer
from ..system import console
from ..system.tracing import Usage
from ..task import Problem
from .base_commit import BaseCommit, Incomparable
from .doubts import SET_BUILD, Doubt, belongs_to_base, doubt_from_equal_answers, doubt_from_files, doubt_from_leftovers
from .installation import Installation, clock_of_files, written_since
from .leftovers import Leftovers
from .mirror import is_own_file
from .paired import Paired
from .side import Side, timed_out
from .whose_code import copies_of_deleted, python_roots, strays

_UNTRACED = (
    "This system can't show which files a solver uses. The base was built and run in its own checkout, but it was not "
    "verified that it ran its own code."
)


class BothSides:
    def __init__(self, head: Side, words: Sequence[str], built: Installation, commit: BaseCommit, jobs: int) -> None:
        """Made after the head's build, and before it answers."""
        self.head, self._words, self.commit, self._jobs = head, words, commit, jobs
        self._head_files, self._base_files = built, commit.installation
        self.changed_tasks = commit.changed_tasks
        self.doubt: Doubt | None = None
        self.notices: list[Notice] = []
        self._head_started = clock_of_files(commit.scratch)
        self._probes: Sequence[Problem] = ()
        self._is_traced = False
        self._python_path: Sequence[str] = ()  # that leads Python to the base's package
        self._is_base_installed = False  # outside its tree, whether or not the head's solver uses those files
        self._only_the_bases: list[str] = []  # files that it installed, and the head doesn't use

    def run_base(self, problems: Sequence[Problem], leftovers: Leftovers) -> Side:
        """After the head has answered. Raises Incomparable."""
        leftovers.refuse_changed_tasks()
        self._probes = _probes(problems, self.head)
        head_paths = self._check_head()
        head_ran = self._head_started, clock_of_files(self.commit.scratch)
        self._build_base(head_paths)
        base_started = clock_of_files(self.commit.scratch)
        with self._head_files.noticing_changes(in_folders_too=False):  # a solver may build itself when it runs
            try:
                solver, usage = self._base_solver(problems)
            except ValueError as error:
                raise Incomparable(str(error), "the base's solver doesn't start") from None
        if not self._head_files.script and usage and any(written_since(path, base_started) for path in usage.paths):
            self._is_base_installed = True  # it built itself, perhaps with objects that the head's next run would link
        if usage:
            self.doubt = doubt_from_leftovers(leftovers.read_by(solver, self._probes, usage.paths), self.commit)
        self.base = base = Side("the base", solver, self._jobs, may_not_start=True)
        base.answer(problems)
        base.retry(problem for problem in problems if not timed_out(self.head.answers[problem.id]))
        if not any(has_answer(each.entry) for each in base.answers.values()):
            reason = read_answer(base.answers[problems[0].id].entry, problems[0].wants_machine).reason
            raise Incomparable(f"its solver answered no task ({reason}).", "the base answered no task")
        self.doubt = self.doubt or doubt_from_leftovers(leftovers.swaying(base, problems, base_started), self.commit)
        if usage and self._is_traced:
            self._judge_whose_code(usage.paths, head_paths, head_ran)
        elif self._probes:
            self.notices.append(Notice("notice", _UNTRACED))
        if self.doubt:
            self.notices.append(self.doubt.notice)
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
            own.put_back(other, lambda: self._run_once(side))
            self._is_base_installed = side is not self.head
            other.is_overwritten = True  # what one build overwrote, the other overwrites in turn
        return not own.is_lost

    def leave_head_installed(self) -> bool:
        """False if the head's solver must not run again."""
        head = self._head_files
        try:
            if head.is_overwritten:
                self.switch_to(self.head)
            elif self._is_base_installed:
                head.put_back(self._base_files, lambda: self._run_once(self.head))
        except KeyboardInterrupt:
            console.err("warning: The base's build may still be installed. Run your build again.")
            raise
        for path in self._only_the_bases:
            if not head.wrote(path):
                with contextlib.suppress(OSError):
                    os.unlink(path)
        return not head.is_lost

    @contextlib.contextmanager
    def lending_the_base(self) -> Iterator[bool]:
        """For builds of other versions in its tree, after which the head is installed again. Gives whether it works."""
        try:
            is_ready = self.switch_to(self.base)
            with self._head_files.noticing_changes():
                yield is_ready
        finally:
            self._head_files.is_overwritten |= bool(self._base_files.script) and not self._is_traced
            self.leave_head_installed()

    def build_trial(self, deadline: float) -> Solver | None:
        """The solver of the files that are now in the base's tree. None if they don't build."""
        with contextlib.suppress(InputError):
            if self.commit.build_again(deadline):
                return Side("a trial", self.commit.solver(self._python_path)[0], 1, may_not_start=True)
        return None

    def is_heads_output(self, path: str) -> bool:
        return self._head_files.wrote(path)

    def installation_notices(self) -> list[Notice]:
        if not (problem := self._head_files.problem):
            return []
        message = f"The base's files may still be installed. This change was put back after the base, but {problem}."
        return [Notice("warning", message)]

    def _run_once(self, side: Side) -> None:
        with contextlib.suppress(KeyboardInterrupt):  # a solver that Ctrl-C has stopped doesn't start again
            for problem in self._probes[:1]:
                side.timed(problem)

    def _check_head(self) -> frozenset[str]:
        """Gives the paths that it uses."""
        usage, head = self.head.solver.usage(self._probes), self._head_files
        self._is_traced = usage is not None
        paths = usage.paths if usage else frozenset()
        if found := strays(paths, {self._base_files.root: head.root}):
            original = shorten(os.path.relpath(found[0].original, self._base_files.root), 150)
            problem = f"the solver runs {shorten(found[0].used, 200)}, which is the base's version of {original}"
            raise InputError(f"{problem}, so this change was not tested. {SET_BUILD}.")
        head.watch(paths | _named_files(self._words, head.checkout))
        return paths

    def _build_base(self, head_paths: frozenset[str]) -> None:
        head, base = self._head_files, self._base_files
        try:
            with head.noticing_changes():
                self.commit.build(head)
        finally:  # a build that failed or was interrupted may have got half-way
            if base.script:
                self._is_base_installed = base.installs_outside()
                head.is_overwritten |= not self._is_traced
        if base.script and not head.is_overwritten:
            # A link that the build has turned changes no file, but leads to others.
            now = self.head.solver.usage(self._probes)
            head.is_overwritten = not now or any(belongs_to_base(path, self.commit) for path in now.paths - head_paths)

    def _base_solver(self, problems: Sequence[Problem]) -> tuple[Solver, Usage | None]:
        solver, words = self.commit.solver()
        require(problems, solver.use)
        usage = solver.usage(self._probes)
        # The head was installed with pip, and the base's build didn't replace it.
        if usage and (roots := python_roots(strays(usage.paths, self.commit.mirror.folders))):
            self._python_path = roots
            solver, words = self.commit.solver(roots)
            usage = solver.usage(self._probes)
        self._base_files.watch(_named_files(words, self._base_files.checkout).union(usage.paths if usage else ()))
        return solver, usage

    def _judge_whose_code(self, used: frozenset[str], head_paths: frozenset[str], head_ran: tuple[int, int]) -> None:
        base = self._base_files
        installed = [path for path in used - head_paths if base.wrote(path) and not is_own_file(path, base.root)]
        self._only_the_bases = copies_of_deleted(installed, base.root, self._head_files.root)
        self.doubt = doubt_from_files(used, self.commit) or self.doubt
        if not self.doubt and all(
            each.entry == self.base.answers[key].entry for key, each in self.head.answers.items()
        ):
            self.doubt = doubt_from_equal_answers(used, self.commit, head_ran)


def _probes(problems: Sequence[Problem], head: Side) -> list[Problem]:
    """The quickest task for each verdict, since a solver may load other code to give a trace or a proof."""
    quickest: dict[bool | None, Problem] = {}
    for problem in sorted(problems, key=lambda each: head.answers[each.id].seconds):
        if (solved := head.answers[problem.id]).seconds and not timed_out(solved):
            quickest.setdefault(read_answer(solved.entry).violated, problem)
    with_verdict = [problem for verdict, problem in quickest.items() if verdict is not None]
    return with_verdict or list(quickest.values())


def _named_files(words: Sequence[str], checkout: Checkout) -> set[str]:
    """They are all that is known of a solver that can't be traced."""
    program = shutil.which(words[0], path=checkout.environment.get("PATH")) if os.sep not in words[0] else None
    named = (os.path.abspath(os.path.join(checkout.folder, word)) for word in (*words, program) if word)
    return set(filter(os.path.isfile, named))
