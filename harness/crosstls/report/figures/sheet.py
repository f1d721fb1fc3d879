"""What surrounds every plot: a title, the setting, a legend, and notes."""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

from crosstls.report import axes, stand_ins, standings, style
from crosstls.report.rows import Row
from crosstls.report.wording import evenly

Item = TypeVar("Item")

_ONE_CA = re.compile(r"^([^/]+)/(?:\1/)+(?=[^/]*$)")
_ARROW_NOTE = "A → B is a chain whose CAs use A, and whose leaf uses B."
# Lengths are in inches.
_MARGIN = 0.12
_TITLE_HEIGHT = 0.4
_TITLE_SCALE = 1.65
_LINE_HEIGHT = 0.165
_LEGEND_LINE_HEIGHT = 0.2
_LEGEND_KEY_WIDTH = 0.6
CHARACTER_WIDTH = 0.068


@dataclass
class Sheet:
    """A figure in the making. `name` is the stem of its files."""

    name: str
    title: str
    setting: str
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """The notes that the terminal and the top of the page repeat."""
    figure: Figure = field(default_factory=Figure)
    preface: Sequence[str] = ()
    """The notes that come before all others: what in the rows is not the real thing."""
    svg: bytes = b""
    """Once it is saved."""

    @classmethod
    def about(cls, name: str, title: str, rows: Sequence[Row], estimates: bool = True) -> "Sheet":
        """With the setting that the rows share, and what a reader must know of them."""
        sheet = cls(name, title, axes.setting(rows), preface=list(stand_ins.notes(rows)))
        if estimates and (noisy := sum(bool(row.stats.noise) for row in rows)):
            sheet.notes.append(f"Noisy cells: {noisy} of {len(rows)}; results.csv says why.")
        return sheet

    def warn(self, text: str) -> None:
        self.notes.append(text)
        self.warnings.append(text)

    def brief(self, label: str) -> str:
        """A label that names a chain's one CA algorithm only once."""
        short = _ONE_CA.sub(r"\1 → ", label)
        if short != label and _ARROW_NOTE not in self.notes:
            self.notes.append(_ARROW_NOTE)
        return short

    def thin(self, items: Sequence[Item], most: int, what: str) -> list[Item]:
        """At most `most` evenly spaced items, with a note if some had to go."""
        note = f"Shows {most} of {len(items)} {what}; results.csv has them all."
        if len(items) > most and note not in self.notes:
            self.notes.append(note)
        return evenly(items, most)

    def finish(self, width: float, height: float, legend: Sequence[Artist] = ()) -> "Sheet":
        """Give the plots `width` by `height` inches, and put the text around them."""
        width = max(width, _TITLE_SCALE * text_width([self.title]) + 2 * _MARGIN)
        labels = [str(key.get_label()) for key in legend]
        texts = [self.setting, *labels, *(each.get_text() for each in self.figure.findobj(Text))]
        self.notes[:0] = [*self.preface, *standings.notes_on_marks(" ".join(texts))]
        key_width = _LEGEND_KEY_WIDTH + text_width(labels)
        legend_lines = math.ceil(len(legend) / max(1, int(width / key_width)))
        setting, notes = _wrap(self.setting, width), _wrap(" ".join(self.notes), width)
        legend_top = _TITLE_HEIGHT + _LINE_HEIGHT * len(setting) + 0.04
        header = legend_top + _LEGEND_LINE_HEIGHT * legend_lines
        footer = _LINE_HEIGHT * len(notes) + _MARGIN
        total = header + height + footer
        left = _MARGIN / width

        figure = self.figure
        figure.set_size_inches(width, total)
        figure.set_layout_engine(
            ConstrainedLayoutEngine(rect=(0, footer / total, 1, height / total))
        )
        figure.text(left, 1 - _MARGIN / total, self.title, va="top", size=13, weight="bold")
        for lines, top in ((setting, total - _TITLE_HEIGHT), (notes, footer)):
            figure.text(left, top / total, "\n".join(lines), va="top", color=style.MUTED, size=8.5)
        if legend:
            figure.legend(
                legend,
                labels,
                loc="upper left",
                bbox_to_anchor=(left, 1 - legend_top / total),
                ncols=math.ceil(len(legend) / legend_lines),
                borderaxespad=0,
                borderpad=0.2,
                handlelength=1.6,
                columnspacing=1.6,
            )
        return self

    def save(self, folder: Path) -> "Sheet":
        self.svg = style.save(self.figure, folder, self.name)["svg"]
        return self


def text_width(labels: Sequence[str]) -> float:
    return CHARACTER_WIDTH * max(map(_columns, labels), default=0)


def _columns(text: str) -> int:
    return len(text) + style.wide_characters(text)


def _wrap(text: str, width: float) -> list[str]:
    spare = min(style.wide_characters(text), int(width / CHARACTER_WIDTH / 2))
    return textwrap.wrap(text, int((width - 2 * _MARGIN) / (0.94 * CHARACTER_WIDTH)) - spare)
