"""Rank the candidates of each setting against the present algorithm."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from crosstls.predict.forecast import Forecast, Prediction
from crosstls.predict.mix import Mix, describe
from crosstls.predict.rows import row_of
from crosstls.report import stand_ins
from crosstls.report.rows import Row
from crosstls.results import Cell, Run
from crosstls.results.cell import AXES

# What a server's operator chooses together with the algorithm. The other axes are the setting.
_CHOICES = ("certificates", "staple", "padding", "send_intermediates", "compression", "repeat")
_SETTING = tuple(name for name in AXES if name not in _CHOICES)


@dataclass(frozen=True)
class Candidate:
    label: str
    row: Row
    by_link: Mapping[str, Prediction]
    median_ms: float
    """Each link's median, weighted by the link's share."""
    spare_bytes: int | None
    """The least of any link."""


@dataclass(frozen=True)
class Ranking:
    setting: str
    candidates: Sequence[Candidate]
    """The fastest is first. One that lacks a prediction for a link of the mix is left out."""
    present: Candidate | None

    def change(self, candidate: Candidate) -> float | None:
        """In percent of the present algorithm's time."""
        if self.present is None:
            return None
        return 100 * (candidate.median_ms / self.present.median_ms - 1)


def rankings(forecast: Forecast, mix: Mix | None) -> Iterator[Ranking]:
    """One for each setting: over the mix, or without one for each link."""
    settings: dict[object, dict[object, list[Prediction]]] = {}
    for each in forecast.predictions:
        cell = each.cell
        setting = (*(getattr(cell, name) for name in _SETTING), None if mix else cell.link)
        choice = (cell.chain, *(getattr(cell, name) for name in _CHOICES))
        settings.setdefault(setting, {}).setdefault(choice, []).append(each)
    baseline = forecast.run.baseline
    for choices in settings.values():
        cells = [predictions[0].cell for predictions in choices.values()]
        varied = [
            name
            for name in ("depth", *_CHOICES)
            if len({getattr(cell, name) for cell in cells}) > 1
        ]
        candidates = [
            _candidate(forecast.run, predictions, varied, mix)
            for predictions in choices.values()
            if all(each.timing for each in predictions)
            and {each.cell.link.name for each in predictions} >= set(mix or ())
        ]
        if not candidates:
            continue
        shared = [name for name in AXES if name not in varied and _is_worth_saying(cells[0], name)]
        link = cells[0].link
        links = describe(mix) if mix else f"{link.name} ({link.label})" if link.name else link.label
        present = (each for each in candidates if each.row.cell.algorithm == baseline)
        yield Ranking(
            ", ".join([*_texts(cells[0], shared), links]),
            sorted(candidates, key=lambda each: each.median_ms),
            next(present, None),
        )


def _is_worth_saying(cell: Cell, name: str) -> bool:
    return name == "group" or getattr(cell, name) != AXES[name].default


def _texts(cell: Cell, names: Sequence[str]) -> list[str]:
    texts = (
        f"depth {cell.depth}" if name == "depth" else AXES[name].text(getattr(cell, name))
        for name in names
    )
    return list(filter(None, texts))


def _candidate(
    run: Run, predictions: Sequence[Prediction], varied: Sequence[str], mix: Mix | None
) -> Candidate:
    cell = predictions[0].cell
    row = row_of(run, cell)
    spares = [each.spare_bytes for each in predictions if each.spare_bytes is not None]
    shares = mix or {cell.link.name: 1}
    return Candidate(
        ", ".join([stand_ins.algorithm(row), *_texts(cell, varied)]),
        row,
        {each.cell.link.name: each for each in predictions},
        sum(shares[p.cell.link.name] * p.timing.median_ms for p in predictions if p.timing),
        min(spares, default=None),
    )
