"""Runs the cases of api/*.c."""

import pytest

from provider.support import CROSS_SETS, OTHER_SCHEMES, QUICK

BOTH_FIELDS = [QUICK, "CROSSrsdp128fast"]
ANY_SCHEME = [
    "export_and_import",
    "bad_imports",
    "duplicate_and_compare",
    "validation",
    "empty_key",
    "lookup_by_oid",
    "unknown_cipher_writes_nothing",
    "digest_signs_bare_hash",
    "no_digest_in_certificates",
    "context_reuse",
    "calls_out_of_order",
    "copies_are_independent",
    "unsupported_options",
    "only_options_that_matter_are_refused",
    "keys_ignore_unknown_parameters",
    "wrong_signature_lengths",
    "changed_signatures",
    "threads_share_a_key",
    "second_instance",
]
EVERY_SET = [
    "seed_yields_public_key",
    "noncanonical_public_key",
    "seeded_generation",
    "key_parameters",
    "wrong_signature_lengths",
]


@pytest.mark.parametrize("case", [*ANY_SCHEME, "every_way_agrees", "forked_signers_differ"])
def test_cross(openssl, case):
    openssl.api(case, *BOTH_FIELDS)


@pytest.mark.parametrize("case", EVERY_SET)
def test_every_set(openssl, case):
    openssl.api(case, *CROSS_SETS)


@pytest.mark.parametrize("case", ANY_SCHEME)
def test_other_schemes(each_build, case):
    each_build.api(case, *filter(each_build.has, OTHER_SCHEMES))


@pytest.mark.parametrize("case", ["repeated_randomness", "failed_randomness"])
def test_random_source_is_not_trusted(each_build, case):
    each_build.api(case, *BOTH_FIELDS, "CROSSrsdpg256fast")


def test_every_set_works_on_a_128_kib_stack(plain, engine):
    plain.configured(f"engine = {engine}").api("small_stack", *CROSS_SETS)


def test_other_schemes_work_on_a_128_kib_stack(plain):
    plain.api("small_stack", *filter(plain.has, [*OTHER_SCHEMES, "mayo5"]))


def test_no_secret_stays_on_the_heap(plain, engine):
    plain.configured(f"engine = {engine}").api("secrets_are_wiped", *BOTH_FIELDS)


@pytest.mark.parametrize("name", BOTH_FIELDS)
def test_secrets_go_to_the_secure_heap(plain, name):
    plain.api("secrets_go_to_the_secure_heap", name)


@pytest.mark.slow
def test_a_large_message_takes_no_memory(plain):
    plain.api("constant_memory", QUICK)


def test_fetch_cache_stays_on(plain):
    plain.api("fetch_cache_stays_on", QUICK)
