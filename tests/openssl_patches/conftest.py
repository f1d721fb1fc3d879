import functools
import os
import subprocess
import threading
from contextlib import ExitStack

import pytest

from commands import run_tool, try_tool


@pytest.fixture(scope="module")
def issue(repo, tool_env, tmp_path_factory):
    """Issues an ECDSA chain, once for each set of options."""

    @functools.cache
    def issue(*options):
        folder = tmp_path_factory.mktemp("chain")
        command = [repo / "certs/issue.sh", *options, "ECDSA-P256", folder]
        run_tool(*command, env=tool_env)
        intermediates = sorted(folder.glob("intermediate-*.pem"), reverse=True)
        (folder / "intermediates.pem").write_text("".join(f.read_text() for f in intermediates))
        return folder

    return issue


@pytest.fixture
def serve(tool_env):
    """Starts the patched s_server on a chain, and returns its address."""
    with ExitStack() as stack:

        def serve(chain, *options):
            command = ["openssl", "s_server", "-accept", "127.0.0.1:0"]
            command += ["-cert", chain / "server.pem", "-key", chain / "server.key"]
            command += ["-cert_chain", chain / "intermediates.pem", *options]
            server = stack.enter_context(
                subprocess.Popen(
                    command,
                    env=tool_env,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    text=True,
                )
            )
            stack.callback(server.kill)
            ready = next(line for line in server.stdout if line.startswith("ACCEPT"))
            # It reports every connection, and would stall on a full pipe.
            threading.Thread(target=server.stdout.read, daemon=True).start()
            return ready.split()[1]

        yield serve


def run_openssl(prefix, *arguments, configuration=os.devnull):
    return try_tool(
        prefix / "bin/openssl", *arguments, env={"OPENSSL_CONF": str(configuration)}, timeout=120
    )


@pytest.fixture
def patched(build_dir):
    return functools.partial(run_openssl, build_dir / "openssl")


@pytest.fixture
def stock(stock_prefix):
    return functools.partial(run_openssl, stock_prefix)
