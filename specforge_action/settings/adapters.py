"""The ways to talk to a solver. An adapter is one file in `solvers/adapters/`, and one row here."""

from typing import NamedTuple

from ..suites import CIRCUITS, PROGRAMS

ANY_SUFFIX = ""


class AdapterRow(NamedTuple):
    """What the settings must know of an adapter without loading it."""

    location: str
    is_known_program: bool = False  # then `run` can name it; the others take the user's own command
    own_suffix: str | None = None  # of the user's files that it takes as they are
    suite: str | None = None  # the one that catches most of its faults, if that is not `check`'s default


ADAPTERS = {
    "json": AdapterRow("json_command:JsonCommand"),
    "aiger": AdapterRow("aiger_command:AigerCommand", suite=CIRCUITS.name),
    "abc": AdapterRow("abc:Abc", is_known_program=True, suite=CIRCUITS.name),
    "spin": AdapterRow("spin:Spin", is_known_program=True, own_suffix=".pml", suite=PROGRAMS.name),
    "rumur": AdapterRow("rumur:Rumur", is_known_program=True, own_suffix=".m", suite=PROGRAMS.name),
    "tlc": AdapterRow("tlc:Tlc", is_known_program=True, own_suffix=".tla", suite=PROGRAMS.name),
    "text": AdapterRow("text_command:TextCommand", own_suffix=ANY_SUFFIX),
}
KNOWN_PROGRAMS = tuple(name for name, row in ADAPTERS.items() if row.is_known_program)
FORMATS = ("json", "aiger")  # which the older setting `format` can name
OWN_SUFFIXES = tuple(row.own_suffix for row in ADAPTERS.values() if row.own_suffix)
