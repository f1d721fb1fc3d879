"""What the memo says, apart from how it is set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crosstls.predict import wording
from crosstls.predict.advice import Advice
from crosstls.predict.candidate import Candidate
from crosstls.predict.pages import has_page
from crosstls.predict.ranking import percent
from crosstls.predict.remedies import Remedies
from crosstls.predict.wording import size_text
from crosstls.report import implementations, stand_ins
from crosstls.report.table import Column
from crosstls.report.wording import listing, significant
from crosstls.results import Run
from crosstls.results.cell import CERTIFICATE_PROFILES

_CLOCKS = {
    "handshake": "the end of the handshake",
    "first-byte": "the reply's first byte",
    "last-byte": "the page's last byte",
}
_MOST_LINKS = 4


@dataclass(frozen=True)
class Memo:
    run: Run
    advice: Advice
    remedies: Remedies
    load: float | None
    site: str | None
    """The server that was looked at."""
    notes: Sequence[str]
    command: Sequence[str]

    @property
    def title(self) -> str:
        return f"What {self.advice.subject.label} would cost {self.site or 'this server'}"

    @property
    def byline(self) -> str:
        return f"A prediction, not a measurement. crosstls, {self.run.started:%Y-%m-%d}."

    @property
    def clock(self) -> str:
        return _CLOCKS[self.advice.subject.cell.until]

    @property
    def verdict(self) -> str:
        return wording.verdict(self.advice)

    @property
    def answer(self) -> list[str]:
        advice = self.advice
        points = (
            [*wording.cost(advice), *self._by_link()],
            wording.cores(advice, self.load),
            wording.remedy(advice, self.remedies),
            wording.others(advice),
        )
        return list(filter(None, map(" ".join, points)))

    @property
    def compared(self) -> list[Candidate]:
        return list(dict.fromkeys(filter(None, (self.advice.ranking.present, self.advice.subject))))

    def name(self, candidate: Candidate) -> str:
        return candidate.label + " (present)" * (candidate is self.advice.ranking.present)

    @property
    def answer_table(self) -> list[Column]:
        rows = self.compared
        return [
            Column("Chain", [self.name(each) for each in rows], numeric=False),
            Column("Standing", [each.standing for each in rows], numeric=False),
            Column("Median ms", [wording.with_interval(each.times.median) for each in rows]),
            Column("p95 ms", [wording.with_interval(each.times.p95) for each in rows]),
            Column("Server's flight", [size_text(each.flight_bytes) for each in rows]),
            self._work(rows),
        ]

    @property
    def remedy_table(self) -> list[Column]:
        outcomes = self.remedies.outcomes
        after = [each.candidate for each in outcomes]
        over_pages = Column("Other pages", [wording.span(each.comparison) for each in outcomes])
        return [
            Column("Remedy", [each.remedy.name for each in outcomes], numeric=False),
            Column("Median ms", [significant(each.median_ms) for each in after]),
            Column("p95 ms", [significant(each.p95_ms) for each in after]),
            Column("Change", [wording.signed(each.comparison.change) for each in outcomes]),
            *[over_pages] * has_page(self.advice.subject),
            self._work(after),
            Column("Helps", [each.remedy.helps for each in outcomes], numeric=False),
        ]

    @property
    def remedy_note(self) -> str:
        subject = self.advice.subject
        words = [
            f"Each is applied alone to {subject.label}, and timed for the visits that it helps."
        ]
        if has_page(subject):
            words.append(f'"Other pages" is the change for {wording.band_text(subject)}.')
            words.append("A smaller chain can end later: it opens less of the window for the page.")
        unfit = self.remedies.unfit
        for why in dict.fromkeys(unfit.values()):
            names = [name for name in unfit if unfit[name] == why]
            words.append(f"Left out ({why}): {listing(names, len(names))}.")
        return " ".join(words)

    @property
    def assumptions(self) -> list[str]:
        return [self._visits(), self._chains(), self._machines(), self._intervals(), *self.notes]

    def _work(self, candidates: Sequence[Candidate]) -> Column:
        if self.load is None:
            return Column("CPU ms", [f"{each.server_cpu_ms:.2f}" for each in candidates])
        cores = (self.advice.ranking.cores(each, self.load) or 0 for each in candidates)
        return Column("Cores", [wording.cores_text(each) for each in cores])

    def _by_link(self) -> Iterator[str]:
        subject, present = self.advice.subject, self.advice.ranking.present
        links = dict.fromkeys(visit.cell.link.name for visit in subject.visits)
        if present and present is not subject and len(links) > 1:
            medians = [
                f"from {significant(present.median_on(name))} to "
                f"{significant(subject.median_on(name))} ms on {name}"
                for name in links
            ]
            yield f"Each link's own median goes {listing(medians, _MOST_LINKS)}."

    def _visits(self) -> str:
        visits = self.advice.subject.visits

        def share(**axes: object) -> float:
            return sum(v.share for v in visits if all(getattr(v.cell, k) == axes[k] for k in axes))

        links = [
            f"{percent(share(link=link))} {link.name or 'on a link'} "
            f"({', '.join([f'{link.rtt_ms:g} ms round trip', *link.label.split(', ')[1:]])})"
            for link in dict.fromkeys(visit.cell.link for visit in visits)
        ]
        sizes = dict.fromkeys(visit.cell.response for visit in visits)
        pages = [
            size_text(size) + f" ({percent(share(response=size))})" * (len(sizes) > 1)
            for size in sizes
        ]
        page = (
            f"Each is a new connection that fetches one page of {' or '.join(pages)}"
            if has_page(self.advice.subject)
            else "Each is a new connection. No page is counted; one often hides part of the cost"
        )
        resumed = share(resumption=True)
        return (
            f"Visits: {listing(links, _MOST_LINKS)}. {page}. "
            f"{percent(resumed) if resumed else 'None'} of them resume. DNS is left out."
        )

    def _chains(self) -> str:
        cell = self.advice.subject.cell
        source = f"the profile {cell.certificates}"
        if cell.certificates not in CERTIFICATE_PROFILES:
            source = f"copies of {'the chain of ' + self.site if self.site else cell.certificates}"
        extras = ["an OCSP staple"] * cell.staple + ["compression"] * (cell.compression != "none")
        extras += ["a client's certificate"] * cell.mutual
        return " ".join(
            [
                f"Certificates: {source}, {cell.depth} levels with the root"
                + "".join(f", with {each}" for each in extras)
                + ". Every key and signature is replaced, those of SCTs too, and every client is "
                "taken to accept them. "
                f"The key exchange is {stand_ins.group(self.advice.subject.row)}.",
                *stand_ins.notes([self.advice.subject.row]),
            ]
        )

    def _machines(self) -> str:
        cell = self.advice.subject.cell
        server = "nginx" if cell.server == "nginx" else "crosstls's own"
        stack = "QUIC"
        if cell.transport == "tcp":
            stack = f"Linux's TCP, with CUBIC and an initial window of {cell.link.initial_window}"
        code = implementations.summary([each.row for each in self.compared])
        return (
            f"Server: {server}, on {stack}. Both ends are as fast as this host "
            f"({self.run.host.cpu}). Cores are fully busy ones, with no headroom and no "
            f"application. {code}"
        ).strip()

    def _intervals(self) -> str:
        return (
            "Brackets: 95% intervals from the simulated visits, widened by the "
            f"{self.advice.subject.tolerance:.0%} that the model's medians are held to. So a "
            "smaller change than that needs a measurement. They leave out any error in the shares "
            "and links above."
        )
