"""What is skipped, and how the rest is grouped. Nothing here makes a handshake."""

from dataclasses import replace

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.measure.catalog.offer import open_catalogs
from crosstls.plan import load_plan
from crosstls.plan.sampling import Stack
from crosstls.results import Cell
from crosstls.results.link import LinkProfile
from crosstls.schedule import MAX_UNIT_CELLS, prepare, share_out
from crosstls.schedule.skips import skip_reason
from harness.plans import NO_DELAY, schedule_of


@pytest.mark.parametrize(
    ("sweep", "reason"),
    [
        ('algorithms = "CROSSrsdp256fast"', "74,590-byte signature exceeds TLS's 65,535"),
        ('algorithms = "HSS-H25W8"', "HSS-H25W8 can only be a CA: it is stateful"),
        ('algorithms = "snova2454"', "LIBOQS_PREFIX"),
        ("resumption = true\nmutual = true", "a resumed handshake has no certificate"),
        ("depth = 2\nsend_intermediates = false", "no intermediate to leave out"),
        ('mutual = true\nuntil = "handshake"', 'use until = "first-byte"'),
        ('probe = "s_time"\nclients = 2', "one at a time"),
        ('server = "s_server"\nresumption = true', "plain, full handshakes"),
        ('server = "nginx"', "there is no nginx"),
    ],
)
def test_what_cannot_work_is_skipped_and_the_rest_goes_on(sweep, reason, monkeypatch):
    monkeypatch.setenv("CROSSTLS_NGINX", "/nonexistent")
    schedule = schedule_of(f'{NO_DELAY}algorithms = "ed25519"\n[[sweeps]]\n[[sweeps]]\n{sweep}')
    if "snova" in sweep and not schedule.skipped:
        pytest.skip("this liboqs has SNOVA")
    (skipped,) = schedule.skipped
    assert (skipped.status, skipped.batches) == ("skipped", ())
    assert reason in skipped.reason
    assert [unit.cells for unit in schedule.units] == [schedule.run.cells[:1]]


def test_slh_dsa_is_no_leaf_without_our_provider():
    with pytest.raises(CrosstlsError, match="scheme for it, unless cross is the stack's first"):
        schedule_of('algorithms = "SLH-DSA-SHA2-128f"\nstacks.openssl = {}')


def test_a_compression_that_is_not_built_in_is_skipped():
    cell = Cell(chain=("Ed25519",) * 3, link=LinkProfile(), compression="zstd")
    with open_catalogs({cell.stack: Stack()}) as catalogs:
        catalog = catalogs[cell.stack]
        catalog.inventory = replace(catalog.inventory, compressions=("zlib",))
        assert "built without zstd" in skip_reason(cell, catalog, "namespaces")


def test_a_congestion_control_that_the_kernel_lacks_is_skipped(namespaces):
    links = 'links = [{ congestion_control = ["cubic", "reno", "qubic"] }]'
    schedule = schedule_of(f'algorithms = "ed25519"\n{links}')
    (skipped,) = schedule.skipped
    assert skipped.reason.startswith("this kernel has no congestion control 'qubic'; it has: ")
    assert [unit.link.congestion_control for unit in schedule.units] == ["cubic", "reno"]


def test_a_run_with_nothing_to_measure_says_why():
    with pytest.raises(CrosstlsError, match="nothing can run: CROSSrsdp256fast can only be a CA"):
        schedule_of('algorithms = "CROSSrsdp256fast"')


def test_the_default_plan_is_whole_and_expected_to_take_under_four_minutes():
    schedule = prepare(load_plan("default"))
    families = {facts.family for facts in schedule.run.algorithms.values()}
    assert families >= {"EdDSA", "RSA", "ML-DSA", "Falcon", "MAYO", "SPHINCS+", "CROSS"}
    assert not schedule.skipped
    assert [unit.link.delay_ms for unit in schedule.units] == [0, 2, 20, 120]
    assert sum(schedule.seconds.values()) < 240


def test_a_plan_may_fix_the_seed():
    assert schedule_of('algorithms = "ed25519"\nseed = 7').units[0].seed == 7


def grid(algorithms, groups, delays):
    return [
        Cell(chain=(f"a{number}",), group=group, link=LinkProfile(delay_ms=delay))
        for number in range(algorithms)
        for group in groups
        for delay in delays
    ]


@pytest.mark.parametrize(
    ("algorithms", "spread", "sizes"),
    [(5, False, [15]), (5, True, [5, 5, 5]), (30, False, [60, 30]), (100, False, [50] * 6)],
)
def test_compared_cells_share_a_unit_while_they_fit(algorithms, spread, sizes):
    cells = grid(algorithms, "xyz", [0, 2])
    units = list(share_out(cells, spread=spread))
    assert [len(unit) for unit in units] == sizes * 2
    assert max(sizes) <= MAX_UNIT_CELLS
    assert all(len({cell.link for cell in unit}) == 1 for unit in units)
    assert {cell for unit in units for cell in unit} == set(cells)
