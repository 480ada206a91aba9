from functools import cache

import specforge_action as api
from specforge_action.kinds.program import model as m
from specforge_action.kinds.program.key import searched_key
from specforge_action.kinds.program.kind import PROGRAM
from specforge_action.kinds.program.posed import Posed
from specforge_action.task import Task

SMALL = m.Integer(0, 7)
x, y, c = m.Place("x"), m.Place("y"), m.Place("c")
# What SPIN 6.5.2 or Rumur 2022.08.20 gets wrong.
KNOWN_FAULTS = (
    "array-arguments,bare-masks,bare-polls,braces-in-blocks,conditional-arguments,dependent-stores,enum-arguments,"
    "exclusive-lengths,global-arguments,global-indexes,indirect-enums,nested-guards"
)


@cache
def generated(seed=1, difficulty="medium", n=60, skipped=""):
    return api.generate(n, seed=seed, difficulty=difficulty, suite="programs-v1", skip_features=skipped)


def op(symbol, *operands):
    return m.Operation(symbol, tuple(map(value, operands)))


def value(each):
    return m.Number(each) if isinstance(each, int) else each


def put(place, new):
    return m.Assign(place, value(new))


def wait(place, wanted):
    return m.Await(op("==", place, wanted))


def send(*values, is_sorted=False):
    return m.Send(c, tuple(map(value, values)), is_sorted)


def program(*bodies, capacity=None, **more):
    """With the globals x and y, and a channel c if it has a capacity."""
    processes = [
        each if isinstance(each, m.Process) else m.Process(f"P{at}", tuple(each)) for at, each in enumerate(bodies)
    ]
    channels = [] if capacity is None else [m.Variable("c", m.Channel(capacity, (SMALL,)))]
    return m.Program(tuple(processes), (m.Variable("x", SMALL), m.Variable("y", SMALL), *channels), **more)


def task_of(whole, task_id="t"):
    return Task(task_id, PROGRAM, Posed(whole), searched_key(whole, 10_000), "program", "custom")
