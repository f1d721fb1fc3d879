"""The stored `make paper` run: complete, small, and in agreement with the paper's authors."""

import csv
import io

import pytest

from crosstls.compare.comparison import Question, compare
from crosstls.plan import load_plan
from crosstls.plan.sampling import Sampling
from crosstls.report.records import records
from crosstls.report.rows import load_study
from crosstls.report.spreadsheet import to_csv
from crosstls.results import load_run

TARGETS = ["Falcon-512", "MAYO-1", "CROSS*"]


@pytest.fixture(scope="module")
def reference(repo):
    return repo / "results/reference"


@pytest.fixture(scope="module")
def rows(reference):
    return load_study([reference]).rows


def test_it_is_the_whole_paper_plan_without_snova(reference, rows):
    sweeps = load_plan("paper").sweeps
    assert len(rows) == sum(len(sweep.algorithms) * len(sweep.links) for sweep in sweeps)
    assert Sampling(**load_run(reference).plan["sampling"]) == load_plan("paper").sampling
    missing = [row for row in rows if not row.measured]
    assert {(row.status, row.family) for row in missing} == {("skipped", "SNOVA")}
    assert all("LIBOQS_PREFIX" in row.reason for row in missing)


def test_it_is_under_5_mb(reference):
    kept = ("run.json", "results.csv", "*.png", "cells/*", "figures/*.png")
    assert sum(path.stat().st_size for each in kept for path in reference.glob(each)) < 5e6


def test_its_table_follows_from_its_samples(reference, rows):
    def figures(table):
        # The intervals also depend on NumPy's random stream, which a release may change.
        columns = ("algorithm", "delay_ms", "mtu", "handshakes", "handshakes_per_s", "median_ms")
        return [[row[name] for name in columns] for row in csv.DictReader(io.StringIO(table))]

    stored = (reference / "results.csv").read_text(encoding="utf-8")
    assert figures(to_csv(records(rows, None)).decode()) == figures(stored)


@pytest.mark.parametrize(
    ("file", "choice", "count"),
    [
        ("tls-loopback-i3.csv", {"pairs": ["120ms"], "most_bytes": 90_000}, 12),
        ("tls-aws.csv", {"pairs": ["75ms=California"], "categories": [1]}, 8),
    ],
)
def test_it_agrees_with_the_authors(reference, shared, file, choice, count):
    question = Question(algorithms=TARGETS, **choice)
    changes = [
        each.change for each in compare(reference, shared / "paper" / file, question).differences
    ]
    assert len(changes) == count
    assert max(map(abs, changes)) < 0.15
