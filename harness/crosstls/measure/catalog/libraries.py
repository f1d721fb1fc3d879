"""What a plug-in's library turns out to be, in a process that it is free to crash."""

import hashlib
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from crosstls.base.errors import ProbeError
from crosstls.system import toolchain


@dataclass(frozen=True)
class Findings:
    public_key: int
    secret_key: int
    sha256: str
    ciphertext: int = 0
    shared_secret: int = 0
    """A KEM has these two, and a signature those that follow."""
    signature: int = 0
    """The largest that was seen."""
    varies: int = 0
    """1 if other signatures may have other sizes."""
    margin: int = 0
    margin_follows: int = 0
    """Where a signed message holds the message. provider/plugin/library.h explains both."""


def examine(library: Path, timeout: float) -> Findings:
    """Raises `ProbeError` with the cause, if the library does not work."""
    command = [toolchain.locate().build / "bin" / "crosstls-examine", library]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=timeout,
            check=False,
        )
    except subprocess.TimeoutExpired as late:
        step = _lines(late.stdout).get("step", "its start-up code")
        raise ProbeError(f"it hangs in {step}, or needs a timeout over {timeout:g} s") from None
    said = _lines(done.stdout)
    if "fault" in said:
        raise ProbeError(said["fault"])
    if done.returncode or "works" not in said:
        step = "its exit code" if "works" in said else said.get("step", "its start-up code")
        if "overflow" in said:
            raise ProbeError(
                f"{step} overflows a stack of 1 GiB; move its largest arrays to the heap"
            )
        if done.returncode < 0:
            raise ProbeError(f"it crashed in {step}: {signal.strsignal(-done.returncode)}")
        raise ProbeError(f"it ended the process in {step}, with status {done.returncode}")
    sizes = {key: int(text) for key, text in said.items() if key not in ("step", "works")}
    return Findings(**sizes, sha256=hashlib.sha256(library.read_bytes()).hexdigest())


def _lines(output: bytes | None) -> dict[str, str]:
    """The last value of each key."""
    lines = (output or b"").decode(errors="replace").splitlines()
    return {key: value for key, _, value in (line.partition(" ") for line in lines)}
