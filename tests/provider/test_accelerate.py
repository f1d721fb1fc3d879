"""`accelerate`: standing in for OpenSSL's ML-DSA, ML-KEM and X25519, and only when asked."""

import os
import re
import shutil

import pytest

from commands import run_tool
from provider.support import (
    PREFER_CROSS,
    assert_signed_by,
    flipped,
    served_from,
    signatures_offered,
)

ML_DSA = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"]
ML_KEM = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"]
FORMS = ["seed-priv", "seed-only", "priv-only", "oqskeypair", "bare-seed", "bare-priv"]
GROUPS = ["X25519MLKEM768", "SecP256r1MLKEM768", "SecP384r1MLKEM1024", "MLKEM512", "X25519"]


def accelerated(setup, words="all"):
    (setup.folder / "message").write_text("A message\n")
    return setup.configured(f"accelerate = {words}\n{PREFER_CROSS}", setup.folder / f"{words}.cnf")


@pytest.fixture
def ours(each_build):
    return accelerated(each_build)


@pytest.fixture
def stock(plain):
    return plain.changed(OPENSSL_CONF="/dev/null")


@pytest.fixture
def curve(built):
    if not (built.build / "s2n-bignum").exists():
        pytest.skip("this build has no s2n-bignum")


def offered(setup):
    lines = setup("list -key-managers").splitlines()
    text = "\n".join(line for line in lines if line.endswith("@ cross"))
    return set(re.findall(r"\b(ML-[DK]..-\d+|X25519|X25519MLKEM768)[, ]", text))


@pytest.mark.usefixtures("curve")
@pytest.mark.parametrize(
    ("words", "in_force", "names"),
    [
        ("none", "none", []),
        ("All", "ML-DSA,ML-KEM,X25519", [*ML_DSA, *ML_KEM, "X25519", "X25519MLKEM768"]),
        ("x25519, mldsa", "ML-DSA,X25519", [*ML_DSA, "X25519"]),
        ("ML-KEM", "ML-KEM", ML_KEM),
    ],
)
def test_it_offers_what_is_named(plain, words, in_force, names):
    openssl = accelerated(plain, words)
    assert offered(openssl) == set(names)
    assert f" accelerate={in_force} " in openssl("list -providers -verbose")


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("kem-algorithms", "ML-KEM-768"),
        ("signature-algorithms", "ML-DSA-65"),
        ("key-managers", "ML-KEM-768"),
    ],
)
def test_it_lists_the_options_that_openssl_does(plain, kind, name):
    if plain.version() != (3, 5):
        pytest.skip("later versions list more")
    listing = accelerated(plain)(f"list -{kind} -select {name} -verbose")
    found = re.findall(r"@ (\w+)\n.*?settable[^\n]*\n((?: {6}[^\n]*\n)+)", listing, re.DOTALL)
    options = {provider: set(lines.splitlines()) for provider, lines in found}
    assert options["cross"] >= options["default"]


def test_preferring_the_provider_does_not_switch_it_on(plain):
    assert offered(plain.configured(PREFER_CROSS)) == set()


@pytest.mark.parametrize("words", ["on", "ML-DSA-65", "none, ML-KEM", ""])
def test_other_words_are_refused(plain, words):
    text = accelerated(plain, words).attempt("list -providers").stderr
    assert "choose none, all, or a list of ML-DSA, ML-KEM and X25519" in text


def test_the_command_says_when_the_query_is_missing(plain):
    assert "include prefer.cnf" in plain.configured("accelerate = all")("list -providers")
    assert "prefer.cnf" not in accelerated(plain)("list -providers")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["ML-DSA-44", "ML-KEM-768"])
