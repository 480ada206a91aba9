"""Makes a program large enough to time, by adding processes that have nothing to do with the rest.

Each can be searched alone, so the label stays cheap. Workers with only locals are what partial-order reduction
removes, and their copies are what symmetry reduction merges. Workers with a global each are a plain search's load.
"""

from dataclasses import replace

from ...kinds.program import model as m
from ..stream import Stream
from .statements import plus


def with_crowd(stream: Stream, program: m.Program, states: int, wanted: int, is_private: bool) -> m.Program:
    """`states` is how many it has now."""
    processes, variables = list(program.processes), list(program.variables)
    copies = 4 if is_private else 1
    while states * 2 < wanted:
        number = len(processes)
        rounds = stream.between(2, 4)
        while rounds > 1 and states * (2 * rounds + 2) ** copies > 2 * wanted:
            rounds -= 1
        work = m.Variable(f"work{number}", m.Integer(0, rounds))
        loop = m.While(m.operation("<", m.Place(work.name), m.Number(rounds)), (plus(m.Place(work.name), 1),))
        processes.append(m.Process(f"Worker{number}", (loop,), (work,) if copies > 1 else (), copies))
        variables += [] if copies > 1 else [work]
        states, copies = states * (2 * rounds + 2) ** copies, 1
    return replace(program, processes=tuple(processes), variables=tuple(variables))
