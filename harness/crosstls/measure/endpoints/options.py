"""The command-line options that client and server share."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from crosstls.measure.endpoints import profiles
from crosstls.measure.endpoints.side import Side, put_text, quoted
from crosstls.results import Cell

# Stock OpenSSL does not know the command, and without diagnostics passes over it.
_LONG_CHAINS = """\
.include {base}
[default]
config_diagnostics = 0
[init]
ssl_conf = ssl
[ssl]
system_default = tls
[tls]
MaxCertList = 16777215
"""


def with_long_chains(side: Side) -> Side:
    """For s_time and nginx: accept any chain that TLS can carry, as the probe does by itself."""
    base = side.environment["OPENSSL_CONF"]
    config = put_text(side.host, "long-chains.cnf", _LONG_CHAINS.format(base=quoted(base)))
    return replace(side, environment={**side.environment, "OPENSSL_CONF": str(config)})


def endpoint(address: str, port: int) -> str:
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


def socket_options(address: str, port: int, timeout: float) -> list[str]:
    return [f"--address={address}", f"--port={port}", f"--timeout={timeout:g}"]


def tls_options(cell: Cell, files: Mapping[str, PurePosixPath]) -> list[str]:
    return [
        *(f"--{role}={path}" for role, path in files.items()),
        f"--group={cell.group}",
        f"--compression={cell.compression}",
        *(["--resume"] if cell.resumption else []),
        *profiles.options(cell),
        *([f"--congestion-control={cell.link.congestion_control}"] * (cell.transport == "quic")),
    ]


def provider_options(side: Side) -> list[str]:
    """Each algorithm is to be served by the first provider of the stack that has it.

    OpenSSL's key decoders pass over the configuration's preference, so it is given again here.
    """
    if not side.modules:
        return []
    preferred = next(iter(side.modules))
    return [f"--properties=?provider='{preferred}'", f"--providers={' '.join(side.modules)}"]
