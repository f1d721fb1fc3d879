"""What an operator can change to win back a larger chain's cost, and what each change gains."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from crosstls.measure.endpoints import profiles
from crosstls.measure.unit import Unit
from crosstls.predict import scope
from crosstls.predict.candidate import Candidate, Visit
from crosstls.predict.flights import Flights, calibrate, handshake_of
from crosstls.predict.forecast import predict
from crosstls.predict.pages import Band, Comparison
from crosstls.results import Cell

# A client's first receive window holds about 44 segments, so a larger one would not be used.
_WINDOWS = (20, 30, 40)
_MERKLE = {"staple": False, "compression": "none", "send_intermediates": True}


@dataclass(frozen=True)
class Remedy:
    name: str
    helps: str
    """Whose visits it helps. Its times are of those visits."""
    line: str = ""
    """A shell command if it sets `window`, a line of openssl.cnf if it sets `stack`, and else
    nginx's. Empty if it cannot be had today."""
    axes: Mapping[str, object] = field(default_factory=dict)
    needs: str = ""
    window: int | None = None
    stack: str | None = None
    """Another stack for the server alone."""

    def applied(self, cell: Cell) -> Cell:
        if self.window:
            link = cell.link.model_copy(update={"initial_window": self.window})
            return cell.model_copy(update={"link": link})
        if self.stack:
            return cell.model_copy(update={"stack": self.stack})
        return cell if cell.resumption else cell.model_copy(update=self.axes)


NO_INTERMEDIATE = Remedy(
    "No intermediate",
    "Only clients that hold it",
    "ssl_certificate leaf.pem;",
    {"send_intermediates": False},
    "The file holds the leaf alone. Every other client then fails to connect.",
)
COMPRESSION = Remedy(
    "Compression",
    "Clients that offer it",
    "ssl_certificate_compression on;",
    {"compression": "zlib"},
    "It needs nginx 1.29.1 or later, on an OpenSSL with zlib.",
)
# SSL_CTX_compress_certs, which nginx calls, passes over the key types that providers add to libssl.
_COMPRESSION_ELSEWHERE = replace(
    COMPRESSION,
    helps="Nobody yet with nginx",
    line="",
    needs=f'With this leaf and OpenSSL 3.5, nginx ignores "{COMPRESSION.line}".',
)
RESUMPTION = Remedy(
    "Resumption",
    "Returning visitors",
    "ssl_session_tickets on; ssl_session_timeout 1d;",
    {"resumption": True, "compression": "none", "mutual": False},
    "By default, nginx's tickets last five minutes.",
)
OUR_CODE = Remedy(
    "The crosstls provider",
    "The server's cores",
    "accelerate = all",
    needs="In openssl.cnf's [cross_sect], with prefer.cnf included. Its code is unaudited.",
    stack="with accelerate",  # No plan can give a stack that name.
)
_MERKLE_TREES = (
    Remedy(
        "Merkle Tree Certificate",
        "Nobody yet (imitated)",
        axes=_MERKLE | {"certificates": "mtc"},
    ),
    Remedy(
        "Merkle Tree landmark",
        "Nobody yet (imitated)",
        axes=_MERKLE | {"certificates": "mtc-landmark"},
    ),
)


def larger_window(segments: int) -> Remedy:
    return Remedy(
        f"Initial window of {segments}",
        "Every visit",
        f"ip route change $(ip route show default | head -n 1) initcwnd {segments}",
        needs="As root. It lasts until the route is set again.",
        window=segments,
    )


@dataclass(frozen=True)
class Outcome:
    remedy: Remedy
    candidate: Candidate
    comparison: Comparison
    """Against the same chain without the remedy."""


@dataclass(frozen=True)
class Remedies:
    outcomes: Sequence[Outcome]
    """The fastest is first."""
    unfit: Mapping[str, str]
    """Why each of the others has no figure, by its name."""
    present_with_window: Candidate | None = None
    """A larger window helps the present chain too, so a fair comparison needs this."""
    best_against_present: Comparison | None = None

    @property
    def best(self) -> Outcome | None:
        """The one to apply, if it gains. Only a window helps every visit, and turns none away."""
        gains = (e for e in self.outcomes if e.remedy.window and e.comparison.is_gain)
        return next(gains, None)


