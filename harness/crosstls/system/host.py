"""Facts about this machine that bear on a measurement."""

import os
import platform
import re
from pathlib import Path

from crosstls.results import Host

_IDENTITY = {
    "cpu family": "family",
    "model": "model",
    "stepping": "stepping",
    "cache size": "cache",
    "CPU variant": "variant",
    "CPU revision": "revision",
}


def describe_host() -> Host:
    info = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace")
    fields = dict(reversed(re.findall(r"^(\w[\w ]*?)[ \t]*: *(.+)$", info, re.MULTILINE)))
    return Host(
        name=platform.node(),
        cpu=_cpu_name(fields),
        cpu_id=", ".join(f"{_IDENTITY[key]} {fields[key]}" for key in _IDENTITY if key in fields),
        cores=len(os.sched_getaffinity(0)),
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
    )


def _cpu_name(fields: dict[str, str]) -> str:
    """The model's name on x86. Arm kernels give none, so its numbers stand in."""
    numbers = [f"{key} {fields[key]}" for key in ("CPU implementer", "CPU part") if key in fields]
    return " ".join(fields.get("model name", ", ".join(numbers)).split()) or platform.machine()
