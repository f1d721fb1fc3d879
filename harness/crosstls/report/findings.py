"""The sentences that open a report, and the cautions that go with them."""

from collections.abc import Iterator, Sequence

from crosstls.report import axes, flights, stand_ins
from crosstls.report.ranking import is_below
from crosstls.report.rows import Row
from crosstls.report.wording import evenly, listing, significant
from crosstls.stats import Estimate

_MOST_SETTINGS = 4
_MOST_LIMITS = 3
_MOST_NAMES = 4
_SHORTEST_RTT_MS = 1  # Below this, a round trip costs less than the computing around it.


def findings(rows: Sequence[Row]) -> list[str]:
    """Of measured rows."""
    return [*_speeds(rows), *_crossings(rows), *_large_hellos(rows)] if rows else []


def cautions(rows: Sequence[Row]) -> list[str]:
    found = list(stand_ins.notes(rows))
    subjects = axes.subjects(rows)
    if large := [subjects.label(row) for row in rows if flights.exceeds_stock_client(row)]:
        found.append(
            "A stock OpenSSL client refuses certificates of over 100 KiB in all, so it cannot "
            f"connect with {listing(list(dict.fromkeys(large)), _MOST_NAMES)}. The client that "
            "measured them has a higher limit."
        )
    return found


def _speeds(rows: Sequence[Row]) -> Iterator[str]:
    """Algorithms race only where all else is equal. One algorithm's variants race each other."""
    others = axes.without((*axes.CONDITION, *axes.SUBJECT), axes.ALGORITHM)
    races = {name: own for name, own in axes.split(rows, others).items() if len(own) > 1}
    names = axes.Grouping(rows, [axes.ALGORITHM])
    if not races:
        races = axes.split(rows, (*axes.CONDITION, axes.UNTIL))
        names = axes.subjects(rows, axes.UNTIL)
    for setting, own in evenly(list(races.items()), _MOST_SETTINGS):
        yield _opening(setting) + _race(own, names) + _doubt(own)
    if len(races) > _MOST_SETTINGS:
        yield f"Those are {_MOST_SETTINGS} of {len(races)} settings; the table has them all."


def _race(rows: Sequence[Row], names: axes.Grouping) -> str:
    # A median hides what loss costs, and says little of a server's capacity. With under six
    # samples it has no interval.
    by_median = all(
        row.stats.samples
        and row.samples.median_ms.margin is not None
        and row.cell.clients == 1
        and not row.cell.link.loss_percent
        for row in rows
    )

    def cost(row: Row) -> Estimate:
        return row.samples.median_ms if by_median else Estimate(1, 0).relative_to(row.rate)

    def figure(row: Row) -> str:
        if by_median:
            end = "" if row.cell.until == "handshake" else f" to the {row.cell.until}"
            return f"a median of {significant(cost(row).value)} ms{end.replace('-', ' ')}"
        return f"{significant(row.rate.value)} handshakes per second"

    best, *rest = sorted(rows, key=lambda row: cost(row).value)
    if not rest:
        return f"{names.label(best)} has {figure(best)}."
    if cost(best).margin is None:
        return f"The samples are too few to name a fastest. {names.label(best)} has {figure(best)}."
    tied = [names.label(row) for row in rest if not is_below(cost(best), cost(row))]
    slower = [row for row in rest if is_below(cost(best), cost(row))]
    if not slower:
        return (
            f"The differences are within noise: {names.label(best)} has {figure(best)}, and the "
            f"samples cannot tell {listing(tied, _MOST_NAMES)} from it."
        )
    text = f"{names.label(best)} is fastest, with {figure(best)}"
    if tied:
        text += f", but {listing(tied, _MOST_NAMES)} {_verb(tied, 'is', 'are')} within noise of it"
    worst = slower[-1]
    times = cost(worst).value / cost(best).value
    more = f"{significant(times)} times as long"
    if times < 2:
        more = f"{100 * (times - 1):.2g}% longer".replace("1e+02", "100")
    alone = all(is_below(cost(row), cost(worst)) for row in rest if row is not worst)
    place = "the slowest" if alone else "among the slowest"
    return f"{text}. {names.label(worst)} is {place}, and takes {more}."


def _doubt(rows: Sequence[Row]) -> str:
    noisy = sum(bool(row.stats.noise) for row in rows)
    if len(rows) == 1:
        return " The cell is noisy." * noisy
    return f" Of these {len(rows)} cells, {noisy} {'are' if noisy > 1 else 'is'} noisy." * bool(
        noisy
    )


def _crossings(rows: Sequence[Row]) -> Iterator[str]:
    subjects = axes.subjects(rows, axes.UNTIL)
    by_limit: dict[flights.Limit, dict[str, int]] = {}
    for row in rows:
        limit, size = flights.first_limit(row), flights.server_flight(row)
        if limit and size and _pays_for_round_trips(row):
            by_limit.setdefault(limit, {}).setdefault(subjects.label(row), size)
    for limit, sizes in evenly(list(by_limit.items()), _MOST_LIMITS):
        ordered = sorted(sizes, key=sizes.__getitem__)
        over = [f"{n} by {_bytes(sizes[n] - limit.size)}" for n in ordered if sizes[n] > limit.size]
        within = [name for name in ordered if sizes[name] <= limit.size]
        text = (
            f"{limit.name} lets the server send {limit.size:,} bytes before it must wait a round "
        )
        if over:
            count = f"{len(over)} of {len(sizes)} chains" if len(sizes) > 1 else "The chain"
            text += f"trip. {count} {_verb(over, 'crosses', 'cross')} it: "
            text += f"{listing(over, _MOST_NAMES)}."
        else:
            text += "trip. No chain crosses it."
        if within:
            spare = limit.size - sizes[within[-1]]
            text += f" The largest that fits is {within[-1]}, with {_bytes(spare)} to spare."
        yield text


def _large_hellos(rows: Sequence[Row]) -> Iterator[str]:
    late = (row for row in rows if flights.hello_excess(row) and _pays_for_round_trips(row))
    if groups := list(dict.fromkeys(row.cell.group for row in late)):
        yield (
            f"With {listing(groups, _MOST_NAMES)}, the ClientHello exceeds the client's own first "
            "window, which costs a round trip before the server can answer."
        )


def _pays_for_round_trips(row: Row) -> bool:
    return (row.rtt_ms or row.cell.link.rtt_ms) >= _SHORTEST_RTT_MS


def _bytes(count: int) -> str:
    return f"{count:,} byte{'' if count == 1 else 's'}"


def _opening(setting: str) -> str:
    return f"{setting}: " if setting else ""


def _verb(subjects: Sequence[str], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural
