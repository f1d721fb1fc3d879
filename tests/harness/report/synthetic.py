"""Run folders with made-up samples whose true values the tests know."""

import gzip
from datetime import UTC, datetime

import numpy as np

from crosstls.plan.names.known import known_algorithms
from crosstls.results import Batch, Cell, CellResult, Host, Run, Software
from crosstls.results.link import LinkProfile
from crosstls.results.reader import cell_path

HOST = Host(name="bench", cpu="Test CPU", cores=4, system="Linux 6.1 x86_64")
SOFTWARE = Software(
    crosstls="0.1.0", openssl="3.5.7", providers={"cross": "0.1.0"}, backend="avx2", build="ab12"
)
LINK_FIELDS = set(LinkProfile.model_fields)


def cell(chain, **axes):
    names = chain.split("/")
    link = LinkProfile(**{key: axes.pop(key) for key in LINK_FIELDS & axes.keys()})
    return Cell(chain=tuple(names if len(names) > 1 else names * 3), link=link, **axes)


def batch(times_ms, received=3000, clients=1, client_cpu_ms=0.2, server_cpu_ms=0.1):
    count = len(times_ms)
    durations = tuple(round(1000 * time) for time in times_ms)
    return Batch(
        handshakes=count,
        wall_us=sum(durations) // clients,
        client_cpu_us=round(1000 * client_cpu_ms * count),
        server_cpu_us=round(1000 * server_cpu_ms * count),
        duration_us=durations,
        connect_us=(1,) * count,
        bytes_sent=(1000,) * count,
        bytes_received=(received,) * count,
    )


def result(of, ms, *, drift=0.0, batches=5, size=4, cost=None, **fields):
    """Every handshake takes `ms`, but each batch is off by a relative `drift` of its own."""
    factors = np.exp(np.random.default_rng(list(of.id.encode())).normal(0, drift, batches))
    made = [batch([ms * each] * size, clients=of.clients, **(cost or {})) for each in factors]
    fields = {"rtt_ms": of.link.rtt_ms + 0.1, "emulator": "delayline", "host": HOST} | fields
    return CellResult(cell=of, status="ok", batches=tuple(made), **fields)


def write_run(folder, results, unfinished=(), **fields):
    cells = (*(each.cell for each in results), *unfinished)
    names = {name for each in cells for name in each.chain}
    run = Run(
        **{
            "name": "test",
            "started": datetime(2026, 1, 2, tzinfo=UTC),
            "command": ("crosstls", "run"),
            "seed": 7,
            "plan": {},
            "host": HOST,
            "software": SOFTWARE,
            "algorithms": {n: facts for n, facts in known_algorithms().items() if n in names},
            "cells": cells,
        }
        | fields
    )
    (folder / "cells").mkdir(parents=True)
    (folder / "run.json").write_text(run.model_dump_json(), encoding="utf-8")
    for each in results:
        packed = gzip.compress(each.model_dump_json().encode(), 1)
        cell_path(folder / "cells", each.cell).write_bytes(packed)
    return folder
