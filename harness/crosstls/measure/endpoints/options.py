"""The command-line options that client and server share."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from crosstls.measure.endpoints import profiles
from crosstls.results import Cell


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
