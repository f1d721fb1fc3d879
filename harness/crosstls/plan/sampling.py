"""How a plan's cells are measured: for how long, and with which providers."""

from pydantic import BaseModel, ConfigDict, Field

from crosstls.base.quantities import Count, Percent, Seconds
from crosstls.results import Cell

OUR_PROVIDER = "cross"
_MAIN_TURNS = 24


class Sampling(BaseModel):
    """How long each cell is measured: for `seconds`, and for `min_handshakes` at least."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seconds: Seconds = Field(default=2, gt=0, le=86_400)
    batches: Count = Field(default=8, ge=1, le=1000)
    min_handshakes: Count = Field(default=8, ge=1, le=1_000_000)
    warmup: Count = Field(default=1, ge=0, le=1000)
    timeout: Seconds = Field(default=30, ge=0.01, le=3600)
    """Seconds that a peer may stay silent."""
    precision: Percent | None = Field(default=None, ge=0.01, le=100)
    """The wanted margin of each rate. With it, the sampling above is only a pilot."""
    budget: Seconds = Field(default=60, gt=0, le=86_400)
    """The most time that a cell gets after its pilot."""
    overlap: bool = False
    """On a long link, measure two cells at a time if they do little but wait."""

    def turns(self, cell: Cell) -> int:
        """How many batches `cell` gets. s_time counts whole seconds, so its turns are longer."""
        if cell.probe == "s_time":
            return max(1, min(self.batches, int(self.seconds // 2)))
        if not cell.link.rtt_ms:
            return self.batches
        # A turn holds a handshake, of two round trips at least; a long link has time for fewer.
        fitting = int(1000 * self.seconds / (2 * cell.link.rtt_ms))
        return min(self.batches, max(fitting, self.min_handshakes, 2))

    def main_turns(self, cell: Cell) -> int:
        """How many more follow the pilot. Many, since the interval rests on their number too."""
        if self.precision is None:
            return 0
        shortest_s = 2 if cell.probe == "s_time" else 4 * cell.link.rtt_ms / 1000
        most = max(_MAIN_TURNS, self.batches)
        return max(2, min(most, int(self.budget / shortest_s))) if shortest_s else most

    def all_turns(self, cell: Cell) -> int:
        return self.turns(cell) + self.main_turns(cell)


class Stack(BaseModel):
    """Providers to load beside OpenSSL's default one: the settings of each, by name.

    As in openssl.cnf, the setting `module` is the path of one that is not built with crosstls.
    """

    model_config = ConfigDict(frozen=True)

    providers: dict[str, dict[str, str]] = {OUR_PROVIDER: {}}

    def accelerated(self, value: str, *, always: bool = False) -> "Stack":
        """With our provider's setting `accelerate`. Its own stays, unless `always`.

        A module named by its path may be of a release that refuses the setting, and gets none.
        """
        setting = {"accelerate": value}
        ours = {
            name: own | setting if always else setting | own
            for name, own in self.providers.items()
            if own.get("identity", name) == OUR_PROVIDER and "module" not in own
        }
        return Stack(providers=self.providers | ours)
