"""On made-up times, so that nothing here depends on this machine."""

import random

import pytest

import specforge_action as api
from specforge_action.scoring.speed import slowdown_gate, total_time_notices
from specforge_action.sides.timing import measure_speed
from specforge_action.solvers.solver import Solved

LIMIT = 1.5


@pytest.fixture(scope="module")
def corners():
    tasks = [task.frozen() for task in api.generate(100, seed=1, suite="corners-v1")]
    return sorted(tasks, key=lambda task: (task.key.states or 10**6, len(task.model.rules)))


def measured(tasks, head_time, long=10, seed=0, first_time=None):
    """The last few tasks hold a search of 20 ms, after 2 ms of start-up. `head_time` is given each task's rank."""
    rng, rank = random.Random(seed), {task.id: len(tasks) - index for index, task in enumerate(tasks)}
    verdicts = {task.id: {"violated": task.key.violated} for task in tasks}

    def side(ids, time_of):
        times = [time_of(0.02 * (rank[each] <= long), rank[each]) * rng.lognormvariate(0, 0.05) for each in ids]
        return [Solved(each, verdicts[each], cpu_seconds=time) for each, time in zip(ids, times, strict=True)]

    def run(problems, _):
        return side([each.id for each in problems], head_time), side([each.id for each in problems], unchanged)

    head, base = ({each.id: each for each in side(list(rank), time)} for time in (first_time or head_time, unchanged))
    return measure_speed(tasks, head, base, run, LIMIT)


def unchanged(search, rank):
    return 0.002 + search


def test_a_blow_up_on_three_tasks_fails_and_names_them(corners):
    gate = slowdown_gate(measured(corners, lambda search, rank: 0.002 + search * (30 if rank <= 3 else 1), 30), LIMIT)
    assert not gate.passed
    assert gate.brief.endswith("times slower on 3 tasks")
    assert corners[-1].id in gate.message


@pytest.mark.parametrize("disturbed", [1, 100])
def test_a_slow_first_pass_is_cleared_by_running_again(disturbed, corners):
    speed = measured(
        corners, unchanged, first_time=lambda search, rank: 0.002 + search * (30 if rank <= disturbed else 1)
    )
    assert slowdown_gate(speed, LIMIT).passed


def test_a_slowdown_that_the_first_pass_understates_is_still_found(corners):
    speed = measured(corners, lambda search, _: 0.002 + 2 * search, first_time=lambda search, _: 0.002 + 1.35 * search)
    assert (speed.is_too_slow(LIMIT), len(speed.earlier)) == (True, 2)


@pytest.mark.parametrize(("added", "passes"), [(0.003, True), (0.03, False)])
def test_a_fixed_cost_has_a_floor(added, passes, corners):
    speed = measured(corners, lambda search, _: 0.002 + added + search)
    assert slowdown_gate(speed, LIMIT).passed == passes


def test_a_fixed_cost_hides_no_slower_search(corners):
    assert measured(corners, lambda search, _: 0.008 + 2 * search).is_too_slow(LIMIT)


@pytest.mark.parametrize("long", [1, 2, 4])
def test_a_shard_with_few_long_tasks_runs_them_several_times(long, corners):
    shard = corners[:30] + corners[-long:]
    assert measured(shard, lambda search, _: 0.002 + 3 * search, long).estimate.exceeds(LIMIT)
    assert not any(measured(shard, unchanged, long, seed).is_too_slow(LIMIT) for seed in range(20))


def test_a_total_far_past_the_limit_is_a_warning(corners):
    speed = measured(corners, unchanged)
    timings = [*speed.timings, speed.timings[-1]._replace(id="largest", base=10, head=40)]
    assert total_time_notices(speed, LIMIT) == []
    assert "most of all on largest" in total_time_notices(speed._replace(timings=timings), LIMIT)[0].message


@pytest.mark.parametrize(("slow_rank", "warnings"), [(100, 0), (50, 1)])
def test_only_the_first_tasks_may_be_slow_once_without_a_warning(slow_rank, warnings, corners):
    speed = measured(corners, unchanged, first_time=lambda search, rank: 0.002 + search + 9 * (rank == slow_rank))
    assert not speed.is_too_slow(LIMIT)
    assert len(total_time_notices(speed, LIMIT)) == warnings
