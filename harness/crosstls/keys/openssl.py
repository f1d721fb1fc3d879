"""The `openssl` commands through which the provider shows and changes a stateful key."""

import base64
import re
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from crosstls.base.errors import CrosstlsError
from crosstls.system.toolchain import locate

ALGORITHMS = ("HSS", "XMSS", "XMSSMT")

_VARIABLE = "CROSSTLS_TYPED_PASSPHRASE"
_CAUSE = re.compile(rf"(?:^cross provider: |:\d+:)(?:{'|'.join(ALGORITHMS)}): (.+)", re.MULTILINE)
_WARNING = re.compile(r"^cross provider: (?![A-Z]+: )(.+)", re.MULTILINE)


@dataclass(frozen=True)
class Passphrase:
    """A source as openssl takes it, or a text that reaches openssl in its environment."""

    source: str = f"env:{_VARIABLE}"
    text: str = ""


NO_PASSPHRASE = Passphrase()
# Called only for a key that turns out to be encrypted.
Unlock = Callable[[Path], Passphrase]


def _start(
    arguments: list[str], passphrase: Passphrase, stdin: IO[str] | int = subprocess.DEVNULL
) -> subprocess.Popen[str]:
    toolchain = locate()
    return subprocess.Popen(
        [toolchain.openssl, *arguments],
        env=toolchain.environment() | {_VARIABLE: passphrase.text},
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding=sys.getfilesystemencoding(),
        errors="surrogateescape",
    )


def _finish(process: subprocess.Popen[str], failure: str) -> str:
    with process:
        output, errors = process.communicate()
    for warning in _WARNING.findall(errors):
        print(f"crosstls: {warning}", file=sys.stderr)
    if process.returncode == 0:
        return output
    if causes := _CAUSE.findall(errors):
        raise CrosstlsError(f"{failure}: {causes[0]}")
    if "decrypt" in errors or "cipherfinal" in errors:
        raise CrosstlsError(f"{failure}: the passphrase is wrong")
    first_line = errors.partition("\n")[0] or f"openssl ended with status {process.returncode}"
    raise CrosstlsError(f"{failure}: {first_line}")


def _reading(key: Path, passphrase: Passphrase) -> list[str]:
    return ["pkey", "-in", str(key.absolute()), "-passin", passphrase.source]


def describe(key: Path, passphrase: Passphrase) -> str:
    """The key as text, without its secret."""
    process = _start([*_reading(key, passphrase), "-text_pub", "-noout"], passphrase)
    return _finish(process, f"cannot read {key}")


@dataclass(frozen=True)
class Output:
    path: Path
    passphrase: Passphrase | None = None
    der: bool = False


def genpkey(
    algorithm: str,
    options: Mapping[str, object],
    output: Output,
    failure: str,
    original: tuple[Path, Passphrase] | None = None,
) -> None:
    """`original` goes from one openssl to the other, so its secret never enters this process."""
    arguments = ["genpkey", "-quiet", "-algorithm", algorithm, "-out", str(output.path.absolute())]
    for name, value in options.items():
        arguments += ["-pkeyopt", f"{name}:{value}"] if value is not None else []
    # genpkey ignores the cipher when it writes DER.
    arguments += ["-outform", "DER"] if output.der and not output.passphrase else []
    arguments += ["-aes-256-cbc", "-pass", output.passphrase.source] if output.passphrase else []
    passphrase = output.passphrase or NO_PASSPHRASE
    if original is None:
        _finish(_start(arguments, passphrase), failure)
    else:
        with _start(_reading(*original), original[1]) as reader:
            assert reader.stdout is not None
            arguments += ["-pkeyopt", "from:/dev/stdin"]
            _finish(_start(arguments, passphrase, reader.stdout), failure)
    if output.der and output.passphrase:
        output.path.write_bytes(base64.b64decode(output.path.read_text().split("-----")[2]))
