"""Records what a release offers and writes, for the tests beside this file.

Run it once for each release, with that release's build, under a host name that may be published:

    . RELEASE/build/env.sh
    unshare -rum sh -c 'hostname example; RELEASE/build/venv/bin/python record.py RELEASE FOLDER'

FOLDER starts with plans/. The rest of it is the release's own output, and is never edited or
recorded again. Change the lists below to the formats that the release added.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from surface import ENGINES, commands, exported_symbols, header_of, make_targets, object_names

SIGNATURE_KEYS = (
    *("MLDSA44-RSA2048-PKCS15-SHA256", "MLDSA44-Ed25519-SHA512", "MLDSA65-ECDSA-P256-SHA512"),
    *("p256_CROSSrsdpg128small", "p256_mldsa44", "rsa3072_falcon512", "SLH-DSA-SHAKE-128s"),
)
GROUP_KEYS = ("bikel1", "p256_mlkem512", "x25519_mlkem512", "x25519_frodo640shake")
STATEFUL_KEYS = {"HSS": "H5/W8,H5/W8", "XMSS": "SHA2_10_192", "XMSSMT": "SHA2_20/4_192"}


def shell(script):
    return subprocess.check_output(["bash", "-ec", script], text=True)


def record_runs():
    shell("""
        crosstls run plans/newer-keys.toml --out finished
        cd finished
        find . -mindepth 1 -maxdepth 1 ! -name run.json ! -name cells ! -name results.csv \
            -exec rm -r {} +
    """)
    shell("crosstls predict --algs ed25519,mldsa44 --baseline ed25519 --delays 20 --out prediction")


def record_keys():
    for name in SIGNATURE_KEYS:
        shell(f"""
            mkdir -p keys/{name}; cd keys/{name}
            openssl genpkey -algorithm {name} -out both.pem -outpubkey public.pem
            openssl pkey -in both.pem -aes256 -passout pass:released -out encrypted.pem
            openssl req -x509 -key both.pem -subj /CN=released -out certificate.pem
        """)
    for name in GROUP_KEYS:
        shell(f"""
            mkdir -p groups/{name}; cd groups/{name}
            openssl genpkey -algorithm {name} -out both.pem -outpubkey public.pem
            openssl pkeyutl -encap -pubin -inkey public.pem -out sealed -secret secret
        """)


def record_stateful_keys():
    """A key names its state by an absolute path. Each has signed twice, and has given a share."""
    shell("mkdir stateful; mount --bind stateful /mnt")
    for algorithm, parameters in STATEFUL_KEYS.items():
        shell(f"""
            mkdir /mnt/{algorithm}; cd /mnt/{algorithm}
            crosstls keys generate key --algorithm {algorithm} --parameters {parameters}
            openssl req -x509 -key key -subj /CN=released -out certificate.pem
            openssl pkeyutl -sign -inkey key -in certificate.pem -out /dev/null
            crosstls keys split key share --signatures 10
            crosstls keys remaining key >remaining
            rm -f share.state.tree-cache
        """)


def record_libraries(release):
    for engine in ENGINES:
        Path("library").mkdir(exist_ok=True)
        shutil.copy(release / "engines" / engine / f"include/{engine}.h", "library")
        shutil.copy(next((release / "engines" / engine).glob("example/*.c")), f"library/{engine}.c")


def record_surface(release):
    surface = {
        "commands": commands(),
        "plans": sorted(path.stem for path in release.glob("harness/plans/*.toml")),
        "make": make_targets(release),
        "symbols": [
            symbol
            for engine in ENGINES
            for symbol in exported_symbols(release / f"build/engines/{engine}/lib{engine}.so")
        ],
        "objects": object_names(os.environ),
        "prediction": {path.name: header_of(path) for path in Path("prediction").glob("*.csv")},
    }
    Path("surface.json").write_text(json.dumps(surface, indent=1) + "\n")


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    os.chdir(sys.argv[2])
    os.environ["CROSSTLS_EMULATOR"] = "delayline"
    record_runs()
    record_keys()
    record_stateful_keys()
    record_libraries(release)
    record_surface(release)
