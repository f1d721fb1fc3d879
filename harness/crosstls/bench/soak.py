"""Load nginx on a stock OpenSSL with concurrent CROSS handshakes; watch its memory and salts."""

import os
import re
import signal
import socket
import time
from array import array
from collections.abc import Callable
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.bench.sampler import built_by
from crosstls.measure.chains import authority
from crosstls.measure.endpoints import configure, nginx, start_client
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import LocalHost
from crosstls.system.toolchain import locate

ALGORITHM = "CROSSrsdp128balanced"
STEPS = 10
LOOPBACK = "127.0.0.1"
TIMEOUT_S = 60
_CLIENTS = 32
_WORKERS = 2
_SALT_BYTES = 32
_TCP_LISTEN = "0A"  # a state in /proc/net/tcp


def load_nginx(stack: Stack, handshakes: int, reloads: int) -> None:
    os.environ["CROSSTLS_NGINX"] = f"{built_by('stock.sh')}/bin/nginx"
    watcher = locate().build / "engines/bench/libnginx_watch.so"
    if not watcher.exists():
        raise CrosstlsError("watching nginx's memory needs glibc 2.33 or later")
    with socket.create_server((LOOPBACK, 0)) as listener:
        port = listener.getsockname()[1]
    step = -(-handshakes // STEPS)
    cell = Cell(chain=(ALGORITHM,) * 3, link=LinkProfile(), clients=_CLIENTS, until="first-byte")
    with authority({cell.stack: Stack()}) as issuer:
        chain = issuer.chain(cell)
        host = LocalHost(LOOPBACK, chain.folder)
        side = configure(host, stack)
        # Every worker must get connections, or its first would count as growth.
        listen = f"{LOOPBACK}:{port} reuseport"
        command = nginx.command(side, cell, chain.server.place(side), listen, str(_WORKERS))
        watched = {"LD_PRELOAD": str(watcher), "NGINX_WATCH": str(chain.folder)}
        # Blocks in the per-thread cache are free, but would count as allocated.
        watched["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
        with (
            host.start(command, {**side.environment, **watched}) as master,
            start_client(
                configure(host, Stack()), cell, chain.client, address=LOOPBACK, port=port,
                scheme=ALGORITHM, timeout=TIMEOUT_S,
            ) as client,
        ):  # fmt: skip
            _await(lambda: master.poll() is not None or len(_children(master.pid)) == _WORKERS)
            if master.poll() is not None:
                raise CrosstlsError(f"nginx did not start: {master.communicate()[1].strip()}")
            workers, batches, memory = _children(master.pid), [], []
            for index in range(STEPS + 1):
                # The reloads are spread evenly, and each falls in a batch. Batch 0 warms up.
                if reloading := index and index * reloads % STEPS < reloads:
                    master.send_signal(signal.SIGHUP)
                batches.append(client.batch(step, 0))
                workers = _successors(master.pid, workers) if reloading else workers
                if _children(master.pid) != workers:
                    raise CrosstlsError("a worker of nginx died")
                memory.append(_memory(workers, chain.folder / "heap"))
        signed = sum(batch.handshakes for batch in batches)
        salts = count_salts((chain.folder / "salts").read_bytes(), signed)
    total = sum(batch.handshakes for batch in batches[1:])
    rate = 1e6 * total / sum(batch.wall_us for batch in batches[1:])
    print(f"nginx, {ALGORITHM}, {_CLIENTS} clients: {total} handshakes, none failed, ", end="")
    print(f"{rate:.0f} per second\n{reloads} reloads; {salts} salts, none twice")
    print(f"its workers after a warm-up of {step}, and after each {step} more")
    print("allocated bytes:", *(allocated for allocated, _ in memory))
    print("resident KiB:", *(resident for _, resident in memory))


def count_salts(recorded: bytes, handshakes: int) -> int:
    salts = [recorded[at : at + _SALT_BYTES] for at in range(0, len(recorded), _SALT_BYTES)]
    if len(salts) < handshakes:
        raise CrosstlsError(f"only {len(salts)} of nginx's {handshakes} signatures were seen")
    if repeats := len(salts) - len(set(salts)):
        raise CrosstlsError(f"{repeats} of {len(salts)} salts had appeared before")
    return len(salts)


def _await(condition: Callable[[], bool], what: str = "start its workers") -> None:
    deadline = time.monotonic() + TIMEOUT_S
    while not condition():
        if time.monotonic() > deadline:
            raise CrosstlsError(f"nginx did not {what} in {TIMEOUT_S} s")
        time.sleep(0.02)


def _children(pid: int) -> set[int]:
    return set(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def _successors(master: int, old: set[int]) -> set[int]:
    _await(lambda: len(now := _children(master)) == _WORKERS and not now & old, "reload")
    return _children(master)


def _is_idle(worker: int) -> bool:
    """Asleep in every thread, and holding no TCP connection."""
    folder = Path(f"/proc/{worker}")
    connections = (line.split() for line in (folder / "net/tcp").read_text().splitlines()[1:])
    ours = {f"socket:[{row[9]}]" for row in connections if row[3] != _TCP_LISTEN}
    try:
        held = {str(descriptor.readlink()) for descriptor in (folder / "fd").iterdir()}
        states = [status.read_text() for status in folder.glob("task/*/status")]
    except FileNotFoundError:
        return False
    return not held & ours and all("State:\tS" in state for state in states)


def _memory(workers: set[int], heap: Path) -> tuple[int, int]:
    """The workers' allocated bytes and resident KiB, once they have closed every connection."""
    _await(lambda: all(map(_is_idle, workers)), "close its connections")
    heap.write_bytes(b"")
    for worker in workers:
        os.kill(worker, signal.SIGURG)
    _await(lambda: len(array("Q", heap.read_bytes())) == len(workers), "report its memory")
    statuses = "".join(Path(f"/proc/{worker}/status").read_text() for worker in workers)
    resident = sum(map(int, re.findall(r"RssAnon:\s+(\d+)", statuses)))
    return sum(array("Q", heap.read_bytes())), resident
