"""Files as another implementation would write them: the encodings of docs/formats.md, put
together byte by byte around keys and signatures from stock liboqs. The provider has no part in it.
"""

import base64
import dataclasses
import hashlib
import hmac

from provider.support import CROSS_SETS, Setup, der

MESSAGE = b"A message from another implementation\n"
PASSWORD = b"test"
SALT = bytes(range(16))
ROUNDS = 2048
# In oqs-provider's order, which CROSS_SETS has too.
IDENTIFIERS = {
    name: (
        f"1.3.6.1.4.1.62245.2.1.{number}.2.2",
        name.replace("CROSS", "cross-").replace(bits, f"-{bits}-"),
    )
    for number, name in enumerate(CROSS_SETS, 1)
    for bits in ("128", "192", "256")
    if bits in name
} | {
    "falcon512": ("1.3.9999.3.11", "Falcon-512"),
    "sphincssha2128fsimple": ("1.3.9999.6.4.13", "SPHINCS+-SHA2-128f-simple"),
    "mayo1": ("1.3.9999.8.1.3", "MAYO-1"),
    "OV_Ip_pkc": ("1.3.9999.9.6.1", "OV-Ip-pkc"),
}


def sequence(*parts):
    return der(0x30, *parts)


def set_of(*parts):
    return der(0x31, *sorted(parts))


def tagged(number, *parts):
    return der(0xA0 + number, *parts)


