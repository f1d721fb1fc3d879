"""The probe refuses a command line that it cannot follow."""

import pytest

from commands import try_tool


@pytest.mark.parametrize("value", ["0", "1025", "2x", "nan", ""])
def test_a_number_must_be_within_its_range(probe, value):
    refusal = probe("client", "--clients", value).greeting
    assert refusal == {"error": f'--clients takes a number from 1 to 1024, not "{value}"'}


@pytest.mark.parametrize("option", ["--unknown", "--resume=yes", "--port"])
def test_a_malformed_option_gets_the_usage(tool_env, option):
    done = try_tool("crosstls-probe", "client", option, env=tool_env)
    assert (done.returncode, done.stdout) == (2, "")
    assert "usage: crosstls-probe" in done.stderr
