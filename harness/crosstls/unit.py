"""The unit of work: cells that are compared, and so take turns on one link of one host."""

from collections.abc import Callable, Sequence
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field

from crosstls.link.profile import LinkProfile
from crosstls.results import Batch, Cell, CellResult
from crosstls.values import Count, Seconds


class Sampling(BaseModel):
    """How long each cell is measured: for `seconds`, and for `min_handshakes` at least."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seconds: Seconds = Field(default=2, gt=0, le=86_400)
    batches: Count = Field(default=8, ge=1, le=1000)
    min_handshakes: Count = Field(default=8, ge=1, le=1_000_000)
    warmup: Count = Field(default=1, ge=0, le=1000)
    timeout: Seconds = Field(default=30, ge=0.01, le=3600)
    """Seconds that a peer may stay silent."""

    def turns(self, cell: Cell) -> int:
        """How many batches `cell` gets. s_time counts whole seconds, so its turns are longer."""
        if cell.probe == "s_time":
            return max(1, min(self.batches, int(self.seconds // 2)))
        if not cell.link.rtt_ms:
            return self.batches
        # A turn holds a handshake, of two round trips at least; a long link has time for fewer.
        fitting = int(1000 * self.seconds / (2 * cell.link.rtt_ms))
        return min(self.batches, max(fitting, self.min_handshakes, 2))


class Stack(BaseModel):
    """Providers to load beside OpenSSL's default one: the settings of each, by name.

    As in openssl.cnf, the setting `module` is the path of one that is not built with crosstls.
    """

    model_config = ConfigDict(frozen=True)

    providers: dict[str, dict[str, str]] = {"cross": {}}


class Unit(BaseModel):
    """All that a host needs to measure some cells. It travels as JSON or by pickle."""

    model_config = ConfigDict(frozen=True)

    cells: tuple[Cell, ...] = Field(min_length=1)
    sampling: Sampling
    stacks: dict[str, Stack]
    schemes: dict[str, str] = {}
    """The TLS signature scheme that each cell must negotiate, by cell id."""
    seed: int
    testbed: str = "auto"
    earlier: dict[str, tuple[Batch, ...]] = {}
    """The batches that an interrupted run left, by cell id."""

    @property
    def link(self) -> LinkProfile:
        return self.cells[0].link


class Observer:
    """Hears of a measurement while it goes on. This one ignores it."""

    def status(self, text: str) -> None:
        """Say what is being done now."""

    def batch(self, so_far: CellResult) -> None:
        """Note that a cell has one more batch."""


class Executor(Protocol):
    """Measures units somewhere, and calls `keep` once for each cell, on the caller's thread."""

    def __call__(
        self, units: Sequence[Unit], observer: Observer, keep: Callable[[CellResult], None]
    ) -> None: ...
