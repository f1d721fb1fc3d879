"""Keep a virtual machine's cores from halting while handshakes wait for a delayed link."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.results.link import LinkProfile
from crosstls.system.testbed.local import kept_running

VARIABLE = "CROSSTLS_KEEP_AWAKE"

_spinners: list[int] = []


@contextmanager
def kept_awake(link: LinkProfile) -> Iterator[None]:
    """Run crosstls-awake, if this host needs it for `link`."""
    if _spinners or not link.delay_ms or not _is_wanted():
        yield
        return
    failure = f"cannot keep the cores awake; {VARIABLE}=no does without"
    with kept_running(["crosstls-awake"], failure) as spinner:
        # Where each session has an equal share of the cores, this one asks for the least.
        with suppress(OSError):
            Path(f"/proc/{spinner.pid}/autogroup").write_text("19", encoding="ascii")
        _spinners.append(spinner.pid)
        try:
            yield
        finally:
            _spinners.clear()


def is_awake() -> bool:
    return bool(_spinners)


def spun_ticks() -> int:
    """The CPU time so far that went into staying awake, in the kernel's clock ticks."""
    stats = (Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2] for pid in _spinners)
    return sum(int(ticks) for stat in stats for ticks in stat.split()[11:13])


def _is_wanted() -> bool:
    choice = os.environ.get(VARIABLE, "")
    if choice not in ("", "yes", "no"):
        raise CrosstlsError(f"{VARIABLE} is yes or no, not {choice!r}")
    return choice == "yes" if choice else _is_virtual() and not _has_cpu_quota()


def _is_virtual() -> bool:
    return bool(re.search(rb"\bhypervisor\b", Path("/proc/cpuinfo").read_bytes()))


def _has_cpu_quota() -> bool:
    """Spinning would use a quota up, and the kernel would then stop the handshakes too."""
    for line in Path("/proc/self/cgroup").read_text(encoding="utf-8").splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for level in (group, *group.parents):
            for file in ("cpu.max", "cpu.cfs_quota_us"):
                with suppress(OSError):
                    if Path("/sys/fs/cgroup", controllers, level, file).read_bytes()[:1].isdigit():
                        return True
    return False
