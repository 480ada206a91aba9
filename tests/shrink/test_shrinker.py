from functools import cache, partial
from statistics import median

import pytest

import specforge_action as api
from specforge_action.kinds.machine.search.settle import settle
from specforge_action.scoring.outcomes import judge
from specforge_action.shrink.failures import failure_of
from specforge_action.shrink.shrinker import Budget, Shrinker
from specforge_action.submission.answer import read_answer
from specforge_action.suites.audit.broken.search import Search
from specforge_action.suites.audit.broken.solver import BrokenSolver
from specforge_action.suites.audit.catalogue import CATALOGUE, CORRECT

BUGS = {solver.bug: solver for solver in CATALOGUE}


@cache
def tasks(suite="corners-v1", difficulty="easy", n=300):
    return [task.frozen() for task in api.generate(n, seed=7, suite=suite, difficulty=difficulty)]


def judged(solver, task):
    return judge(task, read_answer(solver.answer(task.model)), False)


def shrink(failed, ask, calls=1000, ask_base=None):
    shrinker = Shrinker(failed, ask, Budget(600, calls), ask_base)
    list(shrinker.steps())
    return shrinker


def test_every_result_is_small_rightly_labelled_and_fails_alike():
    results = []
    for solver in CATALOGUE:
        ask = partial(judged, solver)
        if failed := next(
            (each for each in map(ask, tasks()) if each.answer.violated is not None and not each.credited), None
        ):
            results.append(shrinker := shrink(failed, ask))
            small = shrinker.best.task
            assert failure_of(ask(small)) == failure_of(failed), solver.bug
            assert settle(small.model).violated is small.key.violated or failed.task.shape == "blocked_step", solver.bug
            assert (shrinker.is_finished, shrinker.is_flaky) == (True, False), solver.bug
    assert len(results) > 85
    assert median(len(each.best.task.model.rules) for each in results) <= 3
    assert median(each.calls for each in results) <= 150


@pytest.mark.parametrize("violated", [True, False])
def test_a_task_too_large_to_search(violated):
    task = next(task for task in tasks("fresh-v1", "extreme", 2) if task.key.violated == violated)

    def ask(task):
        return judge(task, read_answer({"violated": not violated, "trace": []}), False)

    small = shrink(ask(task), ask).best.task
    assert (len(small.model.rules), settle(small.model).violated) == (1, violated)


def test_where_the_size_is_the_bug_the_size_stays():
    ask = partial(judged, BrokenSolver("", "", engine=Search(max_states=100)))
    needle = next(task for task in tasks(difficulty="medium") if task.shape == "needle" and task.key.states < 400)
    small = shrink(ask(needle), ask).best.task
    assert 100 <= small.key.states < needle.key.states
    assert len(small.model.rules) < len(needle.model.rules)


def test_a_regression_stays_one_that_the_base_gets_right():
    ask_base = partial(judged, BUGS["skips the first rule"])
    ask = partial(judged, BrokenSolver("", "", lambda machine: setattr(machine, "rules", ())))
    failed = next(each for each in map(ask, tasks()) if not each.credited and ask_base(each.task).credited)
    assert ask_base(shrink(failed, ask, ask_base=ask_base).best.task).credited
    assert not ask_base(shrink(failed, ask).best.task).credited


def test_a_flaky_solver_and_a_spent_budget():
    ask = partial(judged, BUGS["ignores decr"])
    failed = next(each for each in map(ask, tasks()) if not each.credited)
    flaky = shrink(failed, partial(judged, CORRECT))
    assert (flaky.is_flaky, flaky.best) == (True, failed)
    hurried = shrink(failed, ask, calls=3)
    assert (hurried.calls, hurried.is_finished, hurried.best.credited) == (3, False, False)
