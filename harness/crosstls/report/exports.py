"""The table as Markdown, LaTeX and JSON. A user's text stays text in each."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from crosstls.report.records import Record
from crosstls.report.summary import Summary
from crosstls.report.table import Column
from crosstls.report.wording import one_line

JSON_FORMAT = 1

# The last three would make a bare address a link, or a line a numbered list.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$#@!{}]|^[-+=]|:(?=\S)|(?<=www)\.|(?<=\d)[.)](?= )", re.I)
_LATEX = str.maketrans(
    {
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
    }
)
_LONE_HYPHEN = re.compile(r"(?<!\{-\})\{-\}(?!\{-\})")


def to_json(summary: Summary, records: Sequence[Record]) -> bytes:
    content = {
        "format": JSON_FORMAT,
        "name": summary.title,
        "findings": summary.findings,
        "notes": summary.notes,
        "cells": records,
    }
    return (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")


def to_markdown(summary: Summary) -> bytes:
    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", one_line(text).strip())

    blocks = [f"# {escape(summary.title)}"]
    blocks.append("\n".join(f"- {escape(finding)}" for finding in summary.findings))
    if columns := _exported(summary):
        heading, *body = (f"| {' | '.join(line)} |" for line in _lines(columns, escape))
        rule = "|" + "".join("--:|" if column.numeric else "---|" for column in columns)
        blocks.append("\n".join([heading, rule, *body]))
    blocks += map(escape, _remarks(summary))
    return ("\n\n".join(filter(None, blocks)) + "\n").encode(errors="replace")


def to_latex(summary: Summary) -> bytes:
    """A `tabular` and its notes, for `\\input`. It needs no package."""

    def escape(text: str) -> str:
        return _LONE_HYPHEN.sub("-", one_line(text).translate(_LATEX))

    lines = []
    if columns := _exported(summary):
        heading, *body = (" & ".join(line) + r" \\" for line in _lines(columns, escape))
        layout = "".join("r" if column.numeric else "l" for column in columns)
        lines += [rf"\begin{{tabular}}{{{layout}}}", r"\hline", heading, r"\hline", *body]
        lines += [r"\hline", r"\end{tabular}", ""]
    lines += [r"{\footnotesize", *map(escape, _remarks(summary)), r"\par}"]
    return ("\n".join(lines) + "\n").encode(errors="replace")


def _exported(summary: Summary) -> list[Column]:
    return [column for column in summary.columns if column.essential or column.exported]


def _lines(columns: Sequence[Column], escape: Callable[[str], str]) -> Iterator[list[str]]:
    yield [escape(column.title) for column in columns]
    for entries in zip(*(column.entries for column in columns), strict=True):
        yield [escape(entry.text) for entry in entries]


def _remarks(summary: Summary) -> Iterator[str]:
    if summary.setting:
        yield f"Setting: {summary.setting}."
    if summary.columns:
        yield (
            "± is the 95% interval of the rate. Normalized is the rate over the baseline's. The "
            "key and the signature are the leaf's."
        )
    yield from summary.notes
    yield f"{summary.tally}."
    for problem in summary.problems:
        cells = "; ".join(problem.cells)
        yield f"{problem.status.capitalize()}: {cells}: {problem.reason.rstrip('.')}."
