"""Each example plan runs, shortened, and gives the figure that was made for it."""

import csv
import re

import pytest

from commands import run_tool
from crosstls.plan import built_in_plans, load_plan
from crosstls.schedule import prepare

pytestmark = pytest.mark.slow

BRIEFLY = ["--seconds", "0.01", "--batches", "1", "--min-handshakes", "2"]


@pytest.fixture
def run(namespaces, tool_env, tmp_path):
    """Runs a plan, checks that it drew `figures`, and returns the rows of its table."""

    def run(plan, options, figures, **environment):
        command = ["crosstls", "run", plan, *BRIEFLY, *options.split(), "--out", tmp_path]
        run_tool(*command, env=tool_env | environment)
        assert set(figures.split()) <= {path.stem for path in tmp_path.glob("figures/*.png")}
        with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return run


def received(rows, **axes):
    (row,) = (row for row in rows if axes.items() <= row.items())
    return int(row["bytes_received"])


def statuses(rows):
    return {row["status"] for row in rows}


def test_every_example_plan_has_a_test():
    tested = {name.removeprefix("test_").replace("_", "-") for name in globals()}
    assert set(built_in_plans()) - tested == {"default"}


def test_paper(run):
    rows = run("paper", "--algs ED-25519,CROSS-RSDP-1-b --delays 0,20", "normalized absolute mtu")
    assert statuses(rows) == {"ok"}
    assert {row["stack"] for row in rows} == {"default"}  # As in the reference run.
    assert {row["mtu"] for row in rows} == {"1500", "65535"}


def test_mixed_chains(run):
    chains = "ML-DSA-44,ML-DSA-44/ML-DSA-44/falcon512,CROSSrsdp256fast/ML-DSA-44/ML-DSA-44"
    rows = run("mixed-chains", f"--algs {chains} --groups X25519,MLKEM512", "chains rankings")
    assert (len(rows), statuses(rows)) == (3 * 2 * 2, {"ok"})
    # The link's rate is a floor under the time, however fast or busy the machine.
    slow = [row for row in rows if row["rate_bit_s"]]
    assert len(slow) == 6
    assert all(float(row["median_ms"]) > 0.9 * int(row["bytes_received"]) / 256 for row in slow)


def test_carried(run):
    rows = run("carried", "--algs ML-DSA-44", "carried")
    # OpenSSL has brotli only if its headers were there to build with.
    rows = [row for row in rows if "built without brotli" not in row["reason"]]
    assert statuses(rows) == {"ok"}
    assert "zlib" in {row["compression"] for row in rows}
    sizes = [received(rows, depth=depth) for depth in "24"]
    assert sizes[1] - sizes[0] > 2 * (1312 + 2420)  # Two more keys and signatures.
    assert min(int(row["bytes_received"]) for row in rows) < 2420  # Resumed: no signature.


def test_padding(run):
    rows = run("padding", "--algs falconpadded512", "padding")
    assert statuses(rows) == {"ok"}
    assert received(rows, padding="4000") - received(rows, padding="0") >= 4000


def test_window(run):
    rows = run("window", "--algs Ed25519,CROSSrsdp128balanced", "steps")
    assert (len(rows), statuses(rows)) == (2 * 3, {"ok"})


def test_loss(run):
    rows = run("loss", "--algs Ed25519 --clients 1", "loss")
    assert (len(rows), statuses(rows)) == (4, {"ok"})


def test_capacity(run, stock_prefix):
    nginx = str(stock_prefix / "bin/nginx")
    options = "--algs CROSSrsdp128balanced --clients 1,256"
    rows = run("capacity", options, "capacity", CROSSTLS_NGINX=nginx)
    assert statuses(rows) == {"ok"}
    assert {row["server"] for row in rows} == {"probe", "nginx"}
    assert all(float(row["server_cpu_ms"]) > 0 for row in rows if row["clients"] == "256")


def test_engines(run):
    rows = run("engines", "--algs CROSSrsdp128fast", "providers")
    assert [(row["stack"], row["status"]) for row in rows] == [("native", "ok"), ("liboqs", "ok")]