def test_each_form_of_a_key_is_openssls(plain, stock, tmp_path, name, form):
    ours = accelerated(plain)
    seed = os.urandom(32 if name in ML_DSA else 64).hex()
    command = f"genpkey -algorithm {name} -pkeyopt hexseed:{seed} -text"
    command += f" -provparam {name[:6].lower()}.output_formats={form}"
    (tmp_path / "key").write_text(written := ours(command))
    assert written == stock(command)
    if name in ML_DSA:
        use = "pkeyutl -sign -inkey key -in message -pkeyopt deterministic:1 -hexdump"
    else:
        use = f"pkeyutl -encap -inkey key -pkeyopt hexikme:{'17' * 32} -secret secret -hexdump"
    assert ours(use) == stock(use)


@pytest.mark.parametrize("name", [*ML_DSA, *ML_KEM, "X25519"])
def test_our_new_keys_are_openssls(ours, stock, name):
    written = ours(f"genpkey -algorithm {name} -text")
    assert stock("pkey -text", stdin=written) == written
    assert "Key is valid" in stock("pkey -check", stdin=written)


def test_openssls_setting_forgets_our_seed(ours, stock):
    command = "genpkey -algorithm ML-DSA-44"
    forgetting = f"{command} -provparam ml-dsa.retain_seed=no"
    assert len(ours(forgetting)) == len(stock(forgetting)) < len(ours(command))


@pytest.mark.parametrize("group", GROUPS)
def test_handshakes_with_stock_peers(ours, stock, repo, group):
    stock.issue(repo, "ML-DSA-65", "chain")
    for server, client in (ours, stock), (stock, ours):
        done = server.handshake(
            f"{served_from('chain')} -groups {group}",
            f"-CAfile chain/root.pem -groups {group}",
            client,
        )
        assert_signed_by(done, "mldsa65")


@pytest.mark.parametrize("narrowed", ["usual", "none"])
def test_the_client_hello_stays_the_same(plain, stock, narrowed):
    stock("req -x509 -newkey ML-DSA-44 -noenc -subj /CN=localhost -keyout key -out leaf")
    hellos = []
    for words in "none", "all":
        client = plain.configured(
            f"tls_algorithms = {narrowed}\naccelerate = {words}\n{PREFER_CROSS}"
        )
        done = stock.handshake("-key key -cert leaf", "-CAfile leaf -trace", client)
        assert_signed_by(done, "mldsa44")
        groups = re.search(r"supported_groups\(10\).*?extension_type", done.stdout, re.DOTALL)[0]
        hellos.append((signatures_offered(done), groups))
    assert hellos[0] == hellos[1]


@pytest.mark.parametrize("order", [("cross", "default"), ("default", "cross")])
def test_without_the_query_keys_pass_between_the_providers(each_build, stock, repo, order):
    file = each_build.folder / "ordered.cnf"
    file.write_text(
        "openssl_conf = init\n[init]\nproviders = list\n[list]\n"
        + "".join(f"{name} = {name}_sect\n" for name in order)
        + "[default_sect]\nactivate = 1\n[cross_sect]\nactivate = 1\naccelerate = all\n"
    )
    mixed = each_build.changed(OPENSSL_CONF=str(file))
    stock.issue(repo, "ML-DSA-44", "chain")
    for server, client in (mixed, stock), (stock, mixed):
        done = server.handshake(served_from("chain"), "-CAfile chain/root.pem", client)
        assert_signed_by(done, "mldsa44")


def test_cms_passes_both_ways(ours, stock):
    for signer, verifier in (ours, stock), (stock, ours):
        signer("req -x509 -newkey ML-DSA-65 -noenc -subj /CN=x -keyout key -out certificate")
        signer("cms -sign -md sha512 -in message -signer certificate -inkey key -out signed")
        verifier("cms -verify -in signed -CAfile certificate -purpose any")


@pytest.mark.parametrize("options", [[], ["context-string:one"], ["message-encoding:0"]])
def test_a_message_in_pieces_is_the_same_message(ours, stock, options):
    ours("genpkey -algorithm ML-DSA-44 -out key")
    ours(f"dgst -sign key {' '.join(f'-sigopt {each}' for each in options)} -out signature message")
    given = " ".join(f"-pkeyopt {each}" for each in options)
    stock(f"pkeyutl -verify -inkey key -in message -sigfile signature {given}")


