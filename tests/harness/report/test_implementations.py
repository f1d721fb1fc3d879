"""Each row names the code behind it, also in results that did not record their providers."""

from types import SimpleNamespace

import pytest

from crosstls.report.implementations import implementation, summary
from crosstls.results import Cell, Software
from crosstls.results.link import LinkProfile

OURS = "0.1.0 engine=native backend=avx2 others=liboqs-0.13.0"
STOCK = "0.1.0 engine=liboqs backend=liboqs-0.13.0 others=liboqs-0.13.0"
SPHINCS, SLH_DSA, CROSS = "sphincsshake128fsimple", "SLH-DSA-SHA2-128s", "CROSSrsdp128fast"


def row(chain, build, verified_by=(), **others):
    providers = {"default": "3.5.7", "cross": build, **others}
    software = Software(
        crosstls="0.1.0", openssl="OpenSSL 3.5.7 9 Jun 2026", providers=providers, build="0"
    )
    levels = tuple(chain.split("/")) if "/" in chain else (chain,) * 3
    cell = Cell(chain=levels, link=LinkProfile())
    return SimpleNamespace(foreign=False, cell=cell, software=software, verified_by=verified_by)


@pytest.mark.parametrize(
    ("chain", "build", "expected"),
    [
        (SPHINCS, OURS, "liboqs 0.13.0"),
        (SLH_DSA, OURS, "OpenSSL 3.5.7"),
        (CROSS, OURS, "crosstls avx2"),
        (CROSS, STOCK, "liboqs 0.13.0"),
        (f"Ed25519/mayo1/{CROSS}", OURS, "OpenSSL 3.5.7/liboqs 0.13.0/crosstls avx2"),
    ],
)
def test_the_build_tells(chain, build, expected):
    assert implementation(row(chain, build)) == expected


def test_the_recorded_provider_decides():
    assert implementation(row(CROSS, OURS, ("cross",) * 3)) == "crosstls avx2"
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
