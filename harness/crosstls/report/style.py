"""The look that all figures share, and the one way to save them."""

import io
import logging
import os
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from crosstls.base.files import write_file

FORMATS = ("png", "svg", "pdf")
INK = "#1f2933"
MUTED = "#616e7c"
RULE = "#dde2e8"
WASH = "#f2f5f8"

# Okabe and Ito's colours stay distinct under the common kinds of colour blindness.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#3d3d3d", "#b8ab00")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")  # Seven against eight colours: 56 distinct pairs.

_SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # A "$" in a user's label is a dollar sign.
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.titlesize": 13,
    "figure.titleweight": "bold",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
    "hatch.linewidth": 0.6,
    "savefig.dpi": 130,
    "svg.hashsalt": "crosstls",  # With the undated metadata below: same samples, same bytes.
    "pdf.fonttype": 42,
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save figures inside this block; the user's matplotlibrc has no say."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_SETTINGS | {"font.family": ["DejaVu Sans", *_east_asian_font()]})
        yield


@cache
def _east_asian_font() -> list[str]:
    """It has Chinese and Korean too, and serves bold text as it is."""
    try:
        from noto_cjk_sans_jp_regular import FONT_PATH
    except ModuleNotFoundError:
        return []
    fontManager.addfont(FONT_PATH)
    regular = fontManager.ttflist[-1]
    fontManager.ttflist.append(replace(regular, weight=700))
    return [regular.name]


@cache
def _ask_for_font() -> None:
    """Once, in place of matplotlib's warning for each character."""
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    logging.getLogger(__name__).warning(
        "crosstls: the figures lack a font for Chinese, Japanese and Korean. "
        "Install the extra `crosstls[cjk]`, and make the report again"
    )


def colour(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def colours(count: int) -> list[str]:
    """A distinct colour per series: the palette while it lasts, then steps of lightness."""
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    return [to_hex(mpl.colormaps["viridis"](index / (count - 1))) for index in range(count)]


def log_ticks(axis: Axis, crowded: bool = False) -> None:
    """Label a logarithmic axis with plain numbers. Call it once the limits are final."""
    low, high = sorted(axis.get_view_interval())
    if high / low < 8:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    else:
        roomy = high / low < (60 if crowded else 500)
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if roomy else (1,), numticks=12))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def wide_characters(text: str) -> int:
    """How many are Chinese, Japanese or Korean, each as wide as two others."""
    return sum(unicodedata.east_asian_width(each) in "WF" for each in text)


def render(figure: Figure, file_format: str) -> bytes:
    buffer = io.BytesIO()
    settings: dict[Any, Any] = {"figure.constrained_layout.use": False}
    if any(wide_characters(text.get_text()) for text in figure.findobj(Text)):
        # That font's outlines are PostScript's, which a TrueType font in a PDF cannot hold.
        settings["pdf.fonttype"] = 3
        if not _east_asian_font():
            _ask_for_font()
    with mpl.rc_context(settings):
        # savefig would draw twice for a figure that has any layout engine. Once laid out, it
        # needs none, in this format or a later one.
        if engine := figure.get_layout_engine():
            figure.set_dpi(mpl.rcParams["savefig.dpi"])
            engine.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(buffer, format=file_format, metadata=_UNDATED.get(file_format))
    return buffer.getvalue()


def save(figure: Figure, folder: Path, name: str) -> dict[str, bytes]:
    """Write the figure in every format, and return the files' contents by format."""
    formats = list(FORMATS)
    if os.environ.get("CROSSTLS_NO_PDF"):  # Cutting fonts down for it takes half of the time.
        formats.remove("pdf")
    files = {each: render(figure, each) for each in formats}
    for file_format, content in files.items():
        write_file(folder / f"{name}.{file_format}", content)
    figure.clear()  # Its artists refer to each other, and would wait for the collector.
    return files
