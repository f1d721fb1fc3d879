"""A host that is this machine, or a set of namespaces on it."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from crosstls.system import toolchain
from crosstls.system.scratch import scratch_folder
from crosstls.system.testbed.shaping import await_ready


@dataclass(frozen=True)
class LocalHost:
    """Keeps its files under `folder`, and runs each command behind `prefix`."""

    address: str
    folder: Path
    prefix: tuple[str, ...] = ()

    def put(self, *files: Path) -> PurePosixPath:
        folder = tempfile.mkdtemp(dir=self.folder)
        for file in files:
            shutil.copy(file, folder)
        return PurePosixPath(folder)

    @contextmanager
    def start(
        self, command: Sequence[str], environment: Mapping[str, str] | None = None
    ) -> Iterator[subprocess.Popen[str]]:
        process = spawn([*self.prefix, *command], environment)
        try:
            yield process
        finally:
            # Once the process is reaped its number is free, and may be a stranger's.
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            finish(process)


@contextmanager
def this_host(address: str = "127.0.0.1") -> Iterator[LocalHost]:
    """This machine, with a folder that lasts for the `with` block."""
    with scratch_folder() as folder:
        yield LocalHost(address, folder)


@contextmanager
def kept_running(command: Sequence[str], failure: str) -> Iterator[subprocess.Popen[str]]:
    """A program that says when it is ready, and ends when its input does."""
    process = spawn(command)
    try:
        await_ready(process, failure)
        yield process
    finally:
        finish(process)


def spawn(
    command: Sequence[str], environment: Mapping[str, str] | None = None
) -> subprocess.Popen[str]:
    """Start a process in a session of its own, so that Ctrl-C reaches only the harness."""
    return subprocess.Popen(
        command,
        env={**toolchain.locate().environment(), **(environment or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        start_new_session=True,
    )


def finish(process: subprocess.Popen[str]) -> None:
    """Close a process's pipes, and wait for its end."""
    for stream in (process.stdin, process.stdout, process.stderr):
        if stream is not None:
            with suppress(BrokenPipeError):
                stream.close()
    process.wait()
