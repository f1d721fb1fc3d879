"""The sentences that open a report, and the cautions that go with them."""

from collections.abc import Iterator, Sequence

from crosstls.report import axes, flights, stand_ins
from crosstls.report.bottleneck import WAITING, bottleneck
from crosstls.report.rows import Row, timed
from crosstls.report.wording import evenly, listing, significant
from crosstls.stats import Estimate

_MOST_SETTINGS = 4
_MOST_LIMITS = 3
_MOST_NAMES = 4
_MOST_NOISE = 0.10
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
        opening = f"{setting}: " if setting else ""
        yield opening + _race(own, names) + _tails(own, names) + _doubt(own)
    if len(races) > _MOST_SETTINGS:
        yield f"Those are {_MOST_SETTINGS} of {len(races)} settings; the table has them all."


def _race(rows: Sequence[Row], names: axes.Grouping) -> str:
    # A median says little of a server's capacity. With under six samples it has no interval.
    by_median = all(
        row.stats.samples
        and row.samples.median_ms.margin is not None
        and (row.cell.clients == 1 or _only_waits_for_losses(row))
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
    unsure = [row for row in rest if not cost(best).is_below(cost(row))]
    slower = [row for row in rest if cost(best).is_below(cost(row))]
    tied = [names.label(row) for row in unsure]
    # Wide intervals do not make a large difference a small one.
    if unsure and cost(unsure[-1]).value > (1 + _MOST_NOISE) * cost(best).value:
        return (
            f"{names.label(best)} has {figure(best)}, and {names.label(rest[-1])} "
            f"{figure(rest[-1])}. The samples are too few to be sure that {names.label(best)} is "
            f"faster than {listing(tied, _MOST_NAMES)}."
        )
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
    alone = all(cost(row).is_below(cost(worst)) for row in rest if row is not worst)
    place = "the slowest" if alone else "among the slowest"
    return f"{text}. {names.label(worst)} is {place}, and takes {more}."


def _only_waits_for_losses(row: Row) -> bool:
    return bool(row.cell.link.loss_percent) and bottleneck(row) == WAITING


def _tails(rows: Sequence[Row], names: axes.Grouping) -> str:
    """A median hides most of what loss costs."""
    lossy = [row for row in timed(rows) if row.cell.link.loss_percent]
    tails = sorted((p95.value, names.label(row)) for row in lossy if (p95 := row.samples.p95_ms))
    if not lossy:
        return ""
    if len(tails) < len(lossy):
        return " Loss costs most in the tail, which takes 20 handshakes a cell to see."
    (low, first), (high, last) = tails[0], tails[-1]
    if len(tails) == 1:
        return f" Its p95 is {significant(low)} ms."
    span = f"{significant(low)} ms for {first} to {significant(high)} ms for {last}"
    return f" The p95 runs from {span}."


def _doubt(rows: Sequence[Row]) -> str:
    noisy = sum(bool(row.stats.noise) for row in rows)
    if len(rows) == 1:
        return " The cell is noisy." * noisy
    verb = "are" if noisy > 1 else "is"
    return f" Of these {len(rows)} cells, {noisy} {verb} noisy." if noisy else ""


def _crossings(rows: Sequence[Row]) -> Iterator[str]:
    subjects = axes.subjects(rows, axes.UNTIL)
    spares: dict[tuple[str, str], dict[str, int]] = {}
    for row in rows:
        limit, size = flights.first_limit(row), flights.server_flight(row)
        if limit and size and row.round_trip_ms >= _SHORTEST_RTT_MS:
            own, label = spares.setdefault((limit.name, limit.allowance), {}), subjects.label(row)
            own[label] = min(limit.size - size, own.get(label, limit.size))
    for (limit_name, allowance), spare in evenly(list(spares.items()), _MOST_LIMITS):
        ordered = sorted(spare, key=lambda name: -spare[name])
        over = [f"{name} by {_bytes(-spare[name])}" for name in ordered if spare[name] < 0]
        within = [name for name in ordered if spare[name] >= 0]
        text = f"{limit_name} lets the server send {allowance} before it must wait a round trip. "
        if over:
            count = f"{len(over)} of {len(spare)} chains" if len(spare) > 1 else "The chain"
            text += f"{count} {_verb(over, 'crosses', 'cross')} it: {listing(over, _MOST_NAMES)}."
        else:
            text += "No chain crosses it."
        if within:
            tightest = within[-1]
            text += f" The tightest fit is {tightest}, with {_bytes(spare[tightest])} to spare."
        yield text


def _large_hellos(rows: Sequence[Row]) -> Iterator[str]:
    late = (
        row for row in rows if flights.hello_excess(row) and row.round_trip_ms >= _SHORTEST_RTT_MS
    )
    if groups := list(dict.fromkeys(map(stand_ins.group, late))):
        yield (
            f"With {listing(groups, _MOST_NAMES)}, the ClientHello exceeds the client's own first "
            "window, which costs a round trip before the server can answer."
        )


def _bytes(count: int) -> str:
    return f"{count:,} byte{'' if count == 1 else 's'}"


def _verb(subjects: Sequence[str], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural
