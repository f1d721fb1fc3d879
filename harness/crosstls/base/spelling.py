"""Names as people spell them: folded, matched by a glob, or corrected."""

import difflib
import fnmatch
import re
from collections.abc import Collection, Iterable

# A character class such as [1-3] keeps its hyphen.
_OUTSIDE_CLASSES = re.compile(r"(\[[^]]*\])|([^[]+)")


def fold(name: str) -> str:
    """Drop what people spell differently: case, spaces and punctuation."""
    return re.sub(r"[\s_+.\-\u2010-\u2015]", "", name).casefold()


def is_pattern(spelling: str) -> bool:
    return any(character in spelling for character in "*?[")


def glob_matches(name: str, glob: str) -> bool:
    pattern = _OUTSIDE_CLASSES.sub(lambda part: (part[1] or "").casefold() or fold(part[2]), glob)
    return fnmatch.fnmatchcase(fold(name), pattern)


def split_commas(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;]", text) if part.strip()]


def suggest(spelling: str, names: Iterable[str]) -> str | None:
    """Ask whether one of the nearest names was meant, if any is near."""
    by_fold = {fold(name): name for name in names}
    typed = fold(spelling)[:100]
    nearest = difflib.get_close_matches(typed, by_fold, n=3, cutoff=0.65)
    nearest = nearest or [each for each in by_fold if typed and typed in each][:3]
    return f"did you mean {' or '.join(by_fold[each] for each in nearest)}?" if nearest else None


def choices(spelling: str, names: Collection[str]) -> str:
    return suggest(spelling, names) or f"choose from {', '.join(names)}"
