"""Where tasks come from: a seed, or a file. A suite is a `Generator` and one row here; it is loaded when used."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from ..basics.lazy import load
from ..basics.limits import DIGITS
from ..basics.text import did_you_mean, show
from ..kinds import program, story
from ..kinds.story import ASKS as ASKS
from ..kinds.story import VIEWS as VIEWS

if TYPE_CHECKING:
    from .generator import Generator

DIFFICULTIES = ("easy", "medium", "hard", "extreme")


class Suite(NamedTuple):
    name: str
    about: str
    generator_name: str
    ids: str  # a pattern. One id always means one task, whatever set it is in
    difficulties: tuple[str, ...] = DIFFICULTIES[:3]
    integer_seed: bool = False  # which its ids then show
    caveat: str = ""  # for a suite too weak to gate on
    features: tuple[str, ...] = ()  # that `skip-features` may name

    def generator(self) -> "Generator":
        generator: Generator = load(self.generator_name, __name__)()
        return generator

    def parse_seed(self, text: str) -> int | str:
        if not self.integer_seed:
            return text.strip()
        if not re.fullmatch(f"[+-]?[0-9]{{1,{DIGITS - 1}}}", text.strip()):
            raise ValueError(f"suite {self.name} needs an integer")
        return int(text)

    @property
    def id_prefix(self) -> str:
        """For a suite whose ids are hashes."""
        return self.ids.partition("[")[0]

    def check_skipped(self, skipped: Collection[str]) -> None:
        """Raises ValueError."""
        if skipped and not self.features:
            having = " or ".join(suite.name for suite in SUITES.values() if suite.features)
            raise ValueError(f"skip-features conflicts with suite {self.name}, which has none. Use suite {having}")
        for name in skipped:
            if name not in self.features:
                known = f"{did_you_mean(name, self.features)}. Those of {self.name} are {', '.join(self.features)}"
                raise ValueError(f"skip-features has the unknown feature {show(name)}{known}")
        if {"ascii", "binary"} <= set(skipped):
            raise ValueError("skip-features has both ascii and binary, which leaves no way to write a circuit")

    def owns(self, task_id: str) -> bool:
        return re.fullmatch(self.ids, task_id) is not None


CLASSIC = Suite(
    "classic",
    "The tasks of specforge 0.1.0, and the default. At most 28 distinct machines: most broken solvers pass it.",
    "classic:Classic",
    r"(mutual_exclusion|bounded_retry|handshake|sequence_window|resource_pool)_(easy|medium|hard)_(-?[0-9]{1,100})",
    integer_seed=True,
    caveat="has at most 28 distinct machines, and most broken solvers score 1.000 on it",
)
FRESH = Suite(
    "fresh-v1",
    "Random compositions of the same shapes. It can't be memorised; use it to rank solvers.",
    "fresh_v1.generate:Fresh",
    r"task_[0-9a-f]{14}",
    DIFFICULTIES,
)
CORNERS = Suite(
    "corners-v1",
    "Small tasks built to make a broken checker give a wrong answer. Use it to gate a checker.",
    "corners_v1.generate:Corners",
    r"corner_[0-9a-f]{14}",
)
STORIES = Suite(
    "stories-v1",
    "Small protocols as prose, code or a table, to verify, model or repair. Use it to test reading.",
    "stories_v1.generate:Stories",
    story.GENERATED_IDS,
)
CIRCUITS = Suite(
    "circuits-v1",
    "AIGER 1.9 circuits built to make a broken checker give a wrong answer. Use it to gate a hardware checker.",
    "circuits_v1.generate:Circuits",
    r"circuit_[0-9a-f]{14}",
    features=(
        *("ascii", "bad-section", "binary", "constraints", "extra-outputs", "free-latches", "free-numbering"),
        *("many-inputs", "one-resets", "reset-functions", "several-properties", "symbols"),
    ),
)
PROGRAMS = Suite(
    "programs-v1",
    "Concurrent programs in Promela, Murphi and TLA+. Use it to gate SPIN, Rumur, TLC or a checker like them.",
    "programs_v1.generate:Programs",
    r"program_[0-9a-f]{14}",
    features=tuple(sorted((*program.CONSTRUCTS, *program.SPELLINGS))),
)
SUITES = {suite.name: suite for suite in (CLASSIC, FRESH, CORNERS, STORIES, CIRCUITS, PROGRAMS)}


def suite_of(task_id: str) -> Suite | None:
    return next((suite for suite in SUITES.values() if suite.owns(task_id)), None)


def view_of(suite: str, view: str | None, ask: str) -> str:
    """The view to use. Raises ValueError if the three don't go together."""
    for name, value, choices in (("ask", ask, ASKS), ("view", view, VIEWS)):
        if value in choices[1:] and suite != STORIES.name:
            raise ValueError(f"{name} {value} conflicts with suite {suite}. Use suite {STORIES.name}")
    return story.view_for(view, ask)
