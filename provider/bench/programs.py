"""Starts the programs that the measurements drive, each with its own provider settings."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crosstls.errors import CrosstlsError
from crosstls.toolchain import locate

Environment = dict[str, str]


def configure(path: Path, settings: str | None) -> Environment:
    """Writes an openssl.cnf and returns an environment for it. None leaves the provider out."""
    text = "openssl_conf = init\n[init]\nproviders = providers\n[default_sect]\nactivate = 1\n"
    text += "[providers]\ndefault = default_sect\n"
    if settings is not None:
        text += f"cross = cross_sect\n[cross_sect]\nactivate = 1\n{settings}\n"
    path.write_text(text)
    return locate().environment() | {"OPENSSL_CONF": str(path)}


def output_of(*command: str | Path) -> str:
    done = subprocess.run(
        command, env=locate().environment(), capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise CrosstlsError(done.stderr.strip())
    return done.stdout.strip()


def issue_chain(algorithm: str, folder: Path) -> Path:
    chain = folder / algorithm
    if not chain.exists():
        output_of(locate().source / "certs/issue.sh", algorithm, chain)
    return chain


@dataclass(frozen=True)
class Probe:
    process: "subprocess.Popen[str]"

    def read(self) -> dict[str, Any]:
        """The next line of output. A failed handshake ends the measurement."""
        assert self.process.stdout is not None
        reply: dict[str, Any] = json.loads(
            self.process.stdout.readline() or '{"error": "it ended"}'
        )
        if "error" in reply:
            raise CrosstlsError(f"the probe failed: {reply['error']}")
        return reply

    def cpu_seconds(self) -> float:
        """A server's CPU time so far."""
        print(file=self.process.stdin, flush=True)
        return float(self.read()["cpu_us"]) / 1e6

    def handshakes(self, count: int, algorithm: str) -> tuple[float, float]:
        """Has a client run verified handshakes. Returns their wall time and its CPU time."""
        print(count, 0, file=self.process.stdin, flush=True)
        signers = {self.read()["negotiated"]["signature"] for _ in range(count)}
        if signers != {algorithm}:
            raise CrosstlsError(f"expected {algorithm}, but the server signed with {signers}")
        totals = self.read()
        return totals["wall_us"] / 1e6, totals["cpu_us"] / 1e6


@contextmanager
def _probe(environment: Environment, *arguments: str | Path) -> Iterator[Probe]:
    pipe = subprocess.PIPE
    command = [locate().probe, *arguments]
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as process:
        yield Probe(process)


@contextmanager
def server(environment: Environment, chain: Path, *options: str) -> Iterator[tuple[Probe, int]]:
    identity = ("--chain", chain / "chain.pem", "--key", chain / "server.key")
    with _probe(environment, "server", "--address", "127.0.0.1", *identity, *options) as probe:
        yield probe, probe.read()["port"]


@contextmanager
def client(environment: Environment, chain: Path, port: int, *options: str) -> Iterator[Probe]:
    target = ("--address", "127.0.0.1", "--port", str(port), "--name", "localhost")
    with _probe(environment, "client", *target, "--trust", chain / "root.pem", *options) as probe:
        probe.read()
        yield probe
