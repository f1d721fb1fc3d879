"""The table as LaTeX that needs no package, and fits a page of one column."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from crosstls.report.exports import remarks
from crosstls.report.summary import Summary
from crosstls.report.table import Column
from crosstls.report.wording import one_line

_DEFAULT = ("algorithm", "standing", "median_ms", "handshakes_per_s", "margin", "bytes_received")
# A tabular never breaks across pages, so a long table is several with the same widths.
_LINES_PER_TABULAR = 32
# In \small, the text of `article` is 37 em wide, and the gap between two columns 0.87.
_PAGE_EM, _GAP_EM, _LEAST_EM, _SHORT_EM = 37, 0.87, 4, 6.5
# Computer Modern's widths, rounded up. Digits and other small letters have half an em.
_WIDTHS_EM = {
    **dict.fromkeys(" ,.:;'-ijlfI[]", 0.34),
    **dict.fromkeys("()rst_", 0.4),
    **dict.fromkeys("bdhknpquvxyJSZ", 0.57),
    **dict.fromkeys("ABCDEFGHKLNOPQRTUVXYw+±=<>&", 0.78),
    **dict.fromkeys("%#m", 0.84),
    **dict.fromkeys("MW@→", 1.03),
}
_SPELT_OUT_EM = 5
_BREAK = "\0"
_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # After a row's \\, a bracket or a star would be read as its argument.
    **{character: f"{{{character}}}" for character in "[]*-`'"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "→": r"$\to$",
    "\u00d7": r"$\times$",
    "†": r"\dag{}",
    "µ": r"$\mu$",
    "λ": r"$\lambda$",
    "\u00a0": "~",
    _BREAK: r"\allowbreak{}",
}
_PLAIN = "ßæÆøØłŁœŒ®©°²³\u2013\u2014\u2018\u2019\u201c\u201d"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
_LONE_HYPHEN = re.compile(r"(?<!\{-\})\{-\}(?!\{-\})")


def to_latex(summary: Summary) -> bytes:
    """Tables and their notes, for `\\input`."""
    by_key = {column.key: column for column in summary.columns}
    columns = list(summary.chosen) or [by_key[key] for key in _DEFAULT if key in by_key]
    keys = {column.key for column in columns}
    lines = []
    notes = list(remarks(summary, columns))
    if columns:
        if "flag" in by_key and not keys & {"flag", "noise"}:
            columns[0] = _daggered(columns[0], by_key["flag"])
            notes.insert(0, "† marks a noisy cell.")
        settings = by_key.get("setting") if "setting" not in keys else None
        lines += [
            r"\par\medskip{\small\setlength{\tabcolsep}{4pt}",
            *_tabulars(columns, settings),
            r"\par}",
        ]
    lines += ["", r"{\footnotesize\raggedright\noindent", *map(_wrapping, notes), r"\par}"]
    return ("\n".join(lines).lstrip() + "\n").encode(errors="replace")


def _daggered(column: Column, flags: Column) -> Column:
    texts = [text + "†" * bool(flag) for text, flag in zip(column.texts, flags.texts, strict=True)]
    return Column(column.title, texts, column.numeric)


def _tabulars(columns: Sequence[Column], settings: Column | None) -> Iterator[str]:
    layout, widths = zip(*_layout(columns), strict=True)
    heights = [
        max(math.ceil(_em(each) / width) for each, width in zip(row, widths, strict=True))
        for row in zip(*(column.texts for column in columns), strict=True)
    ]
    for piece in _pieces(heights, settings):
        yield rf"\noindent\begin{{tabular}}{{@{{}}{''.join(layout)}@{{}}}}"
        yield from (r"\hline", " & ".join(map(_heading, columns)) + r" \\", r"\hline")
        for setting, own in groupby(piece, lambda row: row[0]):
            if setting:
                text = rf"\rule{{0pt}}{{2.6ex}}\raggedright\itshape {_wrapping(setting)}"
                yield rf"\multicolumn{{{len(columns)}}}{{@{{}}p{{\linewidth}}@{{}}}}{{{text}}} \\"
            for _, index in own:
                cells = (_cell(c, index, width) for c, width in zip(columns, widths, strict=True))
                yield " & ".join(cells) + r" \tabularnewline"
        yield from (r"\hline", r"\end{tabular}\par\medskip")


def _pieces(heights: Sequence[int], settings: Column | None) -> Iterator[list[tuple[str, int]]]:
    """Each row's setting and index. A setting heads its rows, which saves a column."""
    names = settings.texts if settings else [""] * len(heights)
    piece: list[tuple[str, int]] = []
    lines = 0
    for index in sorted(
        range(len(heights)), key=lambda index: settings.orders[index] if settings else 0
    ):
        if lines >= _LINES_PER_TABULAR:
            yield piece
            piece, lines = [], 0
        lines += heights[index] + (not piece or piece[-1][0] != names[index])
        piece.append((names[index], index))
    yield piece


