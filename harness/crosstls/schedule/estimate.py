"""How long a run will take. This feeds the schedule and the progress bar, never a result."""

import itertools
import math
import os
import re
from collections.abc import Mapping, Sequence

from crosstls.measure.catalog.offer import Catalog
from crosstls.measure.chains import order_of
from crosstls.plan.sampling import Sampling
from crosstls.results import Cell
from crosstls.results.link import flight_limits

_CERTIFICATE_FRAME_BYTES = 350
_HELLO_BYTES = 1500
_OTHER_WORK_S = 0.002
_FIRST_TIMEOUT_S = 1
_MOST_SETTLING_S = 2
# These were timed on one machine. The progress bar corrects for the pace of another.
_START_S, _TURN_S, _LINK_S, _CAPTURE_S = 0.05, 0.015, 0.3, 0.5
_ISSUE_S, _RSA_3072_KEY_S, _HASH_S = 0.05, 0.15, 12e-9
_CA_CONTAINER_S, _CONTAINERS_S, _EXEC_S = 4, 3, 0.9
_REPORT_S, _REPORT_CELL_S = 2.5, 0.05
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
        and cell.group not in catalog.own_groups
        and cell.link.rtt_ms >= _LONG_RTT_MS
        and all(trial and not trial.facts.plugin for trial in trials)
        and trials[-1] is not None
        and 10 * trials[-1].sign_seconds < _handshake_seconds(cell, catalog)
    )


def total_seconds(seconds: Mapping[str, float]) -> float:
    """Of a run with these cells, up to the end of its report."""
    return sum(seconds.values()) + _REPORT_S + _REPORT_CELL_S * len(seconds)


def setup_seconds(
    units: Sequence[Sequence[Cell]], catalogs: Mapping[str, Catalog], testbed: str
) -> dict[str, float]:
    """Each cell's part of setting up its unit: the link, and the chains that are not yet issued."""
    issued: set[Cell] = set()
    found: dict[str, float] = {}
    for cells in units:
        orders = set(map(order_of, cells)) - issued
        chains = [_issue_seconds(order, catalogs[cells[0].stack]) for order in orders]
        whole = max([math.fsum(chains) / (os.cpu_count() or 1), *chains])  # On all cores.
        whole += _LINK_S + cells[0].link.rtt_ms / 1000
        if testbed == "docker":
            whole += _CA_CONTAINER_S * (not issued) + _CONTAINERS_S + _EXEC_S * len(cells)
        issued |= orders
        found |= {cell.id: whole / len(cells) for cell in cells}
    return found


def cell_seconds(cell: Cell, catalog: Catalog, sampling: Sampling, capture: bool = False) -> float:
    each = _handshake_seconds(cell, catalog)
    start = _START_S + (2 * each + _CAPTURE_S) * capture
    if cell.resumption:  # The first ticket takes a full handshake and a reply.
        full = {"resumption": False, "until": "first-byte", "clients": 1}
        start += _handshake_seconds(cell.model_copy(update=full), catalog)
    main = sampling.budget if sampling.precision else 0  # At the most.
    turns = sampling.turns(cell)
    if cell.probe == "s_time":
        return start + each + sampling.seconds + turns * (1 + each / 2) + main
    rounds = max(turns, math.ceil(sampling.min_handshakes / cell.clients))
    # Before each turn counts, its clients settle. After it, they finish what they have begun.
    settling = min(2 * each, _MOST_SETTLING_S) + 2 * each if cell.clients > 1 else _TURN_S
    measuring = max(sampling.seconds + each / 2, rounds * each) + main
    return start + sampling.warmup * each + measuring + sampling.all_turns(cell) * settling


def _issue_seconds(cell: Cell, catalog: Catalog) -> float:
    issuer = cell.chain[-2:][0]
    # Logs, cosigners and the staple have the issuer's algorithm.
    witnesses = 2 * (cell.certificates not in ("bare", "raw-key", "mtc-landmark"))
    keys = [*cell.chain, *[cell.leaf] * cell.mutual, *[issuer] * witnesses]
    signers = [*keys, *[issuer] * cell.staple]
    signing = sum(trial.sign_seconds for name in signers if (trial := catalog.trial(name)))
    return _ISSUE_S * len(keys) + sum(map(_key_seconds, keys)) + signing


def _key_seconds(name: str) -> float:
    """Only a search for primes, or a stateful key's trees, take long enough to matter."""
    if rsa := re.fullmatch(r"RSA-(\d+)", name):
        return _RSA_3072_KEY_S * (int(rsa[1]) / 3072) ** 4
    if name.startswith("HSS"):
        levels = ((int(h), int(w)) for h, w in re.findall(r"H(\d+)W(\d)", name))
        return _HASH_S * sum((1 << h + w) * 270 / w for h, w in levels)
    if xmss := re.fullmatch(r"XMSS(?:MT)?-\w+?_(\d+)(?:_(\d+))?_(\d{3})", name):
        height, layers, bits = (int(each or 1) for each in xmss.groups())
        # A step of a chain takes three hashes, and SHAKE and SHA-512 have slower ones.
        slower = 1 if "SHA2" in name and bits <= 256 else 3
        return _HASH_S * slower * layers * (1 << height // layers) * (bits / 4 + 3) * 16 * 3
    return 0


def _handshake_seconds(cell: Cell, catalog: Catalog) -> float:
    """One handshake among `cell.clients`, which share the link's rate and the CPU."""
    link, size, work = cell.link, _HELLO_BYTES, _OTHER_WORK_S
    if not cell.resumption and (leaf := catalog.trial(cell.leaf)):
        size += certificate_bytes(cell, catalog) + (leaf.facts.signature_bytes or 0)
        work += leaf.sign_seconds
    if group := catalog.own_groups.get(cell.group):
        work += group.sign_seconds
    flight = len(flight_limits(link, size))
    trips = 1 + flight + (flight if cell.mutual else cell.until != "handshake")
    if cell.response:  # The reply is read to its end, wherever the clock stops.
        size += cell.response
        trips += len(flight_limits(link, size)) - flight
    if link.rate_bit_s:
        work += 8 * size / link.rate_bit_s
    rtt_s, loss = link.rtt_ms / 1000, link.loss_percent / 100
    # Two packets wait out TCP's first time-out if they are lost, and any other a round trip.
    waits = loss * (2 * _FIRST_TIMEOUT_S + size / link.mtu * rtt_s) / max(1 - loss, 0.01) ** 2
    return trips * rtt_s + waits + work * cell.clients * (1 + cell.mutual)
