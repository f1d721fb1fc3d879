"""The table as Markdown and JSON. A user's text stays text in each."""

import json
import re
from collections.abc import Iterator, Sequence

from crosstls.report.records import Record
from crosstls.report.summary import Summary
from crosstls.report.table import MARKDOWN, Column
from crosstls.report.wording import one_line

JSON_FORMAT = 1

_MEANINGS = {
    "margin": "± is the 95% interval of the rate.",
    "normalized": "Normalized is the rate over the baseline's.",
    "public_key_bytes": "The key and the signature are the leaf's.",
    "signature_bytes": "The key and the signature are the leaf's.",
}

# The last three would make a bare address a link, or a line a numbered list.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@!{}]|^[-+=]|:(?=\S)|(?<=www)\.|(?<=\d)[.)](?= )", re.I)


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
        return _MARKUP.sub(r"\\\g<0>", one_line(text).strip())

    blocks = [f"# {escape(summary.title)}"]
    blocks.append("\n".join(f"- {escape(finding)}" for finding in summary.findings))
    if columns := summary.columns_for(MARKDOWN):
        lines = zip(*([column.title, *column.texts] for column in columns), strict=True)
        heading, *body = (f"| {' | '.join(map(escape, line))} |" for line in lines)
        rule = "|" + "".join("--:|" if column.numeric else "---|" for column in columns)
        blocks.append("\n".join([heading, rule, *body]))
    blocks += map(escape, remarks(summary, columns))
    return ("\n\n".join(filter(None, blocks)) + "\n").encode(errors="replace")


def remarks(summary: Summary, columns: Sequence[Column]) -> Iterator[str]:
    if summary.setting:
        yield f"Setting: {summary.setting}."
    meanings = dict.fromkeys(_MEANINGS[each.key] for each in columns if each.key in _MEANINGS)
    if meanings:
        yield " ".join(meanings)
    if any(each.key == "standing" for each in columns):
        yield from summary.standings
    yield from summary.notes
    yield f"{summary.tally}."
    for problem in summary.problems:
        cells = "; ".join(problem.cells)
        yield f"{problem.status.capitalize()}: {cells}: {problem.reason.rstrip('.')}."
