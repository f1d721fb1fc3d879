"""One way to set up a server, and what all of its visits are predicted to take."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crosstls.plan.names.standing import Standing, chain_standing
from crosstls.plan.names.stateful import key_type
from crosstls.predict.flights import Flights
from crosstls.predict.forecast import Prediction
from crosstls.predict.population import Times, times_of
from crosstls.predict.scope import TOLERANCE
from crosstls.predict.simulator import Timing
from crosstls.report import stand_ins
from crosstls.report.flights import STOCK_CERTIFICATE_LIMIT
from crosstls.report.rows import Row
from crosstls.results import Cell

NGINX_TOLERANCE = 0.10
# A client's limit is on the chain once it is expanded. Only names and extensions shrink.
_MOST_SAVED_BY_COMPRESSION = 2000


@dataclass(frozen=True)
class Visit:
    """One link, page and kind of handshake."""

    prediction: Prediction
    flights: Flights
    share: float

    @property
    def cell(self) -> Cell:
        return self.prediction.cell

    @property
    def timing(self) -> Timing:
        assert self.prediction.timing, "a candidate has only visits that are predicted"
        return self.prediction.timing


@dataclass(frozen=True, eq=False)
class Candidate:
    label: str
    row: Row
    """That of its first visit, which is a full handshake if any is."""
    visits: Sequence[Visit]

    @property
    def cell(self) -> Cell:
        return self.row.cell

    @property
    def tolerance(self) -> float:
        return NGINX_TOLERANCE if self.cell.server == "nginx" else TOLERANCE

    @cached_property
    def times(self) -> Times:
        return times_of([(v.timing.times_ms, v.share) for v in self.visits], self.tolerance)

    @property
    def median_ms(self) -> float:
        return self.times.median.value

    @property
    def p95_ms(self) -> float:
        return self.times.p95.value

    def median_on(self, link: str) -> float:
        own = [each for each in self.visits if each.cell.link.name == link]
        whole = sum(each.share for each in own)
        return times_of([(v.timing.times_ms, v.share / whole) for v in own]).median.value

    @property
    def server_cpu_ms(self) -> float:
        """For the average connection."""
        return sum(v.share * (v.prediction.server_cpu_ms or 0) for v in self.visits)

    @property
    def spare_bytes(self) -> int | None:
        """The least of any link."""
        spares = (each.prediction.spare_bytes for each in self.visits)
        return min((each for each in spares if each is not None), default=None)

    @property
    def flight_bytes(self) -> int:
        return self.visits[0].flights.flight_bytes(1)

    @property
    def standing(self) -> Standing:
        return chain_standing(self.cell)

    @property
    def is_classical(self) -> bool:
        """One classical key anywhere in a chain lets a quantum computer forge it."""
        return any(each and each.category == 0 for each in self.row.algorithms)

    @property
    def objection(self) -> str:
        """Why it is never advised, however fast it is. Empty if nothing speaks against it."""
        if self.standing is Standing.WEAKENED:
            return "weakened by a published attack"
        if stand_ins.is_imitation(self.row) or stand_ins.of_chain(self.row) == "made-up":
            return "only imitated"
        if self._certificate_bytes() > STOCK_CERTIFICATE_LIMIT:
            return f"stock clients refuse a chain of over {STOCK_CERTIFICATE_LIMIT >> 10} KiB"
        if self.cell.certificates == "raw-key":
            return "stock clients refuse a raw key"
        if not self.cell.send_intermediates:
            return "stock clients refuse a chain without its intermediate"
        if any(map(key_type, self.cell.chain)):
            return "stock clients cannot verify a stateful CA's signature"
        if any(each and each.family == "HashSLH-DSA" for each in self.row.algorithms):
            return "stock clients cannot verify HashSLH-DSA"
        return ""

    def _certificate_bytes(self) -> int:
        sent = {m.name: m.bytes for m in self.visits[0].flights.messages if m.flight == 1}
        if compressed := sent.get("CompressedCertificate"):
            return compressed + _MOST_SAVED_BY_COMPRESSION
        # A resumed handshake has none, but its client has met the chain before.
        levels = [each for each in self.row.algorithms if each]
        keys = sum(each.public_key_bytes or 0 for each in levels[1:])
        signatures = sum(each.signature_bytes or 0 for each in levels[:-1])
        return sent.get("Certificate", keys + signatures + self.cell.padding)
