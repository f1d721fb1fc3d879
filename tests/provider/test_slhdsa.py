"""SLH-DSA against OpenSSL's own, SPHINCS+ against liboqs, and their settings."""

import hashlib
import json
import os
import re

import pytest

from provider.support import (
    PREFER_CROSS,
    SLH_DSA_SETS,
    SPHINCS_SETS,
    RawKey,
    assert_signed_by,
    contents,
    der,
    flipped,
    served_from,
)

SHA2, SHAKE = "SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f"
SIGN = "pkeyutl -sign -inkey key -in message"
VERIFY = "pkeyutl -verify -inkey key -in message -sigfile signature"


def tiered(names):
    return [pytest.param(name, marks=() if "128f" in name else pytest.mark.slow) for name in names]


def tls_name(name):
    return name.lower().replace("slh-dsa", "slhdsa").replace("-", "_")


def hash_bytes(name):
    return int(name[-4:-1]) // 8


def preferring(setup, settings=""):
    (setup.folder / "message").write_text("A message\n")
    return setup.configured(f"{settings}\n{PREFER_CROSS}", setup.folder / "preferring.cnf")


@pytest.fixture
def ours(plain):
    return preferring(plain)


@pytest.fixture
def checked(each_build):
    return preferring(each_build)


@pytest.fixture
def theirs(plain):
    return plain.changed(OPENSSL_CONF="/dev/null")


def signature(openssl, *options):
    openssl(f"{SIGN} -out signature {' '.join(f'-pkeyopt {option}' for option in options)}")
    return (openssl.folder / "signature").read_bytes()


@pytest.mark.parametrize("name", SLH_DSA_SETS)
def test_a_seed_gives_openssls_files(ours, theirs, name):
    seed = os.urandom(3 * hash_bytes(name)).hex()
    command = (
        f"genpkey -algorithm {name} -pkeyopt hexseed:{seed} -pkeyopt properties:?fips=no -text"
    )
    written = theirs(command)
    assert ours(command) == written
    assert ours("pkey -pubout", stdin=written) == theirs("pkey -pubout", stdin=written)


@pytest.mark.parametrize(
    "name",
    # OpenSSL takes over a second to sign with each of the other `s` sets.
    tiered(name for name in SLH_DSA_SETS if name[-1] == "f" or name == "SLH-DSA-SHA2-128s"),
)
def test_deterministic_signatures_are_openssls(ours, theirs, name):
    ours(f"genpkey -algorithm {name} -out key")
    assert signature(ours, "deterministic:1") == signature(theirs, "deterministic:1")


@pytest.mark.parametrize("name", tiered(SLH_DSA_SETS))
def test_each_set_signs_a_handshake_under_its_code_point(ours, theirs, name):
    ours(f"req -x509 -newkey {name} -noenc -subj /CN=localhost -keyout key -out leaf")
    assert "OK" in theirs("verify -check_ss_sig -CAfile leaf leaf")
    done = ours.handshake("-key key -cert leaf", f"-CAfile leaf -sigalgs {name} -trace")
    assert_signed_by(done, tls_name(name))
    used = re.search(r"Signature Algorithm: .*\(0x(\w+)\)\n", done.stdout)
    assert int(used[1], 16) == 0x0911 + SLH_DSA_SETS.index(name)


@pytest.mark.parametrize(
    "options",
    [
        ("deterministic:1", "context-string:ours"),
        ("deterministic:1", f"hexcontext-string:{'ff' * 255}"),
        ("deterministic:1", "message-encoding:0"),
        (f"hextest-entropy:{'17' * 16}", "deterministic:1", "message-encoding:1"),
    ],
    ids=["context", "longest context", "internal", "test-entropy"],
)
def test_options_mean_what_they_do_in_openssl(checked, theirs, options):
    theirs(f"genpkey -algorithm {SHA2} -out key")
    usual = signature(checked, "deterministic:1")
    assert signature(checked, *options) == signature(theirs, *options) != usual
    checked(f"{VERIFY} {' '.join(f'-pkeyopt {option}' for option in options)}")
    if "entropy" not in options[0]:
        assert "does not verify" in checked.refuses(VERIFY)


@pytest.mark.parametrize("kind", ["signature-algorithms", "key-managers"])
def test_it_lists_the_options_that_openssl_does(plain, kind):
    listing = plain(f"list -{kind} -select {SHA2} -verbose")
    found = re.findall(r"@ (\w+)\n.*?settable[^\n]*\n((?: {6}[^\n]*\n)+)", listing, re.DOTALL)
    options = {provider: set(lines.splitlines()) for provider, lines in found}
    assert options["cross"] >= options["default"]


