"""Key exchange: oqs-provider's groups, in TLS and through EVP."""

import csv
import dataclasses
import re

import pytest

from provider.groups import CODE_POINTS, IANA_NAMES, cut, part_names, parts_of, shown
from provider.support import RawKey, assert_signed_by, flipped

# Each kind of part, in each place that it takes.
SAMPLE = ["frodo640aes", "x25519_bikel1", "p256_mlkem512", "x448_mlkem768", "bp256_mlkem512"]
GROUPS = [
    pytest.param(name, marks=() if name in SAMPLE else pytest.mark.slow) for name in CODE_POINTS
]
SERVER = "-key server.key -cert server.pem"
CLIENT = "-CAfile server.pem"


@pytest.fixture
def peers(plain):
    plain("req -x509 -newkey ED25519 -noenc -subj /CN=localhost -keyout server.key -out server.pem")
    return plain


def encapsulate(openssl, key, public):
    (openssl.folder / "peer").write_bytes(dataclasses.replace(key, public=public).public_info())
    openssl("pkeyutl -encap -pubin -inkey peer -out sealed -secret shared")
    return (openssl.folder / "sealed").read_bytes(), (openssl.folder / "shared").read_bytes()


def decapsulate(openssl, ciphertext):
    (openssl.folder / "sealed").write_bytes(ciphertext)
    openssl("pkeyutl -decap -inkey raw.der -in sealed -secret shared")
    return (openssl.folder / "shared").read_bytes()


@pytest.mark.parametrize("group", GROUPS)
def test_secrets_agree_with_the_parts_in_both_directions(plain, group):
    ours, parts = RawKey.generate(plain, group), parts_of(group, plain)

    publics = cut(ours.public, [len(part.public) for part in parts])
    sealed, secrets = zip(
        *(part.encapsulate(public) for part, public in zip(parts, publics, strict=True)),
        strict=True,
    )
    assert decapsulate(plain, b"".join(sealed)) == b"".join(secrets)

    ciphertext, secret = encapsulate(plain, ours, b"".join(part.public for part in parts))
    pieces = zip(parts, cut(ciphertext, [len(piece) for piece in sealed]), strict=True)
    assert secret == b"".join(part.decapsulate(piece) for part, piece in pieces)


@pytest.mark.parametrize("group", GROUPS)
def test_a_handshake_uses_its_code_point(peers, group):
    done = peers.handshake(f"{SERVER} -groups {group}", f"{CLIENT} -groups {group} -trace")
    assert_signed_by(done, "ed25519")
    assert f"Negotiated TLS1.3 group: {shown(group)}\n" in done.stdout
    assert re.findall(r"NamedGroup: .*\((\d+)\)", done.stdout) == [str(CODE_POINTS[group])] * 2


