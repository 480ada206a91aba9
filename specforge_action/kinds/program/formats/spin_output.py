"""What `spin -t -p -g -l -s -r` prints, as a list of steps."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....basics.text import shorten
from .following import Misprint

_WHO = r"(?P<said>.*?) *(?P<depth>\d+):\s+proc +(?P<pid>\d+|-) \(:?(?P<name>\w+):?:\d+\) \S+:(?P<line>\d+) "
_OPEN_STEP = re.compile(_WHO + r"\(state \d+\)(?: <valid end state>)?\t\[")
_STEP = re.compile(_OPEN_STEP.pattern + r"(?P<text>.*)\]")
_MESSAGE = re.compile(
    _WHO + r"(?P<verb>Send|Sent|Recv|\[Recv\]) (?P<values>.*)\t(?:->|<-) queue (?P<queue>\d+) \((?P<channel>.*)\)"
)
_VALUE = re.compile(r"\t\t(\S+) = (.*)")
_LOCAL = re.compile(r"(?P<name>[\w:]+)\((?P<pid>\d+)\):(?P<rest>.*)")
_QUEUE = re.compile(r"\t\tqueue (\d+) \((.*)\): (.*)")
_START = re.compile(r"Starting (\w+) with pid (\d+)(?: priority \d+)?")
_ERROR = re.compile(r"spin: .*Error: (.*)|\t(transition failed)|.*\d+: ((?:stop )?error.*|.*no matching stmnt.*)")
_ASIDE = re.compile(
    r"spin:|ltl |starting claim|Never claim moves|using statement|warning:|MSC:| *\d+: (proc|claim|setting priority)|$"
)
# A poll in a message's field is printed in the middle of the line for that message.
_POLL_IN_A_SEND = re.compile(r"^( *(\d+):\tproc .* Sen[dt] [^\t\n]*?) *\2:\tproc .* \[Recv\] .*\n", re.MULTILINE)
_END = "spin: trail ends"
_FAILED_ASSERTION = "assertion violated"


Values = list[tuple[str, str]]  # the names and values of variables and channels


class Event(NamedTuple):
    verb: str  # "Send", "Sent", "Recv", "Print", or "[Recv]" for a message that stays
    values: str


class Printed(NamedTuple):
    depth: int
    who: str  # as "P(1)", with a prime for each earlier process of that name and pid. Empty for a claim
    line: int
    text: str
    events: list[Event]
    fails: bool  # whether SPIN says that an assertion fails here
    values: Values  # after it


class Replay(NamedTuple):
    steps: list[Printed]
    last_values: Values
    started: list[str]  # who, in order
    queues: dict[str, str]  # the number of each channel that it named


def _whole(lines: Sequence[str]) -> Iterator[str]:
    """In a few places SPIN quotes a statement as the C that it wrote for it, which may take several lines."""
    start = ""
    for line in lines:
        if (start or _OPEN_STEP.match(line)) and not line.endswith("]"):
            start = start or line
        else:
            yield start + line
            start = ""


class _Reader:
    def __init__(self, has_claim: bool) -> None:
        self.replay, self._has_claim = Replay([], [], [], {}), has_claim
        self._events, self._fails, self._values = list[Event](), False, Values()
        self._last_named, self._has_ended = "", False

    def _who(self, name: str, pid: str | int) -> str:
        plain = f"{name.strip(':')}({pid})"
        return plain + "'" * (sum(each.rstrip("'") == plain for each in self.replay.started) - 1)

    def _name(self, printed: str) -> str:
        """SPIN counts a claim in the pid of a local record, so that is taken from the line before."""
        local = _LOCAL.fullmatch(printed)
        if not local:
            return printed
        return f"{self._last_named if '.' in local['rest'] else self._who(local['name'], local['pid'])}:{local['rest']}"

    def read(self, line: str) -> None:
        replay, named = self.replay, re.match(_WHO, line)
        if named:
            self._last_named = "" if named["pid"] == "-" else self._who(named["name"], named["pid"])
        if found := _VALUE.fullmatch(line):
            self._values.append((self._name(found[1]), found[2]))
        elif found := _QUEUE.fullmatch(line):
            replay.queues[found[2]] = found[1]
            self._values.append((self._name(found[2]), found[3]))
        elif self._has_ended or line.startswith(_END):
            self._has_ended, self._values = True, replay.last_values
        elif found := _STEP.fullmatch(line):
            self._events += [Event("Print", found["said"])] if found["said"].strip() else []
            where, self._values = (int(found["depth"]), self._last_named, int(found["line"])), []
            replay.steps.append(Printed(*where, found["text"], self._events, self._fails, self._values))
            self._events, self._fails = [], False
        elif found := _MESSAGE.fullmatch(line):
            self._events.append(Event(found["verb"], found["values"]))
        elif found := _START.fullmatch(line):
            plain = f"{found[1]}({int(found[2]) - self._has_claim})"  # here too SPIN counts a claim
            replay.started.append(plain + "'" * sum(each.rstrip("'") == plain for each in replay.started))
        elif found := _ERROR.fullmatch(line):
            error = next(filter(None, found.groups()))
            self._fails = self._fails or error == _FAILED_ASSERTION
            if not self._fails and not any(step.fails for step in replay.steps):
                raise Misprint(f"SPIN's own replay says “{shorten(error, 120)}”")
        elif not _ASIDE.match(line):
            self._events.append(Event("Print", line))


def read_replay(lines: Sequence[str]) -> Replay:
    """Raises Misprint if SPIN met an error of its own before any assertion failed."""
    reader = _Reader(any(line.startswith("starting claim") for line in lines))
    text, polls = "\n".join(lines), 1
    while polls:
        text, polls = _POLL_IN_A_SEND.subn(r"\1", text)
    for line in _whole(text.split("\n")):
        reader.read(line)
    return reader.replay