def test_signing_is_hedged_unless_asked(ours, theirs):
    ours(f"genpkey -algorithm {SHA2} -out key")
    assert len({signature(ours), signature(ours), signature(ours, "deterministic:0")}) == 3
    theirs(VERIFY)


@pytest.mark.slow
def test_nists_signatures(ours, shared, tmp_path):
    cases = json.loads((shared / "slhdsa/acvp.json").read_text())["sigGen"]
    cases = [c for c in cases if c["mode"] != "prehash" and c["set"].endswith("f")]
    assert cases
    for case in cases:
        arc = 20 + SLH_DSA_SETS.index(case["set"])
        identifier = der(6, bytes.fromhex("6086480165030403"), bytes([arc]))
        key = RawKey(identifier, b"", b"").private_info(bytes.fromhex(case["sk"]))
        (tmp_path / "key").write_bytes(key)
        (tmp_path / "message").write_bytes(bytes.fromhex(case["message"]))
        options = [f"hextest-entropy:{case['addrnd']}" if "addrnd" in case else "deterministic:1"]
        options += [f"message-encoding:{int(case['mode'] == 'pure')}"]
        options += [f"hexcontext-string:{case['context']}"] if case.get("context") else []
        made = hashlib.sha256(signature(ours, *options)).hexdigest()
        assert made == case["signature_sha256"].lower()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"{SIGN} -pkeyopt hexcontext-string:{'00' * 256}", "has 256 bytes, not 0 to 255"),
        (f"{VERIFY} -pkeyopt hexcontext-string:{'00' * 256}", "has 256 bytes, not 0 to 255"),
        (f"{SIGN} -pkeyopt hextest-entropy:00", "the test-entropy has 1 bytes, not 16"),
        (f"{SIGN} -pkeyopt message-encoding:0 -pkeyopt context-string:x", "has no place"),
        ("dgst -sha256 -sign key message", "leave out the digest"),
        (f"genpkey -algorithm {SHA2} -pkeyopt hexseed:{'00' * 64}", "seed has 64 bytes, not 48"),
        (VERIFY, "the signature has 5 bytes, not 17088"),
    ],
    ids=["context", "verifier's context", "entropy", "internal", "digest", "seed", "signature"],
)
def test_bad_input_is_refused_with_the_cause(checked, tmp_path, command, cause):
    checked(f"genpkey -algorithm {SHA2} -out key")
    (tmp_path / "signature").write_text("short")
    assert re.search(f"{SHA2}: .*{cause}", checked.refuses(command))


def test_a_damaged_private_key_is_refused(checked, tmp_path):
    checked(f"genpkey -algorithm {SHA2} -outform DER -out key")
    assert "Key is valid" in checked("pkey -in key -check -noout")
    good = (tmp_path / "key").read_bytes()
    for place in -1, -64:  # in PK.root, and in SK.seed
        (tmp_path / "key").write_bytes(flipped(good, place))
        for command in "pkey -in key -check -noout", SIGN:
            assert "the root is wrong" in checked.refuses(command)
    _, identifier, secret = contents(contents(good)[0])
    for wrong in secret[:32], secret[:-1], der(4, secret):
        (tmp_path / "key").write_bytes(RawKey(identifier, b"", b"").private_info(wrong))
        assert f"has {len(wrong)} bytes, not 64" in checked.refuses("pkey -in key -noout")


@pytest.mark.parametrize(
    "case",
    [
        "same_parameters_as_openssl",
        "seeds_import_beside_the_public_key",
        "either_provider_signs_with_either_key",
        "every_way_agrees",
        "export_and_import",
        "bad_imports",
        "duplicate_and_compare",
        "validation",
        "context_reuse",
        "wrong_signature_lengths",
        "changed_signatures",
        "failed_randomness",
        "forked_signers_differ",
        "small_stack",
    ],
)
def test_the_c_interface(checked, case):
    checked.api(case, SHA2)


def test_chains_and_cms_pass_between_the_providers(ours, theirs, plain, repo):
    for signer, verifiers in (ours, [theirs, plain]), (theirs, [ours]), (plain, [ours]):
        signer(f"req -x509 -newkey {SHA2} -noenc -subj /CN=x -keyout key -out certificate")
        signer("cms -sign -md sha256 -in message -signer certificate -inkey key -out signed")
        for verifier in verifiers:
            verifier("verify -check_ss_sig -CAfile certificate certificate")
            verifier("cms -verify -in signed -CAfile certificate -purpose any")
    ours.issue(repo, SHAKE, "chain")
    done = ours.handshake(f"{served_from('chain')} -async", "-CAfile chain/root.pem -async")
    assert_signed_by(done, tls_name(SHAKE))