def integer(value):
    return der(2, value.to_bytes(value.bit_length() // 8 + 1, "big"))


def octets(*parts):
    return der(4, *parts)


def oid(dotted):
    first, second, *rest = map(int, dotted.split("."))
    content = b""
    for arc in 40 * first + second, *rest:
        shifts = range(max(arc.bit_length() - 1, 0) // 7 * 7, -1, -7)
        content += bytes(arc >> shift & 0x7F | (0x80 if shift else 0) for shift in shifts)
    return der(6, content)


def pem(label, encoding):
    text = base64.b64encode(encoding).decode()
    lines = "".join(f"{text[at : at + 64]}\n" for at in range(0, len(text), 64))
    return f"-----BEGIN {label}-----\n{lines}-----END {label}-----\n".encode()


DATA = oid("1.2.840.113549.1.7.1")
SHA256, SHA512 = (sequence(oid(f"2.16.840.1.101.3.4.2.{arc}")) for arc in (1, 3))
START, END = der(0x17, b"200101000000Z"), der(0x18, b"21200101000000Z")
IS_CA = sequence(oid("2.5.29.19"), der(1, b"\xff"), octets(sequence(der(1, b"\xff"))))
IS_LOCALHOST = sequence(oid("2.5.29.17"), octets(sequence(der(0x82, b"localhost"))))


@dataclasses.dataclass(frozen=True)
class Liboqs:
    """One algorithm of the program provider-liboqs."""

    setup: Setup
    name: str

    def run(self, *arguments):
        program = self.setup.build / "bin/provider-liboqs"
        return self.setup.execute(program, IDENTIFIERS[self.name][1], *arguments).returncode == 0


class Signer:
    def __init__(self, liboqs, label, serial):
        self.liboqs, self.label, self.serial = liboqs, label, integer(serial)
        self.folder = liboqs.setup.folder
        assert liboqs.run("keypair", f"{label}.secret", f"{label}.public")
        secret, public = (self._read(f"{label}.{half}") for half in ("secret", "public"))
        self.identifier = sequence(oid(IDENTIFIERS[liboqs.name][0]))
        self.public_info = sequence(self.identifier, der(3, b"\0", public))
        self.private_info = sequence(integer(0), self.identifier, octets(octets(secret, public)))
        self.subject = sequence(set_of(sequence(oid("2.5.4.3"), der(0x0C, label.encode()))))

    def _read(self, name):
        return (self.folder / name).read_bytes()

    def sign(self, message):
        (self.folder / "unsigned").write_bytes(message)
        assert self.liboqs.run("sign", f"{self.label}.secret", "unsigned", "signed")
        return self._read("signed")

    def _signed(self, *fields):
        body = sequence(*fields)
        return sequence(body, self.identifier, der(3, b"\0", self.sign(body)))

    def certify(self, holder, extension):
        return self._signed(
            *(tagged(0, integer(2)), holder.serial, self.identifier, self.subject),
            *(sequence(START, END), holder.subject, holder.public_info),
            tagged(3, sequence(extension)),
        )

    def request(self):
        return self._signed(integer(0), self.subject, self.public_info, tagged(0))

    def revoke(self, holder):
        entries = sequence(sequence(holder.serial, START))
        return self._signed(integer(1), self.identifier, self.subject, START, END, entries)

    def cms(self, certificate, with_attributes):
        signed, attributes = hashlib.sha512(MESSAGE).digest(), b""
        if with_attributes:
            signed = set_of(
                sequence(oid("1.2.840.113549.1.9.3"), set_of(DATA)),
                sequence(oid("1.2.840.113549.1.9.4"), set_of(octets(signed))),
            )
            attributes = b"\xa0" + signed[1:]
        signer = sequence(
            *(integer(1), sequence(self.subject, self.serial), SHA512, attributes),
            *(self.identifier, octets(self.sign(signed))),
        )
        body = sequence(
            integer(1), set_of(SHA512), as_data(MESSAGE), tagged(0, certificate), set_of(signer)
        )
        return sequence(oid("1.2.840.113549.1.7.2"), tagged(0, body))

    def encrypted(self):
        """PBES2, with PBKDF2-HMAC-SHA1 and AES-256-CBC."""
        key = hashlib.pbkdf2_hmac("sha1", PASSWORD, SALT, ROUNDS, 32)
        self.liboqs.setup(
            f"enc -aes-256-cbc -K {key.hex()} -iv {SALT.hex()} -in {self.save()} -out sealed"
        )
        derivation = sequence(oid("1.2.840.113549.1.5.12"), sequence(octets(SALT), integer(ROUNDS)))
        cipher = sequence(oid("2.16.840.1.101.3.4.1.42"), octets(SALT))
        method = sequence(oid("1.2.840.113549.1.5.13"), sequence(derivation, cipher))
        return sequence(method, octets(self._read("sealed")))

    def pkcs12(self, *certificates):
        bags = [sequence(oid("1.2.840.113549.1.12.10.1.2"), tagged(0, self.encrypted()))]
        for certificate in certificates:
            held = sequence(oid("1.2.840.113549.1.9.22.1"), tagged(0, octets(certificate)))
            bags.append(sequence(oid("1.2.840.113549.1.12.10.1.3"), tagged(0, held)))
        safe = sequence(as_data(sequence(*bags)))
        password = f"{PASSWORD.decode()}\0".encode("utf-16-be").hex()
        options = f"digest:SHA256 hexpass:{password} hexsalt:{SALT.hex()} iter:{ROUNDS} id:3"
        flags = " ".join(f"-kdfopt {option}" for option in options.split())
        key = bytes.fromhex(self.liboqs.setup(f"kdf -keylen 32 {flags} PKCS12KDF").replace(":", ""))
        mac = sequence(SHA256, octets(hmac.digest(key, safe, "sha256")))
        return sequence(integer(3), as_data(safe), sequence(mac, octets(SALT), integer(ROUNDS)))

    def save(self):
        name = "key.der" if self.label == "key" else f"{self.label}.key.der"
        (self.folder / name).write_bytes(self.private_info)
        return name


def as_data(content):
    return sequence(DATA, tagged(0, octets(content)))


def _pki(key, own_certificate):
    labels = enumerate(["root", "inter", "server", "revoked"], 2)
    root, inter, server, revoked = (Signer(key.liboqs, label, serial) for serial, label in labels)
    for signer in root, inter, server:
        signer.save()
    chain = inter.certify(server, IS_LOCALHOST), root.certify(inter, IS_CA)
    return {
        "key.enc.der": key.encrypted(),
        "csr.pem": pem("CERTIFICATE REQUEST", key.request()),
        "root.pem": pem("CERTIFICATE", root.certify(root, IS_CA)),
        "server.pem": pem("CERTIFICATE", chain[0]),
        "inter.pem": pem("CERTIFICATE", chain[1]),
        "chain.pem": b"".join(pem("CERTIFICATE", certificate) for certificate in chain),
        "revoked.pem": pem("CERTIFICATE", inter.certify(revoked, IS_LOCALHOST)),
        "crl.pem": pem("X509 CRL", inter.revoke(revoked)),
        "cms.pem": pem("CMS", key.cms(own_certificate, with_attributes=True)),
        "cms-noattr.pem": pem("CMS", key.cms(own_certificate, with_attributes=False)),
        "server.p12": server.pkcs12(*chain),
        "msg.sha256.sig": key.sign(hashlib.sha256(MESSAGE).digest()),
    }


def write_files(setup, folder, name, with_pki):
    """Fills a new folder with one algorithm's files, and puts msg.txt beside it."""
    folder.mkdir()
    (folder.parent / "msg.txt").write_bytes(MESSAGE)
    key = Signer(Liboqs(setup.at(folder).changed(OPENSSL_CONF="/dev/null"), name), "key", 1)
    key.save()
    certificate = key.certify(key, IS_CA)
    files = {
        "pub.pem": pem("PUBLIC KEY", key.public_info),
        "cert.pem": pem("CERTIFICATE", certificate),
        "msg.sig": key.sign(MESSAGE),
    }
    for file, content in (files | (_pki(key, certificate) if with_pki else {})).items():
        (folder / file).write_bytes(content)
