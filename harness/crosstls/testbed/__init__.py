"""Testbeds: places where a client and a server run, joined by a shaped link."""

from crosstls.testbed.protocol import Host, Link, LinkKind, Testbed, TestbedError
from crosstls.testbed.selection import TESTBEDS, select

__all__ = ["TESTBEDS", "Host", "Link", "LinkKind", "Testbed", "TestbedError", "select"]
