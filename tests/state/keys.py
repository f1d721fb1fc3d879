"""HSS keys under test, and the evidence that their signatures give."""

import collections
import dataclasses
import re
import shlex
import subprocess
from pathlib import Path

from crosstls.system.toolchain import locate
from provider.support import DEADLINE_S, SANITIZER_REPORT, Setup
from state import formats

# Small trees, so that signing often moves on to a new one.
PARAMETERS, CAPACITY, LEVELS = "H5/W2,H5/W2,H5/W2", 1 << 15, 3
LMS_SIGNATURE_BYTES, LMS_KEY_BYTES, MESSAGE_BYTES = 12 + 32 * (133 + 1 + 5), 56, 16
LEVEL_BYTES = LMS_SIGNATURE_BYTES + LMS_KEY_BYTES
RECORD_BYTES = MESSAGE_BYTES + 4 + LEVELS * LEVEL_BYTES - LMS_KEY_BYTES


def program_for(setup, name):
    """A build for another OpenSSL has programs of its own."""
    own = setup.build / "bin" / name
    return own if own.exists() else locate().build / "bin" / name


def genpkey(out, algorithm="HSS", **options):
    """The command's text. `origin` stands for the option `from`."""
    words = ["genpkey", "-algorithm", algorithm, "-out", out]
    for name, value in options.items():
        words += ["-pkeyopt", f"{name.replace('origin', 'from').replace('_', '-')}:{value}"]
    return shlex.join(map(str, words))


def records(output):
    """state-signer's messages and signatures. A kill may have cut the last one short."""
    ends = range(RECORD_BYTES, len(output) + 1, RECORD_BYTES)
    whole = (output[end - RECORD_BYTES : end] for end in ends)
    return [(each[:MESSAGE_BYTES], each[MESSAGE_BYTES:]) for each in whole]


def leaves(signature):
    starts = (4 + level * LEVEL_BYTES for level in range(LEVELS))
    return tuple(int.from_bytes(signature[start : start + 4], "big") for start in starts)


def index_of(signature):
    return sum(leaf << 5 * depth for depth, leaf in enumerate(reversed(leaves(signature))))


def indexes(signed):
    return [index_of(signature) for _, signature in signed]


def reused(signed):
    """The one-time keys, of any level, that have signed two different things."""
    uses = collections.defaultdict(set)
    for _, signature in signed:
        for level in range(LEVELS):
            part = signature[4 + level * LEVEL_BYTES :][:LEVEL_BYTES]
            uses[leaves(signature)[: level + 1]].add(hash(part))
    return [leaf for leaf, parts in uses.items() if len(parts) > 1]


@dataclasses.dataclass(frozen=True)
class Key:
    openssl: Setup
    name: str

    @classmethod
    def generate(cls, openssl, name="key", **options):
        openssl(genpkey(name, **{"parameters": PARAMETERS, "state": f"{name}.state"} | options))
        return cls(openssl, name)

    @property
    def path(self):
        return self.openssl.folder / self.name

    @property
    def state(self):
        return self.openssl.folder / f"{self.name}.state"

    @property
    def cache(self):
        return self.openssl.folder / f"{self.name}.state.tree-cache"

    @property
    def log(self):
        return Path(self.facts()["log"])

    def events(self):
        """The lines of its log."""
        return formats.log_lines(self.log.read_text())

    def elsewhere(self, machine):
        """The same files on a machine that has other logs."""
        logs = self.openssl.folder / f"logs-of-{machine}"
        setup = self.openssl.configured(f"stateful_logs = {logs}", logs.with_suffix(".cnf"))
        return Key(setup, self.name)

    def under(self, **variables):
        """The same key on the disk of faults.c."""
        faults = str(locate().build / "bin/state-faults.so")
        return Key(self.openssl.changed(LD_PRELOAD=faults, **variables), self.name)

    def start(self, *arguments, program="state-signer", **streams):
        setup = self.openssl
        path = setup.program if program == "openssl" else program_for(setup, program)
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [*setup.launcher, path, *map(str, arguments)]
        return subprocess.Popen(command, env=setup.environment, cwd=setup.folder, **streams)

    def attempt(self, mode="threads", *numbers):
        """The exit status, what was signed, and the errors."""
        # Unlike a pipe, a file keeps long writes from several threads apart.
        log = self.openssl.folder / "signed"
        log.unlink(missing_ok=True)
        with log.open("ab") as out, self.start(mode, self.name, *numbers, stdout=out) as signer:
            try:
                errors = signer.communicate(timeout=DEADLINE_S)[1].decode()
            finally:
                signer.kill()
        assert not SANITIZER_REPORT.search(errors), errors
        return signer.returncode, records(log.read_bytes()), errors

    def signed(self, mode="threads", *numbers):
        status, signed, errors = self.attempt(mode, *numbers)
        assert status == 0, errors
        return signed

    def sign(self, count=1):
        return indexes(self.signed("threads", count))

    def refusal(self):
        status, signed, errors = self.attempt()
        assert (status, signed) == (1, []) and "failed: has_signed\n" in errors, errors
        return errors

    def facts(self):
        text = self.openssl(f"pkey -in {shlex.quote(self.name)} -text_pub -noout")
        return dict(re.findall(r"^([a-z ]+): (.+)$", text, re.MULTILINE))

    def range(self):
        facts = self.facts()
        return range(int(facts["next index"]), int(facts["next index"]) + int(facts["remaining"]))

    def action(self, action, out="/dev/null", **options):
        return genpkey(out, action=action, origin=self.name, **options)

    def split(self, name, signatures, **options):
        state = f"{name}.state"
        self.openssl(self.action("split", name, state=state, signatures=signatures, **options))
        return Key(self.openssl, name)
