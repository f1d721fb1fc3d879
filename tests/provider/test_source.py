"""The parameter `message-source`: runs the cases of api/source.c."""

import pytest

from provider.support import PREFER_CROSS, QUICK

TWO_PASSES = [
    "SLH-DSA-SHA2-128f",
    "SLH-DSA-SHA2-192f",
    "SLH-DSA-SHAKE-128f",
    "sphincssha2128fsimple",
]
IN_PIECES = [QUICK, "MLDSA44-Ed25519-SHA512", f"p256_{QUICK}", *TWO_PASSES]


@pytest.mark.parametrize(
    "case", ["a_source_is_the_message", "a_failed_read_fails_the_call", "a_source_serves_one_call"]
)
def test_every_kind_of_scheme(each_build, case):
    each_build.configured(PREFER_CROSS).api(case, *IN_PIECES, "p256_mldsa44")


def test_a_named_digest_is_applied(each_build):
    each_build.api("a_source_may_be_hashed_first", QUICK, "sphincssha2128fsimple")


def test_a_message_that_changes_is_not_signed(each_build):
    each_build.configured(PREFER_CROSS).api("passes_must_agree", *TWO_PASSES)


def test_masking_and_threads(plain):
    masked = plain.configured(f"slhdsa_masking = on\nthreads = 2\n{PREFER_CROSS}")
    masked.api("passes_must_agree", "SLH-DSA-SHAKE-128f")


def test_the_check_after_signing_reads_again(plain):
    plain.configured(f"slhdsa_verify = on\n{PREFER_CROSS}").api("passes_must_agree", TWO_PASSES[0])


def test_openssl_is_not_left_to_sign_the_empty_message(plain):
    plain.api("another_provider_takes_no_source", "SLH-DSA-SHA2-128f", "ML-DSA-44")


@pytest.mark.parametrize("name", [QUICK, "MLDSA44-Ed25519-SHA512", "SLH-DSA-SHA2-128f"])
def test_memory_is_constant(plain, name):
    plain.configured(PREFER_CROSS).api("a_long_source_takes_no_memory", name)
