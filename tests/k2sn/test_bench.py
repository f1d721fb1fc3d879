"""The benchmark's mode, beside a set that is quicker to make than XMSS with SHA-512."""

import pytest

from commands import try_tool
from crosstls.bench import sampler, tables
from crosstls.bench.samples import ratio


@pytest.mark.slow
def test_every_contestant_gets_a_row(library):
    flags = {"seconds": 0, "clock": "cpu-time"}
    data = sampler.collect([sampler.Job("race", ["LMS_SHA256_H5_W4"], flags, "k2sn-bench")])
    (table,) = tables.k2sn(data)
    rows = {record["scheme"]: record for record in table.records}
    ours = [f"K2SN-MSS@{name}" for name in library.backends]
    assert [*rows][: len(ours)] == ours
    kept = ours[0].replace("@", ", tree kept@")
    for name in *ours, kept, "LMS@liboqs":
        assert all(rows[name][operation] > 0 for operation in ("keygen", "sign", "verify"))

    signing = data.contest("LMS_SHA256_H5_W4", "sign")
    for name in signing:
        baseline = kept if "tree kept" in name else ours[0]
        assert rows[name]["sign ratio"] == ratio(signing, name, baseline)


@pytest.mark.parametrize("name", ["XMSSMT-SHA2_20/2_512", "H25/W4"])
def test_a_set_with_no_counterpart_is_refused(build_dir, tool_env, name):
    command = build_dir / "bin/k2sn-bench", "race", name
    done = try_tool(*command, env=tool_env)
    assert done.returncode == 1
    assert "one tree of height 20 or less" in done.stderr
