"""What a ranking recommends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crosstls.plan.names.standing import Standing, group_standing
from crosstls.predict.candidate import Candidate
from crosstls.predict.pages import LEAST_GAIN, Band, Comparison
from crosstls.predict.ranking import Ranking

# A step of slow start adds less than this factor, so a slower candidate wins at no other size.
_WITHIN_REACH = 1.5


@dataclass(frozen=True)
class Advice:
    ranking: Ranking
    recommended: Candidate | None
    """The best post-quantum standard that stock clients accept."""
    subject: Candidate
    """What a memo is about: the recommended one, or else the nearest thing to it."""
    faster: Sequence[Candidate]
    """Those that are no standards, and beat the subject for every page of the band."""
    against_present: Mapping[Candidate, Comparison]
    """For the subject, and for each candidate that seems to beat the present one."""


def advise(ranking: Ranking, band: Band) -> Advice:
    present = ranking.present
    rivals = [each for each in ranking.candidates if not each.is_classical]
    usable = [each for each in rivals if not each.objection]
    standards = [each for each in usable if each.standing is Standing.STANDARD]
    subject = _best(standards or usable or rivals or [present or ranking.candidates[0]], band)
    is_sound = subject in standards and group_standing(subject.cell.group) != Standing.WEAKENED
    faster = [
        each
        for each in usable
        if each not in standards
        and each.median_ms < subject.median_ms
        and band.compare(each, subject).is_gain
    ]
    compared = {
        each: band.compare(each, present)
        for each in ranking.candidates
        if present and each is not present
        if each is subject or each.median_ms < present.median_ms
    }
    return Advice(ranking, subject if is_sound else None, subject, faster, compared)


def _best(candidates: Sequence[Candidate], band: Band) -> Candidate:
    """Of those that are level, the one that sends the least."""
    near = [e for e in candidates if e.median_ms <= candidates[0].median_ms * _WITHIN_REACH]
    if len(near) == 1:
        return near[0]
    scores = {each: band.score(each) for each in near}
    level = [each for each in near if scores[each] <= min(scores.values()) * (1 + LEAST_GAIN)]
    return min(level, key=lambda each: each.flight_bytes)
