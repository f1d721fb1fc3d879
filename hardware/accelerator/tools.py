"""The sources, and running Verilator and Yosys on them."""

import fcntl
import functools
import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

from crosstls.system.toolchain import locate

HARDWARE = Path(__file__).resolve().parents[1]
RTL = HARDWARE / "rtl"
SOURCES = sorted(RTL.rglob("*.sv"))


class HardwareError(Exception):
    """A tool failed, or the core did."""


def run(*command: object, folder: Path | None = None, **variables: str) -> str:
    words, environment = [str(word) for word in command], os.environ | variables
    done = subprocess.run(
        words, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise HardwareError(f"{words[0]} failed:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout


@functools.cache
def version(tool: str) -> str:
    return run(tool, "-V" if tool == "yosys" else "--version").splitlines()[0]


def design() -> list[bytes]:
    return [path.read_bytes() for path in sorted(RTL.rglob("*.sv*"))]


def cached(name: str, inputs: Iterable[object], make: Callable[[Path], object]) -> Path:
    """A folder of build/hardware, which `make` fills unless it did so from the same inputs."""
    folder = locate().build / "hardware" / name
    stamp = folder / "inputs.sha256"
    digest = hashlib.sha256(repr(list(inputs)).encode()).hexdigest()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != digest:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            stamp.write_text(digest)
    return folder


def elaboration(number: int) -> str:
    """The Yosys commands that read the core for one set, when run in `RTL`."""
    names = " ".join(str(path.relative_to(RTL)) for path in SOURCES)
    return f"read_verilog -sv -defer -I. {names}; hierarchy -top cross_core -chparam SET {number}"
