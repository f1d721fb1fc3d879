"""The paper's figures: Fig. 7, Fig. A.9 and A.11, and the spread that its text quotes."""

from collections.abc import Iterator, Sequence

from crosstls import stats
from crosstls.report import axes, implementations, style
from crosstls.report.baseline import Normalized, delay_sweeps
from crosstls.report.figures import marks
from crosstls.report.figures.bars import Bars
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row

_FEWEST_FOR_SPREAD = 5


def draw(rows: Sequence[Row], asked_baseline: str | None) -> Iterator[Sheet]:
    for index, sweep in enumerate(delay_sweeps(rows)):
        suffix = f"-{index + 1}" if index else ""
        yield normalized(f"normalized{suffix}", sweep, asked_baseline)
        if axes.SITE.varies(sweep):
            yield absolute(f"sites{suffix}", "Handshakes per second, by the client's site", sweep)
        else:
            yield absolute(f"absolute{suffix}", "Handshakes per second", sweep)
    yield from spread(rows)


def normalized(name: str, rows: Sequence[Row], asked: str | None) -> Sheet:
    sheet = Sheet.about(name, "", rows)
    bars = Bars(sheet, rows)
    ratios = Normalized(rows, asked)
    chosen = dict.fromkeys(map(ratios.baseline, rows))
    used = list(dict.fromkeys(sheet.brief(each.subject) for each in chosen))
    substitutes = [each for each in chosen if each.is_substitute]
    if len(used) == 1:
        sheet.title = f"TLS 1.3 handshake rate, relative to {used[0]}"
    else:
        family = "the baseline" if substitutes else "SPHINCS+-SHAKE-f"
        sheet.title = f"TLS 1.3 handshake rate, relative to {family} of the same category"
        sheet.notes.append(f"Baselines: {', '.join(used)}.")
    for subject in dict.fromkeys(each.subject for each in substitutes):
        missing = " or ".join(each.wanted for each in substitutes if each.subject == subject)
        sheet.warn(f"No complete results for {missing}, so {subject} is the baseline instead.")

    _explain_code(sheet, [divisor for row in rows if (divisor := ratios.divisor(row))])
    sheet.notes.append(
        "Each bar is divided by the baseline's of the same colour; higher is better."
    )
    _explain_delay(sheet, rows)
    if code := implementations.summary(rows):
        sheet.notes.append(code)
    return bars.draw(ratios.of, "Handshakes, relative to the baseline")


def absolute(name: str, title: str, rows: Sequence[Row]) -> Sheet:
    sheet = Sheet.about(name, title, rows)
    sheet.notes.append("The scale is logarithmic; higher is better.")
    _explain_delay(sheet, rows)
    return Bars(sheet, rows).draw(marks.RATE.of, "Handshakes per second", logarithmic=True)


def spread(rows: Sequence[Row]) -> Iterator[Sheet]:
    """The relative standard deviation of the post-quantum rates, at each delay."""
    sweep = [row for row in delay_sweeps(rows)[0] if row.category != 0]
    conditions = axes.conditions(sweep)
    # Delays compare only over one set of algorithms.
    complete = [
        own
        for own in axes.subjects(sweep).split(sweep).values()
        if len(own) == len(conditions.labels)
    ]
    if len(complete) < _FEWEST_FOR_SPREAD or not axes.DELAY.varies(sweep):
        return
    by_delay = conditions.split(row for own in complete for row in own)
    sheet = Sheet.about("spread", "How far the post-quantum algorithms differ", sweep)
    plot = sheet.figure.subplots()
    for index, own in enumerate(by_delay.values()):
        value = 100 * stats.relative_deviation([row.rate.value for row in own])
        low, high = (100 * end for end in stats.relative_deviation_range([r.rate for r in own]))
        plot.barh(index, value, 0.62, color=style.colour(0))
        plot.plot([low, high], [index, index], color=style.INK, linewidth=0.7)
        tip = (max(value, high), index)
        plot.annotate(f"{value:.0f}%", tip, (5, 0), textcoords="offset points", va="center")
    plot.set_yticks(range(len(by_delay)), list(by_delay))
    plot.invert_yaxis()
    plot.margins(x=0.1)
    plot.grid(axis="x")
    plot.set_xlabel("Relative standard deviation of the handshake rate (%)")
    sheet.notes.append(
        f"Standard deviation over mean, across {len(complete)} post-quantum chains. Whiskers show "
        "how far the uncertainty of their rates moves it."
    )
    yield sheet.finish(8, 0.8 + 0.36 * len(by_delay))


def _explain_code(sheet: Sheet, baselines: Sequence[Row]) -> None:
    """The figure looks like the paper's, and a faster baseline would lower every bar unnoticed."""
    sphincs = [row for row in baselines if row.family == "SPHINCS+"]
    if any("crosstls" in implementations.authors(row) for row in sphincs):
        sheet.warn(
            "The baseline is crosstls's own SPHINCS+. The paper and release 0.1.0 divide by "
            "liboqs's, so these ratios do not compare with theirs; those of the plan `paper` do."
        )


def _explain_delay(sheet: Sheet, rows: Sequence[Row]) -> None:
    if any(row.cell.link.delay_ms for row in rows):
        sheet.notes.append("A delay applies to each direction.")
