"""SLH-DSA on both boards: the bytes of OpenSSL's own, RAM, and what signing leaves behind."""

import footprints
import pytest

from embedded.residue import check_nothing_is_left
from engines.exhaustive import exhaustive_only

pytestmark = pytest.mark.slow

RAM_LIMIT = 3000
# The sets share their code, and no frame's size depends on the set. So one set stands for each of
# SHA-256, SHA-512 and SHAKE256.
EACH_HASH = ["SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-192f", "SLH-DSA-SHAKE-128f"]


@pytest.fixture(scope="module")
def firmware(board, emulators):
    return footprints.build(board, emulators, EACH_HASH)


@pytest.mark.parametrize("name", EACH_HASH)
def test_each_task_fits_3_kb_and_leaves_no_secret(firmware, name):
    costs = check_nothing_is_left(firmware, name)
    assert max(cost.ram for cost in costs.values()) < RAM_LIMIT


@exhaustive_only
@pytest.mark.parametrize("name", [name for name in footprints.SLH_DSA if name not in EACH_HASH])
def test_the_other_sets_fit_3_kb(firmware, name):
    costs = footprints.measure(firmware, name).costs
    assert costs.keys() == {"keygen", "sign", "verify"}
    assert max(cost.ram for cost in costs.values()) < RAM_LIMIT
