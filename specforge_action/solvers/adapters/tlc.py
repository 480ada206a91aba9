"""TLC, from the user's own tla2tools.jar."""

import os
import re
import zipfile
from collections.abc import Sequence

from ...basics.causes import Cause, Failure
from ...basics.errors import InputError
from ...basics.text import shorten, show
from ...kinds.translation import Language, ToolResult, Trail
from ...kinds.uses import Use
from ..programs.finished import Finished
from ..programs.locator import Locator, Tool
from ..solver import Solved
from .protocol import Adapter, Command, Job, Placing, Steps, VersionQuery

_JAR, _JAR_VARIABLE = "tla2tools.jar", "TLA2TOOLS_JAR"
_MESSAGE = re.compile(r"@!@!@STARTMSG (\d+):(\d+) @!@!@\r?\n(.*?)@!@!@ENDMSG", re.DOTALL)
_STEP, _SUCCESS = "2217", "2193"
_VIOLATIONS = {
    "2104": "an assumption is false",
    "2107": "an invariant fails in an initial state",
    "2108": "a property fails in an initial state",
    "2110": "an invariant fails",
    "2112": "an action property fails",
    "2114": "a deadlock",
    "2116": "a temporal property fails",
    "2132": "an assertion fails",
}
_IN_AN_INITIAL_STATE = ("2107", "2108")  # these print that state themselves
_ERROR = "1"
# A long value goes on in lines that start with a space.
_VARIABLE = re.compile(r"^(?:/\\ )?(\w+) = (.*(?:\n .*)*)", re.MULTILINE)


class Tlc(Adapter):
    name, reads, stem = "TLC", Language(Use.TLA), "Model"
    version_query = VersionQuery(["tlc2.TLC"], r"Version (\S+)")

    def place_for_own_file(self, tool: Tool) -> Placing:
        return Placing.AS_A_COPY

    def locate(self, find: Locator, words: Sequence[str]) -> Tool:
        jar, *options = find.arguments(words) or [os.environ.get(_JAR_VARIABLE) or _JAR]
        if not os.path.isfile(path := find.path_of(jar)):
            fix = (
                "Set `solver` to the jar, and then any options"
                if words
                else f"Put it here, or name it in {_JAR_VARIABLE}"
            )
            raise InputError(f"TLC needs {_JAR}, and there is no file {show(jar)}. {fix}.")
        if not zipfile.is_zipfile(path):
            raise InputError(f"it is not a jar. TLC needs {_JAR}.", jar)
        java = find.installed(["java"], package="default-jre-headless")
        return Tool([java, "-XX:+UseSerialGC", "-cp", os.path.abspath(path)], options=options)

    def steps(self, tool: Tool, job: Job) -> Steps:
        options = [*tool.options, "-tool", *([] if "-workers" in tool.options else ["-workers", "1"])]
        configuration = os.path.join(job.folder, os.path.splitext(job.model)[0] + ".cfg")
        if "-config" not in options and not os.path.isfile(configuration):
            return job.failed(Failure(Cause.GAVE_UP, "there is no .cfg file beside it, so nothing says what to check"))
        if not job.is_own_file:  # this option turns the search for deadlocks off
            options = [each for each in options if each != "-deadlock"]
            options += [] if job.translation.forbids_deadlock else ["-deadlock"]
        # TLC unpacks its standard modules into Java's temporary folder, where two runs would collide.
        words = [*tool.words, f"-Djava.io.tmpdir={job.folder}", "tlc2.TLC", *options, job.model]
        return read_tlc((yield Command(words)), job)


def read_tlc(finished: Finished, job: Job) -> Solved:
    """From the numbered messages of `-tool`."""
    messages = _MESSAGE.findall(finished.stdout)
    codes = {code for code, _, _ in messages}
    totals = re.findall(r"([0-9]+) distinct states found, [0-9]+ states left", finished.stdout)
    states = int(totals[-1]) if totals else None
    if finished.code >= 0 and (found := next((code for code, _, _ in messages if code in _VIOLATIONS), None)):
        steps = [text for code, _, text in messages if code == _STEP or code in _IN_AN_INITIAL_STATE]
        return job.solved(ToolResult(True, _trail(steps)._replace(complaint=_VIOLATIONS[found])), states)
    if error := next((text for _, severity, text in messages if severity == _ERROR), None):
        return job.failed(Failure(Cause.CRASHED, "an error from TLC", shorten(" ".join(error.split()), 400)))
    if failure := finished.failure(has_verdict=_SUCCESS in codes):
        return job.failed(failure)
    if _SUCCESS in codes:
        return job.solved(ToolResult(False), states)
    return job.failed(finished.failed(Cause.UNREADABLE_OUTPUT, "TLC gave no verdict"))


def _trail(steps: Sequence[str]) -> Trail:
    """Each names its action, and then lists the variables."""
    actions = (re.match(r"\d+: <(\w+)", text) for text in steps[1:])
    states = ({name: value.strip() for name, value in _VARIABLE.findall(text)} for text in steps)
    return Trail([action[1] for action in actions if action], dict(enumerate(states)))
