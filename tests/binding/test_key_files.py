"""PEM and DER keys, exchanged with the provider and with OpenSSL's own code."""

import contextlib
import random

import pytest

from commands import run_tool
from crosstls import kems, signatures
from crosstls.signatures import InvalidSignature, PrivateKey, PublicKey, UnsupportedAlgorithm
from engines.exhaustive import EXHAUSTIVE

NAME = "CROSSrsdp128fast"
FORMS = [NAME, "sphincssha2128fsimple", "SLH-DSA-SHA2-128f", "ML-DSA-44"]
EVERY = [each.name for each in signatures.schemes()]


@pytest.fixture
def openssl(tool_env, tmp_path):
    """With `stock`, only the default provider is loaded."""

    def openssl(command, stock=False, **files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        environment = tool_env | ({"OPENSSL_CONF": "/dev/null"} if stock else {})
        return run_tool("openssl", *command.split(), cwd=tmp_path, env=environment, text=False)

    return openssl


@pytest.fixture(scope="module")
def key():
    return PrivateKey.generate(NAME)


@pytest.mark.parametrize("name", EVERY if EXHAUSTIVE else FORMS)
def test_signing_keys_go_both_ways(openssl, name):
    stock = name.startswith(("SLH-DSA", "ML-DSA"))
    ours = PrivateKey.generate(name)
    public = ours.public_key()
    assert openssl("pkey -in k -pubout", stock, k=ours.private_bytes_pem()) == (
        public.public_bytes_pem()
    )
    signature = openssl("pkeyutl -sign -rawin -inkey k -in m", stock, m=b"data")
    public.verify(signature, b"data")

    theirs = PrivateKey.from_pem(pem := openssl(f"genpkey -algorithm {name}", stock))
    der = openssl("pkey -in k -pubout -outform DER", stock, k=pem)
    assert PublicKey.from_der(der) == theirs.public_key()
    openssl("pkeyutl -verify -rawin -inkey k -in m -sigfile s", stock, s=theirs.sign(b"data"))
    assert theirs.private_bytes_pem() == pem or name.startswith("ML-DSA")


@pytest.mark.parametrize("form", ["seed-only", "priv-only", "seed-priv"])
@pytest.mark.parametrize(("module", "name"), [(signatures, "ML-DSA-65"), (kems, "ML-KEM-768")])
def test_every_form_of_a_lattice_key_is_read_and_its_seed_kept(openssl, module, name, form):
    setting = f"-provparam {name[:6].lower()}.output_formats="
    pem = openssl(f"genpkey -algorithm {name} {setting}{form}", True)
    key = module.PrivateKey.from_pem(pem)
    assert key.public_key().public_bytes_pem() == openssl("pkey -in k -pubout", True, k=pem)
    written = form.replace("seed-priv", "seed-only")
    assert key.private_bytes_pem() == openssl(f"pkey -in k {setting}{written}", True)


def test_every_scheme_has_an_oid_of_its_own():
    for module in (signatures, kems):
        for scheme in module.schemes():
            if not scheme.name.endswith(("s", "ssimple")):  # Their keys take long to make.
                key = module.PrivateKey.generate(scheme)
                again = module.PrivateKey.from_der(key.private_bytes_der())
                assert module.PublicKey.from_pem(key.public_key().public_bytes_pem()) == (
                    again.public_key()
                )


@pytest.mark.parametrize(
    ("family", "parameters"), [("HSS", "H5/W4,H5/W2"), ("XMSSMT", "XMSSMT-SHA2_20/4_192")]
)
def test_stateful_signatures_verify(openssl, tmp_path, family, parameters):
    options = f"-pkeyopt parameters:{parameters} -pkeyopt state:{tmp_path}/state"
    openssl(f"genpkey -algorithm {family} {options} -out key")
    signature = openssl("pkeyutl -sign -rawin -inkey key -in m", m=b"data")
    public = PublicKey.from_pem(pem := openssl("pkey -in key -pubout"))
    name = f"HSS-{parameters}" if family == "HSS" else parameters
    for each in (public, PublicKey.from_public_bytes(name, public.public_bytes_raw())):
        assert each.public_bytes_pem() == pem
        each.verify(signature, b"data")
        for bad in ((signature, b"date"), (signature[:-1], b"data"), (b"", b"data")):
            with pytest.raises(InvalidSignature):
                each.verify(*bad)
    with pytest.raises(UnsupportedAlgorithm, match="stateful: sign with `crosstls keys`"):
        PrivateKey.from_pem((tmp_path / "key").read_bytes())
    with pytest.raises(UnsupportedAlgorithm, match="stateful"):
        PrivateKey.generate(name)


def test_a_file_is_read_as_people_save_it(key):
    text = key.private_bytes_pem().decode()
    for variant in (
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", " \n  ").strip().encode(),
        b"Bag Attributes \xe9\n" + key.public_key().public_bytes_pem() + text.encode(),
    ):
        assert PrivateKey.from_pem(variant).public_key() == key.public_key()


def test_the_wrong_file_is_named(openssl, key):
    pem, der = key.private_bytes_pem(), key.private_bytes_der()
    for read, data, message in [
        (PublicKey.from_pem, pem, "expected a PUBLIC KEY, and found PRIVATE KEY"),
        (PrivateKey.from_pem, der, "no whole PEM block"),
        (PrivateKey.from_pem, openssl("pkey -in k -aes128 -passout pass:word", k=pem), "decrypt"),
        (PrivateKey.from_pem, openssl("genpkey -algorithm ed25519"), "the OID 1.3.101.112"),
        (PrivateKey.from_pem, openssl("genpkey -algorithm mayo1"), "unknown set 'mayo1'"),
        (PrivateKey.from_der, pem, "not an unencrypted PKCS#8 key in DER"),
        (PrivateKey.from_der, der + b"\0", "1 bytes follow"),
        (PrivateKey.from_der, bytes(5 << 20), "more than 4 MiB"),
        (kems.PrivateKey.from_der, der, "is in crosstls.signatures"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(data)


def test_parts_of_different_keys_are_refused(openssl, key):
    both = openssl("genpkey -algorithm ML-DSA-44 -outform DER", True)
    # RFC 5958's version 2 ends with the public key.
    body = b"\2\1\1" + key.private_bytes_der()[6:] + b"\x81\x4e\0"
    body += key.public_key().public_bytes_raw()
    second = b"\x30\x81" + bytes([len(body)]) + body
    for der in (key.private_bytes_der(), both, second):
        PrivateKey.from_der(der)
        with pytest.raises(ValueError, match="do not belong together"):
            PrivateKey.from_der(der[:-2] + bytes([der[-2] ^ 1]) + der[-1:])


@pytest.mark.parametrize("name", [NAME, "ML-DSA-44"])
def test_damage_raises_only_value_error(name):
    rng, key = random.Random(name), PrivateKey.generate(name)
    files = {PrivateKey: key.private_bytes_der(), PublicKey: key.public_key().public_bytes_der()}
    for kind, der in files.items():
        for cut in range(40):
            with pytest.raises(ValueError, match="this is not"):
                kind.from_der(der[:cut])
        for _ in range(20_000 if EXHAUSTIVE else 300):
            damaged = bytearray(der)
            for _ in range(rng.randint(1, 3)):
                damaged[rng.randrange(28)] = rng.choice([0, 0x80, 0x88, 0xFF, rng.randrange(256)])
            with contextlib.suppress(ValueError):
                kind.from_der(damaged)