@pytest.mark.parametrize("name", ["MLDSA44-Ed25519-SHA512", "p256_mldsa44"])
def test_composites_use_it_and_keep_their_bytes(ours, plain, tmp_path, name):
    for maker, user in (ours, plain), (plain, ours):
        maker(f"genpkey -algorithm {name} -out key -outpubkey public")
        user("pkeyutl -sign -rawin -inkey key -in message -out signature")
        maker("pkeyutl -verify -rawin -pubin -inkey public -in message -sigfile signature")
    (tmp_path / "signature").write_bytes(flipped((tmp_path / "signature").read_bytes(), 200))
    verify = "pkeyutl -verify -rawin -pubin -inkey public -in message -sigfile signature"
    assert ":native.c:" in ours.refuses(verify) and ":native.c:" not in plain.refuses(verify)


@pytest.mark.parametrize("name", ["MLKEM512X25519", "p384_mlkem768"])
def test_our_hybrid_groups_keep_their_bytes(ours, plain, tmp_path, name):
    for maker, user in (ours, plain), (plain, ours):
        maker(f"genpkey -algorithm {name} -out key -outpubkey public")
        maker("pkeyutl -encap -pubin -inkey public -out sealed -secret sent")
        user("pkeyutl -decap -inkey key -in sealed -secret received")
        assert (tmp_path / "sent").read_bytes() == (tmp_path / "received").read_bytes()


@pytest.mark.slow
def test_without_s2n_bignum_x25519_stays_openssls(without_liboqs, stock, repo, tmp_path):
    alone = without_liboqs.at(tmp_path)
    assert (
        "built without s2n-bignum" in accelerated(alone, "X25519").attempt("list -providers").stderr
    )
    assert offered(accelerated(alone)) == {*ML_DSA, *ML_KEM}
    stock.issue(repo, "ML-DSA-44", "chain")
    done = accelerated(alone).handshake(served_from("chain"), "-CAfile chain/root.pem", stock)
    assert_signed_by(done, "mldsa44")


RFC_7748 = """
#include "schemes/standard/s2n_bignum.h"
#include <stdio.h>
#include <string.h>

int main(void)
{
    const struct x25519_code code = x25519_code_for_this_cpu();
    uint8_t nine[32] = {9}, by_any[32], by_base[32];

    code.any_point(by_any, nine, nine);
    code.base_point(by_base, nine);
    for (int index = 0; index < 32; index++)
        printf("%02x", by_any[index]);
    return memcmp(by_any, by_base, 32) != 0;
}
"""


@pytest.mark.slow
@pytest.mark.usefixtures("curve")
@pytest.mark.parametrize(
    ("cpu", "emulator", "files"),
    [
        ("aarch64", ["qemu-aarch64"], "arm/curve25519/*byte_alt.S"),
        ("x86_64", ["qemu-x86_64", "-cpu", "Nehalem"], "x86_att/curve25519/*.S"),
    ],
)
def test_x25519_on_other_cpus(built, repo, tmp_path, cpu, emulator, files):
    compiler, source = f"{cpu}-linux-gnu-gcc", built.build / "s2n-bignum"
    if not shutil.which(compiler) or not shutil.which(emulator[0]):
        pytest.skip(f"this needs {compiler} and {emulator[0]}")
    (tmp_path / "main.c").write_text(RFC_7748)
    flags = ["-static", "-DS2N_BIGNUM", f"-I{repo}/provider", f"-I{source}/include"]
    run_tool(compiler, *flags, "main.c", *source.glob(files), cwd=tmp_path)
    first_iteration = "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"
    assert run_tool(*emulator, tmp_path / "a.out") == first_iteration


@pytest.mark.slow
@pytest.mark.usefixtures("stock_prefix")
def test_the_measurement_runs(built, repo):
    text = run_tool(repo / "provider/measure/accelerate.sh", env=built.environment)
    assert len(re.findall(r"us +[\d.]+ times", text)) == 7 and "in nginx" in text
