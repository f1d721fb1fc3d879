"""A client and a server in network namespaces of their own, made without root."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from crosstls.system import toolchain
from crosstls.system.scratch import scratch_folder
from crosstls.system.testbed.local import LocalHost, kept_running
from crosstls.system.testbed.protocol import TestbedError
from crosstls.system.testbed.shaping import DEVICE, SYSCTLS, run

_TOOLS = {
    "unshare": "install util-linux",
    "nsenter": "install util-linux",
    "ip": "install iproute2",
    "bash": "install bash",
    "crosstls-delayline": "run `make build`",
    "crosstls-rtt": "run `make build`",
    "crosstls-segment": "run `make build`",
}

# One such process keeps each namespace alive. Its input ends when the harness does, however that
# happens; it then ends whatever runs in its namespace.
_KEEPER = """
[ "$(readlink /proc/self/ns/net)" != "$1" ] || exit 1
trap '' HUP INT PIPE TERM
echo ready
read -r _
for attempt in 1 2 3 4 5 6 7 8 9 10; do
    found=
    for process in /proc/[0-9]*; do
        if [ "$process" != /proc/$$ ] && [ "$process/ns/net" -ef /proc/$$/ns/net ]; then
            kill -KILL "${process#/proc/}"
            found=yes
        fi
    done
    [ -n "$found" ] || break
done
"""

# A container may have /proc/sys read-only. Its namespaces then keep the host's buffers.
_SET_UP = """
set -e
ip link set dev lo up
ip address add "$1/24" dev "$2"
ip link set "$2" up
for setting in "${@:3}"; do
    name=${setting%=*}
    file=/proc/sys/${name//.//}
    [ ! -w "$file" ] || echo "${setting#*=}" >"$file"
done
"""

_FORBIDDEN = (
    "this host does not let you create network namespaces. Use `--testbed docker`, or allow them "
    "(sysctl user.max_user_namespaces, kernel.unprivileged_userns_clone or "
    "kernel.apparmor_restrict_unprivileged_userns; in a container, a seccomp profile that permits "
    "unshare). The cause"
)


@contextmanager
def host_pair() -> Iterator[tuple[LocalHost, LocalHost]]:
    """Two hosts, joined by a veth pair and by nothing else."""
    _require_tools()
    # Only within one user namespace may a veth pair span two network namespaces.
    with (
        _namespace("192.0.2.1", ["unshare", "--user", "--map-root-user", "--net"]) as (server, pid),
        _namespace("192.0.2.2", [*_enter(pid), "unshare", "--net"]) as (client, client_pid),
    ):
        pair = ["name", DEVICE, "type", "veth", "peer", "name", DEVICE, "netns", str(client_pid)]
        try:
            run(server, ["ip", "link", "add", *pair])
        except TestbedError as error:
            raise TestbedError(f"cannot create a veth pair; is `veth` loaded? {error}") from None
        for host in (server, client):
            settings = (f"{name}={value}" for name, value in SYSCTLS.items())
            run(host, ["bash", "-c", _SET_UP, "bash", host.address, DEVICE, *settings])
        yield server, client


@contextmanager
def _namespace(address: str, create: Sequence[str]) -> Iterator[tuple[LocalHost, int]]:
    outside = str(Path("/proc/self/ns/net").readlink())
    command = [*create, "bash", "-c", _KEEPER, "crosstls-keeper", outside]
    with scratch_folder() as folder, kept_running(command, _FORBIDDEN) as keeper:
        yield LocalHost(address, folder, _enter(keeper.pid)), keeper.pid


def _enter(pid: int) -> tuple[str, ...]:
    return ("nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials", "--")


def _require_tools() -> None:
    path = toolchain.locate().environment()["PATH"]
    for tool, remedy in _TOOLS.items():
        if shutil.which(tool, path=path) is None:
            raise TestbedError(f"cannot find `{tool}`, which the testbed needs; {remedy}")
