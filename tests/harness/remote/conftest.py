import signal
import subprocess
from contextlib import contextmanager

import pytest

from commands import try_tool

PLAN = """
algorithms = ["Ed25519", "CROSSrsdp128balanced", "CROSSrsdp256fast"]
[sampling]
seconds = 0.05
batches = 2
min_handshakes = 2
"""


@pytest.fixture(scope="session")
def crosstls(tool_env):
    def run(*arguments, cwd=None):
        command = ["crosstls", *map(str, arguments)]
        return try_tool(*command, cwd=cwd, env=tool_env)

    return run


@pytest.fixture(scope="session")
def serve(tool_env):
    """Runs `crosstls serve` in a folder, which also takes its temporary files."""

    @contextmanager
    def start(folder, plan=PLAN):
        (folder / "plan.toml").write_text(plan)
        (folder / "tmp").mkdir()
        with subprocess.Popen(
            ["crosstls", "serve", "plan.toml", "--port", "0"],
            cwd=folder,
            env=tool_env | {"TMPDIR": str(folder / "tmp")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                assert any("crosstls connect" in line for line in server.stdout), (
                    server.stderr.read()
                )
                yield server
            finally:
                server.send_signal(signal.SIGTERM)

    return start
