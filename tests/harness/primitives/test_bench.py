"""`make bench`: its statistics on known samples, and its outputs on real ones."""

import csv
import gzip

import pytest
from click.testing import CliRunner

from crosstls.primitives.__main__ import command
from crosstls.primitives.samples import Measurement, Permutations, Series, Setting, ratio
from crosstls.primitives.tables import OPERATIONS, tables


def bench(*arguments):
    return CliRunner().invoke(command, ["--seconds", "0", *map(str, arguments)])


def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_ratio_pairs_the_samples_of_one_pass():
    # The medians' ratio is 3: the machine slowed down between two calls of one pass.
    assert ratio({"slow": [2, 3, 6], "fast": [1, 1, 3]}, "slow", "fast") == 2


@pytest.mark.parametrize(("clock", "unit"), [("cycles", "kilocycles"), ("time", "µs")])
def test_the_headline_has_the_geometric_mean_and_names_its_unit(clock, unit):
    baseline = {"a": 2000, "b": 8000}
    data = Measurement(
        cpu="test",
        setting=Setting(clock=clock, backend="avx2", liboqs="0", compiler="cc"),
        series=[
            Series(subject=name, operation=operation, implementation=who, samples=[sample])
            for name, slow in baseline.items()
            for operation in OPERATIONS
            for who, sample in (("liboqs", slow), ("avx2", 1000))
        ],
        permutations=[Permutations(subject=n, operation="sign", serial=1, batched=2) for n in "ab"],
    )
    headline = tables(data)[-1]
    assert [each["sign speed-up"] for each in headline.records] == pytest.approx([2, 8, 4, 2])
    assert [each["verify liboqs"] for each in headline.records] == [2, 8, None, None]
    assert headline.title.endswith(unit)
    assert ("not cycles" in data.describe()) == (clock == "time")


def test_a_run_writes_every_table_and_the_figure(build_dir, tmp_path):
    schemes = "ed25519,ecdsa,rsa-2048,mldsa65,CROSSrsdpg128fast"
    done = bench("--sets", "cross*128fast", "--schemes", schemes, "--out", tmp_path)
    assert done.exit_code == 0, done.output

    data = Measurement.model_validate_json(
        gzip.decompress((tmp_path / "samples.json.gz").read_bytes())
    )
    assert data.sets == ["CROSSrsdp128fast", "CROSSrsdpg128fast"]
    assert set(data.contest("CROSSrsdp128fast", "sign")) >= {
        *("liboqs", "liboqs-portable", "portable", data.setting.backend),
        *("expanded", "evp", "floor"),
    }
    assert len(data.contest("schemes", "verify")) == 5
    assert len(read(tmp_path / "table1.csv")) == 6
    for stem in ("table2", "floor", "paths", "liboqs"):
        names = [row["set"] for row in read(tmp_path / f"{stem}.csv")]
        assert names == [*data.sets, "geometric mean", "least"]
    assert all(float(row["median"]) > 0 for row in read(tmp_path / "primitives.csv"))
    # Each of its 157 rounds expands a seed and makes two commitments.
    assert int(read(tmp_path / "floor.csv")[0]["sign permutations"]) > 3 * 157
    assert "ML-DSA-65" in (tmp_path / "figure5.svg").read_text()
    assert "geometric mean" in done.output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sets", "CROSSrsdp128fats"], "did you mean CROSSrsdp128fast"),
        (["--sets", "ed25519"], "no such parameter set"),
        (["--sets", ","], "names no CROSS set"),
    ],
)
def test_bad_names_are_refused(build_dir, tmp_path, arguments, message):
    done = bench(*arguments, "--schemes", "", "--no-portable", "--out", tmp_path / "out")
    assert done.exit_code == 1
    assert message in done.output
    assert not (tmp_path / "out").exists()


def test_earlier_results_are_not_overwritten(tmp_path):
    (tmp_path / "liboqs.csv").write_text("earlier")
    assert "is not empty" in bench("--out", tmp_path).output
    assert (tmp_path / "liboqs.csv").read_text() == "earlier"
