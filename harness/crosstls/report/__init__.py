"""Statistics, tables, figures and the report page: a function of result files alone."""

from crosstls.report.terminal import print_summary
from crosstls.report.writer import Report, write_report

__all__ = ["Report", "print_summary", "write_report"]