@pytest.mark.parametrize(
    "settings",
    [
        "threads = 3",
        "slhdsa_masking = on",
        "slhdsa_verify = on",
        "slhdsa_cache_kib = 0",
        "threads = 2\nslhdsa_masking = on\nslhdsa_verify = on\nslhdsa_cache_kib = 4096",
    ],
)
def test_no_setting_changes_the_bytes(each_build, settings):
    preferring(each_build, settings).api("either_provider_signs_with_either_key", SHAKE)


@pytest.mark.parametrize("name", [SHA2, "sphincssha2128fsimple"])
def test_threads_come_from_the_pool(plain, name):
    preferring(plain).api("starts_no_thread", name)
    preferring(plain, "threads = 3").api("pool_survives_fork", name)


def test_masking_leaves_the_sha2_sets_to_openssl(plain):
    masked = preferring(plain, "slhdsa_masking = on")
    masked(f"genpkey -algorithm {SHA2} -out key")
    assert signature(masked, "deterministic:1") == signature(preferring(plain), "deterministic:1")
    masked = preferring(plain, "slhdsa_masking = on")
    assert "unsupported" in masked.refuses(f"genpkey -algorithm {SHA2} -propquery provider=cross")


@pytest.mark.parametrize("name", [f"{SHA2}-WITH-SHA256", "sphincssha2128fsimple"])
def test_masking_refuses_a_key_that_it_cannot_mask(plain, name):
    preferring(plain)(f"genpkey -algorithm {name} -out key -outpubkey public")
    signature(preferring(plain))
    masked = preferring(plain, "slhdsa_masking = on")
    for command in SIGN, f"genpkey -algorithm {name}":
        assert "only the SHAKE sets can be masked" in masked.refuses(command)
    masked("pkeyutl -verify -pubin -inkey public -in message -sigfile signature")


@pytest.mark.parametrize("name", tiered(SPHINCS_SETS))
def test_liboqs_accepts_our_sphincs_key_and_signature(plain, tmp_path, name):
    preferring(plain)(f"genpkey -algorithm {name} -out key")
    signature(plain)
    stock = plain.configured("sphincs_engine = liboqs", tmp_path / "stock.cnf")
    stock(VERIFY)
    if "fsimple" in name:  # liboqs signs slowly with the others
        signature(stock)
        plain(VERIFY)


@pytest.mark.parametrize(
    ("settings", "stock_cross", "stock_sphincs"),
    [
        ("", False, False),
        ("engine = liboqs", True, True),
        ("sphincs_engine = LibOQS", False, True),
        ("engine = liboqs\nsphincs_engine = native", True, False),
    ],
)
def test_the_build_information_names_the_code_that_signs(
    plain, tmp_path, settings, stock_cross, stock_sphincs
):
    key = RawKey.generate(plain, "sphincssha2128fsimple")
    (tmp_path / "key").write_bytes(key.private_info(der(4, flipped(key.secret))))
    openssl = preferring(plain, settings).changed(SLHDSA_BACKEND="portable")
    info = dict(re.findall(r"(\w+)=(\S+)", openssl("list -providers -verbose")))
    assert info["slhdsa"] == "portable"
    assert info["backend"].startswith("liboqs-") == stock_cross
    assert info["sphincs"] == (info["others"] if stock_sphincs else "portable")
    # Only our engine knows what is wrong with the key.
    assert ("the root is wrong" not in openssl.refuses(SIGN)) == stock_sphincs


@pytest.mark.slow
def test_sphincs_needs_no_liboqs(without_liboqs, plain, repo, tmp_path):
    name = "sphincsshake128fsimple"
    alone = without_liboqs.at(tmp_path).configured(f"tls_algorithms = {name}", tmp_path / "a.cnf")
    alone.issue(repo, name, "chain")
    client = plain.configured(f"engine = liboqs\ntls_algorithms = {name}")
    assert_signed_by(alone.handshake(served_from("chain"), "-CAfile chain/root.pem", client), name)
    assert "sphincs=none " in alone.configured("sphincs_engine = liboqs")(
        "list -providers -verbose"
    )
