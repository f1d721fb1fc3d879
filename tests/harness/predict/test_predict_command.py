"""`crosstls predict`, as a user runs it."""

import csv
import subprocess

import pytest

from crosstls.base.errors import CrosstlsError
from crosstls.predict.mix import read_mix
from crosstls.predict.present import algorithms_of
from crosstls.results.link import LinkProfile


def table(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def crosstls(tool_env, tmp_path):
    def crosstls(*arguments, status=0):
        done = subprocess.run(
            ["crosstls", *arguments], env=tool_env, cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return crosstls


@pytest.fixture
def issue(repo, tool_env, tmp_path):
    def issue(chain):
        command = ["bash", repo / "certs/issue.sh", "--profile", "webpki", chain, tmp_path / "site"]
        subprocess.run(command, env=tool_env, check=True, capture_output=True)
        return tmp_path / "site/chain.pem"

    return issue


@pytest.mark.parametrize(
    "text",
    ["60% mobile, 40% city", "Mobile 60 %; CITY=40%", "60%mobile,40.0% city,0% country,"],
)
def test_a_mix_as_people_type_it(text):
    links, mix = read_mix(text, [])
    assert [link.name for link in links] == ["mobile", "city"]
    assert mix == {"mobile": 0.6, "city": 0.4}


def test_a_mix_takes_thirds_and_the_plans_own_links():
    office = LinkProfile(name="office", delay_ms=1)
    links, mix = read_mix("33% office, 33% city, 33% country", [office])
    assert (links[0], mix["office"]) == (office, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("60% mobile, 60% city", "add up to 120%"),
        ("60% mobile, city", "one share and one name"),
        ("60% mobile 40% city", "one share and one name"),
        ("140% mobile, -40% city", "one share and one name"),
        ("50% city, 50% City", "named twice"),
        ("100% mobil", "did you mean mobile"),
    ],
)
def test_a_bad_mix_names_its_fault(text, cause):
    with pytest.raises(CrosstlsError, match=cause):
        read_mix(text, [])


@pytest.mark.parametrize(
    "chain", ["RSA-2048/ECDSA-P384/ECDSA-P256", "ECDSA-P384/RSA-2048", "ML-DSA-65/ML-DSA-44"]
)
def test_the_present_algorithms_are_read_from_a_chain(issue, chain):
    assert algorithms_of("chain.pem", issue(chain).read_text()) == chain


def test_from_a_chain_to_a_ranking(crosstls, issue, tmp_path):
    (tmp_path / "plan.toml").write_text(
        'algorithms = ["ML-DSA-44", "mine"]\n'
        '[schemes.mine]\npublic_key = 100\nsignature = 100\nsign = "50us"\nverify = "50us"\n'
    )
    chain = issue("ECDSA-P384/ECDSA-P256/ECDSA-P256")
    said = crosstls(
        *("predict", "plan.toml", "--certificates", chain, "--out", "out"),
        *("--links", "60% mobile, 40% country", "--clients", "1,2"),
    )
    assert "is predicted to be ML-DSA-44" in said
    assert "mine (made-up)" in said
    assert "declined: " in said
    assert "not measurements" in said

    cells = table(tmp_path / "out/results.csv")
    assert {(row["clients"], row["status"], bool(row["median_ms"])) for row in cells} == {
        ("1", "predicted", True),
        ("2", "declined", False),
    }
    assert {row["plugin"] for row in cells if row["algorithm"] == "mine"} == {"made-up"}
    ranks = table(tmp_path / "out/ranking.csv")
    present = [row["candidate"] for row in ranks if row["present"] == "true"]
    assert present == ["ECDSA-P384/ECDSA-P256/ECDSA-P256"]
    assert (len(ranks), ranks[-1]["candidate"]) == (3, "ML-DSA-44")
    mobile, country = (
        float(row["median_ms"]) for row in cells if row["leaf"] == "ML-DSA-44" and row["median_ms"]
    )
    assert float(ranks[-1]["predicted_ms"]) == pytest.approx(0.6 * mobile + 0.4 * country, rel=1e-4)
    assert "holds no run" in crosstls("check", "out", "--fail-if", "median_ms > 1", status=2)


@pytest.mark.slow
def test_a_prediction_switches_on_its_leaves_and_names_their_code(crosstls, tmp_path):
    chains = "MLDSA44-Ed25519-SHA512,HSS-H5W2/SLH-DSA-SHA2-128f"
    crosstls(
        "predict", "--algs", chains, "--groups", "frodo640aes", "--delays", "20", "--out", "out"
    )
    composite, hash_based = table(tmp_path / "out/results.csv")
    assert composite["implementation"].endswith("joined by crosstls")
    assert hash_based["implementation"].startswith("crosstls")
    assert int(hash_based["bytes_received"]) > 9720 + 17_088  # FrodoKEM's, and SLH-DSA's.


def test_a_prediction_replaces_nobodys_results(crosstls, tmp_path):
    (tmp_path / "results.csv").write_text("measured")
    assert "holds no prediction" in crosstls("predict", "--out", ".", status=2)
    assert (tmp_path / "results.csv").read_text() == "measured"


BRIEFLY = ["--seconds", "0.01", "--batches", "1", "--min-handshakes", "5"]


@pytest.mark.slow
@pytest.mark.alone
def test_predictions_meet_measurements(namespaces, crosstls, tmp_path):
    """The delay is long, so that a busy machine's milliseconds are small beside it."""
    cells = ["--algs", "ML-DSA-65", "--delays", "100", "--transport", "tcp,quic"]
    cells += ["--response", "1kB,30kB"]
    crosstls("run", *cells, *BRIEFLY, "--out", "run")
    said = crosstls("predict", *cells, "--against", "run", "--out", "out")
    assert "4 of 4 predictions" in said
    assert (tmp_path / "out/accuracy.png").stat().st_size > 10_000
    for measured, predicted in zip(
        *(table(tmp_path / f"{name}/results.csv") for name in ("run", "out")), strict=True
    ):
        exact = measured["transport"] == "tcp"
        assert float(predicted["bytes_received"]) == pytest.approx(
            float(measured["bytes_received"]), rel=0 if exact else 0.02
        )


@pytest.mark.slow
def test_spare_bytes_are_really_spare(namespaces, crosstls, tmp_path):
    cells = ["--algs", "Ed25519", "--delays", "100"]
    crosstls("predict", *cells, "--out", "out")
    spare = int(table(tmp_path / "out/results.csv")[0]["spare_bytes"])
    crosstls("run", *cells, *BRIEFLY, "--padding", f"{spare - 60},{spare + 60}", "--out", "run")
    rows = table(tmp_path / "run/results.csv")
    assert [round(float(row["median_ms"]) / 200) for row in rows] == [2, 3]
