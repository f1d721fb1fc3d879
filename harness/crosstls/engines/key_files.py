"""Keys as the provider and OpenSSL store them: SubjectPublicKeyInfo and PKCS#8, in DER or PEM."""

import base64
import functools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import namedtype, tag, univ
from pyasn1_modules import rfc5280, rfc5958

from crosstls.base.files import SOURCE, decode
from crosstls.base.spelling import fold
from crosstls.engines.library import Buffer, Scheme, UnsupportedAlgorithm

MOST_MIB = 4

# What the provider's tables call the schemes whose private keys differ from oqs-provider's, which
# are an OCTET STRING of the secret key and then the public key.
_RAW, _SEED_OR_EXPANDED = "slhdsa_scheme", "standard_scheme"
_CHOICE = univ.Choice(  # RFC 9881, section 6
    componentType=namedtype.NamedTypes(
        namedtype.NamedType(
            "seed",
            univ.OctetString().subtype(
                implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, 0)
            ),
        ),
        namedtype.NamedType("expanded", univ.OctetString()),
        namedtype.NamedType("both", univ.SequenceOf(componentType=univ.OctetString())),
    )
)


class _Row(NamedTuple):
    name: str
    oid: str
    form: str


class PrivateParts(NamedTuple):
    scheme: Scheme
    seed: bytes | None
    secret: bytes | None
    publics: set[bytes]
    """Each copy of the public key that came with them."""


def from_pem(data: Buffer, label: str) -> bytes:
    """The first block with that label."""
    text = decode(_limited(data))[0]
    blocks = re.findall(r"-----BEGIN ([A-Z0-9 ]+)-----([^-]*)-----END \1-----", text)
    for body in (body for found, body in blocks if found == label):
        return base64.b64decode("".join(body.split()), validate=True)
    held = ", ".join(dict.fromkeys(found for found, _ in blocks)) or "no whole PEM block"
    hint = "; decrypt it with `openssl pkey`" * (f"ENCRYPTED {label}" in held)
    raise ValueError(f"expected a {label}, and found {held:.200}{hint}")


def to_pem(der: bytes, label: str) -> bytes:
    lines = re.findall(".{1,64}", base64.b64encode(der).decode())
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()


def read_public(der: Buffer) -> tuple[str, bytes]:
    info = _parse(_limited(der), rfc5280.SubjectPublicKeyInfo(), "a SubjectPublicKeyInfo in DER")
    return _row_named_by(info["algorithm"]).name, _whole_bytes(info["subjectPublicKey"])


def write_public(scheme: Scheme, public: bytes) -> bytes:
    info = rfc5280.SubjectPublicKeyInfo()
    info["algorithm"]["algorithm"] = _row_of(scheme).oid
    info["subjectPublicKey"] = univ.BitString.fromOctetString(public)
    return bytes(encoder.encode(info))


def read_private(der: Buffer, find: Callable[[str], Scheme]) -> PrivateParts:
    info = _parse(_limited(der), rfc5958.OneAsymmetricKey(), "an unencrypted PKCS#8 key in DER")
    row = _row_named_by(info["privateKeyAlgorithm"])
    scheme, content = find(row.name), bytes(info["privateKey"])
    publics = {_whole_bytes(info["publicKey"])} if info["publicKey"].isValue else set()
    if info["version"] != 1 and (info["version"] != 0 or publics):
        raise ValueError("the PKCS#8 version is wrong")
    if row.form == _RAW:
        return PrivateParts(scheme, None, content, publics)
    what = f"a private key of {scheme.name}"
    if row.form != _SEED_OR_EXPANDED:
        both, size = bytes(_parse(content, univ.OctetString(), what)), scheme.private_key_bytes
        return PrivateParts(scheme, None, both[:size], publics | {both[size:]} - {b""})
    choice = _parse(content, _CHOICE, what)
    value = choice.getComponent()
    forms = {"seed": (value, None), "expanded": (None, value)}
    if len(parts := forms.get(choice.getName(), value)) != 2:
        raise ValueError(f"this is not {what}")
    seed, secret = (None if part is None else bytes(part) for part in parts)
    return PrivateParts(scheme, seed, secret, publics)


def write_private(scheme: Scheme, seed: bytes | None, secret: bytes, public: bytes) -> bytes:
    row, info = _row_of(scheme), rfc5958.OneAsymmetricKey()
    if row.form == _SEED_OR_EXPANDED:
        choice = _CHOICE.clone()
        choice["seed" if seed else "expanded"] = seed or secret
        secret = encoder.encode(choice)
    elif row.form != _RAW:
        secret = encoder.encode(univ.OctetString(secret + public))
    info["version"], info["privateKey"] = 0, secret
    info["privateKeyAlgorithm"]["algorithm"] = row.oid
    return bytes(encoder.encode(info))


def _limited(data: Buffer) -> bytes:
    if memoryview(data).nbytes > MOST_MIB << 20:
        raise ValueError(f"more than {MOST_MIB} MiB is too much for a key")
    return memoryview(data).tobytes()


def _parse(der: bytes, form: Any, what: str) -> Any:
    try:
        value, rest = decoder.decode(der, asn1Spec=form)
    except (PyAsn1Error, OverflowError):
        # Its message may quote the secret.
        raise ValueError(f"this is not {what}") from None
    if rest:
        raise ValueError(f"{len(rest)} bytes follow {what}")
    return value


def _whole_bytes(bits: Any) -> bytes:
    if len(bits) % 8:
        raise ValueError("the public key is not whole bytes")
    return bytes(bits.asOctets())


def _row_named_by(identifier: Any) -> _Row:
    oid = str(identifier["algorithm"])
    for row in (each for each in _rows() if each.oid == oid):
        if identifier["parameters"].isValue:
            raise ValueError("the algorithm identifier must have no parameters")
        return row
    raise UnsupportedAlgorithm(f"no scheme here has the OID {oid:.100}")


def _row_of(scheme: Scheme) -> _Row:
    """A stateful key names its own set, under the OID of its family."""
    name = fold(scheme.name.partition("-")[0] if scheme.only_verifies else scheme.name)
    for row in (each for each in _rows() if fold(each.name) == name):
        return row
    raise UnsupportedAlgorithm(f"{scheme.name} has no OID, so its keys are only raw bytes")


@functools.cache
def _rows() -> list[_Row]:
    """The provider's tables, which are the one place for OIDs."""
    rows = []
    for table in sorted((SOURCE / "provider").rglob("*.def")):
        text, macros = table.read_text(encoding="utf-8"), {"SCHEME": ""}
        for line in text.splitlines():
            if found := re.match(r'#define (\w+) "?([\w.]+)', line):
                macros[found[1]] = found[2]
            elif found := re.match(r'ALGORITHM\(([\w-]+), \w+, (\w*) ?"([\d.]+)"', line):
                rows.append(_Row(found[1], macros.get(found[2], "") + found[3], macros["SCHEME"]))
    return rows
