"""All that is done to explain one fault.

The first bad commit's own diff is searched first, since no later refactoring blurs it. What that finds counts only if
putting it back in the head fixes the head. Otherwise the whole change is searched.
"""

import contextlib
from collections.abc import Callable
from functools import partial
from itertools import islice

from ..report.culprit import Excerpt
from ..solvers.solver import Solver
from ..system.git import GitError
from .change import Change, Edit, Edits
from .commits import Commit, Commits
from .excerpts import excerpts
from .hunt import Hunt
from .moves import moved_back_in_place
from .probes import Probe
from .search import boundary
from .transplant import put_back_later
from .trees import Snapshot
from .workbench import Workbench


def _position(edit: Edit) -> tuple[str, int, bool]:
    return edit.path, edit.line, bool(edit.old)


class Inquiry:
    """Any method that builds may raise OutOfTime. `excerpts` then gives the smallest part so far."""

    def __init__(self, probe: Probe, whole: Change, commits: Commits, bench: Workbench) -> None:
        self._probe, self._commits, self._bench = probe, commits, bench
        self._whole = self._hunt = Hunt(probe, whole, bench)
        self._later: Change | None = None  # from the version that is searched to the head, if it isn't the head
        self._is_refuted = False
        self._failed_guesses: list[Snapshot] = []
        self.first_bad: Commit | None = None

    def first_bad_step(self) -> Change | None:
        """A commit, or the uncommitted work. None if there is only one, or bisecting can't single one out."""
        versions, whole = self._commits.versions, self._whole.change

        def files_at(position: int) -> Snapshot:
            commit = versions[position - 1] if 0 < position < len(versions) else None
            return self._commits.files_of(commit) if commit else whole.after if position else {}

        def fails(position: int) -> bool | None:
            is_fixed = self._probe.is_fixed_in(self._bench.solver_of(files_at(position)))
            return None if is_fixed is None else not is_fixed

        with contextlib.suppress(GitError):
            low, high = boundary(len(versions), fails)
            # Only the last version has the head's submodules, so a fault in one seems to start there.
            if high == low + 1 and not (high == len(versions) > 1 and self._commits.moves_a_submodule()):
                self.first_bad = versions[low]
                return self._between(files_at(low), files_at(high)) if len(versions) > 1 else None
        return None

    def search(self, step: Change | None) -> None:
        """With no step, the whole change."""
        self._hunt = Hunt(self._probe, step, self._bench) if step else self._whole
        self._is_refuted, self._failed_guesses = False, []
        self._later = self._between(step.after, self._whole.change.after) if step else None
        self._hunt.find_groups()
        # Cutting up a move takes many builds, and leads only to the place that the code has left.
        if not self._follow_a_move(most_guesses=2):
            self._hunt.find_cure()
            self._follow_a_move()
        self._hunt.find_company(self._hunt.cure)
        if self._hunt is not self._whole and (found := self._in_head(self._hunt.cure | self._hunt.partners)):
            self._find_earlier_partners(found[1])

    def _follow_a_move(self, most_guesses: int | None = None) -> bool:
        """If the cure brings back code that has moved, and it was edited on the way, those edits become the cure."""
        for files in islice(moved_back_in_place(self._hunt.change, self._hunt.cure), most_guesses):
            if files in self._failed_guesses:
                continue
            if self._probe.is_fixed_in(self._bench.solver_of(files)):
                self._hunt = Hunt(self._probe, Change(files, self._hunt.change.after), self._bench)
                self._hunt.find_cure()
                return True
            self._failed_guesses.append(files)
        return False

    def _find_earlier_partners(self, cure: Edits) -> None:
        """Only for lines that the base has in the same place, since code that has moved can't be changed there."""
        wanted = set(map(_position, cure))
        own = frozenset(edit for edit in self._whole.change.edits if _position(edit) in wanted)
        if own and set(map(_position, own)) == wanted:
            self._whole.find_company(own)

    def confirmed(self, from_scratch: bool) -> Solver | None:
        """The head with what was found put back, if a new build of that is free of the fault."""
        for put_back in dict.fromkeys((self._hunt.cure | self._hunt.partners, self._hunt.cure)):
            if found := self._in_head(put_back):
                solver = self._bench.solver_of(found[0].without(found[1]), from_scratch)
                if self._probe.is_fixed_in(solver):
                    return solver
        self._is_refuted = True
        return None

    @property
    def was_tried_in_head(self) -> bool:
        """Whether the search itself saw the head pass without what it found."""
        return not self._is_refuted and not (self._later and self._later.edits)

    @property
    def has_narrowed(self) -> bool:
        return self._hunt is not self._whole or len(self._hunt.cure) < len(self._whole.change.edits)

    @property
    def is_joint(self) -> bool:
        return bool(self._hunt.partners or self._whole.partners)

    @property
    def hidden_lines(self) -> int:
        return len(self._hunt.cure - self._hunt.worth_showing(self._hunt.cure))

    def excerpts(self) -> list[Excerpt]:
        """The cure's first. There are none if it can't be found in the head."""
        hunt, whole = self._hunt, self._whole
        found = self._excerpts(hunt.worth_showing(hunt.cure))
        supports = frozenset(edit for edit in hunt.supports if self._in_head(frozenset([edit])))  # some may be gone
        more = [*self._excerpts(hunt.worth_showing(hunt.partners)), *self._excerpts(supports)]
        if hunt is not whole:
            more += excerpts(whole.change, whole.worth_showing(whole.partners), self._newest_commit_of)
        return list({each.place: each for each in (*found, *more)}.values()) if found else []

    def _excerpts(self, edits: Edits) -> list[Excerpt]:
        if not edits or not (found := self._in_head(edits)):
            return []
        commit_of: Callable[[Edit], Commit | None] = self._newest_commit_of
        if self._later:
            commit_of = partial(self._commit_in_step, max(edits, key=lambda edit: len(edit.new or edit.old)))
        return excerpts(*found, commit_of)

    def _commit_in_step(self, made: Edit, _: Edit) -> Commit | None:
        return self._commits.maker_of(made, self.first_bad) if self.first_bad else None

    def _newest_commit_of(self, edit: Edit) -> Commit | None:
        is_uncommitted = self._commits.versions == [None]
        return None if is_uncommitted else self._commits.maker_of(edit, self.first_bad)

    def _in_head(self, edits: Edits) -> tuple[Change, Edits] | None:
        """A change that ends at the head, and its edits that stand for these."""
        if not self._later or not self._later.edits:
            return self._hunt.change, edits
        if (files := put_back_later(edits, self._later)) is None:
            return None
        change = Change(files, self._later.after)
        return change, frozenset(change.edits)

    def _between(self, before: Snapshot, after: Snapshot) -> Change:
        at_base = {path: self._bench.at_base(path) for path in sorted({*before, *after})}
        return Change({**at_base, **before}, {**at_base, **after})
