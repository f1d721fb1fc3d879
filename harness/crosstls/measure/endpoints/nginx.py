"""nginx as the server of a cell."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePosixPath

from crosstls.base.errors import ProbeError
from crosstls.measure.endpoints import profiles
from crosstls.measure.endpoints.side import Side, put_text, quoted
from crosstls.results import Cell

_HOW_TO_GET = "put one on PATH or in CROSSTLS_NGINX (conda-forge's or Debian 13's)"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def program() -> str | None:
    search = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin"])
    found = shutil.which(os.environ.get("CROSSTLS_NGINX") or "nginx", path=search)
    return found and str(Path(found).absolute())


@cache
def _banner(path: str) -> str:
    return subprocess.run([path, "-V"], capture_output=True, text=True, check=False).stderr


def version() -> str | None:
    """Such as `nginx/1.26.3, OpenSSL 3.5.1`."""
    banner = _banner(path) if (path := program()) else ""
    libraries = re.findall(r"OpenSSL \d\S*", banner)
    return ", ".join(re.findall(r"nginx version: (\S+)", banner) + libraries[-1:]) or None


def obstacle(path: str | None) -> str | None:
    """Why the nginx at `path` cannot serve a cell, or None if it can."""
    if path is None:
        return f"there is no nginx; {_HOW_TO_GET}"
    # The last version named is the one that it runs with.
    versions = re.findall(r"OpenSSL (\d+)\.(\d+)", _banner(path))
    if not versions or tuple(map(int, versions[-1])) < (3, 5):
        return f"{path} does not use OpenSSL 3.5 or later; for an nginx that does, {_HOW_TO_GET}"
    return None


def command(
    side: Side, cell: Cell, files: Mapping[str, PurePosixPath], endpoint: str, workers: str = "auto"
) -> list[str]:
    path = program()
    if path is None:
        raise ProbeError(obstacle(path))
    if cell.response:
        files = {**files, "page": put_text(side.host, "page", "\0" * cell.response)}
    config = put_text(side.host, "nginx.conf", _config(cell, files, endpoint, workers))
    return [path, "-p", str(config.parent), "-c", str(config), "-e", "stderr"]


def _config(cell: Cell, files: Mapping[str, PurePosixPath], endpoint: str, workers: str) -> str:
    server = [
        f"listen {endpoint} ssl backlog=2048",
        "ssl_protocols TLSv1.3",
        f"ssl_ecdh_curve {cell.group}",
        f"ssl_certificate {quoted(files['chain'])}",
        f"ssl_certificate_key {quoted(files['key'])}",
        f"ssl_session_tickets {'on' if cell.resumption else 'off'}",
        "ssl_session_timeout 7d",
    ]
    if "staple" in files:
        server += ["ssl_stapling on", f"ssl_stapling_file {quoted(files['staple'])}"]
    elif cell.certificates in profiles.CHAINLESS:
        # libssl cannot rate a proof's strength, and at any higher level refuses to send it.
        server.append("ssl_ciphers DEFAULT:@SECLEVEL=0")
    if cell.mutual:
        # ssl_client_certificate would send a list of CA names, and the probe sends none. Without
        # it nginx 1.26 refuses `ssl_verify_client on`, so the verdict is enforced below.
        trust = quoted(files["trust"])
        server += [
            "ssl_verify_client optional_no_ca",
            "ssl_verify_depth 10",
            f"ssl_trusted_certificate {trust}",
        ]
    guard = "if ($ssl_client_verify != SUCCESS) { return 400; }\n" if cell.mutual else ""
    reply = "return 200"
    if "page" in files:
        server.append(f"root {quoted(files['page'].parent)}")
        reply = "index page"
    http = ["access_log off", *(f"{kind}_temp_path {kind}" for kind in _TEMPORARY)]
    # In a user namespace only root exists. Started by anyone else, nginx ignores `user`.
    main = [
        "daemon off",
        "user root root",
        f"worker_processes {workers}",
        "worker_rlimit_nofile 4096",
        "pid nginx.pid",
        "error_log stderr emerg",
    ]
    return (
        f"{_directives(main)}events {{ worker_connections 4000; }}\n"
        f"http {{\n{_directives(http)}server {{\n{_directives(server)}{guard}{reply};\n}}\n}}\n"
    )


def _directives(lines: list[str]) -> str:
    return "".join(f"{line};\n" for line in lines)
