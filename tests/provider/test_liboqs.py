"""What the provider adds to liboqs: the right version, safe randomness, wiping, one encoding."""

import re

import pytest

from provider.support import CROSS_SETS, QUICK, SPHINCS_SETS
from provider.test_loading import released_signatures


def check(setup, what, *names):
    done = setup.execute(setup.build / "bin/provider-borrowed", what, *names)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def borrowing(plain):
    return plain.configured("engine = liboqs")


def test_no_secret_stays_on_the_stack_or_the_heap(borrowing):
    signatures = ["falcon512", "mayo1", "OV_Is_pkc_skc", "sphincsshake128fsimple", QUICK]
    check(borrowing, "residue", *signatures, "bikel1", "frodo640aes", "frodo640shake")


@pytest.mark.slow
def test_nor_does_one_of_the_largest_sets(borrowing):
    signatures = ["falconpadded1024", "mayo5", "OV_V", "sphincssha2256fsimple", "CROSSrsdp256small"]
    check(borrowing, "residue", *signatures, "bikel5", "frodo1344shake")


@pytest.mark.parametrize("case", ["repeated_randomness", "failed_randomness"])
def test_its_randomness_is_openssls_and_is_not_trusted(borrowing, case):
    borrowing.api(case, "falcon512", "mayo1", "OV_Ip_pkc", QUICK)


def test_a_signature_has_one_encoding(plain, borrowing):
    falcon = ["falcon512", "falconpadded512", "falcon1024", "falconpadded1024"]
    pairs = ["p256_falcon512", "p256_falconpadded512", "MLDSA44-ECDSA-P256-SHA256"]
    check(plain, "encodings", *falcon, *pairs, "mayo2", "OV_Ip", QUICK)
    check(borrowing, "encodings", QUICK)


@pytest.mark.slow
def test_so_has_one_of_the_other_kinds(plain):
    pairs = ["MLDSA44-RSA2048-PSS-SHA256", "MLDSA44-Ed25519-SHA512", "rsa3072_falconpadded512"]
    check(plain, "encodings", *pairs, "p256_mldsa44", "mayo1", "mayo3", "sphincssha2128fsimple")


@pytest.mark.slow
def test_every_set_gives_its_known_answer(borrowing):
    names = [*released_signatures(borrowing)]
    names += re.findall(r"(?<=:)(?:frodo|bike)\w+", borrowing("list -tls-groups"))
    assert len(names) >= 59
    for name in names:
        borrowing(f"genpkey -algorithm {name} -out key")


@pytest.fixture(scope="module")
def later_base(builder, build_dir):
    option = f"-DFAKE_LIBOQS={(build_dir / 'liboqs').resolve()}"
    return builder.provider("fake-liboqs", option, targets=["cross_provider", "provider-api"])


@pytest.fixture(params=[pytest.param("later", marks=pytest.mark.slow)])  # it has to be compiled
def later(later_base, tmp_path):
    """With variant/fake_liboqs.c."""
    return later_base.at(tmp_path).configured("")


def test_any_subset_serves_but_no_scheme_of_other_sizes(later):
    assert released_signatures(later) == {*CROSS_SETS, *SPHINCS_SETS, "snova2454", "mayo3"}
    assert re.findall(r"\w*frodo\w*", later("list -tls-groups")) == [
        f"{curve}frodo976aes" for curve in ("", "p384_", "x448_")
    ]
    # What was asked of liboqs is never served by our engine in its place.
    assert released_signatures(later.configured("engine = liboqs")) == {"snova2454", "mayo3"}


@pytest.mark.parametrize("name", ["mayo3", "p384_mayo3", "frodo976aes", "x448_frodo976aes"])
def test_another_scheme_of_the_same_sizes_makes_no_key(later, name):
    text = later.refuses(f"genpkey -algorithm {name}")
    assert "of liboqs 0.15.0 gives other answers" in text
    assert "PRIVATE KEY" not in text


def test_nor_does_it_judge_a_signature(later, plain):
    plain("req -x509 -newkey mayo3 -noenc -subj /CN=x -keyout key -out certificate")
    verify = "verify -check_ss_sig -CAfile certificate certificate"
    assert "gives other answers" in later.refuses(verify)
    assert "gives other answers" in later.refuses("pkeyutl -sign -inkey key -in certificate")


def test_snova_comes_only_from_releases_that_have_round_2(later):
    for version, served in ("0.14.0", True), ("0.16.1-dev", False), ("0.17.0", False):
        assert later.changed(FAKE_LIBOQS_VERSION=version).has("snova2454") == served


def test_first_use_of_snova_from_several_threads(later):
    later.api("threads_share_a_key", "snova2454")
