"""What a task leaves in a board's RAM."""

import functools

import footprints

from engines.builds import in_parallel

# Less than one seed. A register that is saved to keep the stack aligned may hold anything.
SPILL_ALLOWANCE = 15


def check_nothing_is_left(firmware, name):
    """Runs with two sets of secrets, which must leave the same bytes. Returns the costs."""
    one, other = in_parallel(functools.partial(footprints.measure, firmware, name), [b"1", b"2"])
    assert {"keygen", "sign", "verify"} <= one.residues.keys()
    for task, residue in one.residues.items():
        differences = sum(a != b for a, b in zip(residue, other.residues[task], strict=True))
        if task.startswith("verify"):
            # Verifying wipes nothing, which shows that the comparison can tell.
            assert differences > 500, task
        else:
            assert differences <= SPILL_ALLOWANCE, task
    return one.costs
