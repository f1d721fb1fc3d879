"""Keys and signatures against the model, and the plug-in in the harness."""

import hashlib
import random
import tomllib

import pytest

from composite.model import flipped
from crosstls.measure.catalog.libraries import examine
from harness.plans import measured, received
from k2sn import model
from k2sn.library import Key, signature_bytes

SEED, MESSAGE = bytes(range(40)), b"A message\n"


def test_a_digest_is_the_rank_of_its_subset(library):
    edges = [(1 << bits) - less for bits in range(256) for less in (0, 1)]
    source = random.Random(3)
    for rank in 2**256 - 1, *edges, *(source.getrandbits(256) for _ in range(200)):
        subset = library.subset(rank.to_bytes(32, "big"))
        assert (len(subset), model.rank_of(subset)) == (131, rank)


def test_a_signature_is_the_models(library, backend):
    key, index = Key(library, backend, SEED, 20, 3), 5
    signature = key.sign(index, MESSAGE)
    seeds, total, components = model.one_time_signature(SEED, index, MESSAGE)
    assert signature[: -20 * 72] == b"\0\0\5" + total + b"".join(components)
    hashes, path = model.Hashes(seeds), model.pieces(signature[-20 * 72 :], 72)
    assert key.public == hashes.root(hashes.leaf(components, index), index, path) + seeds
    assert library.open(key.public, signature + MESSAGE) == MESSAGE
    # Our own bytes, since the paper has no vectors.
    assert hashlib.sha256(key.public + signature).hexdigest().startswith("c26843e569c35986ae785b27")


def test_changes_are_rejected(library, backend):
    key = Key(library, backend, SEED, 20, 2)
    signature = key.sign(1, MESSAGE)
    assert key.verifies(signature, MESSAGE)
    assert not key.verifies(signature, MESSAGE + b"\0")
    for place in 0, 1, 2, *range(3, len(signature), 71), -1:
        assert not key.verifies(flipped(signature, place), MESSAGE), place
    for bad in b"\x10" + signature[1:], signature[:-1], signature + b"\0", b"":
        assert not key.verifies(bad, MESSAGE)
    for place in 0, 71, 72, 111, 112, 151:
        assert not key.verifies(signature, MESSAGE, flipped(key.public, place))
    assert library.open(key.public, signature[:-1]) is None


@pytest.mark.parametrize(("height", "built"), [(1, 1), (2, 2), (3, 3), (9, 4), (6, 6), (7, 7)])
def test_the_traversal_gives_every_path_and_then_stops(library, height, built):
    key = Key(library, next(iter(library.backends.values())), SEED, height, built)
    signatures = list(key.sign_in_order(MESSAGE))
    assert signatures == [key.sign(index, MESSAGE) for index in range(2**built)]
    assert all(key.verifies(signature, MESSAGE) for signature in signatures)
    assert key.sign(2**built, MESSAGE) is None


@pytest.mark.parametrize(("height", "built"), [(0, 0), (4, 5), (21, 1)])
def test_impossible_heights_are_refused(library, height, built):
    assert not library.c.k2sn_generate(library.backends["portable"], SEED, height, built)


def test_the_plug_in_has_the_papers_sizes(library_path):
    found = examine(library_path, 120)
    assert (found.public_key, found.secret_key, found.signature) == (152, 40, 21_331)
    assert signature_bytes(20) == 21_331


def test_the_manuals_plan_makes_handshakes(namespaces, manual, library_path):
    plan = tomllib.loads(manual("research/k2sn/README.md", "In the harness")[0])
    assert library_path.match(plan["schemes"]["K2SN-MSS"]["library"])
    small, ours = measured(
        f"algorithms = {plan['algorithms'][:2]}\nschemes.K2SN-MSS.library = '{library_path}'\n"
    )
    growth = 3 * (21_331 - 64) + 2 * (152 - 32)  # two certificates and the handshake's signature
    assert received(ours) - received(small) == pytest.approx(growth, abs=300)


def test_the_provider_has_none_of_it(build_dir, library_path):
    assert b"swifft" in library_path.read_bytes()
    assert b"swifft" not in (build_dir / "modules/cross.so").read_bytes()
