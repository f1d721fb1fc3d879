"""The one-page memo, as Markdown with its figure, and as a page that needs no other file."""

import base64
import re
import shlex

from jinja2 import Environment, PackageLoader, StrictUndefined

from crosstls.predict.memo import figure
from crosstls.predict.memo.content import Memo
from crosstls.report import style
from crosstls.report.wording import one_line

MARKDOWN_FILE, FIGURE_FILE, PAGE_FILE = "memo.md", "memo.png", "report.html"


def render(memo: Memo) -> dict[str, bytes]:
    """The content of each file, by its name."""
    with style.styled():
        drawing = figure.draw(memo)
        png, svg = style.render(drawing, "png"), style.render(drawing, "svg")
    command = one_line(shlex.join(memo.command))
    return {
        MARKDOWN_FILE: _fill("memo.md.j2", memo, command=command, figure=FIGURE_FILE),
        FIGURE_FILE: png,
        PAGE_FILE: _fill("memo.html.j2", memo, command=command, svg=base64.b64encode(svg).decode()),
    }


def _fill(template: str, memo: Memo, **values: str) -> bytes:
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape="html" in template,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["text"] = _as_markdown
    return environment.get_template(template).render(memo=memo, **values).encode(errors="replace")


def _as_markdown(text: str) -> str:
    """An underscore within a word, as in OV_Is, is no markup."""
    return re.sub(r"[\\`*\[\]<>|&~#$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
