"""The search among the edits of one change, which is known to turn a sound version into one with the fault."""

from collections.abc import Callable, Iterable

from .change import Change, Edit, Edits
from .probes import Probe
from .search import enough_of
from .units import Links, hunks
from .workbench import Workbench

_MOST_SUPPORTING_LINES = 30


class Hunt:
    """Any method may raise OutOfTime. The attributes then hold what has been seen so far."""

    def __init__(self, probe: Probe, change: Change, bench: Workbench) -> None:
        self.change, self._probe, self._links, self._bench = change, probe, Links(change), bench
        self._all = frozenset(change.edits)
        self._fixes: dict[Edits, bool | None] = {frozenset(): False, self._all: True}
        self.cure = self._all  # the fewest edits that, put back, were seen to fix it
        self.supports: Edits = frozenset()  # that those edits use, such as a new constant or function
        self.partners: Edits = frozenset()  # without which those edits are harmless

    def find_groups(self) -> None:
        """The first stage of `find_cure`, which then needs no build to repeat it."""
        self.cure = frozenset(enough_of(self._links.groups(self.change.edits), self._cures))

    def find_cure(self) -> None:
        self.cure = self._narrowed(self.change.edits, self._cures)

    def _cures(self, edits: list[Edit]) -> bool | None:
        if (is_fixed := self._is_fixed_without(edits)) and len(edits) < len(self.cure):
            self.cure = frozenset(edits)
        return is_fixed

    def find_company(self, suspects: Edits) -> None:
        """A harmless edit may only uncover a bug, as a table's new size can. So are these alone enough to fail?"""
        kept = suspects
        if self._fails_with_only(kept) is None:  # they need others to build
            kept = frozenset(
                edit for unit in self._links.groups(self._all) if not kept.isdisjoint(unit) for edit in unit
            )
            used = kept - suspects - set(self._links.mere_rewrites(kept))
            self.supports = used if len(used) <= _MOST_SUPPORTING_LINES else frozenset()
        if self._fails_with_only(kept) is False:
            others = [edit for edit in self.change.edits if edit not in kept]
            self.partners = self._narrowed(others, lambda more: self._fails_with_only(kept.union(more)))

    def worth_showing(self, edits: Edits) -> Edits:
        """Without those that seem to be there only so that it builds."""
        needed = {edit for edit in edits if len(edits) > 1 and self._fixes.get(edits - {edit}) is False}
        return edits - (set(self._links.mere_rewrites(edits)) - needed) or edits

    def _narrowed(self, edits: list[Edit], is_enough: Callable[[list[Edit]], bool | None]) -> Edits:
        edits = enough_of(self._links.groups(edits), is_enough)
        edits = enough_of(hunks(edits), is_enough)
        return frozenset(enough_of([[edit] for edit in edits], is_enough))

    def _is_fixed_without(self, edits: Iterable[Edit]) -> bool | None:
        if (put_back := frozenset(edits)) not in self._fixes:
            self._fixes[put_back] = self._probe.is_fixed_in(self._bench.solver_of(self.change.without(put_back)))
        return self._fixes[put_back]

    def _fails_with_only(self, kept: Edits) -> bool | None:
        is_fixed = self._is_fixed_without(self._all - kept)
        return None if is_fixed is None else not is_fixed
