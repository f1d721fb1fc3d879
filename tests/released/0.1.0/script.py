"""Uses all of `crosstls.results` 0.1.0 on the folder that it is given, and prints what it reads."""

import sys
from pathlib import Path

from crosstls.results import (
    Algorithm,
    Batch,
    Cell,
    CellResult,
    Host,
    Run,
    Software,
    iter_results,
    load_run,
)

FIELDS = {
    Run: "format name description started command seed baseline",
    Host: "name cpu cores system",
    Software: "crosstls openssl providers backend build",
    Algorithm: "name family category paper_label provider public_key_bytes signature_bytes "
    "signs_handshakes",
    CellResult: "format status reason rtt_ms emulator testbed site",
    Cell: "id chain algorithm root leaf depth group stack send_intermediates compression mutual "
    "resumption padding clients server probe until repeat",
    Batch: "handshakes wall_us client_cpu_us server_cpu_us duration_us connect_us bytes_sent "
    "bytes_received",
}
LINK_FIELDS = (
    "name delay_ms jitter_ms loss_percent rate_bit_s mtu initial_window congestion_control rtt_ms"
)


def show(record, fields):
    print(*(f"{name}={getattr(record, name)}" for name in fields.split()))


def show_as(kind, record):
    assert isinstance(record, kind)
    show(record, FIELDS[kind])


folder = Path(sys.argv[1])
run = load_run(folder=folder)
show_as(Run, run)
show_as(Host, run.host)
show_as(Software, run.software)
print(run.plan["sampling"]["seconds"], len(run.plan["sweeps"]), len(run.cells))
for algorithm in run.algorithms.values():
    show_as(Algorithm, algorithm)

for result in iter_results(folder=folder, run=run):
    show_as(Cell, result.cell)
    show(result.cell.link, LINK_FIELDS)
    show_as(CellResult, result)
    for batch in result.batches:
        show_as(Batch, batch)
    assert result.cell.link.label in result.cell.setting
    assert result.status != "ok" or (result.host, result.software) == (run.host, run.software)
    assert CellResult.model_validate_json(result.model_dump_json()) == result

# A program may make records of its own, with only the fields that 0.1.0 required.
cell = Cell(chain=("Ed25519",) * 3, link={"delay_ms": 20})
made = CellResult(cell=cell, status="ok", batches=(Batch(handshakes=1, wall_us=80_000),))
show_as(Cell, made.cell)
show_as(Batch, made.batches[0])
show_as(Algorithm, Algorithm(name="mine", family="mine"))
host = Host(name="here", cpu="some CPU", cores=1, system="Linux")
software = Software(crosstls="0.1.0", openssl="3.5", providers={}, build="0")
mine = Run(
    name="mine",
    started=run.started,
    command=(),
    seed=1,
    plan={},
    host=host,
    software=software,
    algorithms={},
    cells=(cell,),
)
print(mine.cells[0].setting)
