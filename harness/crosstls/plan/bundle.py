"""The file that tells a client how to reach and verify a server. It holds no secret."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints, ValidationError

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import read_bytes, write_file
from crosstls.plan.sampling import Sampling
from crosstls.plan.schemes import Schemes
from crosstls.results import Algorithm, Cell, Host, Software
from crosstls.results.model import Record

FORMAT = 1
MAX_BYTES = 1 << 28

_LABEL = "(CERTIFICATE|PUBLIC KEY|IMITATED MTC LANDMARK)"
_CERTIFICATES = rf"^(-----BEGIN {_LABEL}-----[A-Za-z0-9+/=\s]+-----END {_LABEL}-----\s*)+$"


class Service(Record):
    """A cell that is being served."""

    cell: Cell
    port: int = Field(ge=1, le=65_535)
    scheme: str | None
    """The TLS signature scheme that the server must pick."""
    trust: Annotated[str, StringConstraints(pattern=_CERTIFICATES)]
    """The root in PEM, and the intermediates too if the server leaves them out.

    A profile adds the keys of its logs or cosigners, the raw key, or the landmark.
    """
    host_name: Annotated[str, StringConstraints(pattern=r"^[ -~]{1,255}$")] | None = None
    """The name to verify, where the chain is a copy of the user's."""


class Omission(Record):
    """A cell of the plan that is not being served."""

    cell: Cell
    reason: str


class Bundle(Record):
    """It names no provider module: a file from elsewhere must not choose code to load."""

    bundle_format: int = FORMAT
    address: str = Field(min_length=1)
    name: str
    description: str
    baseline: str | None
    sampling: Sampling
    host: Host
    software: Software
    algorithms: dict[str, Algorithm]
    schemes: Schemes = Field(default={})
    """The plan's own, in its order. A library's file name is here for messages, never to load."""
    services: tuple[Service, ...] = Field(min_length=1)
    omissions: tuple[Omission, ...]


def read_bundle(path: Path) -> Bundle:
    fields = _fields(path)
    if (version := fields["bundle_format"]) != FORMAT:
        raise CrosstlsError(
            f"{path} has format {version}, and this release reads up to {FORMAT}: upgrade crosstls"
        )
    try:
        return Bundle.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        fault = "not PEM certificates" if key.endswith(".trust") else first["msg"]
        raise CrosstlsError(f"{path} is damaged: {key}: {fault}; copy it again") from None


def require_replaceable(path: Path) -> None:
    """A bundle dies with its server's keys and may be replaced. No other file may."""
    if not path.parent.is_dir():
        raise CrosstlsError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists():
        try:
            _fields(path)
        except CrosstlsError:
            raise CrosstlsError(f"{path} exists and is no bundle; name another file") from None


def write_bundle(path: Path, bundle: Bundle) -> None:
    """A client that waits for `path` sees all of it or nothing."""
    write_file(path, bundle.model_dump_json(indent=1).encode() + b"\n")


def _fields(path: Path) -> dict[str, object]:
    origin = "`crosstls serve` writes one"
    try:
        fields = json.loads(read_bytes(path, MAX_BYTES >> 20, "a bundle"))
    except (ValueError, RecursionError) as error:
        raise CrosstlsError(f"{path} is no bundle, or is cut short ({error}); {origin}") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("bundle_format"), int):
        raise CrosstlsError(f"{path} is no bundle; {origin}")
    return fields
