"""The quantiles of a mix of visits."""

import numpy as np
import pytest

from crosstls.predict.population import times_of


def test_quantiles_are_those_of_all_visits_and_no_average_of_each_kinds():
    fast, slow = np.linspace(10, 20, 101), np.linspace(300, 400, 4001)
    times = times_of([(fast, 0.8), (slow, 0.2)])
    assert times.median.value == pytest.approx(16.25, abs=0.1)
    assert times.p95.value == pytest.approx(375, abs=0.1)


def test_a_median_between_two_kinds_has_an_interval_over_the_gap():
    median = times_of([(np.full(21, 10.0), 0.5), (np.full(21, 300.0), 0.5)]).median
    assert (median.low, median.high) == pytest.approx((10, 300))


def test_connections_that_never_end_leave_the_interval_finite():
    assert times_of([(np.array([5.0] * 97 + [np.inf] * 3), 1)]).p95.high == 5


def test_the_intervals_cover_the_truth():
    random = np.random.default_rng(1)
    # Exponential times: the p95 solves 0.7 exp(-t) + 0.3 exp(-t / 2) = 0.05, a quadratic.
    truth = -2 * np.log((-0.3 + np.sqrt(0.09 + 4 * 0.7 * 0.05)) / 1.4)
    tails = [
        times_of([(random.exponential(1, 400), 0.7), (random.exponential(2, 400), 0.3)]).p95
        for _ in range(200)
    ]
    assert np.mean([each.low <= truth <= each.high for each in tails]) >= 0.95
    assert np.median([each.high / each.low for each in tails]) < 1.5
