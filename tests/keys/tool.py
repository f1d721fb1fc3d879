"""Runs cross-keys."""

import dataclasses
import json
import shlex
import subprocess
from pathlib import Path

from provider.support import Setup

SMALL = "--parameters h5/w2"


@dataclasses.dataclass(frozen=True)
class Tool:
    openssl: Setup
    logs: Path

    def argv(self, command):
        return [
            *self.openssl.launcher,
            self.openssl.build / "bin/cross-keys",
            *shlex.split(command),
        ]

    def attempt(self, command, typed=""):
        # Without a terminal, a passphrase is read from the standard input.
        return self.openssl.execute("setsid", "--wait", *self.argv(command), stdin=typed)

    def __call__(self, command, status=0, typed=""):
        done = self.attempt(command, typed)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def start(self, command, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        options = {"env": self.openssl.environment, "text": True, "start_new_session": True}
        return subprocess.Popen(self.argv(command), **streams, **options)

    def changed(self, **variables):
        return Tool(self.openssl.changed(**variables), self.logs)

    def listed(self, places=""):
        return json.loads(self.attempt(f"list --json {places}").stdout)

    def remaining(self, key):
        return int(self(f"remaining {key}"))

    def index_signed_by(self, key):
        """For a key of one HSS level."""
        self(f"sign {key} /dev/null --out ../signature")
        return int.from_bytes(Path("../signature").read_bytes()[4:8], "big")

    def everything(self):
        """The content of each file in the working folder and among the logs."""
        paths = [*Path().rglob("*"), *self.logs.rglob("*")]
        return {str(path): path.read_bytes() for path in paths if path.is_file()}


def files():
    return sorted(str(path) for path in Path().rglob("*"))
