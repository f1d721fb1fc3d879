"""The rows of the manual's tables of results, from the runs that scripts/results.sh stores."""

import csv
import gzip
import re
from fnmatch import fnmatch
from functools import cache

import numpy as np

from crosstls.bench.output import figure_text as text
from crosstls.bench.samples import Measurement, mean_and_least, median_of_passes, ratio
from crosstls.stats import Estimate
from docs import pages

RUNS = pages.ROOT / "results/manual"
SIGNING = ("keygen", "sign", "verify")
EXCHANGING = ("keygen", "encapsulate", "decapsulate")


def records(file):
    return list(csv.DictReader((RUNS / file).read_text(encoding="utf-8-sig").splitlines()))


def record(file, **wanted):
    (found,) = (each for each in records(file) if wanted.items() <= each.items())
    return found


def stored(row, column, separator=" "):
    ends = (row[f"{column}{separator}{end}"] for end in ("low", "high"))
    return Estimate.between(float(row[column]), *(float(end) if end else None for end in ends))


@cache
def samples(run):
    packed = (RUNS / run / "samples.json.gz").read_bytes()
    return Measurement.model_validate_json(gzip.decompress(packed))


def over(run, operation, above, below, sets="*"):
    """The geometric mean of one contestant's time over another's. "default" is our back end."""
    data = samples(run)
    if above == "linked liboqs":
        series = [each for each in data.series if each.implementation != "liboqs-best"]
        data, above = data.model_copy(update={"series": series}), "liboqs"
    pair = [data.setting.backend if who == "default" else who for who in (above, below)]
    names = (name for name in data.sets if fnmatch(name, sets))
    return mean_and_least(ratio(data.contest(name, operation), *pair) for name in names)[0]


def accelerate():
    line = r" +(?:server|client) +(\d+) us -> +(\d+) us +([\d.]+) times \(quartiles (.+)\)\n"
    block = rf"(\S+) (in \w+), OpenSSL (\S+).*\n{line}(?:{line})?"
    yield "Chain", "OpenSSL", "Stock, µs", "Ours, µs", "Speed-up (quartiles)", "The client's"
    for series in ("3.5", "4.1"):
        for found in re.findall(block, (RUNS / f"accelerate/{series}.txt").read_text()):
            chain, where, version, stock, ours, gain, quartiles, _, _, client, _ = found
            yield chain, f"{version} {where}", stock, ours, f"{gain} ({quartiles})", client


def lattice():
    yield "Operation", "Back end", "Over wolfSSL", "Over AWS-LC", "Time over floor"
    files = (records(f"lattice/{stem}.csv") for stem in ("peers", "aws-lc", "peers-floor"))
    for rows in zip(*files, strict=True):
        for name, backend in ((rows[0]["operation"], "avx512"), ("", "avx2")):
            yield name, f"`{backend}`", *(text(stored(row, backend)) for row in rows)


def liboqs():
    yield "Sets", "Back end", "Keygen", "Sign or encapsulate", "Verify or decapsulate"
    for label, run, sets, without_avx512, rival in (
        ("CROSS", "cross", "*", "avx2", "liboqs"),
        ("SLH-DSA-SHA2", "slhdsa", "*SHA2*", "avx2-shani", "liboqs"),
        ("SLH-DSA-SHAKE", "slhdsa", "*SHAKE*", "avx2", "linked liboqs"),
        ("`LMS_SHA256_H10_W4`", "lms-xmss", "LMS*", "avx2-shani", "liboqs"),
        ("`XMSS-SHA2_10_256`", "lms-xmss", "XMSS*", "avx2-shani", "liboqs"),
        ("BIKE", "bike", "*", "avx2", "liboqs"),
    ):
        for name, ours, theirs in (
            (label, samples(run).setting.backend, "liboqs"),
            ("", without_avx512, rival),
            ("", "portable", "liboqs-portable"),
        ):
            operations = EXCHANGING if run == "bike" else SIGNING
            gains = (over(run, each, theirs, ours, sets) for each in operations)
            yield name, f"`{ours}`", *map(text, gains)


def times():
    def microseconds(data, name, operation):
        return median_of_passes(np.divide(data.contest(name, operation)[data.setting.backend], 1e3))

    yield "Set", "Keygen, µs", "Sign or encapsulate, µs", "Verify or decapsulate, µs"
    for run, name, operations in (
        ("lattice", "ML-KEM-768", EXCHANGING),
        ("bike", "BIKE-L1", EXCHANGING),
        ("lattice", "ML-DSA-44", SIGNING),
        ("cross", "CROSSrsdp128balanced", SIGNING),
        ("slhdsa", "SLH-DSA-SHA2-128f", SIGNING),
        ("slhdsa", "SLH-DSA-SHA2-128s", SIGNING),
        ("lms-xmss", "LMS_SHA256_H10_W4", SIGNING),
    ):
        yield f"`{name}`", *(text(microseconds(samples(run), name, each)) for each in operations)


