"""`crosstls bench`: its statistics on known samples, and its outputs on real ones."""

import csv
import gzip
import io
import re

import numpy as np
import pytest
from click.testing import CliRunner

from commands import run_tool
from crosstls.base.errors import CrosstlsError
from crosstls.bench.output import Table, every_median
from crosstls.bench.sampler import Job, collect, engines_of
from crosstls.bench.samples import Measurement, Permutations, Series, Setting, mean_and_least, ratio
from crosstls.bench.soak import count_salts
from crosstls.bench.tables import tables
from crosstls.cli import main
from crosstls.stats import Estimate

FIGURE = r" +[\d.,]+(?: [±-]\S+%)?"


def bench(*arguments):
    return CliRunner().invoke(main, ["bench", "--seconds", "0", *map(str, arguments)])


def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_ratio_pairs_the_samples_of_one_pass():
    # The medians' ratio is 3: the machine slowed down between two calls of one pass.
    assert ratio({"slow": [2, 3, 6], "fast": [1, 1, 3]}, "slow", "fast").value == 2


def test_intervals_cover_the_true_speed_up_on_a_drifting_machine():
    random = np.random.default_rng(1)

    def race():
        drift = np.exp(random.normal(0, 0.1, 40).cumsum())
        slow, fast = (cost * drift * random.lognormal(0, 0.05, 40) for cost in (3, 1))
        return ratio({"slow": list(slow), "fast": list(fast)}, "slow", "fast")

    ratios = [race() for _ in range(200)]
    means = [mean_and_least(ratios[at : at + 4])[0] for at in range(0, 200, 4)]
    for found, widest in ((ratios, 0.045), (means, 0.023)):
        assert np.mean([each.low <= 3 <= each.high for each in found]) >= 0.92
        assert np.median([each.margin for each in found]) < widest


def test_liboqs_is_the_faster_of_its_builds():
    costs = {"sign": {"liboqs": 8, "liboqs-best": 4}, "verify": {"liboqs": 2, "liboqs-best": 3}}
    data = Measurement(
        cpu="test",
        setting=Setting(clock="time", backend="avx2", liboqs="0", compiler="cc"),
        series=[
            Series(subject="a", operation=operation, implementation=who, samples=[cost])
            for operation, contest in costs.items()
            for who, cost in contest.items()
        ],
    )
    assert [data.contest("a", each)["liboqs"] for each in costs] == [[4], [2]]
    assert [row["median"] for row in every_median(data).records] == [8, 4, 2, 3]


def test_python_is_timed_beside_c(build_dir, tmp_path):
    arguments = ["mlkem512", "CROSSrsdpg128fast", "--seconds", "0", "--out", str(tmp_path)]
    done = CliRunner().invoke(main, ["bench", "python", *arguments])
    assert done.exit_code == 0, done.output
    timed = [row["operation"] for row in read(tmp_path / "python.csv") if float(row["Python"]) > 0]
    assert timed == ["keygen", "encapsulate", "decapsulate", "keygen", "sign", "verify"]


def test_the_ends_of_intervals_follow_the_other_columns():
    records = [{"set": "a", "gain": Estimate.between(2, 1, 8), "cost": 5}, {"set": "b", "cost": 6}]
    rows = list(csv.reader(io.StringIO(Table("", "", records).csv().decode())))
    assert rows[0] == ["set", "gain", "cost", "gain low", "gain high"]
    assert rows[1:] == [["a", "2", "5", "1", "8"], ["b", "", "6", "", ""]]


