"""`crosstls bench`: its statistics on known samples, and its outputs on real ones."""

import csv
import gzip
import re

import pytest
from click.testing import CliRunner

from commands import run_tool
from crosstls.base.errors import CrosstlsError
from crosstls.bench.columns import OPERATIONS
from crosstls.bench.samples import Measurement, Permutations, Series, Setting, ratio
from crosstls.bench.soak import count_salts
from crosstls.bench.tables import every_median, tables
from crosstls.cli import main


def bench(*arguments):
    return CliRunner().invoke(main, ["bench", "--seconds", "0", *map(str, arguments)])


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


def test_each_back_end_is_held_to_its_own_floor_and_its_own_single_thread():
    costs = {
        "sign": {"liboqs": 24, "wide": 6, "floor": 3, "narrow": 12, "floor@narrow": 8, "evp": 8},
        "threaded sign": {
            "one-thread": 6,
            "threads": 4,
            "one-thread@narrow": 12,
            "threads@narrow": 6,
        },
    }
    data = Measurement(
        cpu="test",
        setting=Setting(
            clock="cycles", backend="wide", backends=["wide", "narrow"], liboqs="0", compiler="cc"
        ),
        series=[
            Series(subject="a", operation=operation, implementation=who, samples=[cost])
            for operation, contest in costs.items()
            for who, cost in contest.items()
        ],
        permutations=[Permutations(subject="a", operation="sign", serial=1, batched=2)],
    )
    found = {table.stem: table.records for table in tables(data)}
    means = {(row["path"], row["back end"]): row["sign mean"] for row in found["backends"]}
    assert means == pytest.approx(
        {
            ("packed keys", "wide"): 4,
            ("packed keys", "narrow"): 2,
            ("EVP, fresh key", "wide"): 3,
            ("Keccak floor", "wide"): 8,
            ("Keccak floor", "narrow"): 3,
            ("cost over own floor", "wide"): 2,
            ("cost over own floor", "narrow"): 1.5,
        }
    )
    assert found["threads"][0] == {"set": "a", "threaded sign wide": 1.5, "threaded sign narrow": 2}
    units = {row["operation"]: row["unit"] for row in every_median(data).records}
    assert units == {"sign": "cycles", "threaded sign": "ns"}


def test_a_repeated_or_unseen_salt_fails_the_soak():
    first, second = bytes(32), bytes(31) + b"\1"
    assert count_salts(first + second, 2) == 2
    with pytest.raises(CrosstlsError, match="1 of 3 salts had appeared before"):
        count_salts(first + second + first, 3)
    with pytest.raises(CrosstlsError, match="only 2 of nginx's 3"):
        count_salts(first + second, 3)


def test_any_schemes_race_with_their_providers_and_key_options(build_dir):
    schemes = ["Ed25519@default", "EC group:P-384", "CROSSrsdpg128fast@cross"]
    done = CliRunner().invoke(main, ["bench", "versus", "--seconds", "0", *schemes])
    assert re.search(r"Ed25519@default( +[\d.,]+ +1.00){2}", done.output)
    assert all(re.search(rf"{name}( +[\d.,]+){{4}}", done.output) for name in schemes)
    done = CliRunner().invoke(main, ["bench", "versus", "EC gruop:P-384"])
    assert "refused the option: gruop" in done.output


def test_handshakes_are_compared_with_another_build(build_dir):
    against = ["--against", str(build_dir / "modules/cross.so")]
    arguments = ["bench", "engines", "--sets", "cross*256fast", "--turns", "1", *against]
    done = CliRunner().invoke(main, arguments)
    assert re.search(r"CROSSrsdpg256fast( +[\d.]+){4}\ngeometric mean of 1 ", done.output)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("engines --sets CROSSrsdp256fast", "too long for a handshake"),
        ("engines --sets CROSSrsdpg128fast --set engine=liboqz", "liboqz"),
        ("versus Ed25519@cross", "cannot generate a key for: Ed25519"),
        ("nginx --set precompute", "KEY=VALUE"),
        ("--sets CROSSrsdp128fast engines", "after its name"),
    ],
)
def test_a_part_refuses_what_it_cannot_measure(build_dir, arguments, message):
    done = CliRunner().invoke(main, ["bench", *arguments.split()])
    assert done.exit_code == 2
    assert message in done.output


@pytest.mark.slow
def test_a_run_writes_every_table_and_the_figure(build_dir, tmp_path):
    schemes = "ed25519,ecdsa,rsa-2048,mldsa65,CROSSrsdpg128fast"
    done = bench("--sets", "cross*128fast", "--schemes", schemes, "--threads", 2, "--out", tmp_path)
    assert done.exit_code == 0, done.output

    data = Measurement.model_validate_json(
        gzip.decompress((tmp_path / "samples.json.gz").read_bytes())
    )
    assert data.sets == ["CROSSrsdp128fast", "CROSSrsdpg128fast"]
    assert set(data.contest("CROSSrsdp128fast", "sign")) >= {
        *("liboqs", "liboqs-portable", "portable", data.setting.backend),
        *("expanded", "evp", "floor", "prepared", "batch"),
    }
    assert len(data.contest("schemes", "verify")) == 5
    assert len(read(tmp_path / "table1.csv")) == 6
    for stem in ("table2", "floor", "paths", "threads", "liboqs"):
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
    assert done.exit_code == 2
    assert message in done.output
    assert not (tmp_path / "out").exists()


def test_earlier_results_are_not_overwritten(tmp_path):
    (tmp_path / "liboqs.csv").write_text("earlier")
    assert "is not empty" in bench("--out", tmp_path).output
    assert (tmp_path / "liboqs.csv").read_text() == "earlier"


def run_block(manual, heading, options, environment):
    [block] = manual("performance.md", heading)
    command = ["bash", "-ec", f"{block.strip()} {options}"]
    return run_tool(*command, env=environment)


@pytest.mark.slow
def test_the_manuals_race_runs(manual, tool_env):
    printed = run_block(manual, "Any schemes, side by side", "--seconds 0", tool_env)
    assert re.search(r"RSA rsa_keygen_bits:3072( +[\d.,]+){4}", printed)


@pytest.mark.slow
@pytest.mark.usefixtures("stock_prefix")
def test_the_soak_sees_every_salt_across_reloads(manual, tool_env):
    printed = run_block(manual, "nginx under load", "--handshakes 320 --reloads 2", tool_env)
    assert int(re.search(r"2 reloads; (\d+) salts, none twice", printed)[1]) >= 320 + 32
