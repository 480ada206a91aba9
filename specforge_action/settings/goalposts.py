"""What a change to the settings file does to the gate."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..basics.text import shorten
from ..suites import CORNERS, DIFFICULTIES, SUITES
from .definitions import OPTIONS, PROGRAM_SECONDS, Settings, Typed
from .resolve import apply


class Change(NamedTuple):
    setting: str
    before: str
    after: str
    loosening: str  # how it loosens the gate; empty if it doesn't


def _limit_raised(old: float | None, new: float | None) -> bool:
    return old is not None and (new is None or new > old)


def _always(old: Any, new: Any) -> bool:
    return True


_LOOSENINGS: dict[str, tuple[str, Callable[[Any, Any], bool]]] = {
    "min-balanced-accuracy": ("a lower threshold", lambda old, new: new < old),
    "max-regression": ("a wider tolerance", lambda old, new: new > old),
    "max-unreplayed-claims": ("a wider tolerance", _limit_raised),
    "max-newly-failing": ("a wider tolerance", _limit_raised),
    "max-wrong-verdicts": ("a wider tolerance", _limit_raised),
    "max-newly-wrong": ("a wider tolerance", _limit_raised),
    "max-new-crashes": ("a wider tolerance", _limit_raised),
    "max-slowdown": ("a wider tolerance", _limit_raised),
    "extra-tasks": ("fewer tasks", lambda old, new: not set(old) <= set(new)),
    "significance": ("more drops are excused", lambda old, new: new is not None and (old is None or new < old)),
    "n": ("fewer tasks", lambda old, new: new < old),
    "difficulty": ("easier tasks", lambda old, new: DIFFICULTIES.index(new) < DIFFICULTIES.index(old)),
    "suite": ("an easier suite", lambda old, new: bool(SUITES[new].caveat) or old == CORNERS.name),
    "view": ("less to read", lambda old, new: old is not None and new in (None, "table")),
    "ask": ("another question", _always),
    "seed": ("another seed", _always),
    "tasks": ("other tasks", lambda old, new: not old or not set(old) <= set(new)),
    "submission": ("another file is scored", _always),
    "missing-answers": ("silence earns credit", lambda old, new: new == "safe"),
    "require-proofs": ("proofs are no longer required", lambda old, new: old),
    "require-baseline": ("a baseline is no longer required", lambda old, new: old),
    "baseline": ("another baseline", lambda old, new: new.lower() != "auto"),
    "hide-seed": ("the seed is no longer hidden", lambda old, new: old),
    "attempts": ("more attempts", lambda old, new: new > old),
    "timeout": ("more time", lambda old, new: (new or PROGRAM_SECONDS) > (old or PROGRAM_SECONDS)),
    "memory": ("more memory", _limit_raised),
}


def settings_of(file: Mapping[str, Typed], defaults: Mapping[str, str]) -> Settings:
    settings = Settings()
    settings.use_defaults(defaults)
    for name, typed in file.items():
        apply(settings, name, typed)
    return settings


def changes(base_file: Mapping[str, Typed], now: Settings) -> list[Change]:
    base, head = settings_of(base_file, now.defaults), settings_of(now.from_file, now.defaults)
    found = []
    for name in OPTIONS:
        old, new = base.get(name), head.get(name)
        if old == new:
            continue
        shown = [shorten((side.text(name) or "unset").replace("\n", ", ")) for side in (base, head)]
        if name == "seed" and (now.hide_seed or base.hide_seed):
            shown = ["(hidden)", "(hidden)"]
        how, loosens = _LOOSENINGS.get(name, ("", _always))
        found.append(Change(name, shown[0], shown[1], how if loosens(old, new) else ""))
    return found
