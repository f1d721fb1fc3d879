"""Estimates from samples, with 95% intervals. docs/reports.md explains and calibrates them."""

from crosstls.stats.bootstrap import RESAMPLES, rate
from crosstls.stats.estimate import Estimate, Floats, value_of
from crosstls.stats.ranks import quantiles
from crosstls.stats.rates import CellRate, cell_rate
from crosstls.stats.spread import relative_deviation, relative_deviation_range

__all__ = [
    "RESAMPLES",
    "CellRate",
    "Estimate",
    "Floats",
    "cell_rate",
    "quantiles",
    "rate",
    "relative_deviation",
    "relative_deviation_range",
    "value_of",
]
