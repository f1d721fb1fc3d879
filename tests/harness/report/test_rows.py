import csv
import io
import tracemalloc

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.report import axes
from crosstls.report.records import records as records_of
from crosstls.report.rows import load_study
from crosstls.report.spreadsheet import to_csv
from crosstls.results import Batch, Cell, CellResult
from harness.report.synthetic import HOST, batch, cell, result, write_run


def records(*folders):
    return list(
        csv.DictReader(io.StringIO(to_csv(records_of(load_study(folders).rows, None)).decode()))
    )


def test_a_measured_cell_has_its_statistics(tmp_path):
    batches = (batch([100, 200, 300], received=40_000), batch([200, 200], received=40_000))
    made = CellResult(cell=cell("mayo1", delay_ms=50), status="ok", batches=batches, rtt_ms=100)
    (record,) = records(write_run(tmp_path, [made]))
    expected = {
        "algorithm": "mayo1",
        "delay_ms": "50",
        "status": "ok",
        "reason": "",
        "handshakes": "5",
        "handshakes_per_s": "5",
        "median_ms": "200",
        "p95_ms": "",
        "bytes_received": "40000",
        "bytes_sent": "1000",
        "round_trips": "2",
        "client_cpu_ms": "0.2",
        "server_cpu_ms": "0.1",
        "category": "1",
    }
    assert {key: record[key] for key in expected} == expected


def test_cells_that_were_not_measured_have_a_reason_and_no_timing(tmp_path):
    failed = CellResult(cell=cell("Ed448"), status="failed", reason='bad, "very"\nbad')
    empty = CellResult(cell=cell("mayo1"), status="ok")
    found = records(write_run(tmp_path, [failed, empty], unfinished=[cell("mayo2")]))
    assert [each["status"] for each in found] == ["failed", "failed", "skipped"]
    assert found[0]["reason"] == failed.reason
    assert "resumes" in found[2]["reason"]
    assert not any(each["median_ms"] or each["handshakes_per_s"] for each in found)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"])
def test_a_spreadsheet_does_not_run_text(tmp_path, text):
    made = CellResult(cell=cell(text, stack=text), status="failed", reason=text, site=text)
    (record,) = records(write_run(tmp_path, [made]))
    assert {record[key] for key in ("algorithm", "reason", "stack", "site")} == {f"'{text}"}


def test_counted_cells_have_a_rate_and_nothing_invented(tmp_path):
    batches = (Batch(handshakes=21, wall_us=10_500_000),)
    made = CellResult(cell=cell("Ed25519", probe="s_time"), status="ok", batches=batches)
    (record,) = records(write_run(tmp_path, [made]))
    assert record["handshakes_per_s"] == "2"
    assert record["median_ms"] == record["handshakes_per_s_low"] == record["server_cpu_ms"] == ""
    assert "one batch" in record["noise"]


def test_only_an_unsteady_cell_is_flagged(tmp_path):
    made = [result(cell("mayo1"), 5, drift=0.005), result(cell("mayo2"), 5, drift=0.4)]
    assert [bool(each["noise"]) for each in records(write_run(tmp_path, made))] == [False, True]


@pytest.mark.parametrize(
    ("axes", "cost"),
    [({}, {"server_cpu_ms": 290}), ({"clients": 256}, {}), ({"rate_bit_s": 1e5}, {})],
)
def test_computing_queueing_and_sending_are_not_counted_as_round_trips(tmp_path, axes, cost):
    made = result(cell("mayo1", delay_ms=2, **axes), 300, cost=cost)
    assert records(write_run(tmp_path, [made]))[0]["round_trips"] == ""


@pytest.mark.parametrize(
    ("link", "client_ms", "server_ms", "expected"),
    [
        ({}, 0.5, 3.2, "server CPU"),
        ({}, 3.2, 0.5, "client CPU"),
        ({"rate_bit_s": 25e6}, 0.5, 0.5, "link"),
        ({"rate_bit_s": 1e9, "delay_ms": 3.5}, 0.5, 0.5, "not saturated"),
        ({"delay_ms": 0.5}, 0.5, 0.5, "emulator or other load"),
    ],
)
def test_the_bottleneck_is_named(tmp_path, link, client_ms, server_ms, expected):
    cost = {"client_cpu_ms": client_ms, "server_cpu_ms": server_ms}
    made = result(cell("mayo1", clients=16, **link), 16, cost=cost)  # 1000 a second, on 4 cores
    assert records(write_run(tmp_path, [made]))[0]["bottleneck"] == expected


def test_merged_runs_are_never_pooled(tmp_path):
    other_cpu = HOST.model_copy(update={"cpu": "Other CPU"})
    folders = [
        write_run(tmp_path / name, [result(cell("mayo1"), ms, host=host)])
        for name, ms, host in [("a", 1, HOST), ("b", 2, other_cpu), ("c", 4, HOST)]
    ]
    rows = load_study(folders).rows
    assert [row.rate.value for row in rows] == pytest.approx([1000, 500, 250])
    assert axes.conditions(rows).labels == ["Test CPU, a", "Other CPU, b", "Test CPU, c"]
    with pytest.raises(CrosstlsError, match="named twice"):
        load_study([folders[0], folders[0]])


def test_every_axis_of_a_cell_tells_cells_apart(tmp_path):
    changes = {
        "response": 1,
        "certificates": "mtc",
        "staple": True,
        "transport": "quic",
        "retry": True,
        "group": "X25519",
        "stack": "other",
        "send_intermediates": False,
        "compression": "zlib",
        "mutual": True,
        "resumption": True,
        "padding": 9,
        "clients": 2,
        "server": "nginx",
        "probe": "s_time",
        "until": "first-byte",
        "repeat": 1,
        "name": "city",
        "delay_ms": 3,
        "jitter_ms": 1,
        "loss_percent": 1,
        "rate_bit_s": 1e6,
        "mtu": 9000,
        "initial_window": 40,
        "congestion_control": "bbr",
    }
    plain = cell("mayo1", delay_ms=2)
    assert {*Cell.model_fields, *plain.link.model_dump()} == {*changes, "chain", "link"}
    cells = [cell("mayo1", **{"delay_ms": 2, key: value}) for key, value in changes.items()]
    cells += [plain, cell("mayo1/mayo1", delay_ms=2)]
    rows = load_study([write_run(tmp_path, [result(each, 5) for each in cells])]).rows
    assert len(axes.split(rows, (*axes.SUBJECT, *axes.CONDITION))) == len(cells)


def test_memory_grows_with_one_cell_and_not_with_the_run(tmp_path):
    def peak(name, cells, batches):
        made = [result(cell("mayo1", repeat=n), 5, batches=batches, size=500) for n in range(cells)]
        folder = write_run(tmp_path / name, made)
        tracemalloc.start()
        load_study([folder])
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    small = peak("small", 2, 10)
    assert peak("more-cells", 10, 10) < 1.5 * small
    assert peak("more-batches", 2, 100) < 10 * small
