"""Checks the simulated core against libcross, and counts its cycles."""

import random
from typing import NamedTuple

from accelerator.core import Command, Core, Status
from accelerator.software import Software
from accelerator.tools import HardwareError

TRIALS = 5
MESSAGE_BYTES = 130  # as in a TLS CertificateVerify


class Cycles(NamedTuple):
    generate: int
    sign: int
    verify: int


def _trial(core: Core, rng: random.Random) -> Cycles:
    software = core.software
    secret_key, message = rng.randbytes(software.secret_key_bytes), rng.randbytes(MESSAGE_BYTES)
    fresh = rng.randbytes(software.randomness_bytes)
    public_key = software.public_key(secret_key)
    signature = software.sign(secret_key, message, fresh)

    keys = core.run(Command.GENERATE, randomness=secret_key)
    signing = core.run(Command.SIGN, secret_key, message, randomness=fresh)
    accepting = core.run(Command.VERIFY, public_key, message, signature)
    for what, result, packets in (
        ("key generation", keys, [public_key, secret_key]),
        ("signing", signing, [signature]),
        ("verifying", accepting, []),
    ):
        if (result.status, result.packets) != (Status.OK, packets):
            raise HardwareError(
                f"{software.name}: {what} differs from libcross, with status {result.status.name}"
            )
    return Cycles(keys.cycles, signing.cycles, accepting.cycles)


def simulate(software: Software) -> Cycles:
    """The most cycles in any trial."""
    core, rng = Core(software), random.Random(software.name)
    trials = [_trial(core, rng) for _ in range(TRIALS)]
    return Cycles(*map(max, zip(*trials, strict=True)))
