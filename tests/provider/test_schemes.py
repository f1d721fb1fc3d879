"""An engine's set joins the provider with a row. Another scheme also needs a file in schemes/."""

import re
import shutil

import pytest

from provider.support import assert_signed_by, contents, served_from
from provider.variants import WITHOUT_LIBOQS

TOY = "Toy-Counter-1"
ROWS = f"""
#define SCHEME toy_scheme
ALGORITHM({TOY}, 1, "1.3.6.1.4.1.32473.10.1", 0xfe01, "")
ALGORITHM(Toy-Absent, 1, "1.3.6.1.4.1.32473.10.2", 0xfe02, "absent")
#undef SCHEME
#define SCHEME toy_exchange_scheme
ALGORITHM(Toy-KEM, 1, "1.3.6.1.4.1.32473.10.3", 0, "")
ALGORITHM(Toy-Group, 1, NULL, 0, "")
#undef SCHEME
#define SCHEME native_scheme
ALGORITHM(HashSign, 1, "1.3.6.1.4.1.32473.10.4", 0xfe03, "Hash-Sign")
ALGORITHM(HashKEM, 1, "1.3.6.1.4.1.32473.10.5", 0xfef0, "Hash-KEM")
#undef SCHEME
#define SCHEME group_hybrid_scheme
ALGORITHM(X25519HashKEM, 1, "1.3.6.1.4.1.32473.10.6", 0xfef1, "X25519+Hash-KEM")
#undef SCHEME
"""


@pytest.fixture(scope="module")
def with_toy(repo, builder):
    with builder.folder("toy-source") as folder:
        source = folder / "provider"
        shutil.rmtree(source, ignore_errors=True)
        shutil.copytree(repo / "provider", source)
        shutil.copy2(repo / "tests/provider/variant/toy.c", source / "schemes")
        with (source / "algorithms.def").open("a") as table:
            table.write(ROWS)
        targets = ["cross_provider", "provider-api"]
        options = WITHOUT_LIBOQS, "-DTOY_ENGINE=ON"
        return builder.provider("toy", *options, source=source, targets=targets)


@pytest.fixture(params=[pytest.param("toy", marks=pytest.mark.slow)])  # it has to be compiled
def toy(with_toy, tmp_path):
    (tmp_path / "message").write_text("A message\n")
    return with_toy.at(tmp_path).configured("")


def test_only_schemes_know_an_engine(repo):
    shared = [repo / "provider/scheme.h", *repo.glob("provider/core/*")]
    shared += repo.glob("provider/operations/*")
    assert len(shared) > 20
    for path in shared:
        text = re.sub(r"cross_message_source|cross_provider\.h", "", path.read_text())  # our header
        assert not re.findall(
            r'<(?:cross|slhdsa|stateful|crosstls/engine)\.h>|<oqs/|"schemes/|\bcross_\w+|OQS_SIG',
            text,
        )


def test_each_row_gets_the_operations_that_its_scheme_has(toy):
    def listed(kind):
        return set(re.findall(r"Toy-[\w-]+", toy(f"list -{kind}")))

    assert listed("key-managers") == {TOY, "Toy-KEM", "Toy-Group"}
    assert listed("signature-algorithms") == listed("tls-signature-algorithms") == {TOY}
    assert listed("kem-algorithms") == {"Toy-KEM", "Toy-Group"}
    assert listed("encoders") == listed("decoders") == {TOY, "Toy-KEM"}


@pytest.mark.parametrize(("name", "group"), [(TOY, "X25519HashKEM"), ("HashSign", "HashKEM")])
def test_it_signs_certificates_and_handshakes(toy, repo, name, group):
    toy.issue(repo, name, "chain")
    groups = f"-groups {group}"
    done = toy.handshake(f"{served_from('chain')} {groups}", f"-CAfile chain/root.pem {groups}")
    assert_signed_by(done, name)
    assert f"Negotiated TLS1.3 group: {group}" in done.stdout


@pytest.mark.parametrize(
    "case",
    ["every_way_agrees", "export_and_import", "duplicate_and_compare", "wrong_signature_lengths"],
)
def test_it_serves_the_c_interface(toy, case):
    toy.api(case, TOY, "HashSign")


def test_only_signing_changes_its_key(toy, tmp_path):
    toy(f"genpkey -algorithm {TOY} -pkeyopt state:spent -outform DER -out key")
    bare_secret = contents(contents((tmp_path / "key").read_bytes())[0])[2]
    assert bare_secret[32:] == b"spent"
    assert "Key is valid" in toy("pkey -in key -check -text")
    toy("pkey -in key -out copy")
    assert not (tmp_path / "spent").exists()
    toy("pkeyutl -sign -rawin -inkey copy -in message -out signature")
    assert (tmp_path / "spent").read_text() == "x"


@pytest.mark.parametrize("sign", ["pkeyutl -sign -rawin -inkey key -in message -pkeyopt", None])
@pytest.mark.parametrize("name", [TOY, "HashSign"])
def test_its_context_string_reaches_it(toy, sign, name):
    toy(f"genpkey -algorithm {name} -out key")
    if sign:
        toy(f"{sign} context-string:one -out signature")
    else:  # in pieces, and through a copy of the context
        toy("dgst -sign key -sigopt context-string:one -out signature message")
    verify = "pkeyutl -verify -rawin -inkey key -in message -sigfile signature"
    assert "Verified Successfully" in toy(f"{verify} -pkeyopt context-string:one")
    for other in "-pkeyopt context-string:two", "":
        assert "does not verify" in toy.refuses(f"{verify} {other}")


@pytest.mark.parametrize("name", ["Toy-KEM", "HashKEM"])
def test_it_exchanges_keys(toy, tmp_path, name):
    toy(f"genpkey -algorithm {name} -out key -outpubkey public")
    toy("pkeyutl -encap -pubin -inkey public -out sealed -secret sent")
    toy("pkeyutl -decap -inkey key -in sealed -secret received")
    secret = (tmp_path / "sent").read_bytes()
    assert len(secret) == 32 and secret == (tmp_path / "received").read_bytes()
    text = toy.refuses("pkeyutl -decap -inkey key -in message -secret received")
    assert f"{name}: the ciphertext has 10 bytes, not 32" in text
