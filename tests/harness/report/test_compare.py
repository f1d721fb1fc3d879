import csv

import pytest
from click.testing import CliRunner

from crosstls.base.errors import CrosstlsError
from crosstls.cli import main
from crosstls.compare.authors import from_csv
from crosstls.compare.comparison import Question, compare
from crosstls.report import axes
from crosstls.report.rows import load_study
from harness.report.synthetic import cell, result, write_run

COUNTS = "cat,sig,0ms,120ms\n0,ED-25519,2100,20\n1,Falcon-512,1050,20\n3,CROSS-RSDP-3-f,420,10\n"
SAVED_OTHERWISE = {
    "windows": ("\ufeff" + COUNTS.replace("\n", "\r\n")).encode(),
    "old mac": COUNTS.replace("\n", "\r").encode(),
    "unicode text": COUNTS.replace(",", "\t").encode("utf-16"),
    "european": ("sep=;\n" + COUNTS.replace(",", ";").replace("2100", "2.100")).encode(),
    "grouped": COUNTS.replace("2100", '"2,100.00"').encode(),
    "decorated": f"R\xe9sultats,,,\n\n{COUNTS},,,\n,Total,3570,50\nSource: us\n".encode("cp1252"),
    "typed": COUNTS.replace("cat,sig,0ms,120ms", "Category, Algorithm, 0 ms, 120 MS,").encode(),
    "units": COUNTS.replace("120ms\n", "120ms\n-,,-,-\n").encode(),
    "failed lookups": ("# sig,note\n" + COUNTS.replace("\n0,", "\n#N/A,")).encode(),
    "own names": COUNTS.replace("ED-25519", "ed25519").replace("RSDP-3-f", "rsdp192fast").encode(),
}


