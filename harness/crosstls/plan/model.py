"""What a plan may say. docs/plans.md is the reference."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from crosstls.errors import CrosstlsError
from crosstls.link import LinkProfile
from crosstls.results.cell import (
    DEFAULT_DEPTH,
    DEFAULT_STACK,
    ClientKind,
    Compression,
    Milestone,
    ServerKind,
)
from crosstls.unit import Sampling, Stack
from crosstls.values import Axis, Bytes, Choice, Count, Links, Names

PAPER_DELAYS_MS = (0, 2, 20, 120)
MAX_CELLS = 20_000
MAX_DEPTH = 10
MAX_NAME = 100
MAX_SWEEPS = 1000

# These become keys and values of an openssl.cnf.
Word = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_-]{0,63}$")]
Setting = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]{0,4096}$")]


class PlanError(CrosstlsError):
    """Names the plan, the key and the fix."""

    def __init__(self, origin: str, key: str, message: str) -> None:
        super().__init__(": ".join(filter(None, [origin, key, message])))


def too_many_cells(origin: str, count: int) -> PlanError:
    message = f"has {count:,} cells or more, and the limit is {MAX_CELLS:,}; shorten a list"
    return PlanError(origin, "", message)


class Sweep(BaseModel):
    """Lists of values. Every combination of them is a cell."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    algorithms: Names = ()
    ca: Names = ()
    leaf: Names = ()
    links: Links = tuple(LinkProfile(delay_ms=delay) for delay in PAPER_DELAYS_MS)
    groups: Names = ("MLKEM512",)
    depth: Axis[Annotated[Count, Field(ge=2, le=MAX_DEPTH)]] = (DEFAULT_DEPTH,)
    send_intermediates: Axis[bool] = (True,)
    compression: Axis[Choice[Compression]] = ("none",)
    mutual: Axis[bool] = (False,)
    resumption: Axis[bool] = (False,)
    padding: Axis[Annotated[Bytes, Field(ge=0, le=8_000_000)]] = (0,)
    clients: Axis[Annotated[Count, Field(ge=1, le=256)]] = (1,)
    probe: Choice[ClientKind] = "probe"
    server: Axis[Choice[ServerKind]] = ()
    until: Axis[Choice[Milestone]] = ()

    @property
    def servers(self) -> tuple[ServerKind, ...]:
        return self.server or (("s_server",) if self.probe == "s_time" else ("probe",))

    @property
    def milestones(self) -> tuple[Milestone, ...]:
        """Mutual TLS must wait for a reply, so by default the cells beside it do too."""
        return self.until or (("first-byte",) if any(self.mutual) else ("handshake",))


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    format: Annotated[Count, Field(ge=1, le=1)] = 1
    name: Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME)]
    description: str = ""
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    baseline: str | None = None
    sampling: Sampling = Sampling()
    stacks: dict[Word, dict[Word, dict[Word, Setting]]] = Field(
        default={DEFAULT_STACK: Stack().providers}, min_length=1, max_length=16
    )
    sweeps: tuple[Sweep, ...] = Field(min_length=1)
    origin: str = Field(default="", exclude=True)
    """How messages name the plan."""
    options: dict[str, str] = Field(default={}, exclude=True)
    """The command-line option that replaced each key, for messages."""

    def provider_stacks(self) -> dict[str, Stack]:
        return {name: Stack(providers=providers) for name, providers in self.stacks.items()}

    def error(self, key: str, message: object) -> PlanError:
        if key in self.options:
            return PlanError("", self.options[key], str(message))
        return PlanError(self.origin, key, str(message))
