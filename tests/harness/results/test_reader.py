"""Result files are input too."""

import gzip
import json
import tracemalloc

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.results import iter_results, load_run
from crosstls.results.reader import cell_path
from harness.report.synthetic import cell, result, write_run


@pytest.fixture
def paths(tmp_path):
    made = [result(cell(name), 5) for name in ("mayo1", "mayo2")]
    write_run(tmp_path, made)
    return [cell_path(tmp_path / "cells", each.cell) for each in made]


def refused(path, message):
    folder = path.parents[1]
    with pytest.raises(CrosstlsError, match=f"{path.name}.*{message}") as caught:
        list(iter_results(folder, load_run(folder)))
    assert len(str(caught.value)) < 500


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("duration_us", [-5, 5, 5, 5], "greater than or equal to 0"),
        ("duration_us", [0, 5, 5, 5], "cannot take no time"),
        ("duration_us", [10**400] * 4, "less than"),
        ("bytes_sent", [1], "has 1 entries, not 4"),
        ("handshakes", 400, "has 4 entries, not 400"),
        ("wall_us", 0, "cannot take no time"),
        ("server_cpu_us", -1, "greater than or equal to 0"),
        ("rtt_ms", float("nan"), "finite"),
        ("rtt_ms", -1, "greater than or equal to 0"),
        ("format", 0, "has format 0"),
    ],
)
def test_an_impossible_value_is_refused_with_its_file(paths, key, value, message):
    record = json.loads(gzip.decompress(paths[0].read_bytes()))
    (record if key in record else record["batches"][0])[key] = value
    paths[0].write_bytes(gzip.compress(json.dumps(record).encode()))
    refused(paths[0], message)


def test_another_cells_file_is_refused(paths):
    paths[1].write_bytes(paths[0].read_bytes())
    refused(paths[1], "is misplaced: it holds mayo1")


def test_deep_nesting_is_refused(paths):
    paths[0].write_bytes(gzip.compress(b"[" * 100_000))
    refused(paths[0], "recursion")


def test_a_file_that_inflates_is_refused_in_little_memory(paths):
    paths[0].write_bytes(gzip.compress(b" " * 10**7) * 110)
    tracemalloc.start()
    try:
        refused(paths[0], "inflates past")
        assert tracemalloc.get_traced_memory()[1] < 150e6
    finally:
        tracemalloc.stop()