def test_a_race_with_peers_is_shared_out_over_copies_of_both_sides(build_dir, tmp_path):
    """The program here gives the files that it ran from, and its seconds, as samples."""
    peers, program = tmp_path / "peers", tmp_path / "racer"
    peers.mkdir()
    (peers / "peer.so").touch()
    program.write_text("""#!/bin/sh
echo '{"clock": "time", "backend": "", "liboqs": "", "compiler": ""}'
say() { echo '{"subject": "", "operation": "", "implementation": "'$1'", "samples": ['$2']}'; }
say program $(stat -c %i "$0")
say peer $(stat -c %i "${1#*=}/peer.so")
say seconds ${2#*=}
""")
    program.chmod(0o755)
    data = collect([Job("race", ["set"], {"peers": peers, "seconds": 10}, str(program))])
    found = data.contest("set", "")
    assert len({*found["program"], *found["peer"]}) == 10
    assert found["seconds"] == [2] * 5
    assert sorted(tmp_path.iterdir()) == [peers, program]


def test_a_back_end_meets_the_fastest_peer_that_its_cpu_could_run():
    ours = {"avx512": 1, "avx2": 2, "floor": 0.5, "floor@avx2": 1.6}
    peers = {
        "ML-KEM-512": {"wolfssl-avx512": 2, "wolfssl-avx2": 4, "aws-lc-avx2": 9},
        "ML-KEM-768": {"wolfssl-avx512": 9, "wolfssl-avx2": 10, "aws-lc-avx2": 8},
    }
    backends = ["avx512", "avx2", "portable"]
    data = Measurement(
        cpu="test",
        setting=Setting(clock="time", backend="avx512", backends=backends, liboqs="", compiler=""),
        series=[
            Series(subject=name, operation="peers: step", implementation=who, samples=[cost])
            for name, contest in peers.items()
            for who, cost in (ours | contest).items()
        ],
    )
    found = {table.stem: table.records for table in tables(data, "lattice")}
    for stem, means in {
        "peers": (4, 8**0.5),
        "aws-lc": (72**0.5, 18**0.5),
        "peers-floor": (2, 1.25),
    }.items():
        [row] = found[stem]
        assert row.pop("operation") == "ML-KEM: step"
        assert [each.value for each in row.values()] == pytest.approx(means)


@pytest.mark.parametrize(("clock", "unit"), [("cycles", "kilocycles"), ("time", "µs")])
def test_the_headline_has_the_geometric_mean_and_names_its_unit(clock, unit):
    baseline = {"a": 2000, "b": 8000}
    data = Measurement(
        cpu="test",
        setting=Setting(clock=clock, backend="avx2", liboqs="0", compiler="cc"),
        series=[
            Series(subject=name, operation=operation, implementation=who, samples=[sample])
            for name, slow in baseline.items()
            for operation in ("keygen", "sign", "verify")
            for who, sample in (("liboqs", slow), ("avx2", 1000))
        ],
        permutations=[Permutations(subject=n, operation="sign", serial=1, batched=2) for n in "ab"],
    )
    headline = tables(data, "cross")[-1]
    assert [each["sign speed-up"].value for each in headline.records] == pytest.approx([2, 8, 4, 2])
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
    found = {table.stem: table.records for table in tables(data, "cross")}
    means = {(row["path"], row["back end"]): row["sign mean"].value for row in found["backends"]}
    assert means == pytest.approx(
        {
            ("packed keys", "wide"): 4,
            ("packed keys", "narrow"): 2,
            ("EVP, fresh key", "wide"): 3,
            ("floor", "wide"): 8,
            ("floor", "narrow"): 3,
            ("cost over own floor", "wide"): 2,
            ("cost over own floor", "narrow"): 1.5,
            ("EVP's cost over C's, fresh key", "wide"): 8 / 6,
        }
    )
    threads = found["threads"][0]
    assert [threads[f"threaded sign {each}"].value for each in ("wide", "narrow")] == [1.5, 2]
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
    schemes = ["Ed25519@default", "EC group:P-384", "CROSSrsdpg128fast@cross", "ML-KEM-768"]
    done = CliRunner().invoke(main, ["bench", "versus", "--seconds", "0", *schemes])
    assert re.search(r"Ed25519@default( +[\d.,]+ +1.00){2}", done.output)
    assert all(re.search(rf"{name}({FIGURE}){{4}}", done.output) for name in schemes)
    assert re.search(r"CROSSrsdpg128fast@cross( +[\d.,]+ +[\d.]+ [±-]\S+%){2}", done.output)
    assert re.search(r"encapsulate[^@]+ML-KEM-768( +[\d.,]+ +1.00){2}", done.output)
    done = CliRunner().invoke(main, ["bench", "versus", "EC gruop:P-384"])
    assert "refused the option: gruop" in done.output


