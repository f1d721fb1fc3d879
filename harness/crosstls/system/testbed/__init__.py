"""Testbeds: places where a client and a server run, joined by a shaped link."""

from crosstls.system.testbed.protocol import Host, Link, LinkKind, Testbed, TestbedError
from crosstls.system.testbed.selection import TESTBEDS, select

__all__ = ["TESTBEDS", "Host", "Link", "LinkKind", "Testbed", "TestbedError", "select"]
