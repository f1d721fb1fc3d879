"""The manual's pages, and the code blocks in them."""

import re
from dataclasses import dataclass

from crosstls.system.toolchain import locate

ROOT = locate().source
PAGES = {path.name: path for path in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])}

_HEADING_OR_BLOCK = re.compile(
    r"^#+ (?P<heading>[^\n]+)"
    r"|^(?:<!-- (?P<mark>[a-z ]+): (?P<value>[^\n]+?) -->\n+)?"
    r"```(?P<language>\w*)\n(?P<text>.*?)^```",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    """`mark` and `value` come from a comment `<!-- MARK: VALUE -->` above the block."""

    heading: str
    language: str
    text: str
    mark: str | None
    value: str | None


def blocks(page):
    heading = ""
    for match in _HEADING_OR_BLOCK.finditer(PAGES[page].read_text()):
        if match["heading"]:
            heading = match["heading"]
        else:
            yield Block(heading, *match.group("language", "text", "mark", "value"))


def anchors(path):
    headings = filter(None, (m["heading"] for m in _HEADING_OR_BLOCK.finditer(path.read_text())))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page].read_text(), flags=re.DOTALL)
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose) if ":" not in link]
