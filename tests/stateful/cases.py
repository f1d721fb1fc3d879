"""The sets that several tests use, and what the model expects of the test programs."""

import functools
import random

from stateful.model import LMS_HASHES, LMS_WIDTHS, XMSS_SETS, named

# The kernels differ with the hash and the width, but not with the heights.
LMS_KERNELS = [named(f"{name}:H5/W1,H5/W{w}").name for name in LMS_HASHES for w in LMS_WIDTHS]
XMSS_KERNELS = [it.name for it in XMSS_SETS if it.layers == 12]
KERNELS = LMS_KERNELS + XMSS_KERNELS
# Whole keys that are quick to build, even in an emulator.
SMALL_HSS = ("H5/W1,H5/W2", "SHAKE256-192:H5/W2,H5/W1")
SMALL_XMSS = "XMSSMT-SHA2_20/4_192"


def inputs_for(params):
    """A seed, and a message."""
    generator = random.Random(params.name)
    return generator.randbytes(params.seed_bytes), generator.randbytes(70)


@functools.cache
def kernel_output(name):
    params = named(name)
    tree, _ = params.signers(bytes(range(params.seed_bytes)), 2**params.height - 1)[-1]
    return tree.leaf(3) + tree.sign_once(3, bytes(range(tree.n)))


def check_kernels(build, backend, names=KERNELS):
    assert build.run("kernels", *names, backend=backend) == b"".join(map(kernel_output, names))
