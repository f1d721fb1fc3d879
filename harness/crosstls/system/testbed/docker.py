"""A CA, a server and a client in containers of one image."""

import functools
import io
import os
import secrets
import shutil
import subprocess
import tarfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from crosstls.system import toolchain
from crosstls.system.testbed.local import finish, kept_running, spawn
from crosstls.system.testbed.protocol import TestbedError
from crosstls.system.testbed.shaping import SYSCTLS

# NET_ADMIN shapes the link; NET_RAW lets the delay line open its packet sockets.
CAPABILITIES = ("NET_ADMIN", "NET_RAW")

# Ending `docker exec` does not end its command. So the command, which leads a process group,
# leaves its number in a file, and a second `docker exec` kills the group.
_RECORD_PID = 'echo $$ >"$0"; exec "$@"'
_KILL_GROUP = 'for _ in {1..200}; do [[ -s $0 ]] && break; sleep 0.05; done; kill -KILL -"$(<"$0")"'
_UNPACK = 'folder=$(mktemp -d) && tar -x --no-same-owner -C "$folder" && echo "$folder"'


@dataclass(frozen=True)
class ContainerHost:
    """A running container. It shares no folder with this machine, so it has only what is put."""

    address: str
    container: str

    def put(self, *files: Path) -> PurePosixPath:
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w", dereference=True) as archive:
            for file in files:
                archive.add(file, file.name)
        command = ["exec", "--interactive", self.container, "bash", "-c", _UNPACK]
        return PurePosixPath(_docker(command, buffer.getvalue()).decode().strip())

    @contextmanager
    def start(
        self, command: Sequence[str], environment: Mapping[str, str] | None = None
    ) -> Iterator[subprocess.Popen[str]]:
        pid_file = f"/tmp/{secrets.token_hex(8)}.pid"
        settings = _settings(environment or {})
        recorded = ["bash", "-c", _RECORD_PID, pid_file, *command]
        process = spawn(["docker", "exec", "--interactive", *settings, self.container, *recorded])
        try:
            yield process
        finally:
            status = process.poll()
            if status is None or status < 0:
                with suppress(TestbedError):  # it has ended in the meantime
                    _docker(["exec", self.container, "bash", "-c", _KILL_GROUP, pid_file])
                process.kill()
            finish(process)


@contextmanager
def host_pair(
    capabilities: Sequence[str] = CAPABILITIES,
) -> Iterator[tuple[ContainerHost, ContainerHost]]:
    """A server and a client container, joined by a network that reaches nothing else."""
    name = f"crosstls-{secrets.token_hex(4)}"
    options = [f"--cap-add={each}" for each in capabilities]
    options += [f"--sysctl={key}={value}" for key, value in SYSCTLS.items()]
    command = ["bash", _script("pair.sh"), name, image(), *options]
    with kept_running(command, "Docker cannot start the server and client containers") as keeper:
        assert keeper.stdout is not None
        server, client = (keeper.stdout.readline().strip() for _ in range(2))
        yield ContainerHost(server, f"{name}-server"), ContainerHost(client, f"{name}-client")


@contextmanager
def ca_host() -> Iterator[ContainerHost]:
    """A container without network or capabilities. It ends with its input, as pair.sh does."""
    name = f"crosstls-{secrets.token_hex(4)}-ca"
    options = ["--rm", "--interactive", "--init", "--network=none", "--cap-drop=ALL"]
    waiting = ["bash", "-c", "echo ready; read -r"]
    command = ["docker", "run", f"--name={name}", *options, image(), *waiting]
    with kept_running(command, "Docker cannot start the CA container"):
        yield ContainerHost("127.0.0.1", name)


def issue_chain(
    ca: ContainerHost,
    arguments: Sequence[str],
    environment: Mapping[str, str],
    folder: Path,
    model: str = "",
    prefix: Sequence[str] = (),
) -> None:
    """Run certs/issue.sh on `ca`, and fetch into `folder` all but the CAs' keys.

    `model` is its standard input. It runs behind `prefix`.
    """
    command = [*prefix, "role", "issue", *arguments]
    options = ["--interactive", *_settings(environment)]
    packed = _docker(["exec", *options, ca.container, *command], model.encode())
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        for member in archive:
            if (content := archive.extractfile(member)) is not None:
                file = folder / PurePosixPath(member.name).name
                file.touch(mode=member.mode)
                file.write_bytes(content.read())


def require_daemon() -> None:
    if shutil.which("docker") is None:
        raise TestbedError("cannot find `docker`; install Docker Engine")
    try:
        _docker(["version"])
    except TestbedError as error:
        raise TestbedError(
            f"cannot use the Docker daemon; start it, and join the group `docker`. {error}"
        ) from None


@functools.cache
def image() -> str:
    """The ID of the image, which is first brought up to date with the source."""
    require_daemon()
    environment = os.environ | {"CROSSTLS_BUILD": str(toolchain.locate().build)}
    command = ["bash", _script("image.sh")]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise TestbedError("the Docker image could not be built, for the reason above")
    return done.stdout.decode().strip()


def _settings(environment: Mapping[str, str]) -> list[str]:
    return [f"--env={name}={value}" for name, value in environment.items()]


def _script(name: str) -> str:
    return str(toolchain.locate().source / "docker" / name)


def _docker(arguments: Sequence[str], data: bytes = b"") -> bytes:
    done = subprocess.run(["docker", *arguments], input=data, capture_output=True, check=False)
    if done.returncode != 0:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise TestbedError(cause or f"docker {arguments[0]} ended with status {done.returncode}")
    return done.stdout