def remedies_for(subject: Candidate, present: Candidate | None, unit: Unit, band: Band) -> Remedies:
    """`unit` has the stacks and the chain files."""
    window = _window_for(subject)
    leaf = subject.row.algorithms[-1]
    compression = COMPRESSION if leaf and leaf.category == 0 else _COMPRESSION_ELSEWHERE
    wanted = [window, NO_INTERMEDIATE, compression, RESUMPTION, OUR_CODE, *_MERKLE_TREES]
    unfit = {each.name: why for each in wanted if (why := next(_obstacles(each, subject), None))}
    stack = unit.stacks[subject.cell.stack]
    accelerated = stack.accelerated("all", always=True)
    if accelerated == stack.accelerated("all"):
        unfit[OUR_CODE.name] = "the plan's stack has it already, or has other providers"
    unit = unit.model_copy(update={"stacks": {**unit.stacks, OUR_CODE.stack: accelerated}})
    due = [each for each in wanted if each.name not in unfit]
    known: dict[Cell, Flights | str] = {handshake_of(v.cell): v.flights for v in subject.visits}
    needed = (handshake_of(each.applied(visit.cell)) for each in due for visit in subject.visits)
    if new := [each for each in dict.fromkeys(needed) if each not in known]:
        known |= zip(new, calibrate(new, unit), strict=True)
    outcomes = []
    for remedy in due:
        if isinstance(changed := _with(remedy, subject, known), str):
            unfit[remedy.name] = changed
        else:
            outcomes.append(Outcome(remedy, changed, band.compare(changed, subject)))
    outcomes.sort(key=lambda each: each.candidate.median_ms)
    found = Remedies(outcomes, unfit)
    if present is None or present is subject or found.best is None:
        return found
    fair = _with(window, present, {handshake_of(v.cell): v.flights for v in present.visits})
    return replace(
        found,
        present_with_window=None if isinstance(fair, str) else fair,
        best_against_present=band.compare(found.best.candidate, present),
    )


def _window_for(subject: Candidate) -> Remedy:
    """The smallest that holds the server's flight, or else the largest that is of use."""
    now = max(visit.cell.link.initial_window for visit in subject.visits)
    larger = [larger_window(each) for each in _WINDOWS if each > now]
    if subject.cell.transport == "tcp":
        for remedy in larger[:-1]:
            cases = [(remedy.applied(visit.cell), visit.flights) for visit in subject.visits]
            if all((each.spare_bytes or 0) >= 0 for each in predict(cases)):
                return remedy
    return larger[-1] if larger else larger_window(now)


def _obstacles(remedy: Remedy, subject: Candidate) -> Iterator[str]:
    cell = subject.cell
    if remedy.window and cell.transport == "quic":
        yield "QUIC does not take its window from the route"
    if cell.resumption and not (remedy.window or remedy.stack):
        yield "every visit resumes"
    if remedy is NO_INTERMEDIATE and cell.depth == 2:
        yield "the chain has none"
    if remedy.applied(cell) == cell or (
        remedy.name == COMPRESSION.name and cell.compression != "none"
    ):
        yield "already in use"
    yield from profiles.obstacles(remedy.applied(cell))


def _with(
    remedy: Remedy, before: Candidate, known: Mapping[Cell, Flights | str]
) -> Candidate | str:
    """The candidate after the remedy, or the reason why it cannot be predicted."""
    cases = []
    for visit in before.visits:
        cell = remedy.applied(visit.cell)
        if isinstance(flights := known[handshake_of(cell)], str):
            return flights
        if remedy.stack:
            flights = flights.with_client_of(visit.flights)
        if reason := next(scope.objections_to(flights), None):
            return reason
        cases.append((cell, flights))
    visits = []
    for old, new, (_, flights) in zip(before.visits, predict(cases), cases, strict=True):
        if not new.timing:
            return new.reason
        # A server that still signs once works as before. Timing it again would only add drift.
        works_less = remedy.stack or new.cell.resumption != old.cell.resumption
        timed = new if works_less else old.prediction
        visits.append(Visit(replace(new, server_cpu_ms=timed.server_cpu_ms), flights, old.share))
    return Candidate(before.label, replace(before.row, cell=visits[0].cell), visits)
