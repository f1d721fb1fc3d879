"""Runs OpenSSL's programs with a chosen build and configuration of the provider."""

import contextlib
import dataclasses
import functools
import re
import shlex
import socket
import subprocess
import time
from pathlib import Path

import pytest

from commands import run_tool, try_tool

CROSS_SETS = [
    f"CROSS{problem}{bits}{corner}"
    for problem in ("rsdp", "rsdpg")
    for bits in (128, 192, 256)
    for corner in ("balanced", "fast", "small")
]
TLS_SETS = [name for name in CROSS_SETS if name != "CROSSrsdp256fast"]
SLH_DSA_SETS = [
    f"SLH-DSA-{family}-{bits}{corner}"
    for family in ("SHA2", "SHAKE")
    for bits in (128, 192, 256)
    for corner in "sf"
]
SPHINCS_SETS = [f"sphincs{name[8:].replace('-', '').lower()}simple" for name in SLH_DSA_SETS]
# For the end of a configuration.
PREFER_CROSS = "[init]\nalg_section = query\n[query]\ndefault_properties = ?provider=cross"
# What `usual` has besides SLH-DSA.
USUAL = [
    *TLS_SETS,
    *("falcon512", "falconpadded512", "falcon1024", "falconpadded1024", "mayo1", "mayo3", "mayo5"),
]
QUICK = "CROSSrsdpg128fast"
OTHER_SCHEMES = ["falcon512", "sphincssha2128fsimple", "mayo1", "OV_Ip_pkc"]
SANITIZER_REPORT = re.compile(r"Sanitizer|runtime error:")
DEADLINE_S = 300


@functools.cache
def version_of(program):
    text = run_tool(program, "version", env={"OPENSSL_CONF": ""})
    return tuple(map(int, text.split()[1].split(".")[:2]))


@dataclasses.dataclass(frozen=True)
class Setup:
    """An `openssl` and a provider, at work in one folder."""

    environment: dict
    folder: Path
    program: str
    build: Path
    launcher: tuple = ()  # what a sanitized build needs in front of `openssl` and its own programs
    ending: str = ""  # of every configuration

    def changed(self, **variables):
        return dataclasses.replace(self, environment=self.environment | variables)

    def at(self, folder):
        return dataclasses.replace(self, folder=folder)

    def configured(self, settings, path=None, init=""):
        path = path or self.folder / "provider.cnf"
        path.write_text(
            # OpenSSL 4's `x509` needs `extensions`.
            "openssl_conf = init\nextensions = no_extensions\n[no_extensions]\n"
            f"[init]\n{init}\nproviders = providers\n"
            "[providers]\ndefault = default_sect\ncross = cross_sect\n"
            f"[default_sect]\nactivate = 1\n[cross_sect]\nactivate = 1\n{settings}\n"
            f"{self.ending}\n"
        )
        return self.changed(OPENSSL_CONF=str(path))

    def _options(self):
        return {"env": self.environment, "cwd": self.folder}

    def execute(self, *argv, stdin=""):
        done = try_tool(*argv, input=stdin, timeout=DEADLINE_S, **self._options())
        assert done.returncode >= 0, f"killed by signal {-done.returncode}: {done.stderr}"
        assert not SANITIZER_REPORT.search(done.stderr), done.stderr
        return done

    def attempt(self, command, stdin=""):
        return self.execute(*self.launcher, self.program, *shlex.split(command), stdin=stdin)

    def __call__(self, command, stdin=""):
        """Runs an openssl command that must succeed, and returns all that it printed."""
        done = self.attempt(command, stdin)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def refuses(self, command):
        done = self.attempt(command)
        assert done.returncode != 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def issue(self, repo, *arguments):
        done = self.changed(OPENSSL=self.program).execute(repo / "certs/issue.sh", *arguments)
        assert done.returncode == 0, done.stderr

    def api(self, case, *algorithms):
        done = self.execute(*self.launcher, self.build / "bin/provider-api", case, *algorithms)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def major_version(self):
        return self.version()[0]

    def version(self):
        return version_of(self.program)

    def has(self, algorithm):
        return algorithm in re.findall(r"[\w-]+", self("list -signature-algorithms"))

    def tls_algorithms(self):
        return self("list -tls-signature-algorithms").splitlines()[0].split(":")

    def spawn(self, *argv):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(argv, text=True, errors="replace", **pipes, **self._options())

    @contextlib.contextmanager
    def serving(self, *options):
        """An `s_server` for one connection, and its address."""
        options = ("-accept", "127.0.0.1:0", "-naccept", "1", *options)
        with ended(self.spawn(*self.launcher, self.program, "s_server", *options)) as server:
            heard = ""
            while not (address := re.search(r"ACCEPT (\S+)\n", heard)):
                line = server.stdout.readline()
                assert line, heard
                heard += line
            yield server, address[1]

    def handshake(self, server_options, client_options, client=None):
        """One `s_client` against one `s_server`. Returns the client's result."""
        # OpenSSL 4.1 matches no common name, which is all that many certificates here have.
        name = "-verify_hostname localhost" if (client or self).version() < (4, 1) else ""
        with self.serving("-www", *shlex.split(server_options)) as (server, address):
            done = (client or self).attempt(
                f"s_client -connect {address} -ign_eof {name} "
                f"-verify_return_error {client_options}",
                stdin="GET / HTTP/1.0\r\n\r\n",
            )
            log = server.communicate(timeout=DEADLINE_S)[0]
        assert server.returncode >= 0 and not SANITIZER_REPORT.search(log), log
        return done


