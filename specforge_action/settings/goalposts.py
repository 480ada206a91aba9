"""What a change to the settings file does to the gate."""

from collections.abc import Mapping
from typing import NamedTuple

from ..basics.text import shorten
from ..suites import PROGRAMS
from .definitions import OPTIONS, Settings
from .option import Typed
from .profiles import HEAD_SEED, ONLY_NEW_FAULTS


class Change(NamedTuple):
    setting: str
    before: str
    after: str
    loosening: str  # how it loosens the gate; empty if it doesn't


def changes(base_file: Mapping[str, Typed], now: Settings) -> list[Change]:
    unset = Settings(profile=now.profile)
    base, head = unset.replace(base_file), unset.replace(now.from_file)
    found = []
    for name in OPTIONS:
        old, new = base.get(name), head.get(name)
        if old == new:
            continue
        shown = [shorten((side.text(name) or "unset").replace("\n", ", ")) for side in (base, head)]
        if name == "seed" and now.solver:
            files = (base_file, now.from_file)
            shown = [text if name in file else HEAD_SEED for text, file in zip(shown, files, strict=True)]
        if name == "seed" and (now.hide_seed or base.hide_seed):
            shown = ["(hidden)", "(hidden)"]
        is_as_set_up = not base_file and head.suite == PROGRAMS.name and name in ONLY_NEW_FAULTS
        loosens = None if is_as_set_up else OPTIONS[name].loosens
        found.append(Change(name, shown[0], shown[1], loosens.how if loosens and loosens.applies(old, new) else ""))
    return found
