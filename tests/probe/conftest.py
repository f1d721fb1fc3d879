"""The probe, driven through its line protocol."""

import functools
import json
import subprocess
from contextlib import ExitStack

import pytest

from commands import run_tool


class Probe:
    def __init__(self, process):
        self.process = process
        self.greeting = self.read()

    def read(self):
        return json.loads(self.process.stdout.readline())

    def send(self, request):
        print(request, file=self.process.stdin, flush=True)

    def ask(self, request):
        self.send(request)
        return self.read()

    def batch(self, count, seconds=0):
        """The lines of the handshakes, and the last line: the totals, or an error."""
        lines = [self.ask(f"{count} {seconds}")]
        while not {"wall_us", "error"} & lines[-1].keys():
            lines.append(self.read())
        return lines[:-1], lines[-1]


@pytest.fixture(scope="session")
def issue(repo, tool_env, tmp_path_factory):
    @functools.cache
    def issue(algorithm="Ed25519", *options):
        folder = tmp_path_factory.mktemp("chain")
        command = [repo / "certs/issue.sh", *options, algorithm, folder]
        run_tool(*command, env=tool_env)
        return folder

    return issue


@pytest.fixture
def probe(tool_env):
    with ExitStack() as stack:

        def probe(*arguments, program="crosstls-probe", host=None, environment=tool_env):
            command = [program, *map(str, arguments)]
            if host is not None:
                return Probe(stack.enter_context(host.start(command)))
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            process = stack.enter_context(
                subprocess.Popen(command, env=environment, text=True, **pipes)
            )
            stack.callback(process.kill)
            return Probe(process)

        yield probe


@pytest.fixture
def server(probe, issue):
    def server(*options, chain=None, **where):
        chain = chain or issue()
        identity = [f"--chain={chain}/chain.pem", f"--key={chain}/server.key"]
        return probe("server", *identity, *options, **where)

    return server


@pytest.fixture
def client(probe, issue):
    def client(server, *options, chain=None, **where):
        port = server if isinstance(server, int) else server.greeting["port"]
        trust = f"--trust={chain or issue()}/root.pem"
        return probe("client", f"--port={port}", "--name=localhost", trust, *options, **where)

    return client