def tiered(names):
    """Parameters that leave all but the category 1 sets to the slow tier."""
    return [pytest.param(name, marks=() if "128" in name else pytest.mark.slow) for name in names]


def served_from(chain):
    return (
        f"-key {chain}/server.key -cert {chain}/server.pem -cert_chain {chain}/intermediate-1.pem"
    )


def assert_signed_by(done, algorithm):
    assert done.returncode == 0, done.stderr
    assert f"Peer signature type: {algorithm}\n" in done.stdout
    assert "Verify return code: 0 (ok)" in done.stdout
    assert "HTTP/1.0 200 ok" in done.stdout


def signatures_offered(done):
    """The code points in the ClientHello of an `s_client -trace`."""
    hello = re.search(r"signature_algorithms\(13\).*?extension_type", done.stdout, re.DOTALL)
    return re.findall(r"\(0x(\w{4})\)", hello[0])


@contextlib.contextmanager
def ended(process):
    with process:
        try:
            yield process
        finally:
            process.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def await_listener(port, process):
    deadline = time.monotonic() + DEADLINE_S
    while True:
        with contextlib.suppress(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port)).close()
            return
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)


def manual_block(repo, first_line):
    """The code block of docs/serve.md that starts with these words."""
    blocks = re.findall(r"```\w+\n(.*?)```", (repo / "docs/serve.md").read_text(), re.DOTALL)
    (block,) = (block for block in blocks if block.startswith(first_line))
    return block


def flipped(data, at=0):
    changed = bytearray(data)
    changed[at] ^= 1
    return bytes(changed)


def der(tag, *parts):
    content = b"".join(parts)
    if len(content) < 0x80:
        return bytes([tag, len(content)]) + content
    length = len(content).to_bytes((len(content).bit_length() + 7) // 8, "big")
    return bytes([tag, 0x80 | len(length)]) + length + content


def contents(encoding):
    """The content of each DER element in a row."""
    found = []
    while encoding:
        extra = encoding[1] & 0x7F if encoding[1] & 0x80 else 0
        length = int.from_bytes(encoding[2 : 2 + extra], "big") if extra else encoding[1]
        found.append(encoding[2 + extra :][:length])
        encoding = encoding[2 + extra + length :]
    return found


@dataclasses.dataclass(frozen=True)
class RawKey:
    """A key taken apart, so that tests can put it together wrongly."""

    identifier: bytes
    secret: bytes
    public: bytes

    @classmethod
    def generate(cls, openssl, algorithm):
        openssl(f"genpkey -algorithm {algorithm} -outform DER -out raw.der -outpubkey raw.pub")
        _, identifier, wrapped = contents(contents((openssl.folder / "raw.der").read_bytes())[0])
        public = contents(contents((openssl.folder / "raw.pub").read_bytes())[0])[1][1:]
        return cls(identifier, contents(wrapped)[0].removesuffix(public), public)

    def private_info(self, wrapped=None):
        wrapped = der(4, self.secret, self.public) if wrapped is None else wrapped
        return der(0x30, der(2, b"\0"), der(0x30, self.identifier), der(4, wrapped))

    def public_info(self, unused_bits=0):
        return der(0x30, der(0x30, self.identifier), der(3, bytes([unused_bits]), self.public))
