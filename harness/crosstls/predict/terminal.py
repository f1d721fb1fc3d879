"""Print the rankings, what they recommend, and what was not predicted."""

from collections import Counter
from collections.abc import Sequence

from crosstls.plan.names.standing import MEANINGS, Standing
from crosstls.predict import wording
from crosstls.predict.advice import Advice
from crosstls.predict.candidate import Candidate
from crosstls.predict.forecast import Forecast
from crosstls.predict.memo.content import Memo
from crosstls.report import implementations, stand_ins
from crosstls.report.table import Column
from crosstls.report.terminal import print_columns, say
from crosstls.report.wording import listing, significant

_MOST_NAMES = 4


def print_advice(advice: Advice, load: float | None, memo: Memo | None) -> None:
    say(f"Predicted: {advice.ranking.setting}", "bold")
    print_columns(_columns(advice, load))
    say(wording.verdict(advice), "bold")
    sentences = [*wording.cost(advice), *wording.cores(advice, load)]
    sentences += wording.remedy(advice, memo.remedies) if memo else ()
    for sentence in (*sentences, *wording.others(advice)):
        say(sentence)
    if any(" to " in wording.change_text(each) for each in advice.against_present.values()):
        pages = wording.band_text(advice.subject)
        say(f"A range under Change is no gain to rely on: it is for {pages}.", "dim")
    say()
    if memo and memo.remedies.outcomes:
        print_columns(memo.remedy_table)


def print_notes(forecast: Forecast, shown: Sequence[Advice]) -> None:
    candidates = [each for advice in shown for each in advice.ranking.candidates]
    standings = {each.standing for each in candidates} - {Standing.STANDARD}
    meanings = [
        MEANINGS[each] if MEANINGS[each].startswith(each) else f"{each} ({MEANINGS[each]})"
        for each in Standing
        if each in standings
    ]
    if meanings:
        say(f"Standings: {'; '.join(meanings)}.", "dim")
    predicted = [forecast.row(each.cell) for each in forecast.predictions if each.timing]
    if code := implementations.summary(predicted):
        say(code, "dim")
    for note in stand_ins.notes([each.row for each in candidates]):
        say(note, "yellow")
    problems: dict[tuple[str, str], dict[str, None]] = {}
    for each in forecast.predictions:
        if not each.timing:
            name = stand_ins.algorithm(forecast.row(each.cell))
            problems.setdefault((each.status, each.reason), {})[name] = None
    for (status, reason), names in problems.items():
        look = "red" if status == "failed" else "yellow"
        say(f"{status}: {listing(list(names), _MOST_NAMES)}: {reason}", look)
    counts = Counter(each.status for each in forecast.predictions)
    done = counts.pop("predicted", 0)
    tally = [f"{done:,} cell{'s' * (done != 1)} predicted"]
    tally += [f"{count:,} {status}" for status, count in counts.items()]
    say(f"{', '.join(tally)}. These are not measurements; `crosstls run` makes those.", "bold")


def _columns(advice: Advice, load: float | None) -> list[Column]:
    ranking, rows = advice.ranking, advice.ranking.candidates

    def change(each: Candidate) -> str:
        if each is ranking.present:
            return "present"
        if comparison := advice.against_present.get(each):
            return wording.change_text(comparison)
        return wording.signed((ranking.change(each) or 0) / 100)

    cores = [wording.cores_text(ranking.cores(each, load) or 0) for each in rows]
    return [
        Column("Chain", [each.label for each in rows], numeric=False),
        Column("Standing", [each.standing for each in rows], numeric=False),
        Column("Median ms", [significant(each.median_ms) for each in rows]),
        Column("p95 ms", [significant(each.p95_ms) for each in rows]),
        *([Column("Change", [change(each) for each in rows])] if ranking.present else []),
        *([Column("Cores", cores)] if load else []),
        Column("Spare bytes", [wording.spare_text(each) for each in rows]),
    ]
