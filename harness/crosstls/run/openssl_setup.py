"""The OpenSSL configurations that other programs use, and what becomes of our provider there."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from crosstls.base.errors import CrosstlsError
from crosstls.run import openssl_config
from crosstls.system import toolchain
from crosstls.system.scratch import scratch_folder

PREFERENCE_CURE = (
    "include prefer.cnf, or join `?provider=cross` to your `default_properties`, as "
    "docs/serve.md shows"
)
_TIMEOUT_S = 30
# A set of each family, and what pkeyutl must then fail to do with the file that follows.
_TRIALS = {
    "ML-DSA": ("ML-DSA-44", "-verify", "-in", __file__, "-sigfile"),
    "ML-KEM": ("ML-KEM-512", "-decap", "-in"),
    "X25519": ("X25519", "-derive", "-peerkey"),
}
_SMALL_ORDER_KEY = bytes.fromhex("302a300506032b656e032100") + bytes(32)
FAMILIES = tuple(_TRIALS)


class Loading(NamedTuple):
    loaded: bool
    wanted: bool
    """Whether the file speaks of our provider at all."""
    faults: list[str]


@dataclass(frozen=True)
class Setup:
    """An openssl program, and the environment that configures it."""

    label: str
    program: str
    environment: Mapping[str, str]

    def loading(self) -> Loading:
        done = self._run("list", "-providers")
        loaded = "crosstls" in done.stdout
        faults = re.findall(r"^cross provider(?: not loaded)?: (.*)", done.stderr, re.MULTILINE)
        file = Path(self.environment.get("OPENSSL_CONF") or self._folder("config") / "openssl.cnf")
        try:
            sections = openssl_config.read(file)
        except OSError as error:
            raise CrosstlsError(f"cannot read {error.filename}: {error.strerror}") from None
        ours = openssl_config.our_section(sections)
        if loaded:
            if not re.search(r"^  (default|fips)$", done.stdout, re.MULTILINE):
                faults.append("the default provider is not active, and ours needs it")
        elif "OPENSSL_CONF" in self.environment and not file.exists():
            faults.append("there is no such file")
        elif line := self._bad_line(file):
            faults.append(f"it has a syntax error on line {line}")
        elif ours and not faults:
            modules = self.environment.get("OPENSSL_MODULES") or self._folder("modules")
            faults.append(openssl_config.mistake(sections, ours, Path(modules)))
        return Loading(loaded, loaded or ours is not None, faults)

    def _bad_line(self, file: Path) -> str | None:
        """Most commands pass over a file that they cannot parse, but `req` says where."""
        said = self._run("req", "-config", str(file), "-in", os.devnull).stderr
        found = re.search(r"Error on line (\d+)", said)
        return found[1] if found else None

    def _folder(self, kind: str) -> Path:
        return Path(self._run("info", f"-{kind}dir", OPENSSL_CONF=os.devnull).stdout.strip())

    def accelerated(self) -> dict[str, bool]:
        """The families that `accelerate` has, and whether programs get ours.

        No command names the provider that it uses. But only ours starts an error's text with the
        algorithm, so each gets a point of small order, as its signature, ciphertext or peer.
        """
        found = re.search(r"\baccelerate=(\S+)", self._run("list", "-providers", "-verbose").stdout)
        return {each: self._is_ours(each) for each in _TRIALS if found and each in found[1]}

    def _is_ours(self, family: str) -> bool:
        name, *trial = _TRIALS[family]
        with scratch_folder() as folder:
            key, peer = str(folder / "key"), folder / "peer"
            peer.write_bytes(_SMALL_ORDER_KEY)
            self._run("genpkey", "-algorithm", name, "-out", key)
            done = self._run("pkeyutl", "-inkey", key, *trial, str(peer))
        return f":{name}: the " in done.stderr

    def declared(self) -> list[str]:
        """The SLH-DSA schemes that the providers declare. `openssl list` shows dropped ones too."""
        done = self._run("list", "-tls-signature-algorithms")
        if done.returncode:
            raise _failure("list", done.stderr)
        return list(dict.fromkeys(re.findall(r"\bslhdsa_\w+", done.stdout)))

    def keeps(self, schemes: Sequence[str]) -> bool:
        """libssl drops a provider's scheme, without a word, unless that provider gets its keys.

        s_client hands the names to libssl, and then finds no socket to connect to.
        """
        with scratch_folder() as folder:
            nowhere = str(folder / "absent")
            done = self._run("s_client", "-sigalgs", ":".join(schemes), "-unix", nowhere)
        if "SSL_CONF_cmd" in done.stderr:
            return False
        if "connect:errno" not in done.stderr:
            raise _failure("s_client", done.stderr)
        return True

    def _run(self, *arguments: str, **changed: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self.program, *arguments],
                env={**self.environment, **changed},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_TIMEOUT_S,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CrosstlsError(f"cannot run {self.program}: {error}") from None


def _failure(command: str, said: str) -> CrosstlsError:
    return CrosstlsError(f"`openssl {command}` fails: {' '.join(said.split())[:300]}")


def setups() -> list[Setup]:
    """The build's file, and the user's: the one in OPENSSL_CONF, or else the system's."""
    tools = toolchain.locate()
    built = tools.environment()
    found = [Setup(built["OPENSSL_CONF"], str(tools.openssl), built)]
    if own := os.environ.get("OPENSSL_CONF"):
        if os.path.realpath(own) != os.path.realpath(built["OPENSSL_CONF"]):
            found.append(Setup(own, str(tools.openssl), built | os.environ))
    elif program := shutil.which("openssl"):
        system = Setup(f"the configuration of {program}", program, os.environ)
        found += [system] * system.loading().wanted
    return found
