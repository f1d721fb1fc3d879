"""Print the rankings, what they recommend, and what was not predicted."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.console import Console

from crosstls.predict.forecast import Forecast
from crosstls.predict.ranking import Candidate, Ranking
from crosstls.predict.scope import TOLERANCE
from crosstls.report import implementations, stand_ins
from crosstls.report.table import Column, Entry
from crosstls.report.terminal import print_columns, say
from crosstls.report.wording import listing, significant

_MOST_ROWS, _MOST_NAMES = 200, 4


def print_forecast(console: Console, forecast: Forecast, rankings: Sequence[Ranking]) -> None:
    if sum(len(ranking.candidates) for ranking in rankings) > _MOST_ROWS:
        say(console, "The rankings are too long for a terminal: see the files below.")
    else:
        for ranking in rankings:
            say(console, f"Predicted: {ranking.setting}", "bold")
            print_columns(console, _columns(ranking))
            if advice := recommendation(ranking):
                say(console, advice)
                console.print()
    predicted = [forecast.row(each.cell) for each in forecast.predictions if each.timing]
    if code := implementations.summary(predicted):
        say(console, code, "dim")
    for note in stand_ins.notes([each.row for ranking in rankings for each in ranking.candidates]):
        say(console, note, "yellow")
    problems: dict[tuple[str, str], dict[str, None]] = {}
    for each in forecast.predictions:
        if not each.timing:
            name = stand_ins.algorithm(forecast.row(each.cell))
            problems.setdefault((each.status, each.reason), {})[name] = None
    for (status, reason), names in problems.items():
        look = "red" if status == "failed" else "yellow"
        say(console, f"{status}: {listing(list(names), _MOST_NAMES)}: {reason}", look)
    counts = Counter(each.status for each in forecast.predictions)
    tally = [f"{counts.pop('predicted', 0):,} cells predicted"]
    tally += [f"{count:,} {status}" for status, count in counts.items()]
    say(
        console,
        f"{', '.join(tally)}. These are not measurements; `crosstls run` makes those.",
        "bold",
    )


def recommendation(ranking: Ranking) -> str | None:
    """The fastest post-quantum candidate. Only what exists is recommended, if anything does."""
    rivals = [each for each in ranking.candidates if each.row.category != 0]
    real = [
        each
        for each in rivals
        if stand_ins.plugin(each.row) != "made-up" and not stand_ins.is_imitation(each.row)
    ]
    if not rivals or len(ranking.candidates) < 2:
        return None
    best, *others = real or rivals
    kind = "post-quantum choice" if best.row.category else "candidate that is not classical"
    kind += ", of those that are neither made up nor imitated," * (best is not rivals[0])
    text = f"The fastest {kind} is predicted to be {best.label}"
    if ranking.present is best:
        text += ", the present one"
    elif ranking.present:
        gap = best.median_ms - ranking.present.median_ms
        text += f": {gap:+,.1f} ms ({ranking.change(best):+.1f}%) against the present one"
    if close := [
        each.label for each in others if each.median_ms <= best.median_ms * (1 + TOLERANCE)
    ]:
        text += f". Within {TOLERANCE:.0%} of it, too close to call: {listing(close, _MOST_NAMES)}"
    return f"{text}."


def _columns(ranking: Ranking) -> list[Column]:
    def column(title: str, text: Callable[[Candidate], str], numeric: bool = True) -> Column:
        return Column(title, [Entry(text(each)) for each in ranking.candidates], numeric)

    def change(each: Candidate) -> str:
        return "present" if each is ranking.present else f"{ranking.change(each):+.1f}%"

    def link_column(link: str, statistic: str) -> Column:
        times = (getattr(c.by_link[link].timing, f"{statistic}_ms") for c in ranking.candidates)
        return Column(f"{link} {statistic}".strip(), [Entry(significant(ms)) for ms in times])

    columns = [
        column("Algorithm", lambda each: each.label, numeric=False),
        column("Predicted ms", lambda each: significant(each.median_ms)),
        *([column("Change", change)] if ranking.present else []),
    ]
    links = ranking.candidates[0].by_link
    for name, prediction in links.items():
        columns += [link_column(name, "median")] if len(links) > 1 else []
        columns += [link_column(name, "p95")] if prediction.cell.link.loss_percent else []
    spare = column("Spare bytes", lambda c: "" if c.spare_bytes is None else f"{c.spare_bytes:,}")
    return [*columns, spare]
