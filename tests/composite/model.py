"""Both formats, from their specifications and the algorithm's name alone. Each half is a plain key
in the hands of `openssl pkeyutl`, so none of the provider's composite code takes part."""

import dataclasses
import hashlib
import re

import pytest

from provider.support import TLS_SETS, Setup, contents, der

COMPOSITES = """
    MLDSA44-RSA2048-PSS-SHA256 MLDSA44-RSA2048-PKCS15-SHA256 MLDSA44-Ed25519-SHA512
    MLDSA44-ECDSA-P256-SHA256 MLDSA65-RSA3072-PSS-SHA512 MLDSA65-RSA3072-PKCS15-SHA512
    MLDSA65-RSA4096-PSS-SHA512 MLDSA65-RSA4096-PKCS15-SHA512 MLDSA65-ECDSA-P256-SHA512
    MLDSA65-ECDSA-P384-SHA512 MLDSA65-ECDSA-brainpoolP256r1-SHA512 MLDSA65-Ed25519-SHA512
    MLDSA87-ECDSA-P384-SHA512 MLDSA87-ECDSA-brainpoolP384r1-SHA512 MLDSA87-Ed448-SHAKE256
    MLDSA87-RSA3072-PSS-SHA512 MLDSA87-RSA4096-PSS-SHA512 MLDSA87-ECDSA-P521-SHA512
""".split()  # noqa: SIM905
CROSS_HYBRIDS = [
    f"{curve}_{name}"
    for name in TLS_SETS
    for bits, curve in (("128", "p256"), ("192", "p384"), ("256", "p521"))
    if bits in name
]
CURVES = {"P256": "prime256v1", "P384": "secp384r1", "P521": "secp521r1"}
_identifiers = {}


@dataclasses.dataclass(frozen=True)
class Raw:
    """Keys of one algorithm as bare bytes, and what `openssl` makes of them."""

    openssl: Setup
    name: str
    parameters: str = ""  # the name of an OID, or NULL
    options: str = ""

    def _encoded(self, name):
        if name not in _identifiers:
            text = name if name == "NULL" else f"OID:{name}"
            self.openssl(f"asn1parse -genstr {text} -noout -out oid")
            _identifiers[name] = self._read("oid")
        return _identifiers[name]

    def _read(self, name):
        return (self.openssl.folder / name).read_bytes()

    def _write(self, **files):
        for name, content in files.items():
            (self.openssl.folder / name).write_bytes(content)

    def identifier(self):
        return der(0x30, *(self._encoded(name) for name in (self.name, self.parameters) if name))

    def public_info(self, public):
        return der(0x30, self.identifier(), der(3, b"\0", public))

    def private_info(self, private, public=None):
        if public is None:
            return der(0x30, der(2, b"\0"), self.identifier(), der(4, private))
        return der(
            0x30, der(2, b"\1"), self.identifier(), der(4, private), der(0x81, b"\0", public)
        )

    def generate(self):
        """The contents of the privateKey and of the subjectPublicKey."""
        self.openssl(f"genpkey -algorithm {self.name} -outform DER -out key -outpubkey public")
        private, public = (contents(contents(self._read(name))[0]) for name in ("key", "public"))
        return private[2], public[1][1:]

    def public_of(self, private):
        self._write(key=self.private_info(private))
        self.openssl("pkey -in key -pubout -outform DER -out public")
        return contents(contents(self._read("public"))[0])[1][1:]

    def _pkeyutl(self, context):
        option = f"-pkeyopt hexcontext-string:{context.hex()}" if context else ""
        return f"pkeyutl -rawin -keyform DER -inkey key -in message {self.options} {option}"

    def sign(self, private, message, context=b""):
        self._write(key=self.private_info(private), message=message)
        self.openssl(f"{self._pkeyutl(context)} -sign -out signature")
        return self._read("signature")

    def verifies(self, public, message, signature, context=b""):
        self._write(key=self.public_info(public), message=message, signature=signature)
        done = self.openssl.attempt(f"{self._pkeyutl(context)} -verify -pubin -sigfile signature")
        assert "Signature Verifi" in done.stdout, done.stderr
        return done.returncode == 0


def classical_half(openssl, word, digest):
    """`word` is as in a composite's name."""
    if word.startswith("Ed"):
        return Raw(openssl, word.upper())
    if word.startswith("ECDSA"):
        curve = word.removeprefix("ECDSA-")
        return Raw(openssl, "id-ecPublicKey", CURVES.get(curve, curve), f"-digest {digest}")
    pss = f"-pkeyopt rsa_padding_mode:pss -pkeyopt rsa_pss_saltlen:{int(digest[3:]) // 8}"
    return Raw(openssl, "rsaEncryption", "NULL", f"-digest {digest} {pss * word.endswith('PSS')}")


