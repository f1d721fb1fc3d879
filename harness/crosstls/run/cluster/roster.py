"""Which workers take part. They may come and go, but all are of one kind."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from importlib import metadata

from distributed import Client, Future

from crosstls.base.errors import CrosstlsError
from crosstls.plan.sampling import Stack
from crosstls.results import Host
from crosstls.run.cluster import tasks
from crosstls.run.cluster.tasks import Kind

POLL_S = 0.5


def version_fault(found: object) -> str | None:
    """Why a process with that version of crosstls cannot work with this one, or None."""
    wanted = metadata.version("crosstls")
    if found == wanted:
        return None
    has = f"crosstls {found}" if isinstance(found, str) else "no crosstls"
    return f"it has {has}; install crosstls {wanted} beside its Dask"


def difference(kind: Kind, chosen: Kind) -> str:
    pairs = (
        (each.name, getattr(kind, each.name), getattr(chosen, each.name)) for each in fields(Kind)
    )
    return "; ".join(f"{name} is {own}, not {other}" for name, own, other in pairs if own != other)


@dataclass
class Roster:
    client: Client
    stacks: Mapping[str, Stack]
    testbed: str
    timeout: float
    say: Callable[[str], None]

    def __post_init__(self) -> None:
        self._seen: set[str] = set()
        self._asked: dict[str, Future[Kind]] = {}
        self._answered: dict[str, Kind] = {}
        self._last_hope = time.monotonic()
        self.members: set[str] = set()

    def choose(self, earlier: Host | None) -> Kind:
        """Enlist the workers of the kind that began the run, or else of the commonest kind."""
        self._survey()
        while self._asked or not self._answered:
            time.sleep(POLL_S)
            self._survey()
        counts = Counter(self._answered.values())
        begun = earlier and (earlier.cpu, earlier.cpu_id, earlier.cores)
        # No chance in a tie, so that the same cluster resumes the same run.
        kind = min(counts, key=lambda k: ((k.cpu, k.cpu_id, k.cores) != begun, -counts[k], repr(k)))
        while not self.members:
            self.refresh(kind)
        return kind

    def refresh(self, kind: Kind) -> None:
        """Enlist newcomers of `kind`, and forget the workers that have gone."""
        self._survey()
        while self._answered:
            worker, own = self._answered.popitem()
            if own != kind:
                self.say(f"Leaving out {worker}: {difference(own, kind)}.")
                continue
            with suppress(OSError):  # It has gone again.
                self.client.run(tasks.enlist, kind.resource, workers=[worker])
                self.members.add(worker)

    def _survey(self) -> None:
        present = set(self.client.nthreads())
        for worker in sorted(self.members - present):
            self.say(f"Lost {worker}; its unfinished cells go to another worker.")
        self.members &= present
        for worker in sorted(present - self._seen):
            self._ask(worker)
        self._seen = present
        for worker, future in list(self._asked.items()):
            if worker not in present:
                self._asked.pop(worker).cancel()
            elif future.done():
                self._hear(worker, self._asked.pop(worker))
        self._require_hope()

    def _ask(self, worker: str) -> None:
        # Only the standard library goes to a worker that may have no crosstls to unpickle.
        found = self.client.run(metadata.version, "crosstls", workers=[worker], on_error="return")
        if fault := version_fault(found.get(worker)):
            self.say(f"Leaving out {worker}: {fault}.")
            return
        self._asked[worker] = self.client.submit(
            tasks.describe, self.stacks, self.testbed, workers=[worker], pure=False
        )

    def _hear(self, worker: str, future: Future[Kind]) -> None:
        if error := future.exception():
            self.say(f"Leaving out {worker}: {error}")
        else:
            self._answered[worker] = future.result()

    def _require_hope(self) -> None:
        if self.members or self._asked or self._answered:
            self._last_hope = time.monotonic()
        elif time.monotonic() - self._last_hope > self.timeout:
            raise CrosstlsError(
                f"the cluster has had no usable worker for {self.timeout:g} s. Start one with "
                "`dask worker`, or wait longer with --timeout"
            )
