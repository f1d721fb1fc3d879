"""Whether an OpenSSL configuration keeps SLH-DSA in TLS.

libssl takes a provider's signature scheme only if that provider also gets the scheme's keys.
OpenSSL's own has SLH-DSA keys too, and where it wins, the schemes vanish without a word.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crosstls.base.errors import CrosstlsError
from crosstls.system import toolchain
from crosstls.system.scratch import scratch_folder

CURE = (
    "set `default_properties = ?provider=cross` in the section that `alg_section` names, as "
    "docs/provider.md shows"
)
_TIMEOUT_S = 30


@dataclass(frozen=True)
class Setup:
    """An openssl program, and the environment that configures it."""

    label: str
    program: str
    environment: Mapping[str, str]

    def loads_our_provider(self) -> bool:
        return "crosstls" in self._run("list", "-providers").stdout

    def declared(self) -> list[str]:
        """The schemes that the providers declare. `openssl list` shows dropped ones too."""
        done = self._run("list", "-tls-signature-algorithms")
        if done.returncode:
            raise _failure("list", done.stderr)
        return list(dict.fromkeys(re.findall(r"\bslhdsa_\w+", done.stdout)))

    def keeps(self, schemes: Sequence[str]) -> bool:
        """s_client hands the names to libssl, and then finds no socket to connect to."""
        with scratch_folder() as folder:
            nowhere = str(folder / "absent")
            done = self._run("s_client", "-sigalgs", ":".join(schemes), "-unix", nowhere)
        if "SSL_CONF_cmd" in done.stderr:
            return False
        if "connect:errno" not in done.stderr:
            raise _failure("s_client", done.stderr)
        return True

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self.program, *arguments],
                env=self.environment,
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
        found += [system] * system.loads_our_provider()
    return found
