"""From what people type to the names of algorithms and groups."""

import difflib
import fnmatch
import re
from collections.abc import Iterable, Sequence

from crosstls.errors import CrosstlsError
from crosstls.names.known import canonical_name, fold, known_algorithms

_GROUP_NICKNAMES = {
    "p256": "secp256r1",
    "prime256v1": "secp256r1",
    "p384": "secp384r1",
    "p521": "secp521r1",
}
# A character class such as [1-3] keeps its hyphen.
_OUTSIDE_CLASSES = re.compile(r"(\[[^]]*\])|([^[]+)")


def is_pattern(spelling: str) -> bool:
    return any(character in spelling for character in "*?[")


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
        hint = suggest(spelling, offered) or f"choose from {', '.join(offered)}"
        raise CrosstlsError(f"unknown group {spelling!r}; {hint}")
    return name


def suggest(spelling: str, names: Iterable[str]) -> str | None:
    """Ask whether one of the nearest names was meant, if any is near."""
    by_fold = {fold(name): name for name in names}
    typed = fold(spelling)[:100]
    nearest = difflib.get_close_matches(typed, by_fold, n=3, cutoff=0.65)
    nearest = nearest or [each for each in by_fold if typed and typed in each][:3]
    return f"did you mean {' or '.join(by_fold[each] for each in nearest)}?" if nearest else None


def _matches(glob: str, offered: Sequence[str]) -> list[str]:
    pattern = _OUTSIDE_CLASSES.sub(lambda part: (part[1] or "").casefold() or fold(part[2]), glob)
    known = known_algorithms()
    labels = {name: known[name].paper_label or name if name in known else name for name in offered}
    names = [name for name in offered if fnmatch.fnmatchcase(fold(name), pattern)]
    names = names or [name for name in offered if fnmatch.fnmatchcase(fold(labels[name]), pattern)]
    if not names:
        raise CrosstlsError(f"no algorithm here matches {glob!r}; see `crosstls algorithms`")
    return names
