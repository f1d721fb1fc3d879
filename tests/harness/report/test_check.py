"""`crosstls check`."""

import pytest
from click.testing import CliRunner

from crosstls.cli import main
from crosstls.results import CellResult
from harness.report.synthetic import cell, result, write_run


def check(folder, *conditions):
    options = [word for each in conditions for word in ("--fail-if", each)]
    done = CliRunner().invoke(main, ["check", str(folder), *options], catch_exceptions=False)
    return done.exit_code, done.output


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    made = [
        result(cell("Ed25519", delay_ms=20), 80, size=40),
        result(cell("ML-DSA-44", delay_ms=20), 120, cost={"received": 16_000}),
        result(cell("Ed25519", delay_ms=100, mutual=True), 400),
    ]
    return write_run(tmp_path_factory.mktemp("run"), made)


@pytest.mark.parametrize(
    ("condition", "broken"),
    [
        ("median_ms > 400", 0),
        ("median_ms>=400", 1),
        ("100 < median_ms", 2),
        ("Median_ms ≥ 0.1 s", 2),
        ("median_ms > 100ms AND delay_ms = 20", 1),
        ("median_ms > 300 or bytes_received > 14 kB and delay_ms == 20", 2),
        ("(median_ms > 300 or bytes_received > 14kB) and delay_ms == 20", 1),
        ("not (median_ms < 100 || mutual == true)", 1),
        ("algorithm == mldsa44 and median_ms > 100", 1),
        ("algorithm != 'ed*'", 1),
        ("server == probe and median_ms > 300", 1),
        ("client_cpu_ms > server_cpu_ms", 3),
        ("delay_ms == 20 and normalized < 0.7", 1),
        ('noise != ""', 0),
        ("standing == weakened", 0),
        ("root == leaf", 3),
        ("algorithm == Ed25519/Ed25519/Ed25519 and median_ms > 1", 2),
        ("(algorithm == mldsa44 or algorithm == ed25519) and median_ms > 1h", 0),
        ("transport == quic and delay_ms == 20", 0),
        # The other cells have no p99, but this budget is not about them.
        ("algorithm == “Ed25519” and delay_ms == 20 and p99_ms > 81", 0),
    ],
)
def test_a_condition_means_what_it_says(run, condition, broken):
    status, output = check(run, condition)
    assert (status, output.count(f"`{condition}`: ")) == (int(broken > 0), broken), output


def test_each_condition_counts_and_a_breach_names_its_cell_and_value(run):
    status, output = check(run, "median_ms > 999", "bytes_received > 14kB")
    assert status == 1
    assert "ML-DSA-44, 20 ms: `bytes_received > 14kB`: bytes_received is 16000" in output


@pytest.mark.parametrize("condition", ["p99_ms > 999", "not p99_ms < 999", "steal > 5%"])
def test_an_empty_value_fails(run, condition):
    status, output = check(run, condition)
    assert (status, f"cannot tell whether `{condition}`" in output) == (1, True)


@pytest.mark.parametrize(
    "scope",
    [
        "algorithm == mayo1",
        "leaf == ML-DSA-44 and delay_ms == 100",
        "implementation == 'liboqs*'",
        "negotiated_group == X25519",
        "plugin == library",
        "standing == weakened",
        "(algorithm == mldsa44 or algorithm == mayo1)",
        "not (algorithm != mldsa44 and algorithm != mayo1)",
        "(delay_ms == 20 or delay_ms == 100) and algorithm == mldsa44",
        "algorithm == mldsa44 and (delay_ms == 100 and p95_ms > 1 or median_ms > 1)",
    ],
)
def test_a_budget_for_a_cell_that_the_run_lacks_fails(run, scope):
    status, output = check(run, f"{scope} and median_ms > 999")
    assert (status, "the run has no cell that" in output) == (1, True)


def test_failed_skipped_and_unfinished_cells_fail(tmp_path):
    made = [
        result(cell("Ed25519"), 1),
        CellResult(cell=cell("mayo1"), status="failed", reason="the server died"),
        CellResult(cell=cell("mayo2"), status="skipped", reason="needs liboqs"),
    ]
    status, output = check(write_run(tmp_path, made, [cell("mayo3")]), "median_ms > 300")
    assert status == 1
    for line in ("mayo1: failed: the server died", "mayo2: missing: needs", "mayo3: missing: the"):
        assert line in output


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("", "missing at the end"),
        ("median_ms", "must follow"),
        ("median_ms >", "missing at the end"),
        ("median > 3", "did you mean median_ms"),
        ("median_ms > nan", "no value for median_ms"),
        ("median_ms > 1e999", "no value for median_ms"),
        ("median_ms > 1,000", "no separators"),
        ("bytes_received > 14.000", "no separators"),
        ("median_ms > 3 kB", "no value for median_ms"),
        ("1 < median_ms < 3", "out of place"),
        ("(median_ms > 3", "not closed"),
        ("algorithm > 3", "holds text"),
        ("mutual == 2", "true or == false"),
        ("algorithm == 'x", "cannot read"),
        ("__import__('os').mkdir('made') > 0", "must follow"),
        pytest.param("(" * 500, "nests", id="deep"),
        pytest.param("median_ms > 1 or " * 9999, "longer than", id="long"),
    ],
)
def test_a_bad_condition_is_refused(run, condition, message):
    status, output = check(run, condition)
    assert (status, message in output) == (2, True), output
