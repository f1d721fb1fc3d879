"""Rank the candidates of each setting against the present one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crosstls.plan.names.standing import Standing, group_standing
from crosstls.plan.shares import Population, Shares
from crosstls.predict.candidate import Candidate, Visit
from crosstls.predict.flights import handshake_of
from crosstls.predict.forecast import Forecast
from crosstls.predict.present import Present, present_among
from crosstls.report import stand_ins
from crosstls.report.rows import unmeasured
from crosstls.results import Cell, Run
from crosstls.results.cell import AXES

# What a server's operator chooses together with the algorithm. The other axes are the setting.
_CHOICES = ("certificates", "staple", "padding", "send_intermediates", "compression", "repeat")
_SETTING = tuple(name for name in AXES if name not in _CHOICES)


@dataclass(frozen=True)
class Ranking:
    setting: str
    candidates: Sequence[Candidate]
    """The fastest is first. One that lacks a prediction for some of its visits is left out."""
    present: Candidate | None

    def change(self, candidate: Candidate) -> float | None:
        """In percent of the present median."""
        return 100 * (candidate.median_ms / self.present.median_ms - 1) if self.present else None

    def connections(self, load: float) -> float:
        """A second's connections: `load` full handshakes, and the resumed ones beside them."""
        visits = self.candidates[0].visits
        return load / (sum(each.share for each in visits if not each.cell.resumption) or 1)

    def cores(self, candidate: Candidate, load: float | None) -> float | None:
        return load and self.connections(load) * candidate.server_cpu_ms / 1000


def settings(run: Run, shares: Shares) -> Iterator[tuple[str, dict[Population, str]]]:
    """Each setting's name, and the populations that compete in it, with their labels."""
    groups: dict[object, list[Population]] = {}
    for population in shares.populations(run.cells):
        cell = population[0][0]
        key = (cell.link, *(getattr(cell, name) for name in _SETTING))
        groups.setdefault(key, []).append(population)
    for rivals in groups.values():
        cells = [population[0][0] for population in rivals]
        varied = [
            name
            for name in ("depth", *_CHOICES)
            if len({getattr(cell, name) for cell in cells}) > 1
        ]
        if len({cell.algorithm for cell in cells}) == len({cell.chain for cell in cells}):
            varied = [name for name in varied if name != "depth"]
        labels = (
            ", ".join([stand_ins.algorithm(unmeasured(run, cell)), *_texts(cell, varied)])
            for cell in cells
        )
        yield _setting(run, rivals[0], varied, shares), dict(zip(rivals, labels, strict=True))


def rankings(forecast: Forecast, shares: Shares, present: Present) -> Iterator[Ranking]:
    predicted = {each.cell: each for each in forecast.predictions if each.timing}
    for setting, labels in settings(forecast.run, shares):
        candidates = [
            Candidate(
                label,
                forecast.row(population[0][0]),
                [
                    Visit(predicted[cell], forecast.flights[handshake_of(cell)], share)
                    for cell, share in population
                ],
            )
            for population, label in labels.items()
            if all(cell in predicted for cell, _ in population)
        ]
        if candidates:
            own = present_among([each[0][0] for each in labels], forecast.run.baseline, present)
            yield Ranking(
                setting,
                sorted(candidates, key=lambda each: each.median_ms),
                next((each for each in candidates if each.cell == own), None),
            )


def _setting(run: Run, population: Population, varied: Sequence[str], shares: Shares) -> str:
    cell = population[0][0]
    mixed = [name for name in ("response", "resumption") if getattr(shares, name)]
    shared = [name for name in AXES if name not in (*varied, *mixed, "group")]
    changed = [name for name in shared if getattr(cell, name) != AXES[name].default]
    standing = group_standing(cell.group)
    is_told = standing is Standing.STANDARD or cell.group in run.algorithms
    words = [stand_ins.group(unmeasured(run, cell)) if is_told else f"{cell.group} ({standing})"]
    words += _texts(cell, changed)
    words += [f"{percent(share)} {size:,} B" for size, share in shares.response.items()]
    words += [f"{percent(shares.resumption.get(True, 0))} resumed"] * bool(shares.resumption)
    for link in dict.fromkeys(each.link for each, _ in population):
        share = f"{percent(shares.links[link.name])} " if shares.links else ""
        words.append(f"{share}{link.name} ({link.label})" if link.name else link.label)
    return ", ".join(words)


def percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def _texts(cell: Cell, names: Sequence[str]) -> list[str]:
    texts = (
        f"depth {cell.depth}" if name == "depth" else AXES[name].text(getattr(cell, name))
        for name in names
    )
    return list(filter(None, texts))
