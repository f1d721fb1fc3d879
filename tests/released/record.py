"""Records what a release offers and writes, for the tests beside this file.

Run it once for each release, with that release's build, under a host name that may be published:

    . RELEASE/build/env.sh
    unshare -ru sh -c 'hostname example; RELEASE/build/venv/bin/python record.py RELEASE FOLDER'

FOLDER starts with the inputs: plans/, library/program.c and script.py. The rest of it is the
release's own output, and is never edited or recorded again.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from surface import commands, exported_symbols, header_of, make_targets

KEYS = (
    *("CROSSrsdp128balanced", "CROSSrsdpg128small", "falcon512", "mayo1"),
    *("sphincssha2128fsimple", "sphincsshake128fsimple"),
)
SHORT = "--seconds 0.04 --batches 2 --min-handshakes 2"
# The algorithm, its OID and its TLS code point, in provider/algorithms.def.
ROW = r'^ALGORITHM\((\w+), \d, "([\d.]+)", (\w+),'


def shell(script):
    return subprocess.check_output(["bash", "-ec", script], text=True)


def interrupt(command, ready):
    with subprocess.Popen(command.split()) as process:
        while not ready():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)


def record_runs():
    shell("crosstls plans default >plans/default.toml")
    shell("crosstls run plans/every-key.toml --out finished")
    shell("cd finished; rm -r figures normalized.png report.html")
    shell(f"{sys.executable} script.py finished >script.txt")
    cells, partial = Path("interrupted/cells"), Path("interrupted/partial")
    interrupt(
        "crosstls run plans/interrupted.toml --out interrupted",
        lambda: len([*cells.glob("*.gz")]) == len([*partial.glob("*20ms*.gz")]) == 2,
    )
    interrupt(
        f"crosstls serve --algs Ed25519,CROSSrsdpg128small,CROSSrsdp256fast {SHORT} --port 0",
        Path("bundle.json").exists,
    )


def record_keys():
    """OpenSSL's generator writes the form without the public half, which the release only read."""
    for name in KEYS:
        folder = Path("keys", name)
        folder.mkdir(parents=True)
        text = shell(f"""
            cd {folder}
            openssl genpkey -algorithm {name} -out both.pem
            openssl pkey -in both.pem -pubout -out public.pem
            openssl pkey -in both.pem -aes256 -passout pass:released -out encrypted.pem
            openssl req -x509 -key both.pem -subj /CN=released -out certificate.pem
            openssl pkey -in both.pem -noout -text
        """)
        secret = re.sub(r"[\s:]", "", re.search(r"priv:(.*)pub:", text, re.DOTALL)[1])
        shell(f"""
            openssl asn1parse -noout -out {folder}/secret.der -genconf /dev/stdin <<END
                asn1 = SEQUENCE:key
                [key]
                version = INTEGER:0
                algorithm = SEQUENCE:algorithm
                secret = OCTWRAP,FORMAT:HEX,OCTETSTRING:{secret}
                [algorithm]
                oid = OID:{name}\nEND
        """)


def record_library(release):
    shutil.copy(release / "cross/include/cross.h", "library")
    built = release / "build/cross"
    shell(f"""
        cc -Ilibrary library/program.c -L{built} -lcross -o program
        LD_LIBRARY_PATH={built} ./program >library/program.txt
        rm program
    """)


def record_surface(release):
    shell("crosstls compare finished finished --absolute --pair 1ms --out compared")
    shell(
        "crosstls bench --sets CROSSrsdpg128fast --schemes ed25519 "
        "--seconds 0 --no-portable --out primitives"
    )
    offered = json.loads(shell("crosstls algorithms --json"))
    names = {each["name"] for each in offered}
    rows = re.findall(ROW, (release / "provider/algorithms.def").read_text(), re.MULTILINE)
    surface = {
        "commands": commands(),
        "plans": sorted(path.stem for path in release.glob("harness/plans/*.toml")),
        "make": make_targets(release),
        "symbols": exported_symbols(release / "build/cross/libcross.so"),
        "algorithm": next(each for each in offered if each["name"] == KEYS[0]),
        "provider": {name: f"{oid} {point}" for name, oid, point in rows if name in names},
        "comparison": header_of(Path("compared/comparison.csv")),
        "primitives": {path.name: header_of(path) for path in Path("primitives").glob("*.csv")},
    }
    shell("rm -r compared primitives")
    Path("surface.json").write_text(json.dumps(surface, indent=1) + "\n")


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    os.chdir(sys.argv[2])
    os.environ["CROSSTLS_EMULATOR"] = "delayline"
    record_runs()
    record_keys()
    record_library(release)
    record_surface(release)
