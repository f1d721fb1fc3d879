"""The stateful schemes, whose names carry their parameters: HSS-H10W4-H5W8, XMSS-SHA2_10_256.

The engine reads a name, and gives its sizes without making a key, which can take hours.
"""

import re
from functools import cache

from crosstls.base.errors import CrosstlsError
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

# The slash of H5/W4 and of SHA2_20/2_256, and the comma of H5/W4,H5/W4.
_SEPARATORS = re.compile(
    r"(?i)(?:(?<=h\d)|(?<=h\d\d))/(?=w\d)|(?<=w\d), ?(?=h\d+/?w)|(?<=_\d\d)/(?=\d+_)"
)


def key_type(spelling: str) -> str | None:
    """HSS, XMSS or XMSSMT, if the name starts like one. Its parameters may still be wrong."""
    answers = map(_ask, (spelling, re.split("[-_: ]", spelling.strip())[0]))
    return next((each.family for each in answers if isinstance(each, Algorithm)), None)


def stateful_set(spelling: str) -> Algorithm | None:
    """The parameter set that `spelling` names in full."""
    found = _ask(spelling)
    return found if isinstance(found, Algorithm) and found.name != found.family else None


def resolve(spelling: str) -> str:
    """The set that is meant by a name with a `key_type`."""
    if not isinstance(found := _ask(spelling), Algorithm):
        raise CrosstlsError(found)
    return DEFAULT_SETS.get(found.name, found.name)


def without_separators(text: str) -> str:
    """The provider's way to write parameters has signs that would part a list or a chain."""
    return _SEPARATORS.sub("_", text)


@cache
def _ask(spelling: str) -> Algorithm | str | None:
    """The engine's set or family of that name, or why it has none. Most runs never load it."""
    if not fold(spelling).startswith(("hss", "lms", "xmss")):
        return None
    from crosstls.engines.library import UnsupportedAlgorithm, named

    try:
        found = named(spelling)
    except UnsupportedAlgorithm as error:
        return str(error)
    return Algorithm(
        name=found.name.replace("/W", "W").translate(str.maketrans(":,/", "--_")),
        family=found.name.partition("-")[0],
        category=found.category,
        public_key_bytes=found.public_key_bytes,
        signature_bytes=found.signature_bytes,
        signs_handshakes=False,
    )
