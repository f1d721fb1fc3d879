"""The sentences and figures that the terminal and the memo share."""

from collections.abc import Iterator

from crosstls.plan.names.standing import MEANINGS, Standing, group_standing
from crosstls.predict.advice import Advice
from crosstls.predict.candidate import Candidate
from crosstls.predict.pages import LARGEST, LEAST_GAIN, SMALLEST, Comparison, has_page
from crosstls.predict.remedies import Remedies
from crosstls.report.wording import listing, significant
from crosstls.stats import Estimate

_MOST_NAMES = 3


def with_interval(time: Estimate) -> str:
    return f"{significant(time.value)} ({significant(time.low)} to {significant(time.high)})"


def signed(share: float) -> str:
    return f"{share:+.0%}" if round(100 * share) else "0%"


def span(comparison: Comparison) -> str:
    return " to ".join(dict.fromkeys((signed(comparison.least), signed(comparison.most))))


def change_text(comparison: Comparison) -> str:
    """What looks like a gain, but does not hold, is given as its range over the pages."""
    is_firm = comparison.is_gain or comparison.change >= 0
    return signed(comparison.change) if is_firm else span(comparison)


def spare_text(candidate: Candidate) -> str:
    spare = candidate.spare_bytes
    return "" if spare is None else f"{spare:,}" if spare >= 0 else f"{-spare:,} over"


def cores_text(cores: float) -> str:
    return f"{cores:,.0f}" if cores >= 10 else f"{cores:.2g}"


def size_text(size: float) -> str:
    scale, unit = (1e6, "MB") if size >= 1e6 else (1e3, "kB") if size >= 1e3 else (1, "bytes")
    return f"{float(f'{size / scale:.3g}'):g} {unit}"


def band_text(candidate: Candidate) -> str:
    sizes = {visit.cell.response for visit in candidate.visits}
    if len(sizes) > 1:
        return f"pages of {SMALLEST:g} to {LARGEST:g} times these sizes"
    (size,) = sizes
    return f"pages of {size_text(SMALLEST * size)} to {size_text(LARGEST * size)}"


def verdict(advice: Advice) -> str:
    subject = advice.subject
    if advice.recommended:
        own = ", which is the present one" if subject is advice.ranking.present else ""
        return f"Recommended: {subject.label}, the best post-quantum standard here{own}."
    if subject.is_classical:
        return "Nothing is recommended: no candidate is post-quantum."
    if group_standing(subject.cell.group) is Standing.WEAKENED:
        return f"Nothing is recommended: the group {subject.cell.group} is weakened."
    return (
        "Nothing is recommended: no candidate is a post-quantum standard that stock clients accept."
    )


def cost(advice: Advice) -> Iterator[str]:
    subject, present = advice.subject, advice.ranking.present
    name = subject.label if advice.recommended else f"{subject.label} ({subject.standing})"
    if present is None or present is subject:
        yield (
            f"With {name}, the median is {significant(subject.median_ms)} ms, and the 95th "
            f"percentile {significant(subject.p95_ms)} ms."
        )
        return
    comparison = advice.against_present[subject]
    tail = _gap(subject.p95_ms, present.p95_ms)
    if comparison.change < -LEAST_GAIN and not comparison.is_gain:
        yield f"Against {present.label}, {name} has no gain to rely on."
    else:
        yield (
            f"Against {present.label}, {name} changes the median by "
            f"{_gap(subject.median_ms, present.median_ms)}, and the 95th percentile by {tail}."
        )
    if has_page(subject):
        yield f"For {band_text(subject)}, the median changes by {span(comparison)}."


def cores(advice: Advice, load: float | None) -> Iterator[str]:
    ranking, subject, present = advice.ranking, advice.subject, advice.ranking.present
    if load and (own := ranking.cores(subject, load)):
        resumed = ranking.connections(load) - load
        traffic = f"{load:,.10g} {'resumed' if subject.cell.resumption else 'full'} handshakes"
        traffic += f" and {resumed:,.0f} resumed ones" if resumed >= 1 else ""
        before = ranking.cores(present, load) if present and present is not subject else None
        against = f", against {cores_text(before)} at present" if before else ""
        yield f"At {traffic} a second, it keeps {cores_text(own)} cores busy{against}."


def remedy(advice: Advice, remedies: Remedies) -> Iterator[str]:
    if not (best := remedies.best):
        yield "No remedy is a firm gain for every visit."
        return
    present, after = advice.ranking.present, best.candidate
    subject, name = advice.subject, best.remedy.name.lower()
    yield f"An {name} changes its median by {_gap(after.median_ms, subject.median_ms)}."
    if present and (left := remedies.best_against_present):
        if left.change < -LEAST_GAIN and not left.is_gain:
            yield f"Against the present, that leaves {span(left)}, by the page's size."
        else:
            yield f"Against the present, that leaves {_gap(after.median_ms, present.median_ms)}."
    if fair := remedies.present_with_window:
        gap = _gap(after.median_ms, fair.median_ms)
        if after.median_ms < fair.median_ms * (1 - LEAST_GAIN):
            gap = "nothing for this page"
        yield f"If both chains get that window, the new one costs {gap}."


def others(advice: Advice) -> Iterator[str]:
    if advice.faster:
        names = [
            f"{each.label} ({each.standing}, {significant(each.median_ms)} ms)"
            for each in advice.faster
        ]
        yield f"Faster, but no standard: {listing(names, _MOST_NAMES)}."
    barred: dict[str, list[str]] = {}
    for each in advice.ranking.candidates:
        if each.objection and not each.is_classical:
            barred.setdefault(each.objection, []).append(each.label)
    for reason, names in barred.items():
        yield f"Ruled out ({reason}): {listing(names, _MOST_NAMES)}."
    group = advice.subject.cell.group
    if (standing := group_standing(group)) is not Standing.STANDARD:
        yield f"The group {group} is {MEANINGS[standing]}."
    elif "mlkem" not in group.lower():
        yield (
            f"The key exchange, {group}, is not post-quantum. Recorded traffic stays at risk until "
            "it is X25519MLKEM768, whatever the chain."
        )


def _gap(own_ms: float, other_ms: float) -> str:
    """The milliseconds are those between the two times as they are printed."""
    texts = [significant(each).replace(",", "") for each in (own_ms, other_ms)]
    digits = min(len(text.partition(".")[2]) for text in texts)
    gap = round(float(texts[0]) - float(texts[1]), digits) + 0.0
    return f"{gap:+,.{digits}f} ms ({signed(own_ms / other_ms - 1)})"
