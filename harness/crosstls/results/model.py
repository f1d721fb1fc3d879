"""What a run stores: observations only. The report derives every statistic from them."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, FailFast, Field, model_validator

from crosstls.results.capture import Capture
from crosstls.results.cell import Cell

FORMAT = 1

Status = Literal["ok", "failed", "skipped"]


Amount = Annotated[int, Field(ge=0, lt=2**53)]
Column = Annotated[tuple[Amount, ...], FailFast()]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Algorithm(Record):
    """Facts about a signature algorithm, or a plan's own group. None means unknown."""

    name: str
    family: str
    category: int | None = None
    """The NIST security category, or 0 for a classical algorithm."""
    paper_label: str | None = None
    provider: str | None = None
    public_key_bytes: Amount | None = None
    signature_bytes: Amount | None = None
    """The most that a signature takes."""
    signs_handshakes: bool | None = None
    """False for an algorithm that can only be a CA."""
    plugin: Literal["made-up", "library"] | None = None
    """A plan's own scheme: sizes and times alone, or a shared library."""


class Host(Record):
    """The machine that ran the client."""

    name: str
    cpu: str
    cores: int = Field(ge=1, le=1 << 20)
    system: str
    """The kernel's name and release, and the architecture."""
    cpu_id: str | None = None
    """Family, model, stepping and cache. A virtual machine's `cpu` may name only the brand."""


class Software(Record):
    crosstls: str
    openssl: str
    providers: dict[str, str]
    """The version and build information of each loaded provider."""
    backend: str | None = None
    """The code that serves CROSS, as the provider reports it."""
    build: str
    """A digest of the probe, the libraries and the provider modules."""
    server: str | None = None
    """The version of a server that is not ours, such as nginx."""


class Emulation(Record):
    """What the delay line did during a batch, in both directions."""

    frames: Amount
    lost: Amount
    """On purpose, as the link asks."""
    dropped: Amount
    """For want of time or room."""
    late_mean_us: float = Field(ge=0)
    late_max_us: float = Field(ge=0)
    behind_us: float = Field(ge=0)
    """The time in which some frame was overdue."""
    cpu_us: Amount = 0


class Load(Record):
    """What else used the client's cores during a batch."""

    elapsed_us: Amount
    foreign_us: Amount
    """The CPU time of other programs."""
    steal_us: Amount
    """The time that the hypervisor gave to other machines."""


class Batch(Record):
    """One turn of one cell. The columns have an entry for each handshake.

    s_time only counts, so its columns are empty.
    """

    handshakes: Amount
    wall_us: Amount
    """The time that a rate is computed over: the sum of `cycle_us` over the number of clients."""
    client_cpu_us: Amount | None = None
    server_cpu_us: Amount | None = None
    """CPU times are totals for the batch. A remote server's is unknown."""
    duration_us: Column = ()
    """From the start of the connection to the cell's `until`."""
    connect_us: Column = ()
    bytes_sent: Column = ()
    bytes_received: Column = ()
    """Bytes are those of TLS records, without TCP and IP headers."""
    cycle_us: Column = ()
    """From the start of a handshake until its client is ready for the next."""
    retransmissions: Column = ()
    """The client's own."""
    made: Amount | None = None
    """All handshakes, with the uncounted ones that keep concurrent clients at full load."""
    failures: Amount = 0
    """QUIC connections that broke. They are in no column."""
    pilot: bool = False
    """It only served to choose how long to sample, and is in no estimate."""
    load: Load | None = None
    emulation: Emulation | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for name, column in self:
            if isinstance(column, tuple) and len(column) not in (0, self.handshakes):
                raise ValueError(f"{name} has {len(column)} entries, not {self.handshakes}")
        if (self.handshakes and not self.wall_us) or 0 in self.duration_us or 0 in self.cycle_us:
            raise ValueError("a handshake cannot take no time")
        return self


class CellResult(Record):
    """A cell's outcome. Only a cell that is "ok" has batches."""

    format: int = FORMAT
    cell: Cell
    status: Status
    reason: str = ""
    batches: Annotated[tuple[Batch, ...], FailFast()] = ()
    rtt_ms: float | None = Field(default=None, ge=0, le=1e9)
    emulator: str | None = None
    """What shaped the link: "netem", "delayline", or "none" for a real network."""
    testbed: str | None = None
    offload: bool = False
    """The testbed left segmentation offload on. Without it a socket takes only 21 segments at
    first, and a reply can wait a round trip that it would not on a real server."""
    kept_awake: bool = False
    """The cores were kept from halting."""
    site: str | None = None
    """Where the client was, in a run against a remote server."""
    host: Host | None = None
    software: Software | None = None
    negotiated: dict[str, Any] = {}
    """What the handshakes agreed on, as the client saw it."""
    signed_by: str | None = None
    verified_by: tuple[str, ...] = ()
    """The providers that did the work: at the server, and for each key from root to leaf."""
    capture: Capture | None = None

    @property
    def is_emulated(self) -> bool:
        """It was measured on a testbed of ours, and not over a real network."""
        return self.testbed not in (None, "remote")

    @property
    def lacks_offload(self) -> bool:
        return self.is_emulated and not self.offload


class Run(Record):
    """What is known before the first handshake."""

    format: int = FORMAT
    name: str
    description: str = ""
    started: datetime
    command: tuple[str, ...]
    seed: int
    plan: dict[str, Any]
    """The plan, with the command line's options applied."""
    baseline: str | None = None
    """The algorithm that the plan asks figures to normalize to."""
    host: Host
    software: Software
    algorithms: dict[str, Algorithm]
    """Every algorithm that a cell names, the unavailable ones too, and the plan's own groups."""
    cells: Annotated[tuple[Cell, ...], FailFast()]
    """In the plan's order."""
