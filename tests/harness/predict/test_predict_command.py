"""`crosstls predict`, as a user runs it."""

import pytest
from click.testing import CliRunner

from crosstls.cli import main
from crosstls.predict.present import algorithms_of
from harness.report.synthetic import cell, result, write_run


@pytest.mark.parametrize(
    "chain", ["RSA-2048/ECDSA-P384/ECDSA-P256", "ECDSA-P384/RSA-2048", "ML-DSA-65/ML-DSA-44"]
)
def test_the_present_algorithms_are_read_from_a_chain(issue, chain):
    assert algorithms_of("chain.pem", issue(chain).read_text()) == chain


def test_from_a_chain_to_a_ranking(crosstls, table, issue, tmp_path):
    (tmp_path / "plan.toml").write_text(
        'algorithms = ["ML-DSA-44", "mine"]\n'
        '[schemes.mine]\npublic_key = 100\nsignature = 100\nsign = "50us"\nverify = "50us"\n'
    )
    chain = issue("ECDSA-P384/ECDSA-P256/ECDSA-P256")
    said = crosstls(
        *("predict", "plan.toml", "--certificates", chain, "--out", "out"),
        *("--links", "60% mobile, 40% country", "--clients", "1,2"),
    )
    assert "Recommended: ML-DSA-44" in said
    assert "mine (made-up)" in said
    assert "declined: " in said
    assert "not measurements" in said

    cells = table("out/results.csv")
    assert {(row["clients"], row["status"], bool(row["median_ms"])) for row in cells} == {
        ("1", "predicted", True),
        ("2", "declined", False),
    }
    assert {row["plugin"] for row in cells if row["algorithm"] == "mine"} == {"made-up"}
    ranks = [row for row in table("out/ranking.csv") if not row["remedy"]]
    present = [row["candidate"] for row in ranks if row["present"] == "true"]
    assert present == ["ECDSA-P384/ECDSA-P256/ECDSA-P256"]
    assert (len(ranks), ranks[-1]["candidate"]) == (3, "ML-DSA-44")
    assert [row["standing"] for row in ranks if "mine" in row["candidate"]] == ["unrated"]
    mobile = next(row for row in cells if row["leaf"] == "ML-DSA-44" and row["median_ms"])
    # With 40% on the faster link, the median is among the faster of the mobile visits.
    assert float(mobile["p5_ms"]) < float(ranks[-1]["predicted_ms"]) < float(mobile["median_ms"])
    memo = (tmp_path / "out/memo.md").read_text()
    assert memo.startswith("# What ML-DSA-44 would cost")
    assert "60% mobile (70 ms round trip" in memo
    assert "holds no run" in crosstls("check", "out", "--fail-if", "median_ms > 1", status=2)


@pytest.mark.slow
def test_a_prediction_switches_on_its_leaves_and_names_their_code(crosstls, table, tmp_path):
    chains = "MLDSA44-Ed25519-SHA512,HSS-H5W2/SLH-DSA-SHA2-128f"
    crosstls(
        "predict", "--algs", chains, "--groups", "frodo640aes", "--delays", "20", "--out", "out"
    )
    composite, hash_based, _ = table("out/results.csv")
    assert composite["implementation"].endswith("joined by crosstls")
    assert hash_based["implementation"].startswith("crosstls")
    assert int(hash_based["bytes_received"]) > 9720 + 17_088  # FrodoKEM's, and SLH-DSA's.


@pytest.mark.slow
def test_without_a_plan_it_is_about_a_web_site_and_the_users_chain(crosstls, table, issue):
    options = ("--algs", "mldsa44", "--links", "mobile", "--out", "out")
    assert "is taken to be ECDSA-P256" in crosstls("predict", *options)
    assert {(row["certificates"], row["group"]) for row in table("out/results.csv")} == {
        ("webpki", "X25519MLKEM768")
    }
    crosstls("predict", *options, "--certificates", f"mtc-landmark,bare,{issue('ML-DSA-44')}")
    present = [row["candidate"] for row in table("out/ranking.csv") if row["present"] == "true"]
    assert present == ["ML-DSA-44, like chain.pem"]


