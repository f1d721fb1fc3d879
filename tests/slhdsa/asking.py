"""Talks to requests.c, in any build."""

import hashlib

ROWS = ("128s", "128f", "192s", "192f", "256s", "256f")
SETS = [f"SLH-DSA-{family}-{row}" for family in ("SHA2", "SHAKE") for row in ROWS]
FAST = [name for name in SETS if name.endswith("f")]
SPHINCS = [f"SPHINCS+-{name.removeprefix('SLH-DSA-')}-simple" for name in SETS]

# NIST's name: hashlib's, and the length of an XOF's digest. In the order of slhdsa_encoding.
PREHASHES = {
    "SHA2-256": ("sha256",),
    "SHA2-384": ("sha384",),
    "SHA2-512": ("sha512",),
    "SHA2-224": ("sha224",),
    "SHA2-512/224": ("sha512_224",),
    "SHA2-512/256": ("sha512_256",),
    "SHA3-224": ("sha3_224",),
    "SHA3-256": ("sha3_256",),
    "SHA3-384": ("sha3_384",),
    "SHA3-512": ("sha3_512",),
    "SHAKE-128": ("shake_128", 32),
    "SHAKE-256": ("shake_256", 64),
}
ENCODINGS = ["pure", *PREHASHES, "internal"]


def request(action, name, message, key, last=b"", context=b"", encoding="pure"):
    """A line that signs, with `last` as the randomness, or that verifies the signature `last`."""
    if encoding in PREHASHES:
        function, *length = PREHASHES[encoding]
        message = hashlib.new(function, message).digest(*length)
    fields = (field.hex() or "-" for field in (message, context, key, last))
    return " ".join((action, name, str(ENCODINGS.index(encoding)), *fields))


def ask(build, lines, backend=""):
    stdin = "".join(f"{line}\n" for line in lines).encode()
    names, *answers = build.run("requests", backend=backend, stdin=stdin).decode().splitlines()
    assert backend in ("", names.split()[0])
    assert len(answers) == len(lines) > 0
    return answers


def backends_of(build):
    return build.run("requests").decode().split()[1:]
