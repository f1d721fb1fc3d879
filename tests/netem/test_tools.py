"""Bad input to the shaping script, the delay line and the RTT probe."""

import pytest

from commands import run_tool
from crosstls.system.testbed import TestbedError as Refusal
from crosstls.system.testbed.namespaces import host_pair
from crosstls.system.testbed.shaping import run


@pytest.fixture(scope="module")
def host(namespaces):
    with host_pair() as (server, _):
        yield server


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "the first argument is"),
        ("detect lo", "'lo' is not a veth device"),
        ("plain eth7 192.0.2.2", "'eth7' is not a veth device"),
        ("plain eth0 server", "PEER_ADDRESS is an IPv4 address"),
        ("netem eth0 192.0.2.2 --rate 500mbps", "--rate takes a plain number"),
        ("netem eth0 192.0.2.2 --delay", "--delay takes a plain number"),
        ("netem eth0 192.0.2.2 --latency 5", "unknown option '--latency'"),
        ("plain eth0 192.0.2.2 --congestion-control qubic", "no congestion control 'qubic'.*reno"),
    ],
)
def test_the_script_names_the_fault(host, repo, arguments, message):
    with pytest.raises(Refusal, match=message):
        run(host, [repo / "netem/shape.sh", *arguments.split()])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("crosstls-delayline eth0", "give two devices"),
        ("crosstls-delayline eth0 eth7", "no network device 'eth7'"),
        ("crosstls-delayline --delay -1 eth0 lo", "--delay takes a number from 0"),
        ("crosstls-delayline --loss nan eth0 lo", "--loss takes a number from 0 to 100"),
        ("crosstls-delayline --jitter 2ms eth0 lo", "not '2ms'"),
        ("crosstls-segment", "give one DEVICE"),
        ("crosstls-segment eth7", "cannot turn off TSO on eth7"),
        ("crosstls-rtt server 9 1 1 1", "takes an IPv4 address"),
        ("crosstls-rtt 192.0.2.2 9 0 1 1", "COUNT takes a number from 1"),
        ("crosstls-rtt 192.0.2.77 9 2 1 50", "no answer from 192.0.2.77 within 50 ms"),
    ],
)
def test_the_programs_name_the_fault(host, command, message):
    with pytest.raises(Refusal, match=message):
        run(host, command.split())


def test_the_script_explains_itself(repo):
    usage = run_tool(repo / "netem/shape.sh", "--help")
    assert "--initial-window" in usage
