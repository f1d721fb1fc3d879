"""The benchmark's mode, beside a set that is quicker to make than XMSS with SHA-512."""

import pytest

from commands import try_tool
from crosstls.bench import hash_based, sampler
from crosstls.bench.samples import ratio


@pytest.mark.slow
def test_every_contestant_gets_a_row(library):
    data = sampler.collect([("", 0, ["k2sn", "LMS_SHA256_H5_W4"])], "cpu-time", lambda _: None)
    (table,) = hash_based.k2sn(data)
    rows = {record["scheme"]: record for record in table.records}
    ours = [f"K2SN-MSS@{name}" for name in library.backends]
    assert [*rows][: len(ours)] == ours
    for name in *ours, f"K2SN-MSS, tree kept@{data.setting.backend}", "LMS@liboqs":
        assert all(rows[name][operation] > 0 for operation in ("keygen", "sign", "verify"))

    signing, kept = data.contest("k2sn", "sign"), f"K2SN-MSS, tree kept@{data.setting.backend}"
    for name in signing:
        baseline = kept if "tree kept" in name else ours[0]
        assert rows[name]["sign ratio"] == ratio(signing, name, baseline)


@pytest.mark.parametrize("name", ["XMSSMT-SHA2_20/2_512", "H25/W4"])
def test_a_set_with_no_counterpart_is_refused(build_dir, tool_env, name):
    command = build_dir / "bin/cross-bench", "k2sn", name
    done = try_tool(*command, env=tool_env)
    assert done.returncode == 1
    assert "one tree of height 20 or less" in done.stderr
