"""A running crosstls-probe: lines of text go in, and lines of JSON come out."""

import json
import os
import select
import subprocess
from collections import deque
from contextlib import suppress
from typing import Any

from crosstls.base.errors import ProbeError

Reply = dict[str, Any]

_CHUNK = 1 << 16
_LONGEST_POLL_S = 1_000_000


class Peer:
    def __init__(self, role: str, process: subprocess.Popen[str]) -> None:
        if not (process.stdin and process.stdout and process.stderr):
            raise ValueError("a peer needs pipes on all three streams")
        self._role = role
        self._input = process.stdin.fileno()
        self._output = process.stdout.fileno()
        self._errors = process.stderr.fileno()
        self._lines: deque[bytes] = deque()
        self._unfinished = b""

    def send(self, request: str) -> None:
        # If the process has gone, `receive` says why.
        with suppress(BrokenPipeError):
            os.write(self._input, f"{request}\n".encode())

    def receive(self, timeout: float) -> Reply:
        while not self._lines:
            self._read_more(timeout)
        line = self._lines.popleft().decode(errors="replace")
        try:
            reply: Reply = json.loads(line)
        except ValueError:
            raise ProbeError(f"the {self._role} printed {line[:200]!r}, not JSON") from None
        if "error" in reply:
            raise self._failure(reply["error"], patience=0)
        return reply

    def _read_more(self, timeout: float) -> None:
        chunk = _read(self._output, timeout)
        if chunk is None:
            raise ProbeError(f"the {self._role} timed out: no answer in {timeout:g} s")
        if not chunk:
            raise self._failure(f"the {self._role} died", patience=1)
        *lines, self._unfinished = (self._unfinished + chunk).split(b"\n")
        self._lines.extend(lines)

    def _failure(self, reason: str, patience: float) -> ProbeError:
        """Add what the process wrote to its standard error, where providers give their causes."""
        lines = (_read(self._errors, patience) or b"").decode(errors="replace").splitlines()
        last_words = "; ".join(dict.fromkeys(filter(None, lines)))
        return ProbeError(" ".join(f"{reason} ({last_words})".removesuffix(" ()").split()))


def _read(descriptor: int, timeout: float) -> bytes | None:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    ready = poller.poll(min(timeout, _LONGEST_POLL_S) * 1000)
    return os.read(descriptor, _CHUNK) if ready else None
