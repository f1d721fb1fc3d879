"""`crosstls bench slhdsa` and `stateful`, and the control of threaded contests."""

import csv

import pytest
from click.testing import CliRunner

from crosstls.bench.samples import Measurement, Series, Setting
from crosstls.bench.tables import tables
from crosstls.cli import main


def slhdsa_tables(contests):
    series = [
        Series(subject=subject, operation=operation, implementation=who, samples=samples)
        for (subject, operation), contest in contests.items()
        for who, samples in contest.items()
    ]
    setting = Setting(clock="time", backend="wide", backends=["wide"], liboqs="0", compiler="cc")
    data = Measurement(cpu="test", setting=setting, series=series)
    return {
        table.stem: [{k: getattr(v, "value", v) for k, v in row.items()} for row in table.records]
        for table in tables(data, "slhdsa")
    }


def test_each_hash_family_has_its_own_mean():
    found = slhdsa_tables(
        {
            ("SHA2-a", "sign"): {"liboqs": [2], "openssl": [9], "wide": [1], "warm": [0.5]},
            ("SHA2-b", "sign"): {"liboqs": [8], "openssl": [4], "wide": [1], "warm": [0.5]},
            ("SHAKE-a", "sign"): {"liboqs": [6], "wide": [2], "warm": [1], "masked": [7]},
        }
    )
    means = [(row["hash"], row["sign mean"], row["sign least"]) for row in found["liboqs"]]
    assert means == [("SHA2", pytest.approx(4), 2), ("SHAKE", pytest.approx(3), 3)]
    assert [row["sign mean"] for row in found["openssl"]] == [pytest.approx(6)]
    assert found["options"][2] == {
        "set": "SHAKE-a",
        "sign speed-up when warm": 2,
        "sign cost of masking": 3.5,
    }


def test_passes_on_a_shared_core_are_left_out_of_one_table_only():
    def contest(free, shared):
        return {
            "one-thread": [6] * (free + shared),
            "threads": [3] * free + [5] * shared,
            "alone": [10] * (free + shared),
            "together": [11] * free + [14] * shared,
        }

    found = slhdsa_tables(
        {("a", "threaded sign"): contest(3, 7), ("b", "threaded sign"): contest(2, 8)}
    )
    assert [row["threaded sign wide"] for row in found["threads"][:2]] == [1.2, 1.2]
    assert [[*row.values()] for row in found["threads-free"][:2]] == [["a", 2, 30], ["b", None, 0]]


def bench(folder, *arguments):
    return CliRunner().invoke(main, ["bench", *arguments, "--seconds", "0", "--out", str(folder)])


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.slow
def test_slhdsa_is_timed_on_every_path(build_dir, tmp_path):
    done = bench(tmp_path, "slhdsa", "--sets", "*128f", "--threads", "2", "--portable")
    assert done.exit_code == 0, done.output
    timed = {(row["operation"], row["implementation"]) for row in read(tmp_path / "primitives.csv")}
    paths = ("liboqs", "openssl", "evp", "portable", "warm", "checked", "masked", "floor")
    assert timed >= {("verify", who) for who in ("batch", "liboqs-best", "liboqs-portable")}
    assert timed >= {*(("sign", path) for path in paths), ("threaded sign", "together")}
    sha2, shake, *_ = read(tmp_path / "floor.csv")
    assert (sha2["set"], shake["set"]) == ("SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f")
    # FIPS 205's parameters give about 105,000 hashes.
    assert all(100_000 < int(row["sign permutations"]) < 120_000 for row in (sha2, shake))


@pytest.mark.slow
def test_stateful_sets_are_timed_with_or_without_a_baseline(build_dir, tmp_path):
    done = bench(tmp_path, "stateful", "LMS_SHA256_H5_W4", "SHAKE256:H5/W4")
    assert done.exit_code == 0, done.output
    with_baseline, without, *_ = read(tmp_path / "sets.csv")
    assert float(with_baseline["sign speed-up"]) > 0 and without["sign speed-up"] == ""
    assert [row["indexes"] for row in read(tmp_path / "indexes.csv")] == ["32", "32"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stateful", "H5/W4", "H6/W4"], "H6/W4"),
        (["stateful", "XMSS"], "name one set"),
        (["stateful", "CROSSrsdp128fast"], "not a set of HSS"),
        (["slhdsa", "--sets", "ed25519"], "cannot time Ed25519"),
        (["slhdsa", "--sets", " ,"], "names no set"),
    ],
)
def test_bad_names_are_refused(build_dir, tmp_path, arguments, message):
    done = bench(tmp_path / "out", *arguments)
    assert done.exit_code == 2
    assert message in done.output
    assert not (tmp_path / "out").exists()
