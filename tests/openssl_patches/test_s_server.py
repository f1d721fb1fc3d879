"""s_server goes on to the next client when the last one's reset is lost."""

import sys

import pytest

from commands import run_tool

# Runs in a network namespace of its own. In repair mode a socket closes without a packet, which
# is what the server sees of a lost reset.
VANISH_THEN_CONNECT = """
import socket, subprocess, sys

TCP_REPAIR = 19
openssl, chain, patience = sys.argv[1:]
subprocess.run(["ip", "link", "set", "dev", "lo", "up"], check=True)
identity = ["-cert", f"{chain}/server.pem", "-key", f"{chain}/server.key"]
command = [openssl, "s_server", "-www", "-accept", "127.0.0.1:0", *identity]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address = next(line for line in server.stdout if line.startswith("ACCEPT")).split()[1]
        with socket.create_connection(address.split(":")) as vanishing:
            vanishing.setsockopt(socket.IPPROTO_TCP, TCP_REPAIR, 1)
        command = [openssl, "s_time", "-new", "-time", "1", "-connect", address]
        subprocess.run(command, check=True, timeout=float(patience))
    except subprocess.TimeoutExpired:
        print("s_time hangs")
    finally:
        server.kill()
"""


@pytest.fixture
def after_a_lost_reset(namespaces, issue, tool_env):
    def run(prefix, patience):
        script = [sys.executable, "-c", VANISH_THEN_CONNECT, prefix / "bin/openssl", issue()]
        command = ["unshare", "--user", "--map-root-user", "--net", *script, str(patience)]
        environment = {"PATH": tool_env["PATH"]}
        return run_tool(*command, env=environment)

    return run


def test_the_next_client_is_served(after_a_lost_reset, build_dir):
    assert "connections in" in after_a_lost_reset(build_dir / "openssl", patience=30)


def test_stock_openssl_hangs(after_a_lost_reset, stock_prefix):
    assert "s_time hangs" in after_a_lost_reset(stock_prefix, patience=4)