def test_composite(run):
    rows = run("composite", "--algs ML-DSA-44,MLDSA44-Ed25519-SHA512 --links city", "costs")
    pure, composite = (int(row["bytes_received"]) for row in rows)
    assert composite - pure == pytest.approx(3 * 64 + 2 * 32, abs=16)  # Ed25519's part.


def test_key_exchange(run):
    rows = run("key-exchange", "--algs ECDSA-P256 --links city", "groups")
    assert (len(rows), statuses(rows)) == (5, {"ok"})
    assert received(rows, group="p384_frodo976aes") - received(rows, group="x25519") > 15_744


def test_slh_dsa(run):
    rows = run("slh-dsa", "--algs ML-DSA-44,ML-DSA-44/SLH-DSA-SHAKE-128f --links city", "costs")
    assert [row["implementation"].split("/")[-1].split()[0] for row in rows] == ["crosstls"] * 2


def test_stateful(run):
    rows = run("stateful", "--algs ML-DSA-44,HSS:H5/W4,H5/W4/ML-DSA-44 --links city", "costs")
    assert (rows[1]["root"], statuses(rows)) == ("HSS-H5W4-H5W4", {"ok"})


@pytest.mark.parametrize("plan", ["composite", "key-exchange", "slh-dsa", "stateful"])
def test_every_name_of_a_shortened_plan_is_offered(plan):
    assert prepare(load_plan(plan)).skipped == ()


def test_calibration(run, tool_env, tmp_path):
    options = f"--algs {','.join(['Ed25519'] * 8)} --links city --clients 2"
    run("calibration", f"{options} --batches 8 --seconds 0.2", "absolute")
    found = run_tool("crosstls", "calibrate", tmp_path, env=tool_env)
    # Of eight honest 95% intervals, fewer than five cover once in 2,700 runs.
    assert int(re.search(r"(\d+) of 8 intervals cover ", found)[1]) >= 5


def test_merkle_trees(run):
    rows = run("merkle-trees", "--algs ECDSA-P256,ML-DSA-44", "certificates")
    order = ["raw-key", "mtc-landmark", "mtc", "bare", "webpki"]
    sizes = [received(rows, algorithm="ML-DSA-44", certificates=profile) for profile in order]
    assert sizes == sorted(sizes)


def test_third_round(run):
    rows = run("third-round", "--algs ECDSA-P256,published-MAYO-1", "")
    assert statuses(rows) == {"ok"}
    assert received(rows, algorithm="published-MAYO-1") > 5 * 464 + 2 * 1456


def test_web(run):
    rows = run("web", "--algs ECDSA-P256,ML-DSA-44", "")
    assert statuses(rows) == {"ok"}
    assert received(rows, algorithm="ML-DSA-44", profile="city") > 5 * 2420 + 2 * 1312


def test_last_byte(run):
    rows = run("last-byte", "--algs ECDSA-P256,ML-DSA-44 --response 0,50kB", "response")
    assert statuses(rows) == {"ok"}
    sizes = [received(rows, algorithm="ML-DSA-44", response=size) for size in ("0", "50000")]
    assert 50_000 < sizes[1] - sizes[0] < 50_500


def test_quic(run):
    rows = run("quic", "--algs Ed25519,ML-DSA-44", "transport")
    assert (len(rows), statuses(rows)) == (2 * 3, {"ok"})
    assert {(row["transport"], row["retry"]) for row in rows} == {
        ("tcp", "false"),
        ("quic", "false"),
        ("quic", "true"),
    }


def test_accuracy(run, tool_env, tmp_path, tmp_path_factory):
    options = "--algs ECDSA-P256 --delays 50 --response 0 --certificates bare --until first-byte"
    options += " --server probe"
    rows = run("accuracy", options, "")
    command = ["crosstls", "predict", "accuracy", *options.split(), "--against", tmp_path]
    command += ["--out", tmp_path_factory.mktemp("prediction")]
    assert statuses(rows) == {"ok"}
    assert f"{len(rows)} of {len(rows)} predictions (100.0%)" in run_tool(*command, env=tool_env)
