"""Pull requests to the C checkers, each with one of their planted bugs among 20 harmless hunks, in several commits."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from specforge_action.system.parallel import cores, ordered_map

from .c_projects import copy_checker, engines_of_bugs
from .measure import PRODUCT, commit, in_folder, last_output, process

_HARMLESS_HUNKS, _NEAR = 20, 2
_SEED = 1
_PLANTED = "(2 > 1)"


def _sources() -> list[Path]:
    return sorted(Path().glob("*.c"))


def _rewrite(rng: Random, pattern: str, replacement: str) -> int:
    """One match. Like each of the harmless edits, it gives the number of its hunks."""
    matches = [(path, found) for path in _sources() for found in re.finditer(pattern, path.read_text(), re.MULTILINE)]
    path, found = rng.choice([each for each in matches if _PLANTED not in each[1][0]])
    path.write_text(found.string[: found.start()] + found.expand(replacement) + found.string[found.end() :])
    return 1


def _comment(rng: Random) -> int:
    return _rewrite(rng, r"^( +)(for|while) ", rf"\1/* Checked in review {rng.randrange(999)}. */\n\1\2 ")


def _increment(rng: Random) -> int:
    return _rewrite(rng, r"; (\w+)\+\+\)", r"; ++\1)")


def _comparison(rng: Random) -> int:
    return _rewrite(rng, r"; (\w+) < ([\w.>-]+);", r"; \2 > \1;")


def _helper(rng: Random) -> int:
    """Its use doesn't build without it."""
    name = f"note_{rng.randrange(10**6)}"
    _rewrite(rng, r"^    return ", rf"    {name}();\n    return ")
    path = next(path for path in _sources() if name in path.read_text())
    head, include, rest = path.read_text().partition('.h"\n')
    path.write_text(f"{head}{include}\nstatic void {name}(void) {{\n    static long calls;\n    calls++;\n}}\n{rest}")
    return 2


def _renamed_function(rng: Random) -> int:
    """None of its hunks builds alone."""
    pattern = re.compile(r"^static [\w *]+?(\w{6,})\(", re.MULTILINE)
    path, name = rng.choice([(path, name) for path in _sources() for name in pattern.findall(path.read_text())])
    text, uses = re.subn(rf"(?<![#\w]){name}\b", f"{name}_{rng.randrange(99)}", path.read_text())
    path.write_text(text)
    return min(uses, 4)


def _renamed_file(rng: Random) -> int:
    path = rng.choice(_sources())
    path.rename(f"the_{path.name}")
    return 1


_HARMLESS: tuple[Callable[[Random], int], ...] = (
    *(_comment, _increment, _comparison) * 3,
    *(_helper, _renamed_function) * 2,
    _renamed_file,
)


class _Trial(NamedTuple):
    bug: str
    is_near: bool  # whether the first annotation is
    names_the_bug: bool  # whether any of the places does
    has_commit: bool
    places: int
    builds: int


def _propose(rng: Random, bug: str) -> str:
    """Gives the commit with the bug."""
    commits, hunks, guilty = rng.randint(3, 6), 0, ""
    bad = rng.randrange(commits)
    for number in range(commits):
        for path in _sources() if number == bad else ():
            path.write_text(path.read_text().replace(f"BUG({bug})", _PLANTED))
        while hunks < _HARMLESS_HUNKS * (number + 1) / commits:
            hunks += rng.choice(_HARMLESS)(rng)
        sha = commit(f"Step {number + 1}")
        guilty = sha if number == bad else guilty
    return guilty


def _trial(case: tuple[str, str, str]) -> _Trial | None:
    """None if the check passes."""
    name, bug, engine = case
    with in_folder(f"{name}-{bug}"):
        copy_checker(name, "-O0")
        base = commit()
        guilty = _propose(Random(f"{name} {bug} {_SEED}"), bug)
        flags = ["--build", "make -s", "--solver", f"./mc {engine}", "--baseline", f"git:{base}", "--timeout", 5]
        if not process([*PRODUCT, "check", *flags, "--difficulty", "easy", "--seed", 1, "--json"]).code:
            return None
        report = json.loads(last_output())
        if report["gates"][0]["name"] == "build":
            raise RuntimeError(f"the pull request for {bug} should build: {report['reason']}")

        def is_near(place: dict[str, str | int]) -> bool:
            lines = Path(str(place["path"])).read_text().splitlines()
            start, end = int(place["start_line"]), int(place["end_line"])
            return any(_PLANTED in line for line in lines[max(0, start - 1 - _NEAR) : end + _NEAR])

        places = report["culprits"]
        near = [place for place in places if is_near(place)]
        has_commit = any(place["commit"] == guilty for place in near)
        is_first = bool(near) and near[0] is places[0]
        return _Trial(bug, is_first, bool(near), has_commit, len(places), report.get("locating_builds", 0))


def locating() -> Iterator[str]:
    cases = [(name, *each) for name in ("first", "second") for each in engines_of_bugs(name).items()]
    trials = list(filter(None, ordered_map(_trial, cases, cores())))
    builds = [each.builds for each in trials]
    yield f"{len(trials)} of {len(cases)} pull requests fail on the easy tasks"
    near, places = sum(each.is_near for each in trials), [each.places for each in trials]
    harmless = sum(bool(each.places) and not each.names_the_bug for each in trials)
    yield f"the first annotation is within {_NEAR} lines of the bug in {near} (target: 95%)"
    yield f"the others: {[each for each in trials if not each.is_near]}"
    yield f"only harmless lines are named in {harmless} (target: 0)"
    yield f"the commit is right in {sum(each.has_commit for each in trials)}"
    yield f"one place is named in {places.count(1)}, and at most {max(places)}"
    yield f"builds: median {median(builds):g} (target: 12), at most {max(builds)}"