@pytest.mark.slow
def test_it_fails_if_nothing_can_be_ranked(crosstls):
    options = ("--algs", "ecdsa", "--transport", "quic", "--links", "50% city, 50% lossy-mobile")
    assert "none is ranked" in crosstls("predict", *options, status=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--load 20,000", "thousands without a separator"),
        ("--load 20.000", "thousands without a separator"),
        ("--load 0", "above 0"),
        ("--load 5000/min", "unknown unit"),
        ("--ca root.pem", "goes with --like"),
        ("--like localhost", "try localhost:443"),
        ("--like . --certificates bare", "leave one out"),
    ],
)
def test_a_mistyped_option_is_named(options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(main, ["predict", *options.split()])
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in done.output


def test_a_prediction_replaces_nobodys_results(crosstls, tmp_path):
    (tmp_path / "results.csv").write_text("measured")
    assert "holds no prediction" in crosstls("predict", "--out", ".", status=2)
    assert (tmp_path / "results.csv").read_text() == "measured"


BRIEFLY = ["--seconds", "0.01", "--batches", "1", "--min-handshakes", "5"]


@pytest.mark.slow
@pytest.mark.alone
def test_predictions_meet_measurements(namespaces, crosstls, table, tmp_path):
    """The delay is long, so that a busy machine's milliseconds are small beside it."""
    cells = ["--algs", "ML-DSA-65", "--delays", "100", "--transport", "tcp,quic"]
    cells += ["--response", "1kB,30kB"]
    crosstls("run", *cells, *BRIEFLY, "--out", "run")
    said = crosstls("predict", "default", *cells, "--against", "run", "--out", "out")
    assert "4 of 4 predictions" in said
    assert (tmp_path / "out/accuracy.png").stat().st_size > 10_000
    for measured, predicted in zip(
        *(table(f"{name}/results.csv") for name in ("run", "out")), strict=True
    ):
        exact = measured["transport"] == "tcp"
        assert float(predicted["bytes_received"]) == pytest.approx(
            float(measured["bytes_received"]), rel=0 if exact else 0.02
        )


@pytest.mark.slow
def test_spare_bytes_are_really_spare(namespaces, crosstls, table, tmp_path):
    cells = ["--algs", "Ed25519", "--delays", "100"]
    crosstls("predict", "default", *cells, "--out", "out")
    spare = int(table("out/results.csv")[0]["spare_bytes"])
    crosstls("run", *cells, *BRIEFLY, "--padding", f"{spare - 60},{spare + 60}", "--out", "run")
    rows = table("run/results.csv")
    assert [round(float(row["median_ms"]) / 200) for row in rows] == [2, 3]


def test_the_cores_are_stock_openssls_and_our_provider_is_a_remedy(crosstls, table, tmp_path):
    cells = ("--algs", "ML-DSA-87", "--baseline", "ML-DSA-87", "--load", "1000")
    crosstls("predict", *cells, "--out", "stock")
    stock, *remedied = table("stock/ranking.csv")
    (ours,) = (row for row in remedied if row["apply_with"] == "accelerate = all")
    assert float(ours["server_cores"]) < float(stock["server_cores"])
    assert "--accelerate none" in (tmp_path / "stock/memo.md").read_text()

    crosstls("predict", *cells, "--accelerate", "all", "--out", "ours")
    assert "accelerate = all" not in {row["apply_with"] for row in table("ours/ranking.csv")}


def test_an_accuracy_table_that_the_user_edited_stays(crosstls, tmp_path):
    write_run(tmp_path / "run", [result(cell("Ed25519", delay_ms=20), 80)])
    command = ["predict", "default", "--algs", "ed25519", "--delays", "20", "--out", "out"]
    assert "of 1 predictions" in crosstls(*command, "--against", "run")
    (tmp_path / "out/accuracy.csv").write_text("mine")
    assert "accuracy.csv is not as a prediction wrote it" in crosstls(*command, status=2)
    assert (tmp_path / "out/accuracy.csv").read_text() == "mine"
