"""Hands units to Dask, and keeps the results that come back."""

import dataclasses
import logging
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import TypeVar, cast

from distributed import Client, Future, wait

from crosstls.base.errors import CrosstlsError
from crosstls.measure.unit import Keep, Observer, Unit
from crosstls.plan import Plan
from crosstls.results import CellResult
from crosstls.results.reader import RUN_FILE, load_run
from crosstls.run.cluster import tasks
from crosstls.run.cluster.roster import POLL_S, Roster, version_fault
from crosstls.run.cluster.tasks import Kind
from crosstls.run.conduct import conduct, plain_console
from crosstls.schedule import Schedule
from crosstls.system.scratch import NoRoomError

T = TypeVar("T")


def drive(plan: Plan, testbed: str, address: str, out: Path | None) -> int:
    say = plain_console(stderr=True).print
    with _connect(address, plan.sampling.timeout) as client:
        say("Checking the workers.")
        roster = Roster(client, plan.provider_stacks(), testbed, plan.sampling.timeout, say)
        kind = roster.choose(load_run(out).host if out and (out / RUN_FILE).exists() else None)
        say(f"Workers: {len(roster.members)}, each with {kind.cores} cores of {kind.cpu}.")
        cluster = _Cluster(client, roster, kind)
        return conduct(cluster.prepare(plan), out, cluster)


@dataclasses.dataclass
class _Cluster:
    """Dask places each task, and repeats one whose worker dies."""

    client: Client
    roster: Roster
    kind: Kind

    def prepare(self, plan: Plan) -> Schedule:
        """A worker checks the plan, so that the run describes the hosts that measure it."""
        future = self._submit(tasks.schedule, plan, self.kind.testbed)
        while not self._finished([future]):
            pass
        schedule = future.result()
        # Workers that built the same sources have different digests. Each cell keeps its own.
        software = schedule.run.software.model_copy(update={"build": "each worker's own"})
        command = ("crosstls", *sys.argv[1:])
        run = schedule.run.model_copy(update={"command": command, "software": software})
        return dataclasses.replace(schedule, run=run)

    def __call__(self, units: Sequence[Unit], observer: Observer, keep: Keep) -> None:
        waiting = deque(units)
        running: dict[Future[list[CellResult]], Unit] = {}
        while waiting or running:
            # Dask deals out tasks with a resource at once, so more would queue behind a slow unit.
            while waiting and len(running) < max(1, len(self.roster.members)):
                unit = waiting.popleft()
                running[self._submit(tasks.measure_unit, unit)] = unit
            observer.status(f"workers: {len(self.roster.members)}")
            for future in self._finished(list(running)):
                results = _results(future, running[future])
                if results is not None:
                    del running[future]
                    for result in results:
                        keep(result)

    def _submit(self, task: Callable[..., T], *arguments: object) -> Future[T]:
        needs = {self.kind.resource: 1}
        return cast(Future[T], self.client.submit(task, *arguments, resources=needs, pure=False))

    def _finished(self, futures: list[Future[T]]) -> list[Future[T]]:
        with suppress(TimeoutError):
            wait(futures, POLL_S, return_when="FIRST_COMPLETED")
        self.roster.refresh(self.kind)
        return [future for future in futures if future.done()]


def _results(future: Future[list[CellResult]], unit: Unit) -> list[CellResult] | None:
    """None if the results were lost with their worker, and Dask is measuring them again."""
    try:
        if isinstance(error := future.exception(POLL_S), NoRoomError):
            raise CrosstlsError(f"on a worker, {error}")
        if error:
            return unit.failed(f"on the cluster: {error}")
        return future.result(POLL_S)
    except TimeoutError:
        return None


@contextmanager
def _connect(address: str, timeout: float) -> Iterator[Client]:
    # Dask logs a traceback for each fault that is reported here in a line.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
    if not address.strip():
        raise CrosstlsError("--cluster needs a scheduler's address, like tcp://10.0.0.5:8786")
    try:
        where = {"scheduler_file" if Path(address).is_file() else "address": address}
        # Dask's own timeout ends with the TCP connect, and a silent peer would hold it forever.
        with _deadline(timeout + 1):
            client = Client(**where, timeout=timeout, set_as_default=True)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise CrosstlsError(
            f"cannot reach a Dask scheduler at {address}: {error}. Give the address that "
            "`dask scheduler` printed, or its scheduler file"
        ) from None
    with client:
        try:
            _check_scheduler(client)
            yield client
        except (OSError, CancelledError) as error:
            raise CrosstlsError(
                f"lost the scheduler at {address} ({error}). Finished cells are kept, and the same "
                "command resumes"
            ) from None


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise TimeoutError(f"no answer in {seconds:g} s")

    before = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _check_scheduler(client: Client) -> None:
    try:
        found = client.run_on_scheduler(metadata.version, "crosstls")
    except metadata.PackageNotFoundError:
        found = None
    if fault := version_fault(found):
        raise CrosstlsError(f"the scheduler cannot read the tasks: {fault}")
