"""What runs on a worker."""

import errno
import hashlib
import os
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from distributed import Worker, get_worker

from crosstls.measure import measure
from crosstls.measure.catalog.offer import open_catalogs
from crosstls.measure.unit import Observer, Unit
from crosstls.plan import Plan
from crosstls.plan.sampling import Stack
from crosstls.results import CellResult
from crosstls.schedule import Schedule, prepare
from crosstls.system import testbed
from crosstls.system.host import describe_host

_LOCK_NAME = "\0crosstls-measuring"
_LOCK_RETRY_S = 0.2


@dataclass(frozen=True)
class Kind:
    """What two workers must share for their results to stand in one figure."""

    cpu: str
    cpu_id: str | None
    cores: int
    testbed: str
    emulator: str
    software: str

    @property
    def resource(self) -> str:
        """The Dask resource of which each such worker has one."""
        return f"crosstls-{hashlib.sha256(repr(self).encode()).hexdigest()[:12]}"


class AbandonedError(Exception):
    """The driver no longer wants this unit."""


def describe(stacks: Mapping[str, Stack], wanted_testbed: str) -> Kind:
    with _machine_to_itself():
        place, host = testbed.select(wanted_testbed), describe_host()
        with open_catalogs(stacks) as catalogs:
            # Hosts that built the same sources have different digests.
            versions = [
                catalog.inventory.software.model_dump_json(exclude={"build"})
                for catalog in catalogs.values()
            ]
        return Kind(
            host.cpu, host.cpu_id, host.cores, place.name, place.check(), " ".join(versions)
        )


async def enlist(resource: str, dask_worker: Worker) -> None:
    await dask_worker.set_resources(**{resource: 1})


def schedule(plan: Plan, testbed_name: str) -> Schedule:
    with _machine_to_itself():
        return prepare(plan, testbed_name, spread=True)


def measure_unit(unit: Unit) -> list[CellResult]:
    # Dask sets this for its own sake. In the probe it would turn large buffers into system calls.
    os.environ.pop("MALLOC_TRIM_THRESHOLD_", None)
    with _machine_to_itself():
        return measure(unit, _StopWhenAbandoned())


class _StopWhenAbandoned(Observer):
    """Dask lets a cancelled task run to its end, which may be many minutes away."""

    def status(self, text: str) -> None:
        worker = get_worker()
        if worker.state.tasks[worker.get_current_task()].state == "cancelled":
            raise AbandonedError(f"stopped before {text}")


@contextmanager
def _machine_to_itself() -> Iterator[None]:
    """Workers on one host take turns. An abstract socket is a lock that no crash leaves behind."""
    with socket.socket(socket.AF_UNIX) as lock:
        while True:
            try:
                lock.bind(_LOCK_NAME)
                break
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
                time.sleep(_LOCK_RETRY_S)
        yield
