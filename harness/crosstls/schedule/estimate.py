"""How long a cell will take. This feeds the schedule and the progress bar, never a result."""

import itertools
import math

from crosstls.measure.catalog.offer import Catalog
from crosstls.plan.sampling import Sampling
from crosstls.results import Cell
from crosstls.results.link import flight_limits

_CERTIFICATE_FRAME_BYTES = 350
_HELLO_BYTES = 1500
_OTHER_WORK_S = 0.002
_START_S = 0.15
_LONG_RTT_MS = 200


def certificate_bytes(cell: Cell, catalog: Catalog) -> int:
    """About how large the server's Certificate message is."""
    facts = [trial.facts for name in cell.chain if (trial := catalog.trial(name))]
    sizes = [
        (issuer.signature_bytes or 0) + (subject.public_key_bytes or 0) + _CERTIFICATE_FRAME_BYTES
        for issuer, subject in itertools.pairwise(facts)
    ]
    return sum(sizes if cell.send_intermediates else sizes[-1:]) + cell.padding


def mostly_waits(cell: Cell, catalog: Catalog) -> bool:
    """A plain handshake on a long link, which computes for under a tenth of its time."""
    trials = [catalog.trial(name) for name in cell.chain]
    is_plain = cell == Cell(chain=cell.chain, link=cell.link, group=cell.group)
    return (
        is_plain
        and cell.link.rtt_ms >= _LONG_RTT_MS
        and all(trial and not trial.facts.plugin for trial in trials)
        and trials[-1] is not None
        and 10 * trials[-1].sign_seconds < _handshake_seconds(cell, catalog)
    )


def cell_seconds(cell: Cell, catalog: Catalog, sampling: Sampling) -> float:
    each = _handshake_seconds(cell, catalog)
    turns = sampling.turns(cell)
    if sampling.precision:  # At the most.
        return sampling.budget + cell_seconds(
            cell, catalog, sampling.model_copy(update={"precision": None})
        )
    if cell.probe == "s_time":
        return _START_S + each + sampling.seconds + turns * (1 + each / 2)
    rounds = max(turns, math.ceil(sampling.min_handshakes / cell.clients))
    return _START_S + sampling.warmup * each + max(sampling.seconds + each / 2, rounds * each)


def _handshake_seconds(cell: Cell, catalog: Catalog) -> float:
    """One handshake among `cell.clients`, which share the link's rate and the CPU."""
    size, work = _HELLO_BYTES, _OTHER_WORK_S
    if not cell.resumption and (leaf := catalog.trial(cell.leaf)):
        size += certificate_bytes(cell, catalog) + (leaf.facts.signature_bytes or 0)
        work += leaf.sign_seconds
    size += cell.response if cell.until == "last-byte" else 0
    if cell.link.rate_bit_s:
        work += 8 * size / cell.link.rate_bit_s
    flight = len(flight_limits(cell.link, size))
    reply = flight if cell.mutual else cell.until != "handshake"
    return (1 + flight + reply) * cell.link.rtt_ms / 1000 + work * cell.clients * (1 + cell.mutual)
