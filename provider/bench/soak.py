"""Loads nginx on a stock OpenSSL with concurrent CROSS handshakes, and watches its memory."""

import os
import re
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import programs

from crosstls.errors import CrosstlsError
from crosstls.toolchain import locate

ALGORITHM = "CROSSrsdp128balanced"
CLIENTS = 32
WORKERS = 2
STEPS = 10
TIMEOUT_S = 60
TCP_LISTEN = "0A"  # a state in /proc/net/tcp

# Relative paths start at the chain's folder. No session is kept, so every handshake signs.
CONFIGURATION = """
daemon off;
{user}
worker_processes {workers};
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{
        listen 127.0.0.1:{port} ssl reuseport;
        ssl_protocols TLSv1.3;
        ssl_certificate chain.pem;
        ssl_certificate_key server.key;
        return 200;
    }}
}}
"""


def stock_prefix() -> Path:
    return Path(programs.output_of(locate().source / "scripts/stock.sh"))


def wait_until(condition: Callable[[], bool], failure: str) -> None:
    deadline = time.monotonic() + TIMEOUT_S
    while not condition():
        if time.monotonic() > deadline:
            raise CrosstlsError(failure)
        time.sleep(0.02)


def is_idle(worker: int) -> bool:
    """Asleep, and holding no TCP connection."""
    folder = Path(f"/proc/{worker}")
    connections = (line.split() for line in (folder / "net/tcp").read_text().splitlines()[1:])
    ours = {f"socket:[{row[9]}]" for row in connections if row[3] != TCP_LISTEN}
    try:
        held = {str(descriptor.readlink()) for descriptor in (folder / "fd").iterdir()}
    except FileNotFoundError:
        return False
    return not held & ours and "State:\tS" in (folder / "status").read_text()


class Nginx:
    def __init__(self, master: "subprocess.Popen[str]", port: int) -> None:
        self.master, self.port = master, port
        wait_until(
            lambda: master.poll() is not None or len(self._children()) == WORKERS,
            "nginx started no workers",
        )
        if master.poll() is not None:
            raise CrosstlsError("nginx did not start")
        self.workers = self._children()

    def _children(self) -> list[int]:
        pid = self.master.pid
        return sorted(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))

    def memory(self) -> tuple[int, int]:
        """The workers' allocated bytes and resident KiB, once they have closed every connection."""
        assert self.master.stdout is not None
        if self._children() != self.workers:
            raise CrosstlsError("a worker of nginx died")
        wait_until(lambda: all(map(is_idle, self.workers)), "nginx keeps a connection open")
        allocated = 0
        for worker in self.workers:
            os.kill(worker, signal.SIGURG)
            allocated += int(self.master.stdout.readline())
        statuses = "".join(Path(f"/proc/{worker}/status").read_text() for worker in self.workers)
        return allocated, sum(map(int, re.findall(r"RssAnon:\s+(\d+)", statuses)))


@contextmanager
def nginx(stock: Path, chain: Path, environment: programs.Environment) -> Iterator[Nginx]:
    reporter = locate().build / "provider/libheap_report.so"
    if not reporter.exists():
        raise CrosstlsError("watching nginx's memory needs glibc 2.33 or later")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    # Root's workers would become another user, whose descriptors a container does not let us see.
    user = "user root root;" if os.geteuid() == 0 else ""
    (chain / "nginx.conf").write_text(CONFIGURATION.format(user=user, port=port, workers=WORKERS))
    # Blocks in the per-thread cache are free, but would count as allocated.
    watched = {"LD_PRELOAD": str(reporter), "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    command = [f"{stock}/bin/nginx", "-p", str(chain), "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(
        command, env=environment | watched, stdout=subprocess.PIPE, text=True
    ) as master:
        try:
            yield Nginx(master, port)
        finally:
            master.terminate()


def load_nginx(stock: Path, folder: Path, handshakes: int) -> None:
    environment = programs.configure(folder / "soak.cnf", "")
    chain = programs.issue_chain(ALGORITHM, folder)
    step = -(-handshakes // STEPS)
    options = ("--clients", str(CLIENTS), "--first-byte")
    with (
        nginx(stock, chain, environment) as server,
        programs.client(environment, chain, server.port, *options) as client,
    ):
        client.handshakes(step, ALGORITHM)
        memory, seconds = [server.memory()], 0.0
        for _ in range(STEPS):
            seconds += client.handshakes(step, ALGORITHM)[0]
            memory.append(server.memory())
    total = step * STEPS
    print(f"nginx, {ALGORITHM}, {CLIENTS} clients: {total} handshakes, none failed, ", end="")
    print(f"{total / seconds:.0f} per second")
    print(f"its workers after a warm-up of {step}, and after each {step} more")
    print("allocated bytes:", *(allocated for allocated, _ in memory))
    print("resident KiB:", *(resident for _, resident in memory))