def test_a_plans_own_schemes_race(build_dir, tmp_path):
    sizes = "public_key = 32\nsignature = 64\n"
    schemes = f"[schemes.slow]\n{sizes}sign = 2\nverify = 1\n[schemes.quick]\n{sizes}"
    plan = tmp_path / "my plan.toml"
    plan.write_text(f'algorithms = ["slow"]\n{schemes}sign = 0.5\nverify = 0.5\n')
    done = CliRunner().invoke(main, ["bench", "versus", "--seconds", "0", str(plan), "Ed25519"])
    assert re.search(rf"slow({FIGURE}){{4}} *\nquick({FIGURE}){{4}} *\nEd25519", done.output)
    # A made-up scheme keeps the core busy for its stated time.
    assert float(re.search(r"slow +([\d,]+)", done.output)[1].replace(",", "")) >= 1900
    plan.write_text('algorithms = ["Ed25519"]')
    assert "[schemes.NAME]" in CliRunner().invoke(main, ["bench", "versus", str(plan)]).output


def test_handshakes_are_compared_with_another_build(build_dir):
    against = ["--against", str(build_dir / "modules/cross.so")]
    arguments = ["bench", "engines", "--sets", "cross*256fast", "--turns", "1", *against]
    done = CliRunner().invoke(main, arguments)
    assert re.search(rf"CROSSrsdpg256fast({FIGURE}){{4}}\ngeometric mean of 1 ", done.output)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("engines --sets CROSSrsdp256fast", "65,535"),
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


@pytest.mark.slow
def test_every_other_engine_is_benchmarked_by_being_there(build_dir, tmp_path):
    """test_hash_based.py has two, and the test above a third."""
    last = {engine: name for name, engine in engines_of().items()}
    assert last.keys() <= set(main.get_command(None, "bench").list_commands(None))
    for engine in last.keys() - {"cross", "slhdsa", "stateful"}:
        options = ["--sets", last[engine], "--seconds", "0", "--out", str(tmp_path / engine)]
        done = CliRunner().invoke(main, ["bench", engine, *options])
        assert done.exit_code == 0, done.output
        timed = {row["implementation"] for row in read(tmp_path / engine / "primitives.csv")}
        assert timed >= {"portable", "expanded"}
        assert float(read(tmp_path / engine / "sets.csv")[0]["keygen speed-up low"]) > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sets", "CROSSrsdp128fats"], "did you mean CROSSrsdp128fast"),
        (["--sets", "ed25519"], "cannot time Ed25519"),
        (["--sets", ","], "names no set"),
        (["--sets", "*128*"], "one engine at a time"),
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
    [block] = manual("measure.md", heading)
    command = ["bash", "-ec", f"{block.strip()} {options}"]
    return run_tool(*command, env=environment)


@pytest.mark.slow
def test_the_manuals_race_runs(manual, tool_env):
    printed = run_block(manual, "Any schemes, side by side", "--seconds 0", tool_env)
    assert re.search(rf"RSA rsa_keygen_bits:3072({FIGURE}){{4}}", printed)


@pytest.mark.slow
@pytest.mark.usefixtures("stock_prefix")
def test_the_soak_sees_every_salt_across_reloads(manual, tool_env):
    printed = run_block(manual, "nginx under load", "--handshakes 320 --reloads 2", tool_env)
    assert int(re.search(r"2 reloads; (\d+) salts, none twice", printed)[1]) >= 320 + 32
