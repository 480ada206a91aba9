"""On made-up timings, so that nothing here depends on this machine."""

import random

import pytest
from scipy import stats

from specforge_action.scoring.speed import Timing, _student_99, estimate_slowdown


def timings(seed, search=1.0, start_up=1.0, large=30, noise=0.15):
    rng = random.Random(seed)
    work = [0.0] * 270 + [rng.uniform(0.02, 0.2) for _ in range(large)]
    return [
        Timing(
            str(number),
            *((0.02 * a + each * b) * rng.lognormvariate(0, noise) for a, b in ((1, 1), (start_up, search))),
            not each,
        )
        for number, each in enumerate(work)
    ]


@pytest.mark.parametrize("freedom", [4, 9, 30, 299])
def test_the_quantile_is_students(freedom):
    assert _student_99(freedom) == pytest.approx(stats.t.ppf(0.99, freedom), rel=0.01)


def test_the_bound_seldom_passes_the_truth():
    assert sum(estimate_slowdown(timings(seed, search=1.3)).lower_bound > 1.3 for seed in range(200)) <= 8
    assert max(estimate_slowdown(timings(seed, noise=0.5)).lower_bound for seed in range(200)) < 1.5


def test_a_slower_search_does_not_hide_behind_start_up():
    assert min(estimate_slowdown(timings(seed, search=2)).lower_bound for seed in range(50)) > 1.5


def test_a_slower_start_up_counts_too():
    found = estimate_slowdown(timings(0, start_up=3))
    assert (found.measure, found.lower_bound > 2) == ("whole runs", True)


def test_one_task_decides_nothing():
    assert estimate_slowdown([*timings(0), Timing("slow", 0.1, 100, False)]).lower_bound < 1.5
    assert estimate_slowdown([Timing(str(number), 1, 100, False) for number in range(4)]) is None


def test_one_disturbed_run_hides_no_slowdown():
    timings = [Timing(str(at), 1, 2 + at / 100, False) for at in range(19)] + [Timing("disturbed", 30, 2, False)]
    assert 1.9 < estimate_slowdown(timings).lower_bound < 2.1
