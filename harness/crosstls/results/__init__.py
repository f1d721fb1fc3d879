"""The stored form of a run: its model, and the reader."""

from crosstls.results.cell import Cell
from crosstls.results.model import Algorithm, Batch, CellResult, Host, Run, Software
from crosstls.results.reader import iter_results, load_run

__all__ = [
    "Algorithm",
    "Batch",
    "Cell",
    "CellResult",
    "Host",
    "Run",
    "Software",
    "iter_results",
    "load_run",
]
