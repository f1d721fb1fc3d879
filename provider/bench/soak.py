"""Loads nginx on a stock OpenSSL with concurrent CROSS handshakes, and watches its memory."""

import grp
import os
import pwd
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import programs

from crosstls.errors import CrosstlsError
from crosstls.toolchain import locate

ALGORITHM = "CROSSrsdp128balanced"
CLIENTS = 32
WORKERS = 2
STEPS = 10
START_TIMEOUT_S = 30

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


def workers_of(master: int) -> list[int]:
    return sorted(map(int, Path(f"/proc/{master}/task/{master}/children").read_text().split()))


def private_kib(processes: list[int]) -> int:
    statuses = "".join(Path(f"/proc/{process}/status").read_text() for process in processes)
    return sum(map(int, re.findall(r"RssAnon:\s+(\d+)", statuses)))


@contextmanager
def nginx(stock: Path, chain: Path, environment: programs.Environment) -> Iterator[tuple[int, int]]:
    """Yields the master's process id and the port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    # Root's workers change user, by default into a group that not every system has.
    group = grp.getgrgid(pwd.getpwnam("nobody").pw_gid).gr_name
    user = f"user nobody {group};" if os.geteuid() == 0 else ""
    (chain / "nginx.conf").write_text(CONFIGURATION.format(user=user, port=port, workers=WORKERS))
    command: list[str | Path] = [
        stock / "bin/nginx",
        "-p",
        chain,
        "-c",
        "nginx.conf",
        "-e",
        "stderr",
    ]
    with subprocess.Popen(command, env=environment) as master:
        try:
            deadline = time.monotonic() + START_TIMEOUT_S
            while len(workers_of(master.pid)) < WORKERS:
                if master.poll() is not None or time.monotonic() > deadline:
                    raise CrosstlsError("nginx did not start")
                time.sleep(0.02)
            yield master.pid, port
        finally:
            master.terminate()


def load_nginx(stock: Path, folder: Path, handshakes: int) -> None:
    environment = programs.configure(folder / "soak.cnf", "")
    chain = programs.issue_chain(ALGORITHM, folder)
    step = -(-handshakes // STEPS)
    options = ("--clients", str(CLIENTS), "--first-byte")
    with (
        nginx(stock, chain, environment) as (master, port),
        programs.client(environment, chain, port, *options) as client,
    ):
        workers = workers_of(master)
        client.handshakes(step, ALGORITHM)
        memory, seconds = [private_kib([master, *workers])], 0.0
        for _ in range(STEPS):
            seconds += client.handshakes(step, ALGORITHM)[0]
            if workers_of(master) != workers:
                raise CrosstlsError("a worker of nginx died")
            memory.append(private_kib([master, *workers]))
    total = step * STEPS
    print(f"nginx, {ALGORITHM}, {CLIENTS} clients: {total} handshakes, none failed, ", end="")
    print(f"{total / seconds:.0f} per second")
    print(f"KiB after a warm-up of {step} and after each {step} more:", *memory)
