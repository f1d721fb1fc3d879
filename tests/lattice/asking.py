"""The protocol of requests.c."""

import hashlib

KEMS = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")
SIGNATURES = ("ML-DSA-44", "ML-DSA-65", "ML-DSA-87")

PURE, INTERNAL, DIGEST = b"\0", b"\x0d", b"\x0e"
# Statuses. A success is the list of its results.
KEY_LENGTH, KEY, LENGTH, SIGNATURE, CONTEXT_LENGTH = 4, 5, 7, 8, 10


def ask(build, requests, backend=""):
    lines = (
        " ".join([action, name, *(field.hex() or "-" for field in fields)])
        for action, name, *fields in requests
    )
    answers = build.run("requests", stdin="\n".join(lines).encode(), backend=backend)
    return [
        int(line[1:]) if line.startswith("!") else [bytes.fromhex(it) for it in line.split()]
        for line in answers.decode().splitlines()
    ]


def expect(build, backends, cases):
    """Each case is a request and its answer."""
    assert cases
    for backend in backends:
        answers = ask(build, [request for request, _ in cases], backend)
        for number, ((request, wanted), answer) in enumerate(zip(cases, answers, strict=True)):
            assert answer == wanted, (backend, number, *request[:2])


def backends_of(build):
    return build.run("requests", stdin=b"backends ML-DSA-44").decode().split()


def key_pair(build, name):
    seed = hashlib.shake_256(name.encode()).digest(64 if name in KEMS else 32)
    return ask(build, [("keygen", name, seed)])[0]