def _em(text: str) -> float:
    return sum(_WIDTHS_EM.get(each, 0.52) if _is_known(each) else _SPELT_OUT_EM for each in text)


def _layout(columns: Sequence[Column]) -> Iterator[tuple[str, float]]:
    """Each column, and its width in `article`. Long texts share what the others leave, and wrap."""
    headings = [max(map(_em, column.title.split())) for column in columns]
    widths = [
        max(least, *map(_em, column.texts)) for column, least in zip(columns, headings, strict=True)
    ]
    long = {i for i, each in enumerate(columns) if not each.numeric and widths[i] > _SHORT_EM}
    long = long or {0}
    least = [
        min(width, max(_LEAST_EM, headings[index])) if index in long else width
        for index, width in enumerate(widths)
    ]
    spare = _PAGE_EM - sum(least) - _GAP_EM * (len(columns) - 1)
    left = rf"(\linewidth-{sum(least):.2f}em-{2 * len(columns) - 2}\tabcolsep)"
    wants = {index: widths[index] - least[index] + 1 for index in long}
    for index, own in enumerate(least):
        if index in long and spare > 0:
            percent = math.floor(100 * wants[index] / sum(wants.values()))
            column = rf"p{{\dimexpr{own:.2f}em+{left}*{percent}/100-1pt\relax}}"
            yield column, own + spare * percent / 100 - 0.1
        else:
            yield f"p{{{own:.2f}em}}", own


def _heading(column: Column) -> str:
    words = r"\strut\\".join(map(_escape, column.title.split()))
    stack = rf"\shortstack[{'lr'[column.numeric]}]{{{words}\strut}}"
    return r"\hfill " * column.numeric + stack


def _cell(column: Column, index: int, width: float) -> str:
    text = column.texts[index]
    if column.numeric:
        return rf"\hfill\mbox{{{_escape(text)}}}"
    return rf"\raggedright {_wrapping(text, width)}"


def _wrapping(text: str, width: float = _PAGE_EM) -> str:
    """Lets a line break between a chain's levels, and inside a word that is wider than `width`."""

    def breakable(word: re.Match[str]) -> str:
        if _em(word[0]) <= width + 0.01:
            return word[0]
        levels = re.findall(r"[^/]*/|[^/]+", word[0])
        return _BREAK.join(each if _em(each) <= width else _BREAK.join(each) for each in levels)

    return _translate(re.sub(r"[^ ]+", breakable, one_line(text)))


def _escape(text: str) -> str:
    return _translate(one_line(text))


def _translate(text: str) -> str:
    return _LONE_HYPHEN.sub("-", "".join(map(_character, unicodedata.normalize("NFC", text))))


def _is_known(each: str) -> bool:
    """To pdfLaTeX, in its default fonts."""
    parts = unicodedata.normalize("NFD", each)
    in_latin = ord(each) < 0x180 and parts[0].isascii() and set(parts[1:]) <= set(_ACCENTS)
    return in_latin or each in _PLAIN or each in _SPECIAL


def _character(each: str) -> str:
    if _is_known(each):
        return _SPECIAL.get(each, each)
    # pdfLaTeX would stop at it. XeLaTeX and LuaLaTeX have \Umathchar.
    return rf"\ifdefined\Umathchar {each}\else{{[}}U+{ord(each):04X}{{]}}\fi{{}}"
