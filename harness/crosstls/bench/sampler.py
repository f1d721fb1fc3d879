"""Run cross-bench, and collect what it prints."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import click

from crosstls.base.errors import CrosstlsError
from crosstls.bench.samples import SCHEMES, Measurement, Permutations, Series, Setting
from crosstls.system.host import describe_host
from crosstls.system.toolchain import locate

# Where a file's pages land in memory moves the time of its code by up to 8%, for as long as they
# stay there. So a race with peers is shared out over copies of both sides' files.
_COPIES = 5


@dataclass(frozen=True)
class Job:
    """One run of the program. Its names label the results as they were typed."""

    mode: str
    names: Sequence[str]
    flags: Mapping[str, object]
    """Those that are None are left out."""
    program: str = "cross-bench"
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def has_peers(self) -> bool:
        return self.flags.get("peers") is not None

    def output(self) -> str:
        flags = [f"--{flag}={value}" for flag, value in self.flags.items() if value is not None]
        environment = {**locate().environment(), **self.environment}
        return _output_of([self.program, *flags, "--", self.mode, *self.names], environment)

    def lines(self) -> Iterator[str]:
        if not self.has_peers:
            yield from self.output().splitlines()
            return
        peers = Path(str(self.flags["peers"]))
        seconds = float(str(self.flags["seconds"])) / _COPIES
        with tempfile.TemporaryDirectory(dir=peers.parent) as scratch:
            for index in range(_COPIES):
                folder = shutil.copytree(peers, Path(scratch, str(index)))
                program = shutil.copy(locate().build / "bin" / self.program, folder)
                flags = {**self.flags, "peers": folder, "seconds": seconds}
                yield from replace(self, program=str(program), flags=flags).output().splitlines()


def built_by(script: str, *arguments: str) -> str:
    """The path that one of scripts/ prints, once it has built what is there."""
    return _output_of(["bash", locate().source / "scripts" / script, *arguments], None)


def engines_of(names: Sequence[str] = ()) -> dict[str, str]:
    """The engine of each of these sets, or of all that are current, by the set's own name."""
    return dict(map(str.split, Job("sets", names, {}).output().splitlines()))


def collect(jobs: Sequence[Job]) -> Measurement:
    records: list[dict[str, str]] = []
    for index, job in enumerate(jobs, 1):
        title = job.names[0] if len(job.names) == 1 else job.mode
        if len(jobs) > 1:
            click.echo(f"[{index}/{len(jobs)}] {title}", err=True)
        for record in map(json.loads, job.lines()):
            if record.get("subject") == SCHEMES:
                record["implementation"] = job.names[int(record["implementation"])]
            elif job.names and "subject" in record:
                record["subject"] = job.names[0]
            records.append(record)
    series = [Series.model_validate(each) for each in records if "samples" in each]
    return Measurement(
        cpu=describe_host().cpu,
        setting=Setting.model_validate(records[0]),
        series=_pooled(series) if any(job.has_peers for job in jobs) else series,
        permutations=[Permutations.model_validate(each) for each in records if "serial" in each],
    )


def _pooled(parts: Iterable[Series]) -> list[Series]:
    """Joins the runs of each contestant, whose passes thus stay level with its rivals'."""
    found: dict[tuple[str, str, str], Series] = {}
    for part in parts:
        whole = found.setdefault((part.subject, part.operation, part.implementation), part)
        if whole is not part:
            whole.samples += part.samples
    return list(found.values())


def _output_of(command: Sequence[str | Path], environment: Mapping[str, str] | None) -> str:
    """A script's standard error is progress, and stays in view. A program's explains a failure."""
    errors = subprocess.PIPE if environment else None
    done = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True, check=False
    )
    if done.returncode:
        raise CrosstlsError((done.stderr or f"{command[-1]} ended with {done.returncode}").strip())
    return done.stdout.strip()
