"""Print the rankings, what they recommend, and what was not predicted."""

from collections import Counter
from collections.abc import Callable, Sequence

from rich.console import Console

from crosstls.plan.names.standing import MEANINGS, Standing
from crosstls.predict import wording
from crosstls.predict.advice import Advice
from crosstls.predict.candidate import Candidate
from crosstls.predict.forecast import Forecast
from crosstls.predict.memo.content import Memo
from crosstls.report import implementations, stand_ins
from crosstls.report.table import Column, Entry
from crosstls.report.terminal import print_columns, say
from crosstls.report.wording import listing, significant

_MOST_NAMES = 4


def print_advice(console: Console, advice: Advice, load: float | None, memo: Memo | None) -> None:
    say(console, f"Predicted: {advice.ranking.setting}", "bold")
    print_columns(console, _columns(advice, load))
    say(console, wording.verdict(advice), "bold")
    sentences = [*wording.cost(advice), *wording.cores(advice, load)]
    sentences += wording.remedy(advice, memo.remedies) if memo else ()
    for sentence in (*sentences, *wording.others(advice)):
        say(console, sentence)
    if any(" to " in wording.change_text(each) for each in advice.against_present.values()):
        pages = wording.band_text(advice.subject)
        say(console, f"A range under Change is no gain to rely on: it is for {pages}.", "dim")
    console.print()
    if memo and memo.remedies.outcomes:
        print_columns(console, memo.remedy_table)


def print_notes(console: Console, forecast: Forecast, shown: Sequence[Advice]) -> None:
    candidates = [each for advice in shown for each in advice.ranking.candidates]
    standings = {each.standing for each in candidates} - {Standing.STANDARD}
    meanings = [
        MEANINGS[each] if MEANINGS[each].startswith(each) else f"{each} ({MEANINGS[each]})"
        for each in Standing
        if each in standings
    ]
    if meanings:
        say(console, f"Standings: {'; '.join(meanings)}.", "dim")
    predicted = [forecast.row(each.cell) for each in forecast.predictions if each.timing]
    if code := implementations.summary(predicted):
        say(console, code, "dim")
    for note in stand_ins.notes([each.row for each in candidates]):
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
    done = counts.pop("predicted", 0)
    tally = [f"{done:,} cell{'s' * (done != 1)} predicted"]
    tally += [f"{count:,} {status}" for status, count in counts.items()]
    say(
        console,
        f"{', '.join(tally)}. These are not measurements; `crosstls run` makes those.",
        "bold",
    )


def _columns(advice: Advice, load: float | None) -> list[Column]:
    ranking = advice.ranking

    def column(title: str, text: Callable[[Candidate], str], numeric: bool = True) -> Column:
        return Column(title, [Entry(text(each)) for each in ranking.candidates], numeric)

    def change(each: Candidate) -> str:
        if each is ranking.present:
            return "present"
        if comparison := advice.against_present.get(each):
            return wording.change_text(comparison)
        return wording.signed((ranking.change(each) or 0) / 100)

    cores = column("Cores", lambda each: wording.cores_text(ranking.cores(each, load) or 0))
    return [
        column("Chain", lambda each: each.label, numeric=False),
        column("Standing", lambda each: each.standing, numeric=False),
        column("Median ms", lambda each: significant(each.median_ms)),
        column("p95 ms", lambda each: significant(each.p95_ms)),
        *([column("Change", change)] if ranking.present else []),
        *([cores] if load else []),
        column("Spare bytes", wording.spare_text),
    ]
