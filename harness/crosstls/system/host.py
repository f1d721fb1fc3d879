"""Facts about this machine that bear on a measurement."""

import os
import platform
import re
from pathlib import Path

from crosstls.results import Host


def describe_host() -> Host:
    return Host(
        name=platform.node(),
        cpu=_cpu_name(),
        cores=len(os.sched_getaffinity(0)),
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
    )


def _cpu_name() -> str:
    """The model's name on x86. Arm kernels give none, so its numbers stand in."""
    info = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace")
    fields = dict(reversed(re.findall(r"^(\w[\w ]*?)[ \t]*: *(.+)$", info, re.MULTILINE)))
    numbers = [f"{key} {fields[key]}" for key in ("CPU implementer", "CPU part") if key in fields]
    return " ".join(str(fields.get("model name", ", ".join(numbers))).split()) or platform.machine()
