"""TLC, from the user's own tla2tools.jar, on the TLA+ export."""

import os
import re
import zipfile
from pathlib import Path

from ...basics.errors import InputError
from ...basics.text import shorten, show
from ...kinds.machine.formats.entries import Entry, follow, unanswered
from ...kinds.machine.formats.tla import CONFIGURATION, WITHIN_BOUND_CONFIGURATION, to_tla
from ...kinds.machine.model import Machine
from ...settings.definitions import Settings
from ..programs.checker import Checker, installed
from ..programs.launcher import Launcher, launcher_for
from ..solver import Solver

_JAR, _JAR_VARIABLE = "tla2tools.jar", "TLA2TOOLS_JAR"
_MESSAGE = re.compile(r"@!@!@STARTMSG (\d+):(\d+) @!@!@\r?\n(.*?)@!@!@ENDMSG", re.DOTALL)
_BROKEN_AT_START, _BROKEN, _STEP, _SUCCESS = "2107", "2110", "2217", "2193"
_ERROR = "1"


def read_tlc(machine: Machine, stdout: str) -> Entry | None:
    """From the numbered messages of `-tool`. Each step names its action, and each action its rule."""
    messages = _MESSAGE.findall(stdout)
    codes = {code for code, _, _ in messages}
    if codes & {_BROKEN_AT_START, _BROKEN}:
        actions = (re.match(r"\d+: <r(\d+)_", text) for code, _, text in messages if code == _STEP)
        return follow(machine, (int(action[1]) for action in actions if action))
    if error := next((text for _, severity, text in messages if severity == _ERROR), None):
        return unanswered(f"crashed: {shorten(' '.join(error.split()), 400)}")
    return {"violated": False} if _SUCCESS in codes else None


class Tlc(Checker):
    def __init__(self, launcher: Launcher) -> None:
        super().__init__(launcher)
        jar = os.environ.get(_JAR_VARIABLE) or _JAR
        if not os.path.isfile(jar):
            raise InputError(
                f"TLC needs {_JAR}, and there is no file {show(jar)}. Put it here, or name it in {_JAR_VARIABLE}."
            )
        if not zipfile.is_zipfile(jar):
            raise InputError(f"it is not a jar. Download {_JAR} again.", jar)
        self._command = [installed("default-jre-headless", "java"), "-XX:+UseSerialGC", "-cp", os.path.abspath(jar)]

    def check(self, machine: Machine, folder: str, deadline: float, flag_overflow: bool) -> Entry:
        try:
            Path(folder, "Model.tla").write_text(to_tla(machine, "Model", flag_overflow), encoding="utf-8")
        except InputError as error:
            return unanswered(f"gave up: {error}")
        Path(folder, "Model.cfg").write_text(CONFIGURATION if flag_overflow else WITHIN_BOUND_CONFIGURATION)
        # TLC unpacks its standard modules into Java's temporary folder, where two runs would collide.
        options = [f"-Djava.io.tmpdir={folder}", "tlc2.TLC", "-workers", "1", "-deadlock", "-tool", "Model.tla"]
        finished = self._launcher.run([*self._command, *options], folder, deadline)
        self._launcher.show_stderr("tlc", finished)
        return read_tlc(machine, finished.stdout) or unanswered(
            finished.failure() or finished.with_stderr("unreadable output: TLC gave no verdict")
        )


def tlc(settings: Settings) -> Solver:
    return Tlc(launcher_for(settings))
