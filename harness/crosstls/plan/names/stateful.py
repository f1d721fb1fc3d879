"""The stateful schemes, whose names carry their parameters: HSS-H10W4-H5W8, XMSS-SHA2_10_256.

Their sizes follow from the name (RFC 8554 and RFC 8391), since one key can take hours to make.
"""

import itertools
import math
import re
from functools import cache

from crosstls.base.spelling import fold
from crosstls.results import Algorithm

DEFAULT_SETS = {
    "HSS": "HSS-H10W4-H10W4",
    "XMSS": "XMSS-SHA2_10_256",
    "XMSSMT": "XMSSMT-SHA2_20_2_256",
}
"""What the bare name of each key type means, as in the provider."""
WHY_NO_LEAF = (
    "it is stateful, so each handshake would use up an index of the key, and TLS has no signature "
    "scheme for it"
)

_PREFIX = re.compile(r"(hss|lms|xmss[-^]?mt|xmss)(?:[-_: ]|$)", re.IGNORECASE)
# The slash of H5/W4 and of SHA2_20/2_256, and the comma of H5/W4,H5/W4.
_SEPARATORS = re.compile(
    r"(?i)(?:(?<=h\d)|(?<=h\d\d))/(?=w\d)|(?<=w\d), ?(?=h\d+/?w)|(?<=_\d\d)/(?=\d+_)"
)
_HSS = re.compile(r"(sha256|shake256)?(192)?((?:h(?:5|10|15|20|25)w[1248]){1,8})")
_XMSS_HASHES = {"SHA2": (192, 256, 512), "SHAKE": (256, 512), "SHAKE256": (192, 256)}
_XMSS_SHAPES = {
    "XMSS": ((10, 1), (16, 1), (20, 1)),
    "XMSSMT": ((20, 2), (20, 4), (40, 2), (40, 4), (40, 8), (60, 3), (60, 6), (60, 12)),
}
_XMSS_HASH_RULE = (
    "The hashes are SHA2 of 192, 256 or 512 bits, SHAKE of 256 or 512, and SHAKE256 of 192 or 256"
)
_RULES = {
    "HSS": "write HSS-H10W4, or up to 8 levels as in HSS-H10W4-H5W8. H is 5, 10, 15, 20 or 25, and "
    "W is 1, 2, 4 or 8. SHA256-192, SHAKE256 or SHAKE256-192 may come before the levels",
    "XMSS": f"write XMSS-SHA2_10_256, with a height of 10, 16 or 20. {_XMSS_HASH_RULE}",
    "XMSSMT": "write XMSSMT-SHA2_20_2_256, with 20_2, 20_4, 40_2, 40_4, 40_8, 60_3, 60_6 or 60_12. "
    + _XMSS_HASH_RULE,
}


def key_type(spelling: str) -> str | None:
    """HSS, XMSS or XMSSMT, if the name starts like one. Its parameters may still be wrong."""
    found = _PREFIX.match(spelling.strip())
    return found and re.sub(r"\W", "", found[1]).upper().replace("LMS", "HSS")


def stateful_set(spelling: str) -> Algorithm | None:
    """The parameter set that `spelling` names in full."""
    kind = key_type(spelling)
    if kind is None:
        return None
    parameters = re.sub("[:/,]", "", fold(_PREFIX.sub("", spelling.strip(), count=1)))
    if kind == "HSS":
        return _hss(parameters)
    return _xmss_sets(kind).get(parameters.removeprefix(kind.lower()))


def is_bare(spelling: str) -> bool:
    return bool(_PREFIX.fullmatch(spelling.strip()))


def rule(kind: str) -> str:
    return _RULES[kind]


def without_separators(text: str) -> str:
    """The provider's way to write parameters has signs that would part a list or a chain."""
    return _SEPARATORS.sub("_", text)


def _hss(parameters: str) -> Algorithm | None:
    found = _HSS.fullmatch(parameters)
    if not found or (found[2] and not found[1]):
        return None
    n = 24 if found[2] else 32
    levels = [(int(h), int(w)) for h, w in re.findall(r"h(\d+)w(\d)", found[3])]
    function = [each.upper() for each in found.groups()[:2] if each]
    words = [
        "HSS",
        *([] if function == ["SHA256"] else function),
        *(f"H{h}W{w}" for h, w in levels),
    ]
    tree_key = 24 + n
    trees = sum(12 + n * (1 + _chains(n, w) + h) for h, w in levels)
    return _facts("-".join(words), 8 * n, 4 + tree_key, 4 + trees + (len(levels) - 1) * tree_key)


@cache
def _xmss_sets(kind: str) -> dict[str, Algorithm]:
    sets = {}
    for (function, sizes), (height, layers) in itertools.product(
        _XMSS_HASHES.items(), _XMSS_SHAPES[kind]
    ):
        shape = f"{height}" if kind == "XMSS" else f"{height}_{layers}"
        index = 4 if kind == "XMSS" else math.ceil(height / 8)
        for bits in sizes:
            n, parameters = bits // 8, f"{function}_{shape}_{bits}"
            strength = bits // 2 if function == "SHAKE" else bits  # SHAKE128 and SHAKE256
            signature = index + n * (1 + height + layers * _chains(n, 4))
            sets[fold(parameters)] = _facts(f"{kind}-{parameters}", strength, 4 + 2 * n, signature)
    return sets


def _chains(n: int, width: int) -> int:
    """One for each digit of an n-byte hash, and of its checksum."""
    digits = 8 * n // width
    return digits + math.ceil((digits * ((1 << width) - 1)).bit_length() / width)


def _facts(name: str, preimage_bits: int, public_key: int, signature: int) -> Algorithm:
    return Algorithm(
        name=name,
        family=name.partition("-")[0],
        category={128: 1, 192: 3}.get(preimage_bits, 5),
        public_key_bytes=public_key,
        signature_bytes=signature,
        signs_handshakes=False,
    )
