"""Turns two hosts, each with a veth device `eth0` that reaches the other, into a shaped link."""

import os
import select
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from crosstls.results.link import LinkProfile
from crosstls.results.model import Emulation
from crosstls.system import toolchain
from crosstls.system.testbed.protocol import Host, TestbedError

# "none" is a link with no delay, loss or rate limit, and so with nothing to emulate.
LinkKind = Literal["netem", "delayline", "none"]

DEVICE = "eth0"
EMULATOR_VARIABLE = "CROSSTLS_EMULATOR"
SYSCTLS = {
    "net.ipv4.tcp_wmem": "4096 87040 4194304",
    "net.ipv4.tcp_rmem": "4096 131072 6291456",
}
"""For each host. A new namespace inherits these two from this machine, tuned or not, and a socket's
first send buffer depends on how the kernel was configured. They are what Debian 13 ends up with."""

_ANSWER_S = 10
_CLOSED_PORT = 9
_SYN_BITS = 74 * 8
_SYN_RETRY_MS = 1000


def run(host: Host, command: Sequence[str], timeout: float = 120) -> str:
    """The output of a short command, which must succeed."""
    with host.start(command) as process:
        try:
            output, errors = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise TestbedError(f"{command[0]} did not finish within {timeout:g} s") from None
    if process.returncode != 0:
        raise TestbedError(errors.strip() or f"{command[0]} ended with {process.returncode}")
    return output


def link_kind(host: Host) -> LinkKind:
    """netem where the kernel has it, unless the environment asks for the delay line."""
    wanted = os.environ.get(EMULATOR_VARIABLE, "")
    if wanted not in ("", "netem", "delayline"):
        raise TestbedError(f"{EMULATOR_VARIABLE} is netem or delayline, not {wanted!r}")
    has_netem = run(host, [*_script(host), "detect", DEVICE]).strip() == "netem"
    if wanted == "netem" and not has_netem:
        raise TestbedError(
            f"{EMULATOR_VARIABLE} asks for netem, but this host lacks tc or the sch_netem module; "
            "unset it to use the delay line"
        )
    return "netem" if has_netem and wanted != "delayline" else "delayline"


@dataclass
class Link:
    """A server and a client, and the shaped path between them."""

    kind: LinkKind
    server: Host
    client: Host
    profile: LinkProfile
    delay_line: subprocess.Popen[str] | None
    fault: str = ""

    def measure_rtt(self) -> float:
        """The median round-trip time right now, in milliseconds."""
        self.check()
        profile = self.profile
        count = 9 if profile.loss_percent < 10 else 45
        # Packets keep their order, so a probe must not catch up with the one before it.
        interval = max(1, 3 * profile.jitter_ms, 1000 * _SYN_BITS / (profile.rate_bit_s or 1e12))
        timeout = 2 * profile.rtt_ms + 8 * profile.jitter_ms + 2 * _SYN_RETRY_MS
        arguments = (self.server.address, _CLOSED_PORT, count, interval, timeout)
        patience = 60 + (count * interval + timeout) / 1000
        output = run(self.client, ["crosstls-rtt", *map(str, arguments)], patience)
        times = [float(line) for line in output.split()]
        # A probe that was lost and sent again measures TCP's timer, not the path.
        cutoff = min(times) + 0.9 * _SYN_RETRY_MS + 4 * profile.jitter_ms
        return statistics.median(time for time in times if time < cutoff)

    def check(self) -> None:
        """Raise `TestbedError` if the delay line has ended or stopped."""
        if (line := self.delay_line) and not self.fault:
            if line.poll() is not None:
                self.fault = _last_words(line)
            elif Path(f"/proc/{line.pid}/stat").read_bytes().rpartition(b") ")[2][:1] == b"T":
                self.fault = "a signal suspended it"
        if self.fault:
            raise TestbedError(f"the delay line stopped: {self.fault}")

    def emulation(self) -> Emulation | None:
        """What the delay line has done since the last call. netem keeps no such record."""
        self.check()
        if not (line := self.delay_line):
            return None
        assert line.stdin and line.stdout
        with suppress(BrokenPipeError):
            print(file=line.stdin, flush=True)
        poller = select.poll()
        poller.register(line.stdout, select.POLLIN)
        if not poller.poll(1000 * _ANSWER_S):
            self.fault = f"no answer in {_ANSWER_S} s"
        elif reply := line.stdout.readline():
            return Emulation.model_validate_json(reply)
        self.fault = self.fault or _last_words(line)
        return self.emulation()

    def check_delay(self) -> None:
        """Refuse a link that packets cross too fast, so that nothing unshaped passes as shaped."""
        rtt = self.measure_rtt()
        if rtt < 0.95 * self.profile.rtt_ms - 4 * self.profile.jitter_ms:
            raise TestbedError(
                f"the link is not shaped: its round trip takes {rtt:g} ms with {self.kind}, "
                f"not {self.profile.rtt_ms:g} ms"
            )


@contextmanager
def shaped(server: Host, client: Host, profile: LinkProfile, seed: int = 0) -> Iterator[Link]:
    """Shape the path between two fresh hosts. They are of no use for another link afterwards."""
    # With nothing to emulate, an emulator would only add its own latency to the fastest cells.
    impaired = profile.delay_ms or profile.loss_percent or profile.rate_bit_s
    kind = link_kind(client) if impaired else "none"
    options = _options(profile, seed)
    mode = "netem" if kind == "netem" else "plain"
    run(server, [*_script(server), mode, DEVICE, client.address, *options])
    with ExitStack() as stack:
        delay_line = None
        if kind == "delayline":
            command = [*_script(client), kind, DEVICE, server.address, *options]
            delay_line = stack.enter_context(client.start(command))
            await_ready(delay_line, "cannot start the delay line")
        else:
            run(client, [*_script(client), mode, DEVICE, server.address, *options])
        link = Link(kind, server, client, profile, delay_line)
        link.emulation()  # From the first request on, it counts an overflow and goes on.
        link.check_delay()
        yield link
        link.check()


def await_ready(process: subprocess.Popen[str], failure: str) -> None:
    """Wait for the line `ready`. If the process ends instead, say why after `failure`."""
    if process.stdout is None or process.stdout.readline() != "ready\n":
        raise TestbedError(f"{failure}: {_last_words(process)}")


def _last_words(process: subprocess.Popen[str]) -> str:
    errors = process.stderr.read().strip() if process.stderr else ""
    return errors or f"it ended with status {process.wait()}"


def _script(host: Host) -> list[str]:
    script = toolchain.locate().source / "netem" / "shape.sh"
    return ["bash", str(host.put(script) / script.name)]


def _options(profile: LinkProfile, seed: int) -> list[str]:
    values = {
        "--delay": f"{profile.delay_ms:f}",
        "--jitter": f"{profile.jitter_ms:f}",
        "--loss": f"{profile.loss_percent:f}",
        "--rate": f"{profile.rate_bit_s or 0:.0f}",
        "--mtu": str(profile.mtu),
        "--initial-window": str(profile.initial_window),
        "--congestion-control": profile.congestion_control,
        "--seed": str(seed % 2**32),
    }
    return [word for pair in values.items() for word in pair]
