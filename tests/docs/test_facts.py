"""Sizes that the manual states are the ones that OpenSSL reports."""

import json
import re

from commands import run_tool
from docs import pages


def test_the_table_of_the_18_sets(tool_env):
    command = ["crosstls", "algorithms", "CROSS*", "--json"]
    offered = json.loads(run_tool(*command, env=tool_env))
    stated = {}
    rows = re.findall(
        r"^\| `(CROSS\w+?(\d+))` \|(.*)\|$", pages.PAGES["cross.md"].read_text(), re.M
    )
    for stem, bits, cells in rows:
        public, secret, *signatures = (int(cell.replace(",", "")) for cell in cells.split("|"))
        assert secret == int(bits) // 4
        for ending, signature in zip(("fast", "balanced", "small"), signatures, strict=True):
            stated[stem + ending] = (public, signature)
    assert stated == {
        each["name"]: (each["public_key_bytes"], each["signature_bytes"]) for each in offered
    }
