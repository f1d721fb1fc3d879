"""Run cross-bench, and collect what it prints."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from crosstls.base.errors import CrosstlsError
from crosstls.bench.samples import SCHEMES, Measurement, Permutations, Series, Setting
from crosstls.system.host import describe_host
from crosstls.system.toolchain import locate


@dataclass(frozen=True)
class Job:
    """One run of the program. Its names label the results as they were typed."""

    mode: str
    names: Sequence[str]
    flags: Mapping[str, object]
    """Those that are None are left out."""
    program: str = "cross-bench"
    environment: Mapping[str, str] = field(default_factory=dict)

    def output(self) -> str:
        flags = [f"--{flag}={value}" for flag, value in self.flags.items() if value is not None]
        environment = {**locate().environment(), **self.environment}
        return _output_of([self.program, *flags, "--", self.mode, *self.names], environment)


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
        for record in map(json.loads, job.output().splitlines()):
            if record.get("subject") == SCHEMES:
                record["implementation"] = job.names[int(record["implementation"])]
            elif job.names and "subject" in record:
                record["subject"] = job.names[0]
            records.append(record)
    return Measurement(
        cpu=describe_host().cpu,
        setting=Setting.model_validate(records[0]),
        series=[Series.model_validate(each) for each in records if "samples" in each],
        permutations=[Permutations.model_validate(each) for each in records if "serial" in each],
    )


def _output_of(command: Sequence[str | Path], environment: Mapping[str, str] | None) -> str:
    """A script's standard error is progress, and stays in view. A program's explains a failure."""
    errors = subprocess.PIPE if environment else None
    done = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True, check=False
    )
    if done.returncode:
        raise CrosstlsError((done.stderr or f"{command[-1]} ended with {done.returncode}").strip())
    return done.stdout.strip()