def cut(data, length):
    return data[:length], data[length:]


class Composite:
    """The draft's construction. `private` and `public` are as in `Raw.generate`."""

    def __init__(self, openssl, name):
        self.label = b"COMPSIG-" + re.sub(r"brainpoolP(\d+)r1", r"BP\1", name).encode()
        if found := re.fullmatch(r"MLDSA(\d\d)-(.*)-(\w+)", name):
            level, word, self.prehash = found.groups()
            self.post_quantum = Raw(openssl, f"ML-DSA-{level}")
            sizes = {"44": (1312, 2420), "65": (1952, 3309), "87": (2592, 4627)}
            self.public_bytes, self.signature_bytes = sizes[level]
            self.seed_bytes, self.seed_tag, self.inner_context = 32, 0x80, self.label
        else:
            curve, cross = name.split("_")
            word, self.prehash = f"ECDSA-{curve.upper()}", "SHA512"
            self.post_quantum = Raw(openssl, cross)
            private, public = self.post_quantum.generate()
            self.public_bytes = len(public)
            self.signature_bytes = len(self.post_quantum.sign(private, b"any"))
            self.seed_bytes = len(contents(private)[0]) - len(public)
            self.seed_tag, self.inner_context = 4, b""
        bits = "512" if "521" in word else "384" if re.search("384|4096", word) else "256"
        self.classical = classical_half(openssl, word, f"SHA{bits}")

    def representative(self, message, context=b""):
        if self.prehash == "SHAKE256":
            digest = hashlib.shake_256(message).digest(64)
        else:
            digest = hashlib.new(self.prehash, message).digest()
        prefix = b"CompositeAlgorithmSignatures2025"
        return prefix + self.label + bytes([len(context)]) + context + digest

    def _private_halves(self, private):
        seed, classical = cut(private, self.seed_bytes)
        is_edwards = self.classical.name.startswith("ED")
        return der(self.seed_tag, seed), der(4, classical) if is_edwards else classical

    def public_of(self, private):
        first, second = self._private_halves(private)
        return self.post_quantum.public_of(first) + self.classical.public_of(second)

    def sign(self, private, message, context=b""):
        first, second = self._private_halves(private)
        signed = self.representative(message, context)
        post_quantum = self.post_quantum.sign(first, signed, self.inner_context)
        return post_quantum + self.classical.sign(second, signed)

    def verifies(self, public, message, signature, context=b""):
        keys, halves = cut(public, self.public_bytes), cut(signature, self.signature_bytes)
        signed = self.representative(message, context)
        first = self.post_quantum.verifies(keys[0], signed, halves[0], self.inner_context)
        return first and self.classical.verifies(keys[1], signed, halves[1])


def joined(classical, post_quantum):
    return len(classical).to_bytes(4, "big") + classical + post_quantum


def parted(data):
    return cut(data[4:], int.from_bytes(data[:4], "big"))


class Hybrid:
    """oqs-provider's construction, with SPHINCS+ from liboqs as there."""

    def __init__(self, openssl, name):
        prefix, inner = name.split("_", 1)
        stock = openssl.configured("engine = liboqs", openssl.folder / "stock.cnf")
        self.post_quantum = Raw(stock, inner.replace("mldsa", "ML-DSA-"))
        word = "RSA3072-PKCS15" if prefix == "rsa3072" else f"ECDSA-{prefix.upper()}"
        bits = 512 if prefix == "p521" else 384 if prefix == "p384" or "mldsa" in inner else 256
        self.classical = classical_half(openssl, word, f"SHA{bits}")
        self.mldsa_secret_bytes = {"mldsa44": 2560, "mldsa65": 4032, "mldsa87": 4896}.get(inner)

    def _private_halves(self, private):
        classical, post_quantum = parted(contents(private)[0])
        return classical, der(4, post_quantum[: self.mldsa_secret_bytes])

    def public_of(self, private):
        first, second = self._private_halves(private)
        return joined(self.classical.public_of(first), self.post_quantum.public_of(second))

    def sign(self, private, message, context=b""):
        first, second = self._private_halves(private)
        post_quantum = self.post_quantum.sign(second, message, context)
        return joined(self.classical.sign(first, message), post_quantum)

    def verifies(self, public, message, signature, context=b""):
        keys, halves = parted(public), parted(signature)
        first = self.classical.verifies(keys[0], message, halves[0])
        return first and self.post_quantum.verifies(keys[1], message, halves[1], context)


def model_of(openssl, name):
    return (Composite if name in COMPOSITES + CROSS_HYBRIDS else Hybrid)(openssl, name)


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


def quick_only(names, quick):
    """Parameters that leave all but those in `quick` to the slow tier."""
    return [pytest.param(name, marks=() if name in quick else pytest.mark.slow) for name in names]
