"""The suite's own search, and the choice of a goal by what it tells apart."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from .sketch import BOUND, Rule, Sketch, Values

State = tuple[Any, ...]
_Step = tuple[int, list[tuple[int, Any]]]  # a rule's number, and its updates
_GOAL_DRAWS = 5


class Space(NamedTuple):
    parents: dict[State, tuple[State, int] | None]  # nearest first; each with the number of the rule that led there
    overflowing: list[State]  # where an enabled rule would leave the bound
    is_whole: bool

    def path_to(self, state: State) -> list[tuple[int, State]]:
        path = []
        while parent := self.parents[state]:
            path.append((parent[1], state))
            state = parent[0]
        return path[::-1]


def picker(fields: Sequence[str], wanted: Values) -> tuple[Callable[[Any], Any], Any]:
    """A function of a state, and what it gives for the states that have these values."""
    if not wanted:
        return bool, True
    return itemgetter(*map(fields.index, wanted)), itemgetter(*wanted)(wanted)


def explore(
    initial: Values,
    rules: Sequence[Rule],
    cap: int = 600,
    settle: Callable[[State], State] | None = None,
    key: Callable[[State], Hashable] | None = None,
    rank: Sequence[int] = (),
) -> Space:
    """Breadth-first. The last three imitate reductions: `settle` replaces each new state, `key` merges states, and
    with a `rank` for each rule, only the enabled rules of the lowest rank are taken.
    """
    place = {name: at for at, name in enumerate(initial)}
    compiled = [
        (number, [(place[name], value) for name, value in rule.update.items()]) for number, rule in enumerate(rules)
    ]
    # Rules that test the same fields share one lookup.
    tables: dict[tuple[str, ...], dict[Any, list[_Step]]] = {}
    for rule, step in zip(rules, compiled, strict=True):
        wanted = itemgetter(*rule.when)(rule.when) if rule.when else True
        tables.setdefault(tuple(rule.when), {}).setdefault(wanted, []).append(step)
    lookups: list[tuple[Callable[[State], Any], Callable[..., Any]]] = [
        (itemgetter(*map(place.__getitem__, names)) if names else bool, table.get) for names, table in tables.items()
    ]
    start = tuple(initial.values())
    space, queue, keys = Space({start: None}, [], True), [start], {key(start)} if key else set()
    for state in queue:
        enabled: list[_Step] = []
        for pick, steps_for in lookups:
            enabled += steps_for(pick(state), ())
        enabled.sort()
        if rank and enabled:
            lowest = min(rank[number] for number, _ in enabled)
            enabled = [step for step in enabled if rank[step[0]] == lowest]
        for number, updates in enabled:
            if (after := _applied(state, updates)) is None:
                space.overflowing.append(state)
                continue
            after = settle(after) if settle else after
            if after not in space.parents and not (key and key(after) in keys):
                space.parents[after] = (state, number)
                queue.append(after)
                if key:
                    keys.add(key(after))
        if len(queue) > cap:
            return space._replace(is_whole=False)
    return space


def _applied(state: State, updates: list[tuple[int, Any]]) -> State | None:
    after = list(state)
    for field, value in updates:
        if type(value) is not dict:
            after[field] = value
        elif type(state[field]) is int:
            after[field] += value.get("incr", 0) - value.get("decr", 0)
            if abs(after[field]) > BOUND:
                return None
    return tuple(after)


def telling_goal(sketch: Sketch, space: Space, rivals: Iterable[Space], violated: bool, widest: int) -> Values | None:
    """The goal on which most rivals are wrong. A rival is what a broken checker might take the reachable states for."""
    stream, fields, rivals = sketch.stream, list(sketch.initial), list(rivals)
    best: tuple[int, Values | None] = (0, None)
    for _ in range(_GOAL_DRAWS):
        watched = sorted(stream.sample(range(len(fields)), stream.between(1, widest)))
        view = itemgetter(*watched, watched[0])  # a tuple, even of one field
        truth, *beliefs = (dict.fromkeys(map(view, each.parents)) for each in (space, *rivals))
        candidates = truth if violated else {seen: None for each in beliefs for seen in each if seen not in truth}
        for seen in candidates:
            wrong = sum((seen in each) != violated for each in beliefs)
            if wrong > best[0]:
                best = (wrong, {fields[field]: value for field, value in zip(watched, seen, strict=False)})
    return best[1]
