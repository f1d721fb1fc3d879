import csv

import numpy as np
import pytest

from crosstls import stats as statistics
from crosstls.stats import Estimate


def drifting_batches(rng, count, size=30):
    """Times whose true median is 10, from a machine whose speed changes between batches."""
    return [10 * np.exp(rng.normal(0, 0.1) + rng.normal(0, 0.02, size)) for _ in range(count)]


def test_the_rate_weighs_batches_by_their_time():
    assert statistics.rate([10, 10], [1, 3]).value == 5


def test_quantiles_are_those_of_all_samples_together():
    batches = [np.arange(1.0, 11), np.arange(11.0, 102)]
    found = statistics.quantiles(batches, (0.5, 0.95, 0.99))
    assert [each.value for each in found] == [51, 96, 100]


def test_one_batch_gives_a_finite_value_and_no_interval():
    (median,) = statistics.quantiles([np.array([900.0])], (0.5,))
    assert median == Estimate(900.0, None)
    assert statistics.rate([1], [0.9]).margin is None


@pytest.mark.parametrize("count", [2, 3, 10])
def test_intervals_cover_the_truth_even_with_few_drifting_batches(count):
    rng = np.random.default_rng(count)
    rates, medians = [], []
    for _ in range(200):
        batches = drifting_batches(rng, count)
        rates.append(statistics.rate([30] * count, [each.sum() / 1000 for each in batches]))
        medians += statistics.quantiles(batches, (0.5,))
    assert 0.9 <= np.mean([each.low <= 99.5 <= each.high for each in rates]) <= 0.99
    assert 0.88 <= np.mean([each.low <= 10 <= each.high for each in medians]) <= 0.99


def test_quantile_intervals_match_a_plain_bootstrap():
    rng = np.random.default_rng(1)
    batches = drifting_batches(rng, 12, size=500)
    resamples = (rng.integers(0, 12, 12) for _ in range(1000))
    plain = [np.quantile(np.concatenate([batches[i] for i in each]), 0.95) for each in resamples]
    student = 2.201
    expected = student * np.log(plain).std() * np.sqrt(12 / 11)
    (found,) = statistics.quantiles(batches, (0.95,))
    assert found.log_margin == pytest.approx(expected, rel=0.12)


def test_a_ratio_carries_the_uncertainty_of_both_rates():
    baseline = Estimate(2, 0.04)
    assert Estimate(6, 0.03).relative_to(baseline) == Estimate(3, pytest.approx(0.05))
    assert Estimate(6).relative_to(baseline).margin is None
    assert baseline.relative_to(baseline) == Estimate(1)


def test_the_relative_deviation_is_the_one_that_the_paper_quotes(shared):
    with (shared / "paper/tls-loopback-i3.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["cat"] != "0"]
    found = [
        round(100 * statistics.relative_deviation([float(row[delay]) for row in rows]))
        for delay in ("0ms", "2ms", "20ms", "120ms")
    ]
    assert found == [74, 54, 52, 48]