def test_the_model_is_oqs_providers_table(shared):
    with (shared / "composite/oqs-groups.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if "hqc" not in row["name"]]
    moved = {name: CODE_POINTS[name] for name in IANA_NAMES}
    assert {row["name"]: int(row["code_point"], 16) for row in rows} | moved == CODE_POINTS
    for row in rows:
        parts = [name for name in (row["classical"], row["post_quantum"]) if name]
        assert part_names(row["name"]) == parts[:: -1 if row["first"] == "post_quantum" else 1]


@pytest.mark.slow
def test_sizes_are_those_of_oqs_provider(plain, shared):
    with (shared / "composite/oqs-groups.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["name"] in CODE_POINTS]
    for row in rows:
        key = RawKey.generate(plain, row["name_in_0.12.0-dev"])
        sizes = [int(row[f"{what}_bytes"]) for what in ("client_share", "server_share", "secret")]
        assert list(map(len, (key.public, *encapsulate(plain, key, key.public)))) == sizes


def test_exactly_these_groups_are_added(plain):
    def listed(setup):
        return set(setup("list -tls-groups").strip().split(":"))

    stock = listed(plain.changed(OPENSSL_CONF="/dev/null"))
    assert listed(plain) - stock == set(map(shown, CODE_POINTS))


def test_no_group_is_offered_or_accepted_until_it_is_named(peers):
    def offered(client):
        trace = peers.handshake(SERVER, f"{CLIENT} -trace", client).stdout
        return re.search(r"supported_groups\(10\).*?extension_type", trace, re.DOTALL)[0]

    assert offered(peers) == offered(peers.changed(OPENSSL_CONF="/dev/null"))
    assert "handshake failure" in peers.handshake(SERVER, f"{CLIENT} -groups bikel1").stderr


def test_a_server_can_ask_for_another_share(peers):
    done = peers.handshake(f"{SERVER} -groups p256_bikel1", f"{CLIENT} -groups X25519:p256_bikel1")
    assert "Negotiated TLS1.3 group: p256_bikel1\n" in done.stdout


def test_frodokems_later_name_means_the_same_group(peers):
    server = f"{SERVER} -groups p256_frodo640aes"
    assert_signed_by(peers.handshake(server, f"{CLIENT} -groups p256_efrodo640aes"), "ed25519")


def test_the_environment_moves_a_code_point(peers):
    moved = peers.changed(OQS_CODEPOINT_BIKEL1="65000")
    done = moved.handshake(f"{SERVER} -groups bikel1", f"{CLIENT} -groups bikel1 -trace")
    assert re.findall(r"NamedGroup: .*\((\d+)\)", done.stdout) == ["65000"] * 2


@pytest.mark.parametrize(("earlier", "name"), IANA_NAMES.items())
def test_ianas_name_and_the_earlier_one_mean_one_group(peers, earlier, name):
    server = f"{SERVER} -groups {name}"
    assert_signed_by(peers.handshake(server, f"{CLIENT} -groups {earlier}"), "ed25519")
    assert RawKey.generate(peers, name).identifier == RawKey.generate(peers, earlier).identifier
    for spelling in earlier, name:
        moved = peers.changed(**{f"OQS_CODEPOINT_{spelling.upper()}": "0x2f4b"})
        done = moved.handshake(server, f"{CLIENT} -groups {earlier} -trace")
        assert re.findall(r"NamedGroup: .*\((\d+)\)", done.stdout) == [str(0x2F4B)] * 2


def test_the_small_stacks_of_async_jobs_suffice(peers):
    for group in "p521_frodo1344shake", "p521_bikel5", "bp512_mlkem1024":
        options = f"-groups {group} -async"
        assert_signed_by(peers.handshake(f"{SERVER} {options}", f"{CLIENT} {options}"), "ed25519")


@pytest.mark.parametrize("group", SAMPLE[:3])
def test_key_files(each_build, tmp_path, group):
    other, key = (RawKey.generate(each_build, group) for _ in range(2))
    assert "Key is valid" in each_build("pkey -in raw.der -check -noout")
    each_build("pkey -in raw.der -outform DER -out again.der")
    assert (tmp_path / "again.der").read_bytes() == key.private_info()

    ciphertext, secret = encapsulate(each_build, key, key.public)
    (tmp_path / "raw.der").write_bytes(dataclasses.replace(key, public=b"").private_info())
    assert decapsulate(each_build, ciphertext) == secret

    (tmp_path / "bad.der").write_bytes(dataclasses.replace(key, public=other.public).private_info())
    assert f"{shown(group)}: the private key does not match" in each_build.refuses(
        "pkey -in bad.der"
    )


@pytest.mark.parametrize("group", ["bikel1", "p384_bikel3"])
def test_our_bike_meets_liboqss(peers, group):
    stock = peers.configured("engine = liboqs", peers.folder / "stock.cnf")
    assert "bike=liboqs" in stock("list -providers -verbose")
    assert "bike=liboqs" not in peers("list -providers -verbose")
    for server, client in (peers, stock), (stock, peers):
        done = server.handshake(f"{SERVER} -groups {group}", f"{CLIENT} -groups {group}", client)
        assert f"Negotiated TLS1.3 group: {group}\n" in done.stdout


@pytest.mark.parametrize("group", ["x25519_bikel1", "x448_mlkem768"])
def test_a_change_in_either_part_changes_that_part_of_the_secret(each_build, group):
    key = RawKey.generate(each_build, group)
    ciphertext, secret = encapsulate(each_build, key, key.public)
    first, last = (decapsulate(each_build, flipped(ciphertext, at)) for at in (0, -2))
    assert first[:32] != secret[:32] and first[32:] == secret[32:]
    assert last[:32] == secret[:32] and last[32:] != secret[32:]


BAD_SHARES = {
    "off the curve": ("p256_mlkem512", lambda share: flipped(share, 9), "the P-256 half is not"),
    "hybrid form": ("p256_mlkem512", lambda s: bytes([6 + s[64] % 2]) + s[1:], "P-256 half is not"),
    "small order": ("x25519_bikel1", lambda share: bytes(32) + share[32:], "no shared secret"),
    "short": ("x25519_bikel1", lambda share: share[:-1], "bytes, not "),
    "long": ("frodo640aes", lambda share: share + b"\0", "bytes, not "),
}


@pytest.mark.parametrize("fault", BAD_SHARES)
def test_a_bad_share_from_either_side_is_refused(each_build, tmp_path, fault):
    group, spoil, cause = BAD_SHARES[fault]
    key = RawKey.generate(each_build, group)
    (tmp_path / "sealed").write_bytes(spoil(encapsulate(each_build, key, key.public)[0]))
    assert cause in each_build.refuses("pkeyutl -decap -inkey raw.der -in sealed -secret shared")
    bad = dataclasses.replace(key, public=spoil(key.public))
    (tmp_path / "peer").write_bytes(bad.public_info())
    assert cause in each_build.refuses("pkeyutl -encap -pubin -inkey peer -out out -secret shared")


def test_an_ml_kem_key_past_the_modulus_is_refused(each_build, tmp_path):
    key = RawKey.generate(each_build, "x25519_mlkem512")
    bad = dataclasses.replace(key, public=b"\xff\xff" + key.public[2:])
    (tmp_path / "peer").write_bytes(bad.public_info())
    assert "the ML-KEM-512 half is not a public key" in each_build.refuses("pkey -pubin -in peer")
