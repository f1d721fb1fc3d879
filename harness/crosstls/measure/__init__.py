"""Make handshakes, and return observations. Statistics come later, in the report."""

from crosstls.measure.local import measure, measure_here

__all__ = ["measure", "measure_here"]
