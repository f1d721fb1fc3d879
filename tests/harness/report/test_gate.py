"""`crosstls compare --tolerance` passes only what it has compared."""

import pytest
from click.testing import CliRunner

from crosstls.cli import main
from crosstls.compare.comparison import Question, compare
from crosstls.results import CellResult
from harness.report.synthetic import HOST, batch, cell, result, write_run

TIMES = {"Ed25519": 1, "mayo1": 2, "mayo2": 3, "mayo3": 4}
SLOWER = {name: 1.8 * ms for name, ms in TIMES.items()}


def results(times=TIMES, host=HOST, **axes):
    return [result(cell(name, **axes), ms, size=40, host=host) for name, ms in times.items()]


def without(name, status=None):
    rest = [each for each in results() if each.cell.algorithm != name]
    return [*rest, CellResult(cell=cell(name), status=status, reason="it died")] if status else rest


@pytest.fixture
def gate(tmp_path):
    def both_ways(new, *options, old=None, unfinished=()):
        folders = [
            str(write_run(tmp_path / name, made, unfinished))
            for name, made in (("old", old or results()), ("new", new))
        ]
        done, mirrored = (
            CliRunner().invoke(main, ["compare", *order, "--tolerance", "10", *options])
            for order in (folders, folders[::-1])
        )
        assert done.exit_code == mirrored.exit_code
        return done.exit_code, done.output

    return both_ways


@pytest.mark.parametrize(
    ("new", "why"),
    [
        (without("mayo2", "failed"), "new, 0 ms: mayo2: failed: it died"),
        (without("mayo2", "skipped"), "mayo2: skipped: it died"),
        (without("mayo2"), "mayo2: missing"),
        (without("Ed25519"), "Ed25519: missing"),
        (results() + results(delay_ms=20), "Only new has 20 ms"),
        (results(SLOWER), "0 of 4 are within 10%"),
        (results({**TIMES, "Ed25519": 1.07, "mayo1": 2.28}), "3 of 4 are within 10%"),
        (results(mtu=9000), "mtu 1500 against 9000"),
        (results(loss_percent=1), "loss_percent 0 against 1"),
        (results(group="X25519"), "group MLKEM512 against X25519"),
        (results(transport="quic"), "transport tcp against quic"),
    ],
)
def test_it_fails_and_says_why(gate, new, why):
    status, output = gate(new)
    assert (status, why in output) == (1, True), output


@pytest.mark.parametrize(
    ("new", "options", "said"),
    [
        (results(), [], "4 of 4 are within"),
        (without("mayo2", "failed"), ["--algs", "mayo1,MAYO-3"], "2 of 2 are within"),
        (results(), ["--algs", "mayo[1-3]"], "3 of 3 are within"),
        (results(), ["--algs", "ED-*"], "1 of 1 are within"),
        (results() + results(delay_ms=20), ["--pair", "0ms"], "3 of 3 are within"),
        (results(mtu=9000), ["--pair", "0ms"], "mtu 1500 against 9000"),
        (results(SLOWER), ["--relative"], "3 of 3 are within"),
        (results(SLOWER, HOST.model_copy(update={"name": "other"})), [], "machines differ"),
    ],
)
def test_it_passes_what_was_asked_for(gate, new, options, said):
    status, output = gate(new, *options)
    assert (status, said in output) == (0, True), output


@pytest.mark.parametrize(("status", "expected"), [("skipped", 0), ("failed", 1)])
def test_a_cell_that_both_sides_lack_passes_only_if_both_skipped_it(gate, status, expected):
    assert gate(without("mayo2", status), old=without("mayo2", status))[0] == expected


def test_two_runs_that_stopped_at_the_same_place_fail(gate):
    status, output = gate(results(), unfinished=[cell("mayo1", delay_ms=20)])
    assert (status, "the run stopped before this cell" in output) == (1, True)


def test_drift_that_a_runs_cells_share_does_not_widen_their_ratio(tmp_path):
    made = [
        CellResult(
            cell=cell(name),
            status="ok",
            batches=tuple(batch([ms * drift] * 200) for drift in (1, 1.6, 1.1, 1.5, 1.3)),
        )
        for name, ms in TIMES.items()
    ]
    run = write_run(tmp_path, made)
    comparison = compare(run, run, Question())
    assert comparison.differences[0].ratio.margin < 0.05 < comparison.own_rates[0].ratio.margin
