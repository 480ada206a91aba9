"""What each task of a set should be like. A plan is shared by one safe and one violated task.

Task 2k and task 2k + 1 take plan k of their difficulty's rota, which repeats every 25 turns. Most turns take the usual
plan, varied in two ways: some watch alarms with `require` instead of using `forbid`, and every other one asks for a
single bad state among values that careless solvers confuse. The numbered turns replace it with a rare case: very deep,
very large, very broad, bad from the start, or reachable only through one kind of rule.
"""

from collections.abc import Callable
from typing import NamedTuple

from .model import Draft


class Plan(NamedTuple):
    states: tuple[int, int]  # reachable states of the part that is searched
    depth: int  # least steps to the violation
    width: int  # most fields in the property
    scales: tuple[int, ...]  # sizes of the parts, to draw from
    parts: int = 1  # least number of parts
    one_bad_state: bool = False  # so that losing a single state may lose the violation
    late: bool = False  # nearly every state is nearer than the violation
    breadth: int = 0  # least states at the violation's depth
    at_start: bool = False  # the property is about the initial state
    alarms: int = 0  # monitors that a `require` property watches; with none, the property is a `forbid`
    palette: int | None = None  # the values that every part uses; with none, each part draws its own
    needs: Callable[[Draft], bool] | None = None  # no bad state is reached without such a rule
    services: int = 0  # further protocols, never searched together with the rest


def _rota(usual: Plan, special: dict[int, Plan]) -> tuple[Plan, ...]:
    """Rare cases come by turn, not by chance, so that a large enough set has each of them."""
    plans = []
    for turn in range(25):
        plan = usual._replace(
            alarms=(0, 1, 0, 0, 3, 0, 0, 2, 0, 0)[turn % 10] if usual.parts > 1 else int(turn % 4 == 1)
        )
        if turn % 2 == 0 and usual.parts > 1 and not usual.services:
            plan = plan._replace(
                one_bad_state=True, width=usual.width + 6, palette=(0, 1, 0, 0, 0, 1, 2)[turn // 2 % 7]
            )
        plans.append(special.get(turn, plan))
    return tuple(plans)


_EASY = Plan((8, 40), 3, 3, (0,))
_MEDIUM = Plan((100, 1500), 11, 4, (1, 1, 2), parts=2)
_HARD = Plan((6000, 24000), 18, 5, (1, 2, 2), parts=3)
_DEEP = _HARD._replace(depth=70, scales=(2, 3, 3), states=(800, 5000), parts=2)
_LARGE = _HARD._replace(states=(50000, 90000), late=True, one_bad_state=True, width=13)
_BROAD = _HARD._replace(
    states=(20000, 50000), scales=(1, 1, 2), parts=4, depth=14, breadth=1200, one_bad_state=True, width=15, palette=0
)
_EXTREME = Plan((2000, 12000), 32, 7, (1, 2, 2), parts=3, services=6)
_EXTREME_DEEP = _DEEP._replace(services=7, width=7)

PLANS: dict[str, tuple[Plan, ...]] = {
    "easy": _rota(_EASY, {12: _EASY._replace(at_start=True)}),
    "medium": _rota(_MEDIUM, {12: _MEDIUM._replace(at_start=True)}) + _rota(_MEDIUM, {}),
    "hard": _rota(
        _HARD,
        {
            3: _DEEP,
            7: _HARD._replace(needs=lambda rule: not rule.when, alarms=2),
            10: _BROAD,
            13: _HARD._replace(needs=lambda rule: sum(type(value) is int for value in rule.update.values()) > 3),
            21: _BROAD,
            23: _HARD._replace(needs=lambda rule: len(rule.when) > 3 and len(rule.update) > 3),
            5: _LARGE,
            9: _HARD._replace(at_start=True),
            15: _DEEP._replace(depth=130),
            19: _LARGE._replace(states=(118000, 170000)),
        },
    ),
    "extreme": _rota(_EXTREME, {turn: _EXTREME_DEEP._replace(alarms=int(turn % 4 == 2)) for turn in range(0, 25, 2)}),
}
