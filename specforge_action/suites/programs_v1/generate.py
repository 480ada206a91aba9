"""From a seed to labelled programs."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...basics.hashing import content_hash
from ...kinds.key import Key
from ...kinds.program import model as m
from ...kinds.program.evidence.exhaustive import TooLarge
from ...kinds.program.evidence.features import features_of
from ...kinds.program.evidence.scope import IllFormed
from ...kinds.program.evidence.wellformed import check_program
from ...kinds.program.key import searched_key
from ...kinds.program.posed import Posed
from ...kinds.program.writer import to_data
from ..generator import Generator, Request
from ..public_task import PublicTask as Task
from ..stream import Stream
from .assembly import drawn_program
from .crowds import with_crowd
from .episodes import EPISODES, RELAY, STUCK
from .features import SPELLING_SHARES, drawn_features
from .naming import with_shared_names
from .outlining import with_a_run_outlined
from .properties import Properties
from .survey import Survey

_WORTH_A_POOL = 16
_CROWD_EVERY, _RELAY_EVERY, _STUCK_EVERY = 10, 4, 12  # pairs of tasks
_FEWEST_STATES = 8
_LOOK_AT_EVERY_PROCESS = ("deadlock", "label-references", "priorities", "started-processes", "timeouts")
_HIDE_AN_ORDER = ("copies", "invariants", "priorities")
_TRIES_AT_A_PROPERTY, _TRIES_AT_OUTLINING = 3, 3


class _Level(NamedTuple):
    room: int
    most_states: int
    crowded_states: int  # 0 for no crowds


_LEVELS = {"easy": _Level(30, 200, 0), "medium": _Level(130, 1300, 40_000), "hard": _Level(400, 6000, 300_000)}


class Programs(Generator):
    def generate(self, request: Request) -> list[Task]:
        make = partial(make_task, str(request.seed), request.difficulty, request.skipped)
        return request.distinct_tasks(make, _WORTH_A_POOL)

    def task_at(self, request: Request, index: int) -> Task:
        return make_task(str(request.seed), request.difficulty, request.skipped, index)

    def small(self, request: Request) -> Iterator[Task]:
        for index in itertools.count():
            if not _is_crowded("medium", index):
                yield make_task(str(request.seed), "medium", request.skipped, index)

    def sizes(self) -> dict[str, dict[str, int | None]]:
        return {
            name: {"most_states": level.most_states, "states_with_a_crowd": level.crowded_states}
            for name, level in _LEVELS.items()
        }


def _is_crowded(difficulty: str, index: int) -> bool:
    return bool(_LEVELS[difficulty].crowded_states) and index // 2 % _CROWD_EVERY == _CROWD_EVERY - 1


def _shape_at(index: int, skipped: Collection[str], has_relays: bool) -> str:
    """A relay shows most when it is violated, so more of those are."""
    if has_relays and index // 2 % (_RELAY_EVERY if index % 2 else 3 * _RELAY_EVERY) == 0:
        return RELAY
    if index // 2 % _STUCK_EVERY == 1 and "deadlock" not in skipped:
        return STUCK
    shapes = [name for name, kind in EPISODES.items() if kind.weight and set(kind.needs).isdisjoint(skipped)]
    return shapes[index // 2 % len(shapes)]


def make_task(seed: str, difficulty: str, skipped: Collection[str], index: int, retry: int = 0) -> Task:
    stream, violated, pair = Stream("programs-v1", seed, difficulty, index, retry), index % 2 == 1, index // 2
    level, is_crowded = _LEVELS[difficulty], _is_crowded(difficulty, index)
    if is_crowded:
        skipped = (*skipped, *_LOOK_AT_EVERY_PROCESS)
    shape = _shape_at(index, skipped, has_relays=difficulty != "easy" and not is_crowded)
    if shape == RELAY:
        skipped = (*skipped, *_HIDE_AN_ORDER, *["deadlock"] * violated)
    skipped = (*skipped, "invariants") if shape == STUCK else skipped
    while True:
        features = drawn_features(stream, EPISODES[shape].needs, skipped, is_rich=shape == RELAY)
        try:
            found = _labelled(stream, features, shape, _LEVELS["easy"] if is_crowded else level, violated)
        except (IllFormed, TooLarge):
            continue
        if found and not (skipped and features_of(found[0]).intersection(skipped)):
            break
    program, key = found
    if is_crowded:
        is_private = pair // _CROWD_EVERY % 3 == 2 and "copies" not in skipped
        program, shape = with_crowd(stream, program, key.states or 1, level.crowded_states, is_private), "crowd"
        key = searched_key(program, level.most_states)
    task_id = f"program_{content_hash(to_data(program))[:14]}"
    return Task.of_kind("program", task_id, shape, difficulty, seed, Posed(program), key)


def _labelled(
    stream: Stream, features: Collection[str], shape: str, level: _Level, violated: bool
) -> tuple[m.Program, Key] | None:
    """The label comes from a search of the program as it finally is."""
    drawn, unread = drawn_program(stream, features, shape, level.room)
    check_program(drawn)
    survey = Survey(drawn, level.most_states)
    if not survey.is_lively or len(survey.states) < _FEWEST_STATES:
        return None
    properties = Properties(stream, survey, features, unread)
    for _ in range(_TRIES_AT_A_PROPERTY if "temporal-claims" in features else 1):
        if program := properties.program(violated, by_deadlock=shape == STUCK):
            program = _polished(stream, program, features)
            if (key := searched_key(program, 2 * level.most_states)).violated == violated:
                return program, key
    return None


def _polished(stream: Stream, program: m.Program, features: Collection[str]) -> m.Program:
    for _ in range(_TRIES_AT_OUTLINING if "procedures" in features else 0):
        program = with_a_run_outlined(stream, program, features)
    return replace(with_shared_names(program), spellings=tuple(name for name in SPELLING_SHARES if name in features))
