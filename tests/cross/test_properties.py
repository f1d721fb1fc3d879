"""Properties of the public interface, on seeded random inputs."""

import hashlib
import itertools

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cross.known_answers import WHOLE_BUDGET
from cross.library import BACKEND, OK, Scheme, sized
from cross.model import Signer, candidates
from cross.sets import SETS

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
names = st.sampled_from(list(SETS))
messages = st.binary(max_size=400)
entropy = st.binary(min_size=160, max_size=160)


def secrets_for(name, drawn):
    size = SETS[name].seed_bytes
    return drawn[: 2 * size], drawn[2 * size : 5 * size]


@seeded
@given(names, st.lists(messages, max_size=6))
def test_a_message_hashes_alike_in_any_pieces(libcross, name, pieces):
    size = SETS[name].seed_bytes
    shake = hashlib.shake_128 if size == 16 else hashlib.shake_256
    expected = [shake(whole + b"\0\x80").digest(2 * size) for whole in itertools.accumulate(pieces)]
    assert list(Scheme(libcross, name).digests(pieces)) == expected


@seeded
@given(entropy, st.integers(0, 31))
def test_hedging_depends_on_the_key_the_randomness_the_message_and_the_set(libcross, drawn, at):
    inputs = [*secrets_for("CROSSrsdp128fast", drawn), drawn[-32:]]
    scheme = Scheme(libcross, "CROSSrsdp128fast")
    outputs = [scheme.hedge(*inputs), Scheme(libcross, "CROSSrsdp128small").hedge(*inputs)]
    for index, value in enumerate(inputs):
        changed = value[:at] + bytes([value[at] ^ 1]) + value[at + 1 :]
        outputs.append(scheme.hedge(*inputs[:index], changed, *inputs[index + 1 :]))
    assert len({root_seed_and_salt[:16] for root_seed_and_salt in outputs}) == 5


def test_a_round_that_needs_its_whole_budget(libcross_on, backend):
    """One rsdp256 round in 100,000 reads a fourth block, which the engine squeezes on demand."""
    params, (_, secret_key, randomness) = SETS["CROSSrsdp256fast"], WHOLE_BUDGET
    signer, scheme = Signer(params, secret_key), Scheme(libcross_on(backend), params.name)
    _, streams = signer.round_streams(randomness[:32], randomness[32:])
    kept = [sum(candidates(stream.read(3 * 136)[179:], 7) < 127) for stream in streams]
    assert min(kept) < params.n

    replayed = False
    for message in (b"0", b"1", b"2", b"3"):
        signature, answered = signer.sign(message, randomness, cheat_round=kept.index(min(kept)))
        assert scheme.sign(message, secret_key, randomness) == signature
        assert scheme.verify(signature, message, signer.public_key) == OK
        assert scheme.sign_streamed(message, secret_key, randomness) == signature
        assert scheme.verify_streamed(signature, message, signer.public_key) == OK
        replayed |= not answered
    assert replayed


def test_sets_report_their_published_sizes(libcross):
    for index, params in enumerate(SETS.values()):
        found = libcross.cross_set_at(index).contents
        assert (found.name.decode(), found.category) == (params.name, params.category)
        sizes = (found.public_key_bytes, found.secret_key_bytes, found.signature_bytes)
        assert sizes == (params.pk_bytes, params.sk_bytes, params.sig_bytes)
    assert not libcross.cross_set_at(len(SETS))


def test_names_are_found_however_they_are_punctuated(libcross):
    assert Scheme(libcross, "cross-RSDPG_192-small").set.name == b"CROSSrsdpg192small"
    for unknown in (None, b"", b"CROSSrsdp128", b"CROSSrsdp128fastest"):
        assert not libcross.cross_set_by_name(unknown)


def test_an_unknown_back_end_is_an_error(libcross_on):
    libcross = libcross_on("avx3")
    assert libcross.cross_backend_name() is None
    scheme = Scheme(libcross, "CROSSrsdp128fast")
    status = libcross.cross_derive_public_key(scheme.pointer, bytes(77), *sized(bytes(32)))
    assert status == BACKEND
    assert b"CROSS_BACKEND" in libcross.cross_status_text(status)
