"""The engine's test programs, from the main build or from one for another CPU or compiler."""

import os
import platform
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

# Older sanitizer runtimes crash at random under the address randomisation of newer kernels.
FIXED_ADDRESSES = ("setarch", platform.machine(), "-R")


@dataclass(frozen=True)
class Build:
    folder: Path
    launcher: tuple = ()

    def attempt(self, program, *arguments, backend="", stdin=b""):
        command = [*self.launcher, self.folder / "bin" / f"cross-test-{program}", *arguments]
        environment = os.environ | {"CROSS_BACKEND": backend}
        return subprocess.run(
            command, input=stdin, env=environment, capture_output=True, check=False
        )

    def run(self, program, *arguments, **options):
        done = self.attempt(program, *arguments, **options)
        assert done.returncode == 0, (program, arguments, done.stderr.decode())
        return done.stdout


def require(*programs):
    for program in programs:
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def run_tool(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
