"""`docker compose up` gives a server that the client's curl verifies."""

import os
import secrets
import shlex
import shutil

import pytest

from commands import run_tool, try_tool
from docs.marks import adapted

pytestmark = pytest.mark.slow


def compose_command():
    if try_tool("docker", "compose", "version").returncode == 0:
        return ["docker", "compose"]
    if shutil.which("docker-compose"):
        return ["docker-compose"]
    pytest.skip("Docker Compose is not installed")


@pytest.fixture
def shell(image, repo):
    """Runs a script in the checkout, where `docker compose` means a project of this test's own."""
    project = {"COMPOSE_PROJECT_NAME": f"crosstls-test-{secrets.token_hex(4)}"}
    docker = f"""docker() {{ shift; command {shlex.join(compose_command())} "$@"; }}"""

    def shell(script, **settings):
        return run_tool(
            "bash",
            "-ec",
            f"{docker}\n{script}",
            cwd=repo,
            env=os.environ | project | settings,
            merged=True,
        )

    yield shell
    shell("cd docker; docker compose down --volumes --timeout 1")


def test_each_role_has_its_own_files_and_the_algorithm_can_change(shell, manual):
    (start,) = manual("install.md", "Docker")
    (choose_base,) = manual("docker/README.md", "The image")

    def compose(*arguments, **settings):
        return shell(f"cd docker; docker compose {shlex.join(arguments)}", **settings)

    def fetch(**settings):
        shell(choose_base + adapted(start, {"compose up": "compose up --detach"}), **settings)
        return compose(
            "run", "--rm", "-T", "--no-deps", "client", "role", "client", "-v", **settings
        )

    page = fetch()
    assert "HTTP 200 from https://server:4433/, verify result 0" in page
    assert "signed using CROSSrsdp128balanced" in page
    listing = ["find", "/srv", "-type", "f"]
    assert sorted(compose("exec", "-T", "server", *listing).split()) == [
        "/srv/server/chain.pem",
        "/srv/server/server.key",
    ]
    client_files = compose("run", "--rm", "-T", "--no-deps", "client", *listing).split()
    assert [file for file in client_files if file.startswith("/srv")] == ["/srv/client/root.pem"]
    # This chain is past the 100 KiB that Debian's own libssl would accept.
    assert "signed using CROSSrsdp256fast" in fetch(
        ALGORITHM="CROSSrsdp256fast/CROSSrsdp256fast/Ed25519"
    )
