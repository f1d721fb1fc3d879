"""The unit of work: cells that are compared, and so take turns on one link of one host."""

from collections.abc import Callable, Sequence

from pydantic import BaseModel, ConfigDict, Field

from crosstls.measure.outlines import Outline
from crosstls.plan.sampling import Sampling, Stack
from crosstls.results import Batch, Cell, CellResult
from crosstls.results.link import LinkProfile


class Unit(BaseModel):
    """All that a host needs to measure some cells. It travels as JSON or by pickle."""

    model_config = ConfigDict(frozen=True)

    cells: tuple[Cell, ...] = Field(min_length=1)
    sampling: Sampling
    stacks: dict[str, Stack]
    schemes: dict[str, str] = {}
    """The TLS signature scheme that each cell must negotiate, by cell id."""
    outlines: dict[str, Outline] = {}
    """The user's chains that cells copy, by their value of `certificates`."""
    seed: int
    testbed: str = "auto"
    capture: bool = False
    overlapping: bool = False
    """Its cells do little but wait, so one host may measure two at a time."""
    earlier: dict[str, tuple[Batch, ...]] = {}
    """The batches that an interrupted run left, by cell id."""

    @property
    def link(self) -> LinkProfile:
        return self.cells[0].link

    def failed(self, reason: str) -> list[CellResult]:
        return [CellResult(cell=cell, status="failed", reason=reason) for cell in self.cells]


class Observer:
    """Hears of a measurement while it goes on. This one ignores it."""

    def status(self, text: str) -> None:
        """Say what is being done now."""

    def batch(self, so_far: CellResult) -> None:
        """Note that a cell has one more batch."""


Keep = Callable[[CellResult], None]
Executor = Callable[[Sequence[Unit], Observer, Keep], None]
"""Measures units somewhere, and keeps each cell's result once, on the caller's thread."""
