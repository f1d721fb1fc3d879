"""What a run stores: observations only. The report derives every statistic from them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from crosstls.results.cell import Cell

FORMAT = 1

Status = Literal["ok", "failed", "skipped"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Algorithm(Record):
    """Facts about a signature algorithm. None means unknown."""

    name: str
    family: str
    category: int | None = None
    """The NIST security category, or 0 for a classical algorithm."""
    paper_label: str | None = None
    provider: str | None = None
    public_key_bytes: int | None = None
    signature_bytes: int | None = None
    """The most that a signature takes."""
    signs_handshakes: bool | None = None
    """False for an algorithm that can only be a CA."""


class Host(Record):
    """The machine that ran the client."""

    name: str
    cpu: str
    cores: int
    system: str
    """The kernel's name and release, and the architecture."""


class Software(Record):
    crosstls: str
    openssl: str
    providers: dict[str, str]
    """The version and build information of each loaded provider."""
    backend: str | None = None
    """The code that serves CROSS, as the provider reports it."""
    build: str
    """A digest of the probe, the libraries and the provider modules."""


class Batch(Record):
    """One turn of one cell. The columns have an entry for each handshake.

    s_time only counts, so its columns are empty.
    """

    handshakes: int
    wall_us: int
    """The time that a rate is computed over. It leaves out the start of the processes."""
    client_cpu_us: int | None = None
    server_cpu_us: int | None = None
    """CPU times are totals for the batch. A remote server's is unknown."""
    duration_us: tuple[int, ...] = ()
    """From the start of the TCP connect to the cell's `until`."""
    connect_us: tuple[int, ...] = ()
    bytes_sent: tuple[int, ...] = ()
    bytes_received: tuple[int, ...] = ()
    """Bytes are those of TLS records, without TCP and IP headers."""


class CellResult(Record):
    """A cell's outcome. Only a cell that is "ok" has batches."""

    format: int = FORMAT
    cell: Cell
    status: Status
    reason: str = ""
    batches: tuple[Batch, ...] = ()
    rtt_ms: float | None = None
    emulator: str | None = None
    """What shaped the link: "netem", "delayline", or "none" for a real network."""
    testbed: str | None = None
    site: str | None = None
    """Where the client was, in a run against a remote server."""
    host: Host | None = None
    software: Software | None = None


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
    """Every algorithm that a cell names, the unavailable ones too."""
    cells: tuple[Cell, ...]
    """In the plan's order."""
