"""The certificates that a server which is not ours is verified with."""

import re
import ssl
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import decode, read_bytes
from crosstls.plan.chain_files import CERTIFICATE_LABEL

_MAX_ROOTS_MIB = 16
# The label stays: a TRUSTED CERTIFICATE may also say what it is not trusted for.
_BLOCK = re.compile(rf"-----BEGIN ({CERTIFICATE_LABEL})-----([^-]*)-----END \1-----")
_MARKER = re.compile(rf"(?:BEGIN|END) {CERTIFICATE_LABEL}(?! REQUEST)")
_DER_SEQUENCES = (b"\x30\x81", b"\x30\x82", b"\x30\x83")
_HASHED = re.compile(r"[0-9a-f]{8}\.\d+")
_SUFFIXES = (".pem", ".crt", ".cer", ".der")


def read_roots(path: Path | None) -> str:
    """The certificates in a file or a folder, as PEM. By default, those that the system trusts."""
    files = _of_system() if path is None else _in_folder(path) if path.is_dir() else [path]
    if blocks := dict.fromkeys(block for file in files for block in _blocks(file)):
        return "".join(blocks)
    if path is None:
        raise CrosstlsError("this system has no trusted roots; name a file of them with --ca")
    raise CrosstlsError(
        f"{path} holds no certificate, in PEM or DER; `openssl pkcs7 -print_certs` and "
        "`openssl pkcs12` convert other formats"
    )


def _of_system() -> list[Path]:
    """Where OpenSSL looks, which SSL_CERT_FILE and SSL_CERT_DIR can change."""
    found = ssl.get_default_verify_paths()
    hashed = sorted(Path(found.capath).iterdir()) if found.capath else []
    files = [each for each in hashed if _HASHED.fullmatch(each.name) and each.is_file()]
    return [Path(found.cafile), *files] if found.cafile else files


def _in_folder(folder: Path) -> list[Path]:
    return [
        each
        for each in sorted(folder.iterdir())
        if (each.suffix.lower() in _SUFFIXES or _HASHED.fullmatch(each.name)) and each.is_file()
    ]


def _blocks(path: Path) -> list[str]:
    raw = read_bytes(path, _MAX_ROOTS_MIB, "a file of roots")
    if raw.startswith(_DER_SEQUENCES):
        return [ssl.DER_cert_to_PEM_cert(raw)]
    text = decode(raw)[0].replace("\u00a0", " ")
    found = _BLOCK.findall(text)
    if len(_MARKER.findall(text)) > 2 * len(found):
        raise CrosstlsError(f"a certificate in {path} is damaged or cut short")
    return [
        "\n".join([f"-----BEGIN {label}-----", *body.split(), f"-----END {label}-----\n"])
        for label, body in found
    ]
