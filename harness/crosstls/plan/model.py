"""What a plan may say. docs/plans.md is the reference."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, create_model

from crosstls.base.errors import CrosstlsError
from crosstls.base.quantities import Count
from crosstls.plan.sampling import Sampling, Stack
from crosstls.plan.schemes import Schemes
from crosstls.plan.shares import Shares
from crosstls.plan.values import Axis, Chains, Links, Names
from crosstls.results.cell import AXES, DEFAULT_DEPTH, DEFAULT_STACK, Cell
from crosstls.results.link import LinkProfile

PAPER_DELAYS_MS = (0, 2, 20, 120)
MAX_CELLS = 20_000
MAX_DEPTH = 10
MAX_NAME = 100
MAX_SWEEPS = 1000
SWEPT_AXES = {name: axis for name, axis in AXES.items() if axis.help}

# These become keys and values of an openssl.cnf.
Word = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_-]{0,63}$")]
Setting = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]{0,4096}$")]


class PlanError(CrosstlsError):
    """Names the plan, the key and the fix."""

    def __init__(self, origin: str, key: str, message: str) -> None:
        parts = (origin, _cut(key, 100), _cut(message, 300))
        super().__init__(": ".join(filter(None, parts)))


def _cut(text: str, most: int) -> str:
    """Both quote the plan, which may have anything in it. A message stays one short line."""
    line = " ".join(text.splitlines())
    return line if len(line) <= most else f"{line[: most // 2]}...{line[-most // 2 :]}"


def too_many_cells(origin: str, count: int) -> PlanError:
    message = f"has {count:,} cells or more, and the limit is {MAX_CELLS:,}; shorten a list"
    return PlanError(origin, "", message)


class _Chains(BaseModel):
    """A sweep has these lists, and one for each axis. Every combination of them is a cell."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    algorithms: Chains = ()
    ca: Chains = ()
    leaf: Chains = ()
    links: Links = tuple(LinkProfile(delay_ms=delay) for delay in PAPER_DELAYS_MS)
    depth: Axis[Annotated[Count, Field(ge=2, le=MAX_DEPTH)]] = (DEFAULT_DEPTH,)

    def values(self, name: str) -> tuple[Any, ...]:
        """The values that this sweep gives to the cell's field `name`."""
        axis = SWEPT_AXES[name]
        given = getattr(self, axis.key)
        return (given,) if axis.single else given or (axis.implied and axis.implied(self),)


def _key_of(name: str) -> tuple[Any, Any]:
    """The type and the default of an axis in a sweep."""
    axis, value = SWEPT_AXES[name], Cell.model_fields[name].rebuild_annotation()
    if axis.single:
        return value, axis.default
    values = Names if name == "group" else operator.getitem(cast(Any, Axis), value)
    return values, () if axis.implied else (axis.default,)


if TYPE_CHECKING:
    Sweep = _Chains
else:
    _keys = {axis.key: _key_of(name) for name, axis in SWEPT_AXES.items()}
    Sweep = create_model("Sweep", __base__=_Chains, __module__=__name__, **_keys)


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    format: Annotated[Count, Field(ge=1, le=1)] = 1
    name: Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME)]
    description: str = ""
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    baseline: str | None = None
    capture: bool = False
    accelerate: Literal["all", "none"] | None = None
    """Whether our provider stands in for OpenSSL's own standards, in a stack that does not say."""
    sampling: Sampling = Sampling()
    stacks: dict[Word, dict[Word, dict[Word, Setting]]] = Field(
        default={DEFAULT_STACK: Stack().providers}, min_length=1, max_length=16
    )
    schemes: Schemes = {}
    sweeps: tuple[Sweep, ...] = Field(min_length=1)
    shares: Shares = Field(default=Shares(), exclude=True)
    """They weigh the cells' results, and change nothing in how a cell is measured."""
    chain_files: dict[str, str] = Field(default={}, exclude=True, repr=False)
    """The certificates in each file that the axis `certificates` names."""
    origin: str = Field(default="", exclude=True)
    """How messages name the plan."""
    options: dict[str, str] = Field(default={}, exclude=True)
    """The command-line option that replaced each key, for messages."""

    def provider_stacks(self) -> dict[str, Stack]:
        stacks = {name: Stack(providers=providers) for name, providers in self.stacks.items()}
        if self.accelerate is None:
            return stacks
        return {name: stack.accelerated(self.accelerate) for name, stack in stacks.items()}

    def error(self, key: str, message: object) -> PlanError:
        if key in self.options:
            return PlanError("", self.options[key], str(message))
        return PlanError(self.origin, key, str(message))

    @contextmanager
    def reading(self, key: str) -> Iterator[None]:
        """An error within is blamed on `key`."""
        try:
            yield
        except CrosstlsError as error:
            raise self.error(key, error) from None
