"""Testbeds: places where a client and a server run, joined by a shaped link."""

from crosstls.testbed.protocol import Host, Link, LinkKind, Testbed, TestbedError

__all__ = ["Host", "Link", "LinkKind", "Testbed", "TestbedError"]