def paths():
    yield "Ratio of times", "CROSS: sign", "Verify", "SLH-DSA: sign", "Verify"
    for label, prefix, above, below in (
        ("Ours over the floor", "", "default", "floor"),
        ("OpenSSL's over ours", "", "openssl", "default"),
        ("One at a time over a batch of 16", "", "default", "batch"),
        ("One thread over two", "threaded ", "one-thread", "threads"),
        ("A whole signature over finishing a prepared one", "", "default", "prepared"),
        ("A cold cache over a warm one", "", "default", "warm"),
        ("Masked over plain", "", "masked", "default"),
        ("EVP over C", "", "evp", "default"),
    ):
        cells = ((run, each) for run in ("cross", "slhdsa") for each in SIGNING[1:])
        yield label, *(text(over(run, prefix + each, above, below)) for run, each in cells)


def rates():
    yield "`crosstls bench`", "Handshakes a second", "Ratio", "By CPU time"
    mean = records("engines/handshakes.csv")[-1]
    loaded = record("classical/handshakes.csv", chain="Ed25519, default settings")
    preferred = record("classical/handshakes.csv", chain="Ed25519, preferred")
    for command, label, row in (
        ("engines", "CROSS on our engine, over liboqs", mean),
        ("classical", "Ed25519 with the provider loaded, over without", loaded),
        ("classical", "The same with `prefer.cnf`, which adds SLH-DSA", preferred),
    ):
        yield f"`{command}`", label, *(text(stored(row, each)) for each in ("ratio", "by CPU"))


MLDSA, CROSS = "ML-DSA-44", "CROSSrsdp128balanced"
FAR = {"delay_ms": "25"}
SLOW = {"rate_bit_s": "2048000"}
PLAIN = {
    "depth": "3",
    "send_intermediates": "true",
    "compression": "none",
    "mutual": "false",
    "resumption": "false",
}


def under(authority, leaf=MLDSA):
    return {"algorithm": f"{authority}/{authority}/{leaf}"}


# A plan, the change, the cell before it, and what differs after it.
CHANGES = (
    ("window", "ML-DSA-87: initial window from 10 to 20",
     {"algorithm": "ML-DSA-87", "initial_window": "10"}, {"initial_window": "20"}),
    ("merkle-trees", "ML-DSA-44: from bare certificates to `webpki`",
     {"algorithm": MLDSA, "certificates": "bare"}, {"certificates": "webpki"}),
    ("merkle-trees", "From there to a Merkle Tree Certificate",
     {"algorithm": MLDSA, "certificates": "webpki"}, {"certificates": "mtc"}),
    ("last-byte", "From ECDSA to ML-DSA-44, with an empty reply",
     {"algorithm": "ECDSA-P256", "response": "0"}, {"algorithm": MLDSA}),
    ("last-byte", "The same with 50 kB",
     {"algorithm": "ECDSA-P256", "response": "50000"}, {"algorithm": MLDSA}),
    ("quic", "Ed25519: from TCP to QUIC",
     {"algorithm": "Ed25519", "transport": "tcp", "retry": "false"}, {"transport": "quic"}),
    ("quic", "The same with ML-DSA-44",
     {"algorithm": MLDSA, "transport": "tcp", "retry": "false"}, {"transport": "quic"}),
    ("composite", "From ML-DSA-44 to its composite with P-256",
     {"algorithm": MLDSA} | FAR, {"algorithm": "MLDSA44-ECDSA-P256-SHA256"}),
    ("key-exchange", "ML-DSA-44: from X25519MLKEM768 to `x25519_frodo640aes`",
     {"algorithm": MLDSA, "group": "X25519MLKEM768"} | FAR, {"group": "x25519_frodo640aes"}),
    ("slh-dsa", "An SLH-DSA-SHA2-128 leaf: from `f` to `s`",
     under(MLDSA, "SLH-DSA-SHA2-128f") | FAR, under(MLDSA, "SLH-DSA-SHA2-128s")),
    ("slh-dsa", "The same without delay",
     under(MLDSA, "SLH-DSA-SHA2-128f") | {"delay_ms": "0"}, under(MLDSA, "SLH-DSA-SHA2-128s")),
    ("stateful", "HSS CAs: from one level to two",
     under("HSS-H10W4") | FAR, under("HSS-H10W4-H10W4")),
    ("mixed-chains", "At 256 kB/s: from ML-DSA-44 CAs to Falcon-512",
     {"algorithm": MLDSA} | SLOW, under("falcon512")),
    ("carried", "CROSSrsdp128balanced: compressing",
     {"algorithm": CROSS} | PLAIN, {"compression": "brotli"}),
    ("carried", "Resuming", {"algorithm": CROSS} | PLAIN, {"resumption": "true"}),
)  # fmt: skip


def studies():
    yield "Plan", "Change", "Kilobytes received", "Median before, ms", "After"
    for plan, change, before, after in CHANGES:
        cells = [record(f"{plan}/results.csv", **each) for each in (before, before | after)]
        sizes = " to ".join(f"{float(cell['bytes_received']) / 1e3:.1f}" for cell in cells)
        yield f"`{plan}`", change, sizes, *(text(stored(cell, "median_ms", "_")) for cell in cells)


def accuracy():
    yield "Server", "Cells", "Predicted within 5%", "Largest error"
    for label, server in (("Ours", "probe"), ("nginx 1.31.1", "nginx")):
        cells = records("accuracy/predicted/accuracy.csv")
        errors = [abs(float(each["error_percent"])) for each in cells if each["server"] == server]
        yield label, str(len(errors)), str(sum(each <= 5 for each in errors)), f"{max(errors):.1f}%"


ROWS = (accelerate, lattice, liboqs, times, paths, rates, studies, accuracy)
