"""Run cross-bench, and collect what it prints."""

import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crosstls.errors import CrosstlsError
from crosstls.host import describe_host
from crosstls.primitives.samples import Measurement, Permutations, Series, Setting
from crosstls.toolchain import locate

# All schemes share one contest, and a pass over them takes seconds.
_SCHEME_CONTESTS = 20


@dataclass(frozen=True)
class Request:
    sets: Sequence[str]
    schemes: Sequence[str]
    seconds: float
    clock: str
    portable_liboqs: str | None


def build_portable_liboqs() -> str:
    script = locate().source / "scripts" / "liboqs-portable.sh"
    done = subprocess.run(["bash", script], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        raise CrosstlsError("cannot build liboqs's portable CROSS, for the reason above")
    return done.stdout.strip()


def measure(request: Request, announce: Callable[[str], None]) -> Measurement:
    library = ["--portable-liboqs", request.portable_liboqs] if request.portable_liboqs else []
    jobs = [(name, request.seconds, [*library, "sets", name]) for name in request.sets]
    jobs.append(("kernels", request.seconds, ["kernels"]))
    if request.schemes:
        seconds = request.seconds * _SCHEME_CONTESTS
        jobs.append(("all schemes", seconds, ["schemes", "--", *request.schemes]))

    records: list[dict[str, object]] = []
    for index, (title, seconds, arguments) in enumerate(jobs, 1):
        announce(f"[{index}/{len(jobs)}] {title}")
        output = _run(["--clock", request.clock, "--seconds", str(seconds), *arguments])
        records += map(json.loads, output.splitlines())
    return Measurement(
        cpu=describe_host().cpu,
        setting=Setting.model_validate(records[0]),
        series=[Series.model_validate(each) for each in records if "samples" in each],
        permutations=[Permutations.model_validate(each) for each in records if "serial" in each],
    )


def _run(arguments: Sequence[str]) -> str:
    toolchain = locate()
    command = [str(toolchain.build / "bin" / "cross-bench"), *arguments]
    done = subprocess.run(
        command, env=toolchain.environment(), capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise CrosstlsError(done.stderr.strip() or f"cross-bench ended with {done.returncode}")
    return done.stdout
