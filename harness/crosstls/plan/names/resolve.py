"""From what people type to the names of algorithms and groups."""

from collections.abc import Sequence

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import choices, fold, glob_matches, is_pattern, suggest
from crosstls.plan.names.known import canonical_name, known_algorithms

_GROUP_NICKNAMES = {
    "p256": "secp256r1",
    "prime256v1": "secp256r1",
    "p384": "secp384r1",
    "p521": "secp521r1",
}


def resolve_algorithms(spelling: str, offered: Sequence[str]) -> list[str]:
    """The offered algorithms that a glob matches, or the one that a name means.

    A known algorithm resolves even if it is not offered, so that it can be skipped with a reason.
    """
    if is_pattern(spelling):
        return _matches(spelling, offered)
    name = canonical_name(spelling) or {fold(each): each for each in offered}.get(fold(spelling))
    if name is None:
        hint = suggest(spelling, [*offered, *known_algorithms()]) or "see `crosstls algorithms`"
        raise CrosstlsError(f"unknown algorithm {spelling!r}; {hint}")
    return [name]


def resolve_group(spelling: str, offered: Sequence[str]) -> str:
    folded = fold(spelling)
    name = {fold(each): each for each in offered}.get(_GROUP_NICKNAMES.get(folded, folded))
    if name is None:
        raise CrosstlsError(f"unknown group {spelling!r}; {choices(spelling, offered)}")
    return name


def _matches(glob: str, offered: Sequence[str]) -> list[str]:
    known = known_algorithms()
    labels = {name: known[name].paper_label or name if name in known else name for name in offered}
    names = [name for name in offered if glob_matches(name, glob)]
    names = names or [name for name in offered if glob_matches(labels[name], glob)]
    if not names:
        raise CrosstlsError(f"no algorithm here matches {glob!r}; see `crosstls algorithms`")
    return names
