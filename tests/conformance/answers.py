"""Known answers, in tests/answers.json of an engine's folder.

A case has its `source` and its `set`; a `seed` or a `secret_key`; and perhaps a `message`,
`context`, `encoding`, `randomness` or `index`. Bytes are in hexadecimal. A case with neither key
takes all its inputs from its set's name. `keys` is the SHA-256 of the public key and the secret
key, and `output` that of the signature, or of the ciphertext and the shared secret.
A slow case is `exhaustive`.
"""

import hashlib
import json

from engines.builds import in_parallel

FORMAT = 1
RECORDED = "recorded from this engine's portable back end"


def load(subject):
    file = subject.data / "answers.json"
    stored = json.loads(file.read_text()) if file.exists() else {"format": FORMAT, "cases": []}
    assert stored["format"] == FORMAT
    return stored["cases"]


def save(subject, cases):
    lines = ",\n".join(f"  {json.dumps(case)}" for case in cases)
    (subject.data / "answers.json").write_text(f'{{"format": {FORMAT}, "cases": [\n{lines}\n]}}\n')


def made_up(subject, name, number=0):
    """A case that asks for both digests."""
    facts = subject.facts(name)
    lengths = {
        "seed": facts["seed"],
        "randomness": facts["randomness"],
        "message": 33 + 47 * number,
    }
    inputs = {
        field: hashlib.shake_128(f"{name} {field} {number}".encode()).hexdigest(length)
        for field, length in lengths.items()
    }
    return {"set": name, **inputs, "index": number % 32, "keys": None, "output": None}


def request(subject, case):
    if not {"seed", "secret_key"} & case.keys():
        case = made_up(subject, case["set"])
    key = ["seed", case["seed"]] if "seed" in case else ["secret", case["secret_key"]]
    fields = [case.get(name) or "-" for name in ("message", "context", "randomness")]
    use = [case.get("encoding", 0), *fields, case.get("index", 0)] if "output" in case else []
    return " ".join(map(str, [case["set"], *key, *use]))


def ask(subject, build, backend, cases):
    """For each case, the digests that it has a place for."""

    def answers(part):
        stdin = "".join(f"{request(subject, case)}\n" for case in part).encode()
        printed = build.run("conformance", "requests", "-", "-", backend=backend, stdin=stdin)
        return [line.split() for line in printed.decode().splitlines()]

    assert cases
    halves = in_parallel(answers, [cases[0::2], cases[1::2]])
    found = []
    for number, case in enumerate(cases):
        used, *parts = halves[number % 2][number // 2]
        assert used == backend
        digests = {"keys": parts[:2], "output": parts[2:]}
        found.append(
            {
                name: hashlib.sha256(bytes.fromhex("".join(words))).hexdigest()
                for name, words in digests.items()
                if name in case
            }
        )
    return found


def check(subject, build, backend, cases):
    for case, found in zip(cases, ask(subject, build, backend, cases), strict=True):
        assert found and found.items() <= case.items(), (backend, case["set"], case["source"])


def record(subject):
    """Adds a case for each set that has no known output. It never changes one that is there."""
    cases = load(subject)
    known = {case["set"] for case in cases if "output" in case}
    for name in subject.every_set():
        if name not in known:
            (found,) = ask(subject, subject.native, "portable", [made_up(subject, name)])
            cases.append({"source": RECORDED, "set": name, **found})
    save(subject, cases)
