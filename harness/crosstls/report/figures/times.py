"""Times in milliseconds: of a few chains side by side, and of the parts of one handshake."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from crosstls.report import axes, flights, stand_ins, standings, style
from crosstls.report.figures import marks
from crosstls.report.figures.sheet import Sheet, text_width
from crosstls.report.rows import Row
from crosstls.report.wording import significant

_MOST_PANELS = 6
_MOST_LINES = 30
_ENDS = {"handshake": "handshake time", "first-byte": "time to the first byte"}


def _what(rows: Sequence[Row]) -> str:
    if axes.UNTIL.varies(rows):
        return "time"
    return _ENDS.get(rows[0].cell.until, "time to the last byte")


def medians(rows: Sequence[Row]) -> Sheet:
    """A panel for each setting, or one for all settings of a single chain."""
    sheet = Sheet.about("times", f"Median {_what(rows)}", rows)
    subjects, conditions = axes.subjects(rows), axes.conditions(rows)
    names = standings.labels(subjects.split(rows))
    if len(names) > 1:
        panels = {
            title: {
                sheet.brief(names[subjects.label(row)]): row
                for row in sorted(own, key=lambda row: row.samples.median_ms.value)
            }
            for title, own in conditions.split(rows).items()
        }
    else:
        panels = {sheet.brief(*names.values()): {conditions.label(row): row for row in rows}}
    titles = sheet.thin(list(panels), _MOST_PANELS, "settings")
    shown = [dict(sheet.thin(list(panels[each].items()), _MOST_LINES, "bars")) for each in titles]
    heights = [0.75 + 0.27 * len(each) for each in shown]
    grid = sheet.figure.subplots(len(shown), squeeze=False, height_ratios=list(map(len, shown)))
    for plot, title, own in zip(grid.flat, titles, shown, strict=True):
        plot.set_title(title)
        _bars(plot, own)
    grid[-1, 0].set_xlabel("Milliseconds; shorter is better")
    marks.explain(sheet)
    sheet.notes.append("A hatched bar is noisy." * any(row.stats.noise for row in rows))
    width = text_width([label for each in shown for label in each]) + 5.5
    return sheet.finish(max(8, width), sum(heights) + 0.2)


def _bars(plot: Axes, rows: Mapping[str, Row]) -> None:
    estimates = [row.samples.median_ms for row in rows.values()]
    places = range(len(rows))
    hatches = ["/////" if row.stats.noise else "" for row in rows.values()]
    values = [each.value for each in estimates]
    plot.barh(places, values, 0.7, color=style.colour(0), hatch=hatches, ec="white", linewidth=0)
    marks.label_bars(plot, list(rows), estimates, gap=5, size=8.5)


def handshake(row: Row) -> Sheet:
    """Where one cell's time and bytes go, and how steady it was."""
    median = significant(row.samples.median_ms.value)
    sheet = Sheet.about("handshake", f"The median {_what([row])} is {median} ms", [row])
    chain = standings.marked(sheet.brief(stand_ins.algorithm(row)), standings.of([row]))
    sheet.setting = f"{chain}, {sheet.setting}"
    time, size, each = sheet.figure.subplots(3, height_ratios=(1, 1, 2.6))
    _stack(time, "Where the time goes", _phases(row), "ms")
    _stack(size, "What the server sends", _kilobytes(row), "kB")
    times = row.samples.some_ms
    each.plot(range(1, len(times) + 1), times, linestyle="none", **marks.look(0))
    each.axhline(row.samples.median_ms.value, color=style.INK, linewidth=0.7, linestyle=(0, (4, 3)))
    some = "" if len(times) == row.stats.handshakes else f" ({len(times)} of them, evenly chosen)"
    each.set(xlabel=f"Handshakes in their order{some}", ylabel="ms", ylim=(0, 1.15 * max(times)))
    each.set_title("Each handshake, and the median")
    each.xaxis.set_major_locator(MaxNLocator(integer=True))
    each.grid(axis="y")
    sheet.notes.append("The parts end at the median of each milestone.")
    return sheet.finish(8, 4.9)


def _phases(row: Row) -> dict[str, float]:
    total, finished = row.samples.median_ms.value, row.recorded("handshake_us") / 1000
    connected = min(row.samples.connect_ms, total) if row.cell.transport == "tcp" else 0
    if row.cell.until == "handshake":
        return {"TCP connect": connected, "TLS handshake": total - connected}
    if not connected < finished < total:
        return {"TCP connect": connected, "TLS handshake and reply": total - connected}
    phases = {"TCP connect": connected, "TLS handshake": finished - connected}
    return phases | {"Request and reply": total - finished}


def _kilobytes(row: Row) -> dict[str, float]:
    total = row.samples.bytes_received
    flight = min(flights.server_flight(row) or 0, total)
    # Only the uncompressed size of the certificates is known.
    known = row.cell.compression == "none" and row.recorded("certificate_bytes") < flight
    chain, staple = (row.recorded(f"{part}_bytes") * known for part in ("certificate", "staple"))
    parts = {
        "Certificates": chain - staple,
        "OCSP staple": staple,
        "Rest of the handshake" if chain else "Handshake": flight - chain,
        "Tickets and reply" if flight else "All": total - flight,
    }
    return {name: size / 1000 for name, size in parts.items()}


def _stack(plot: Axes, title: str, parts: Mapping[str, float], unit: str) -> None:
    start = 0.0
    for index, (name, size) in enumerate(parts.items()):
        if size > 0:
            label = f"{name}: {significant(size)} {unit}"
            plot.barh(0, size, 0.8, left=start, color=style.colour(index), ec="white", label=label)
            start += size
    plot.set(xlim=(0, start or 1), ylim=(-0.5, 0.5), yticks=[])
    plot.set_title(title, pad=20)
    plot.spines["left"].set_visible(False)
    plot.legend(
        loc="lower left",
        bbox_to_anchor=(0, 0.95),
        ncols=4,
        borderaxespad=0,
        fontsize=8,
        handlelength=1,
        columnspacing=1,
    )
