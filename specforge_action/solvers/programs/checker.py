"""What the model checkers that get an exported machine share."""

import os
import shutil

from ...basics.errors import InputError
from ...kinds.machine.formats.entries import LEAVES_BOUND, Entry
from ...kinds.machine.model import Machine
from ..solver import Problem, Solved
from .launcher import Program


def installed(hint: str, *names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return os.path.abspath(path)
    raise InputError(f"{names[0]} isn't installed. On Debian or Ubuntu: sudo apt-get install {hint}")


class Checker(Program):
    def check(self, machine: Machine, folder: str, deadline: float, flag_overflow: bool) -> Entry:
        raise NotImplementedError

    def solve(self, problem: Problem) -> Solved:
        deadline = self._launcher.deadline()
        with self._launcher.folder() as folder:
            entry = self.check(problem.machine, folder, deadline, True)
        if entry.get("error") == LEAVES_BOUND:
            # It met the bound first. A violation within the bound still counts; "safe" no longer can.
            with self._launcher.folder() as folder:
                again = self.check(problem.machine, folder, deadline, False)
            entry = again if again["violated"] is True else entry
        return Solved(problem.id, entry)