@pytest.fixture
def counts(tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text(COUNTS)
    return path


@pytest.fixture
def run(tmp_path):
    times = {"Ed25519": (500, 500), "falconpadded512": (500, 520), "CROSSrsdp192fast": (800, 1000)}
    sizes = {"CROSSrsdp192fast": 125_000}
    made = [
        result(cell(name, delay_ms=120, mtu=mtu), ms, cost={"received": sizes.get(name, 4000)})
        for name, own in times.items()
        for mtu, ms in zip((65535, 1500), own, strict=True)
    ]
    return write_run(tmp_path / "run", made)


def changes(*sides, **question):
    found = compare(*sides, Question(**question)).differences
    return {(each.algorithm, each.setting): round(100 * each.change) for each in found}


def test_each_side_is_taken_relative_to_its_own_ed25519(run, counts):
    assert changes(run, counts) == {
        ("falconpadded512", "120 ms, MTU 65535"): 0,
        ("CROSSrsdp192fast", "120 ms, MTU 65535"): 25,
        ("falconpadded512", "120 ms, MTU 1500"): -4,
        ("CROSSrsdp192fast", "120 ms, MTU 1500"): 0,
    }


def test_a_count_covers_ten_and_a_half_seconds(run, counts):
    found = changes(run, counts, absolute=True, mtu=1500, algorithms=["ED-25519"])
    assert found == {("Ed25519", "120 ms, MTU 1500"): 5}


@pytest.mark.parametrize(
    "question", [{"most_bytes": 90_000}, {"categories": [1]}, {"algorithms": ["FALCON*"]}]
)
def test_algorithms_can_be_chosen(run, counts, question):
    assert {name for name, _ in changes(counts, run, **question)} == {"falconpadded512"}


def test_two_runs_pair_the_most_alike_links(run, tmp_path):
    made = [result(cell(name, delay_ms=120), 400) for name in ("Ed25519", "falconpadded512")]
    other = write_run(tmp_path / "other", made)
    assert changes(run, other) == {("falconpadded512", "120 ms, MTU 1500"): -4}
    assert changes(other, run) == {("falconpadded512", "120 ms, MTU 1500"): 4}


def test_a_missing_baseline_is_said_and_its_substitute_named(run, counts):
    counts.write_text(COUNTS.replace("ED-25519", "ED-448"))
    comparison = compare(run, counts, Question())
    assert comparison.baseline == "falconpadded512"
    assert "so falconpadded512 is the baseline instead" in comparison.notes[0]


def test_the_authors_aws_columns_are_sites_under_any_file_name(run, shared, tmp_path):
    renamed = tmp_path / "copy.csv"
    renamed.write_bytes((shared / "paper/tls-aws.csv").read_bytes())
    assert [each.label for each in from_csv(renamed).columns] == [
        "Paris",
        "Frankfurt",
        "N. California",
    ]
    with pytest.raises(CrosstlsError, match="--pair"):
        changes(run, renamed)
    found = changes(run, renamed, pairs=["120ms, mtu 1500=california"], categories=[3])
    assert found == {("CROSSrsdp192fast", "120 ms, MTU 1500 = N. California"): 32}


@pytest.mark.parametrize("form", SAVED_OTHERWISE)
def test_a_file_reads_the_same_however_it_was_saved(counts, form):
    expected = from_csv(counts)
    counts.write_bytes(SAVED_OTHERWISE[form])
    assert from_csv(counts) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no header"),
        ("cat,sig,0ms\n", "no counts"),
        (COUNTS.replace("1050", "10.5"), r"line 3: '10\.5' under 0ms is not a count"),
        (COUNTS.replace("1050", "-3"), "line 3: '-3'"),
        (COUNTS.replace("1050", "1,050"), "line 3: 5 fields under 4 headings"),
        (COUNTS + "0,ed25519,1,1\n", "line 5: ed25519 is on line 2 too"),
        (COUNTS.replace("120ms", "0 ms"), "two columns for 0 ms"),
        ("algorithm,handshakes_per_s\nmayo1,3\n", "give the run's folder"),
        ("PK\x03\x04", "save the sheet as CSV"),
        pytest.param(COUNTS * 30_000, "too large", id="huge"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(counts, text, message):
    counts.write_text(text)
    with pytest.raises(CrosstlsError, match=message):
        from_csv(counts)


def test_the_tolerance_sets_the_exit_status_and_out_gets_the_files(run, counts, tmp_path):
    def command(*options):
        return CliRunner().invoke(main, ["compare", str(run), str(counts), *options])

    beyond = command("--tolerance", "15%", "--out", str(tmp_path / "out"))
    assert beyond.exit_code == 1
    assert "3 of 4 are within 15%. The largest difference is +25.0%" in beyond.output
    with (tmp_path / "out/comparison.csv").open() as file:
        assert [row["ratio"] for row in csv.DictReader(file)] == ["1", "1.25", "0.961538", "1"]
    assert (tmp_path / "out/comparison.png").read_bytes().startswith(b"\x89PNG")
    assert command("--tolerance", "15", "--max-flight", "90kB").exit_code == 0
    for option in ("--tolerance", "--algs", "--pair", "--baseline"):
        refused = command(option, "nonsense")
        assert (refused.exit_code, "nonsense" in refused.output) == (2, True)


def test_a_users_file_is_not_the_authors_by_its_name(tmp_path):
    (tmp_path / "tls-aws.csv").write_text("cat,sig,0ms,2ms,20ms\n0,ED-25519,2100,700,110\n")
    labels = [each.label for each in from_csv(tmp_path / "tls-aws.csv").columns]
    assert labels == ["0 ms", "2 ms", "20 ms"]


def test_a_comparison_shows_the_standing_and_spares_a_users_file(counts, tmp_path):
    def command(*options):
        return CliRunner().invoke(main, ["compare", str(counts), str(counts), *options])

    done = command("--algs", "falcon*", "--algs", "cross*", "--out", str(tmp_path))
    assert done.exit_code == 0, done.output
    with (tmp_path / "comparison.csv").open() as file:
        assert {row["standing"] for row in csv.DictReader(file)} == {"chosen", "not chosen"}
    assert "not chosen" in done.output
    (tmp_path / "comparison.csv").write_text("mine")
    for options, message in [
        (["--out", str(tmp_path)], "was changed since"),
        (["--algs", ","], "at least one"),
        (["--category", "1", "--category", "5"], "category 5"),
        (["--mtu", "1500"], "neither side tells"),
    ]:
        done = command(*options)
        assert (done.exit_code, message in done.output) == (2, True), done.output
    assert (tmp_path / "comparison.csv").read_text() == "mine"


def test_a_testbed_without_offload_is_never_taken_for_one_with_it(tmp_path):
    old, new = (
        write_run(tmp_path / name, [result(cell("Ed25519"), 2, testbed="namespaces", **fields)])
        for name, fields in {"old": {}, "new": {"offload": True}}.items()
    )
    assert "segmentation offload false against true" in compare(old, new, Question()).obstacles[0]
    labels = axes.conditions(load_study([old, new]).rows).labels
    assert [each.split(", ")[0] for each in labels] == ["no segmentation offload", "with offload"]
