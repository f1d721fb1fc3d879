"""The manual's pages, and the code blocks in them."""

import re
from dataclasses import dataclass

from crosstls.system.toolchain import locate

ROOT = locate().source
_FOLDERS = (
    "certs docker embedded engines hardware harness liboqs-patches netem openssl-patches provider "
    "research"
)
_TOP = ("README.md", "CONTRIBUTING.md", "SECURITY.md", "docs/*.md")
# The manual goes by its file names, and a folder's README by its path.
PAGES = {path.name: path for pattern in _TOP for path in sorted(ROOT.glob(pattern))} | {
    str(path.relative_to(ROOT)): path
    for folder in _FOLDERS.split()
    for path in sorted((ROOT / folder).rglob("README.md"))
}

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
