"""A running crosstls-probe: lines of text go in, and lines of JSON come out."""

import json
import os
import select
import subprocess
import threading
from collections import deque
from contextlib import suppress
from typing import Any

from crosstls.base.errors import ProbeError

Reply = dict[str, Any]

_CHUNK = 1 << 16
_LONGEST_POLL_S = 1_000_000
_LAST_WORDS_BYTES = 2000
_PARTING_S = 1


class Peer:
    def __init__(self, role: str, process: subprocess.Popen[str]) -> None:
        if not (process.stdin and process.stdout and process.stderr):
            raise ValueError("a peer needs pipes on all three streams")
        self._role = role
        self._input = process.stdin.fileno()
        self._output = process.stdout.fileno()
        # A server is not listened to during a batch, and would block on a full pipe.
        self._errors = b""
        self._drain = threading.Thread(
            target=self._keep_errors, args=[os.dup(process.stderr.fileno())], daemon=True
        )
        self._drain.start()
        self._lines: deque[bytearray] = deque()
        self._unfinished = bytearray()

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
            raise self._failure(reply["error"])
        return reply

    def _read_more(self, timeout: float) -> None:
        chunk = _read(self._output, timeout)
        if chunk is None:
            raise ProbeError(f"the {self._role} timed out: no answer in {timeout:g} s")
        if not chunk:
            raise self._failure(f"the {self._role} died")
        self._unfinished += chunk
        if b"\n" in chunk:
            *lines, self._unfinished = self._unfinished.split(b"\n")
            self._lines.extend(lines)

    def _keep_errors(self, descriptor: int) -> None:
        while chunk := os.read(descriptor, _CHUNK):
            self._errors = (self._errors + chunk)[-_LAST_WORDS_BYTES:]
        os.close(descriptor)

    def _failure(self, reason: str) -> ProbeError:
        """Add what the process wrote to its standard error, where providers give their causes."""
        self._drain.join(_PARTING_S)
        lines = self._errors.decode(errors="replace").splitlines()
        last_words = "; ".join(dict.fromkeys(filter(None, lines)))
        return ProbeError(" ".join(f"{reason} ({last_words})".removesuffix(" ()").split()))


def _read(descriptor: int, timeout: float) -> bytes | None:
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    ready = poller.poll(min(timeout, _LONGEST_POLL_S) * 1000)
    return os.read(descriptor, _CHUNK) if ready else None
