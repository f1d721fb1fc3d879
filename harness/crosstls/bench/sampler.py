"""Run cross-bench, and collect what it prints."""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.bench.samples import Measurement, Permutations, Series, Setting
from crosstls.system.host import describe_host
from crosstls.system.toolchain import locate

# All schemes share one contest, and a pass over them takes seconds.
_SCHEME_CONTESTS = 20


@dataclass(frozen=True)
class Request:
    sets: Sequence[str]
    schemes: Sequence[str]
    seconds: float
    clock: str
    portable_liboqs: str | None
    against: Path | None = None
    threads: int = 1


def output_of(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    """A script's standard error is progress, and stays in view. A program's explains a failure."""
    errors = subprocess.PIPE if environment else None
    done = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True, check=False
    )
    if done.returncode:
        raise CrosstlsError((done.stderr or f"{command[-1]} ended with {done.returncode}").strip())
    return done.stdout.strip()


def build_portable_liboqs() -> str:
    return output_of("bash", locate().source / "scripts/liboqs-portable.sh")


def measure(request: Request, announce: Callable[[str], None]) -> Measurement:
    flags = [f"--portable-liboqs={request.portable_liboqs}"] if request.portable_liboqs else []
    flags += [f"--against={request.against}"] if request.against else []
    flags += [f"--threads={request.threads}"] if request.threads > 1 else []
    jobs = [(name, request.seconds, [*flags, "sets", name]) for name in request.sets]
    jobs.append(("kernels", request.seconds, ["kernels"]))
    if request.schemes:
        seconds = request.seconds * _SCHEME_CONTESTS
        jobs.append(("all schemes", seconds, ["schemes", "--", *request.schemes]))
    return collect(jobs, request.clock, announce)


def collect(
    jobs: Sequence[tuple[str, float, list[str]]], clock: str, announce: Callable[[str], None]
) -> Measurement:
    """Run cross-bench for each job: its title, the seconds of each contest, and its arguments."""
    records: list[dict[str, object]] = []
    for index, (title, seconds, arguments) in enumerate(jobs, 1):
        announce(f"[{index}/{len(jobs)}] {title}")
        command = [f"--clock={clock}", f"--seconds={seconds}", *arguments]
        output = output_of("cross-bench", *command, environment=locate().environment())
        records += map(json.loads, output.splitlines())
    return Measurement(
        cpu=describe_host().cpu,
        setting=Setting.model_validate(records[0]),
        series=[Series.model_validate(each) for each in records if "samples" in each],
        permutations=[Permutations.model_validate(each) for each in records if "serial" in each],
    )
