"""Each row names the code behind it, also in results that did not record their providers."""

from types import SimpleNamespace

import pytest

from crosstls.compare.comparison import Question, compare
from crosstls.report.figures.paper import normalized
from crosstls.report.implementations import implementation, summary
from crosstls.report.records import records
from crosstls.report.rows import load_study
from crosstls.results import Cell, Software
from crosstls.results.link import LinkProfile
from harness.report import synthetic

OURS = "0.1.0 engine=native backend=avx2 others=liboqs-0.13.0"
STOCK = "0.1.0 engine=liboqs backend=liboqs-0.13.0 others=liboqs-0.13.0"
TODAY = f"{OURS} slhdsa=avx512 stateful=neon sphincs="
SPHINCS, SLH_DSA, CROSS = "sphincsshake128fsimple", "SLH-DSA-SHA2-128s", "CROSSrsdp128fast"


def row(chain, build, verified_by=(), **others):
    providers = {"default": "3.5.7", "cross": build, **others}
    software = Software(
        crosstls="0.1.0", openssl="OpenSSL 3.5.7 9 Jun 2026", providers=providers, build="0"
    )
    levels = tuple(chain.split("/")) if "/" in chain else (chain,) * 3
    cell = Cell(chain=levels, link=LinkProfile())
    return SimpleNamespace(
        own_group=None,
        foreign=False,
        cell=cell,
        software=software,
        server_software=None,
        verified_by=verified_by,
    )


@pytest.mark.parametrize(
    ("chain", "build", "expected"),
    [
        (SPHINCS, OURS, "liboqs 0.13.0"),
        (SLH_DSA, OURS, "OpenSSL 3.5.7"),
        ("ML-DSA-44", f"{OURS} accelerate=X25519,ML-DSA lattice=neon", "crosstls neon"),
        ("ML-DSA-44", f"{OURS} accelerate=ML-KEM lattice=neon", "OpenSSL 3.5.7"),
        (SPHINCS, TODAY + "avx512", "crosstls avx512"),
        (SPHINCS, TODAY + "liboqs-0.13.0", "liboqs 0.13.0"),
        (f"p256_{SPHINCS}", TODAY + "liboqs-0.13.0", "liboqs 0.13.0 + OpenSSL 3.5.7"),
        (f"p256_{CROSS}", TODAY + "none", "crosstls avx2 + OpenSSL 3.5.7"),
        ("MLDSA44-Ed25519-SHA512", TODAY + "none", "OpenSSL 3.5.7 joined by crosstls"),
        (f"HSS-H5W4/{SLH_DSA}", TODAY + "none", "crosstls neon/crosstls avx512"),
        (CROSS, OURS, "crosstls avx2"),
        (CROSS, STOCK, "liboqs 0.13.0"),
        (f"Ed25519/mayo1/{CROSS}", OURS, "OpenSSL 3.5.7/liboqs 0.13.0/crosstls avx2"),
    ],
)
def test_the_build_tells(chain, build, expected):
    assert implementation(row(chain, build)) == expected


def test_the_recorded_provider_decides():
    assert implementation(row(CROSS, OURS, ("cross",) * 3)) == "crosstls avx2"
    assert implementation(row(SLH_DSA, TODAY + "none", ("default",) * 3)) == "OpenSSL 3.5.7"
    third = {"oqsprovider": "0.11.0 OQS Provider v.0.11.0"}
    assert implementation(row(CROSS, OURS, ("oqsprovider",) * 3, **third)) == "oqsprovider 0.11.0"


def test_nothing_is_guessed():
    assert implementation(row(CROSS, OURS, oqsprovider="0.11.0")) == ""
    assert implementation(row("a-scheme-of-my-own", OURS)) == ""


def test_the_summary_groups_families():
    rows = [row(name, OURS) for name in ("Ed25519", SPHINCS, "mayo1", "mayo2", CROSS)]
    assert summary(rows) == (
        "Code: OpenSSL 3.5.7 for EdDSA; liboqs 0.13.0 for SPHINCS+, MAYO; crosstls avx2 for CROSS."
    )


def test_the_summary_names_the_code_of_a_providers_group():
    frodo = row("Ed25519", OURS)
    frodo.cell = frodo.cell.model_copy(update={"group": "x25519_frodo640aes"})
    assert summary([frodo]).endswith("; liboqs 0.13.0 for FrodoKEM.")


@pytest.fixture
def runs(tmp_path):
    """Alike in all but the code of SPHINCS+."""
    results = [synthetic.result(synthetic.cell(name), 2) for name in ("Ed25519", SPHINCS, CROSS)]
    return [
        synthetic.write_run(tmp_path / name, results, software=row(CROSS, build).software)
        for name, build in (("now", TODAY + "avx512"), ("then", OURS))
    ]


def test_a_normalized_figure_says_when_its_baseline_is_not_the_papers(runs):
    now, then = (load_study([run]).rows for run in runs)
    (warning,) = normalized("normalized", now, None).warnings
    assert "crosstls's own SPHINCS+" in warning
    assert normalized("normalized", then, None).warnings == []
    assert normalized("normalized", now, "Ed25519").warnings == []
    assert {each["baseline_implementation"] for each in records(now)} == {"crosstls avx512"}
    assert {each["baseline_implementation"] for each in records(then)} == {"liboqs 0.13.0"}


def test_a_comparison_names_other_code_and_fails_on_another_baseline(runs, tmp_path):
    differs = f"The code differs for {SPHINCS}: crosstls avx512 against liboqs 0.13.0."
    found = compare(*runs, Question(tolerance=0.1))
    assert (found.notes, found.fails) == ([differs], False)
    found = compare(*runs, Question(tolerance=0.1, baseline=SPHINCS))
    assert found.fails and found.obstacles[0].startswith(differs)
    authors = tmp_path / "authors.csv"
    authors.write_text("sig,0ms\nED-25519,5000\nSPHINCS-128-f-s,5000\nCROSS-RSDP-1-f,5000\n")
    now, then = (compare(run, authors, Question()).notes for run in runs)
    assert (now, then) == ([differs.replace("liboqs 0.13.0", "the paper's liboqs")], [])
