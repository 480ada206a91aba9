"""The search for the edits behind one fault.

Bisecting the commits only says where to look first. Every answer comes from the head with some edits put back, so the
lines that are named are the head's, whatever later commits did to them.
"""

import contextlib
from collections.abc import Callable, Iterable

from ..solvers.solver import Solver
from ..system.git import GitError
from .change import Change, Edit, Edits
from .commits import Commit, Commits
from .probes import Probe
from .search import boundary, enough_of
from .units import Links, hunks
from .workbench import Workbench


class Hunt:
    """Any method may raise OutOfTime. The attributes then hold what has been seen so far."""

    def __init__(self, probe: Probe, change: Change, links: Links, commits: Commits, bench: Workbench) -> None:
        self._probe, self._change, self._links, self._commits, self._bench = probe, change, links, commits, bench
        self._all = frozenset(change.edits)
        self._fixes: dict[Edits, bool | None] = {}
        self.cure = self._all  # the fewest edits that, put back, were seen to fix it
        self.partners: Edits = frozenset()  # without which those edits are harmless
        self.first_bad: Commit | None = None
        self.is_uncommitted = False

    def reproduces(self) -> bool | None:
        """None if the head doesn't build here."""
        self._fixes, self.cure, self.partners = {frozenset(): False, self._all: True}, self._all, frozenset()
        head = self._bench.solver_of(self._change.without(frozenset()))
        return self._probe.reproduces(head) if head else None

    def bisect(self, has_uncommitted_changes: bool) -> None:
        versions = [*self._commits.oldest_first, *([None] if has_uncommitted_changes else [])]

        def fails(position: int) -> bool | None:
            with contextlib.suppress(GitError):
                solver = self._bench.solver_of(self._commits.files_of(self._commits.oldest_first[position - 1]))
                return _negated(self._probe.is_fixed(solver) if solver else None)
            return None

        low, high = boundary(len(versions), fails)
        if high == low + 1:
            self.first_bad, self.is_uncommitted = versions[low], versions[low] is None

    def find_cure(self) -> None:
        edits, first_bad = self._change.edits, self.first_bad
        if first_bad:
            groups = self._links.groups(edits)
            suspects = [
                edit for unit in groups if any(self._commits.made(first_bad, each) for each in unit) for edit in unit
            ]
            if self._is_fixed_without(suspects):
                edits = suspects
        self.cure = self._narrowed(edits, self._is_fixed_without)

    def find_partners(self) -> None:
        """A harmless edit may only uncover a bug, as a table's new size can. So is the cure alone enough to fail?"""
        kept = self.cure
        if self._fails_with_only(kept) is None:  # it needs others to build
            kept = frozenset(
                edit for unit in self._links.groups(self._all) if not kept.isdisjoint(unit) for edit in unit
            )
        if self._fails_with_only(kept) is False:
            others = [edit for edit in self._change.edits if edit not in kept]
            self.partners = self._narrowed(others, lambda more: self._fails_with_only(kept.union(more)))

    def confirmed(self, from_scratch: bool) -> Solver | None:
        """The solver with all that was found put back, if a new build of that is free of the fault."""
        for put_back in dict.fromkeys((self.cure | self.partners, self.cure)):
            solver = self._bench.solver_of(self._change.without(put_back), from_scratch)
            if solver and self._probe.is_fixed(solver):
                return solver
        return None

    def to_show(self) -> list[Edit]:
        """Without those that seem to be there only so that it builds."""
        needed = {edit for edit in self.cure if len(self.cure) > 1 and self._fixes.get(self.cure - {edit}) is False}
        shown: list[Edit] = []
        for edits in (self.cure, self.partners):
            shown += edits - (set(self._links.mere_rewrites(edits)) - needed) or edits
        return sorted(shown)

    def commit_of(self, edit: Edit) -> Commit | None:
        if self.is_uncommitted and edit in self.cure:
            return None
        candidates = [*filter(None, [self.first_bad]), *reversed(self._commits.oldest_first)]
        return next((commit for commit in candidates if self._commits.made(commit, edit)), None)

    def _narrowed(self, edits: list[Edit], is_enough: Callable[[list[Edit]], bool | None]) -> Edits:
        edits = enough_of(self._links.groups(edits), is_enough)
        edits = enough_of(hunks(edits), is_enough)
        return frozenset(enough_of([[edit] for edit in edits], is_enough))

    def _is_fixed_without(self, edits: Iterable[Edit]) -> bool | None:
        put_back = frozenset(edits)
        if put_back not in self._fixes:
            solver = self._bench.solver_of(self._change.without(put_back))
            self._fixes[put_back] = self._probe.is_fixed(solver) if solver else None
            if self._fixes[put_back] and len(put_back) < len(self.cure):
                self.cure = put_back
        return self._fixes[put_back]

    def _fails_with_only(self, kept: Edits) -> bool | None:
        cure = self.cure
        try:
            return _negated(self._is_fixed_without(self._all - kept))
        finally:
            self.cure = cure


def _negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer
