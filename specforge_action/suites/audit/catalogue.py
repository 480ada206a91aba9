"""Every broken solver, and the controls that show each technique to be right without its bug."""

from .broken import breadth_first, depth_first, induction, packing, partial_order, rewriting, symmetry
from .broken.solver import BrokenSolver, planted

_MODULES = (packing, depth_first, induction, rewriting, symmetry, partial_order)

CORRECT = BrokenSolver("breadth-first search", "no bug")
PLAIN = breadth_first.BUGS
TECHNIQUES = [bug for each in _MODULES for bug in each.BUGS]
CATALOGUE = [*PLAIN, *TECHNIQUES]
CONTROLS = [
    CORRECT,
    *(solver for each in _MODULES for area, how in each.CONTROLS.items() for solver in planted(area, {"no bug": how})),
]
