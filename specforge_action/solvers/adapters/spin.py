"""SPIN, on the Promela export."""

import os
import re
from pathlib import Path

from ...kinds.machine.formats.entries import Entry, follow, unanswered
from ...kinds.machine.formats.promela import IGNORE_BOUND, STEP_MARK, to_promela
from ...kinds.machine.model import Machine
from ...settings.definitions import Settings
from ..programs.checker import Checker, installed
from ..programs.launcher import Launcher, launcher_for
from ..solver import Solver


class Spin(Checker):
    def __init__(self, launcher: Launcher) -> None:
        super().__init__(launcher)
        self._spin, self._compiler = installed("spin", "spin"), installed("gcc", "gcc", "cc")

    def check(self, machine: Machine, folder: str, deadline: float, flag_overflow: bool) -> Entry:
        Path(folder, "model.pml").write_text(to_promela(machine))
        spin = [self._spin, *([] if flag_overflow else [f"-D{IGNORE_BOUND}"])]
        # Breadth-first, since a depth-first trail can run to a million steps. -E allows dead ends.
        options = ["-w", "-DSAFETY", "-DBFS", "-DNOREDUCE", f"-DVECTORSZ={1024 + 2 * len(machine.fields)}"]
        commands = [[*spin, "-a", "model.pml"], [self._compiler, *options, "-o", "pan", "pan.c"]]
        commands.append([os.path.join(folder, "pan"), "-E", "-m1000000", "-w22"])
        for command in commands:
            finished = self._launcher.run(command, folder, deadline)
            if failure := finished.failure():
                return unanswered(failure)
        if "assertion violated" in finished.stdout:
            trail = self._launcher.run([*spin, "-t", "-T", "model.pml"], folder, deadline)
            if trail.stopped_for:
                return unanswered(trail.stopped_for)
            return follow(machine, map(int, re.findall(rf"{STEP_MARK} ([0-9]+)", trail.stdout)))
        cut_short = re.search("too small|not completed|out of memory|MEMLIM", finished.stdout)
        if cut_short or not re.search(r"errors: 0\b", finished.stdout):
            return unanswered(f"gave up: SPIN's search was incomplete ({cut_short[0] if cut_short else 'no result'})")
        return {"violated": False}


def spin(settings: Settings) -> Solver:
    return Spin(launcher_for(settings))
