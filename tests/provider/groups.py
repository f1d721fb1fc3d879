"""oqs-provider's groups from their names alone. Each part is a plain key in the hands of `openssl`
without the provider, or of stock liboqs."""

import dataclasses
import re

from provider.support import Setup, contents, der

# In the order of their code points, from 0xfe00.
FROM_LIBOQS = """
    frodo640aes p256_frodo640aes x25519_frodo640aes
    frodo640shake p256_frodo640shake x25519_frodo640shake
    frodo976aes p384_frodo976aes x448_frodo976aes
    frodo976shake p384_frodo976shake x448_frodo976shake
    frodo1344aes p521_frodo1344aes frodo1344shake p521_frodo1344shake
    bikel1 p256_bikel1 x25519_bikel1 bikel3 p384_bikel3 x448_bikel3 bikel5 p521_bikel5
""".split()  # noqa: SIM905
WITH_MLKEM = {
    "p256_mlkem512": 0x11E9,
    "p384_mlkem768": 0x2F4C,
    "p521_mlkem1024": 0x2F4D,
    "x25519_mlkem512": 0x11EA,
    "x448_mlkem768": 0x2FB7,
    "bp256_mlkem512": 0xFE20,
    "bp384_mlkem768": 0xFE21,
    "bp512_mlkem1024": 0xFE22,
}
IANA_NAMES = {"p256_mlkem512": "SecP256r1MLKEM512", "x25519_mlkem512": "MLKEM512X25519"}
CODE_POINTS = {name: point for point, name in enumerate(FROM_LIBOQS, 0xFE00)} | WITH_MLKEM


def shown(group):
    return IANA_NAMES.get(group, group)


def part_names(group):
    """In the order that they have in both shares and in the secret."""
    curve, _, kem = group.rpartition("_")
    kem = re.sub(r"frodo(\d+)(\w+)", lambda m: f"FrodoKEM-{m[1]}-{m[2].upper()}", kem)
    kem = kem.replace("bikel", "BIKE-L").replace("mlkem", "ML-KEM-")
    if not curve:
        return [kem]
    curve = re.sub(r"^bp(\d+)", r"brainpoolP\1r1", re.sub("^p", "P-", curve)).replace("x", "X")
    return [kem, curve] if kem.startswith("ML-KEM") and curve[0] != "P" else [curve, kem]


@dataclasses.dataclass
class Part:
    """A key pair of one algorithm, which also encapsulates to others' public keys."""

    setup: Setup
    name: str

    def __post_init__(self):
        self.public = self._generate()

    def _read(self, suffix):
        return (self.setup.folder / f"{self.name}.{suffix}").read_bytes()

    def _write(self, suffix, content):
        (self.setup.folder / f"{self.name}.{suffix}").write_bytes(content)

    def _openssl(self, command):
        self.setup(command.replace("@", f"{self.name}."))

    def _generate(self):
        on_curve = self.name.startswith(("P-", "brainpool"))
        algorithm = f"EC -pkeyopt group:{self.name}" if on_curve else self.name
        self._openssl(f"genpkey -algorithm {algorithm} -outform DER -out @key -outpubkey @public")
        self.identifier, bits = contents(contents(self._read("public"))[0])
        return bits[1:]

    def _write_peer(self, public):
        self._write("peer", der(0x30, der(0x30, self.identifier), der(3, b"\0", public)))


class Kem(Part):
    def encapsulate(self, public):
        self._write_peer(public)
        self._openssl("pkeyutl -encap -pubin -inkey @peer -out @sealed -secret @shared")
        return self._read("sealed"), self._read("shared")

    def decapsulate(self, ciphertext):
        self._write("sealed", ciphertext)
        self._openssl("pkeyutl -decap -inkey @key -in @sealed -secret @shared")
        return self._read("shared")


class Curve(Part):
    def encapsulate(self, public):
        return self.public, self.decapsulate(public)

    def decapsulate(self, ciphertext):
        self._write_peer(ciphertext)
        self._openssl("pkeyutl -derive -inkey @key -peerkey @peer -peerform DER -out @shared")
        return self._read("shared")


class LiboqsKem(Part):
    def _liboqs(self, action, *suffixes):
        files = [f"{self.name}.{suffix}" for suffix in suffixes]
        program = self.setup.build / "bin/provider-liboqs"
        assert self.setup.execute(program, self.name, action, *files).returncode == 0

    def _generate(self):
        self._liboqs("keypair", "key", "public")
        return self._read("public")

    def encapsulate(self, public):
        self._write("peer", public)
        self._liboqs("encapsulate", "peer", "sealed", "shared")
        return self._read("sealed"), self._read("shared")

    def decapsulate(self, ciphertext):
        self._write("sealed", ciphertext)
        self._liboqs("decapsulate", "key", "sealed", "shared")
        return self._read("shared")


def parts_of(group, setup):
    kinds = {"Frodo": LiboqsKem, "BIKE-": LiboqsKem, "ML-KE": Kem}
    bare = setup.changed(OPENSSL_CONF="/dev/null")
    return [kinds.get(name[:5], Curve)(bare, name) for name in part_names(group)]


def cut(whole, lengths):
    assert len(whole) == sum(lengths)
    return [whole[sum(lengths[:index]) :][:length] for index, length in enumerate(lengths)]
