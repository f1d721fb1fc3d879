"""The certificate chains of a run, each issued once by certs/issue.sh."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crosstls.base.errors import ProbeError
from crosstls.base.files import SOURCE
from crosstls.measure.endpoints import HOST_NAME, Credentials, Identity, configure, profiles
from crosstls.measure.outlines import Outline
from crosstls.measure.unit import Unit
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.cell import AXES
from crosstls.results.link import LinkProfile
from crosstls.system import toolchain
from crosstls.system.testbed import DOCKER, TestbedError, docker
from crosstls.system.testbed.local import LocalHost, this_host

_ISSUE = str(SOURCE / "certs" / "issue.sh")
# With the name that clients ask for, these are as long as a small site's.
_REAL_NAMES = ("example.org", "www.example.org")


def order_of(cell: Cell) -> Cell:
    """The cell without the axes that its certificates do not depend on."""
    kept = {name: getattr(cell, name) for name, a in AXES.items() if a.concerns == "certificates"}
    return Cell(chain=cell.chain, link=LinkProfile(), **kept)


def _arguments(order: Cell) -> list[str]:
    client = ["--client", order.leaf] if order.mutual else []
    staple = ["--ocsp"] if order.staple else []
    if profiles.is_copy(order):
        kind = ["--like", "/dev/stdin"]
    else:
        names = (HOST_NAME,) if order.certificates == "bare" else (HOST_NAME, *_REAL_NAMES)
        kind = ["--profile", order.certificates, *(f"--name={name}" for name in names)]
    # A stateful CA signs nothing after its chain. Without its state, no copy of its key can.
    options = [*kind, "--throwaway", "--pad", str(order.padding), *client, *staple]
    return [*options, "--", "/".join(order.chain)]


@dataclass(frozen=True)
class Chain:
    """The files that issue.sh wrote, as each side of `cell` needs them."""

    folder: Path
    cell: Cell
    keys: Mapping[Path, bytes] = field(default_factory=dict, repr=False)
    host_name: str | None = None

    @property
    def server(self) -> Credentials:
        trust = self._trust() if self.cell.mutual else None
        staple = self.folder / "ocsp.der" if self.cell.staple else None
        return Credentials(trust, self._identity("server", "chain.pem"), staple)

    @property
    def client(self) -> Credentials:
        identity = self._identity("client", "client-chain.pem") if self.cell.mutual else None
        return Credentials(self._trust(), identity, host_name=self.host_name)

    def _identity(self, leaf: str, full_chain: str) -> Identity:
        sent = full_chain if self.cell.send_intermediates else f"{leaf}.pem"
        key = self.folder / f"{leaf}.key"
        return Identity(self.folder / sent, key, self.keys.get(key))

    def _trust(self) -> Path:
        root = self.folder / ("root.pem" if self.cell.certificates == "bare" else "trust.pem")
        if self.cell.send_intermediates:
            return root
        authorities = self.folder / "authorities.pem"
        files = [root, *sorted(self.folder.glob("intermediate-*.pem"))]
        authorities.write_bytes(b"".join(file.read_bytes() for file in files))
        return authorities


@dataclass
class Authority:
    """Issues chains on `host`, and keeps them in `folder` for later cells."""

    host: LocalHost | docker.ContainerHost
    folder: Path
    stacks: Mapping[str, Stack]
    outlines: Mapping[str, Outline] = field(default_factory=dict)
    """The user's chains that cells copy."""
    timeout: float = 0

    def __post_init__(self) -> None:
        self._sides = {name: configure(self.host, stack) for name, stack in self.stacks.items()}
        self._issued: dict[Cell, Path | str] = {}
        self._keys: dict[Path, bytes] = {}
        self._libraries = {
            settings.get("algorithm")
            for stack in self.stacks.values()
            for settings in stack.providers.values()
            if "library" in settings
        }

    def prepare(self, cells: Iterable[Cell]) -> None:
        """Issue the chains that `cells` lack, on all cores."""
        orders = [
            order for order in dict.fromkeys(map(order_of, cells)) if order not in self._issued
        ]
        folders = [self.folder / f"chain-{len(self._issued) + n}" for n in range(len(orders))]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self._issued.update(zip(orders, pool.map(self._issue, orders, folders), strict=True))

    def chain(self, cell: Cell) -> Chain:
        self.prepare([cell])
        outcome = self._issued[order_of(cell)]
        if isinstance(outcome, str):
            raise ProbeError(outcome)
        model = self.outlines.get(cell.certificates)
        return Chain(outcome, cell, self._keys, model.host if model else None)

    def _issue(self, order: Cell, folder: Path) -> Path | str:
        """Return the chain's folder, or the reason why there is none."""
        environment = self._sides[order.stack].environment
        model = self.outlines[order.certificates].pem if profiles.is_copy(order) else ""
        # Only a plug-in's library may hang. A limit of 0 is none.
        untrusted = " or ".join(
            name for name in dict.fromkeys(order.chain) if name in self._libraries
        )
        limit = self.timeout * order.depth if untrusted else 0
        prefix = ["timeout", "--signal=KILL", f"{limit:f}"] if limit else []
        arguments = _arguments(order)
        started = time.monotonic()
        try:
            if isinstance(self.host, docker.ContainerHost):
                docker.issue_chain(self.host, arguments, environment, folder, model, prefix)
            else:
                _issue_here([*prefix, "bash", _ISSUE, *arguments, str(folder)], environment, model)
        except TestbedError as error:
            if limit and time.monotonic() - started >= limit:
                return f"the library of {untrusted} hangs: no chain was issued in {limit:g} s"
            return str(error)
        # In memory, the keys end with this process, however it is killed.
        for key in list(folder.rglob("*.key")):
            self._keys[key] = key.read_bytes()
            key.unlink()
        return folder


def _issue_here(command: list[str], environment: Mapping[str, str], model: str) -> None:
    done = toolchain.locate().run(command, model, environment)
    if done.returncode != 0:
        raise TestbedError(" ".join(done.stderr.split()))


@contextmanager
def authority(
    stacks: Mapping[str, Stack], testbed: str | None = None, **settings: Any
) -> Iterator[Authority]:
    """The Docker testbed's CA is a container. Every other CA is this host."""
    with (
        this_host() as here,
        docker.ca_host() if testbed == DOCKER.name else nullcontext(here) as host,
    ):
        yield Authority(host, here.folder, stacks, **settings)


def authority_for(unit: Unit, testbed: str | None = None) -> AbstractContextManager[Authority]:
    """It serves every unit of the same run."""
    return authority(unit.stacks, testbed, outlines=unit.outlines, timeout=unit.sampling.timeout)
