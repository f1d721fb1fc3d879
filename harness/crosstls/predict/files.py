"""What a prediction's files hold."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from crosstls.plan.names.standing import cell_standing, group_standing
from crosstls.plan.shares import Shares
from crosstls.predict import folder as folders
from crosstls.predict.advice import Advice
from crosstls.predict.candidate import Candidate
from crosstls.predict.forecast import Forecast, Prediction
from crosstls.predict.memo import MARKDOWN_FILE, PAGE_FILE, render
from crosstls.predict.memo.content import Memo
from crosstls.predict.pages import Comparison
from crosstls.predict.ranking import Ranking
from crosstls.report import implementations, records, stand_ins
from crosstls.report.rows import Row
from crosstls.report.spreadsheet import to_csv

_TITLES = {
    MARKDOWN_FILE: "Memo",
    PAGE_FILE: "As a page",
    folders.RANKING_FILE: "Ranking",
    folders.CELLS_FILE: "Predicted cells",
    folders.ACCURACY_TABLE: "Errors",
    folders.ACCURACY_FIGURE: "Scatter plot",
}


def write(
    folder: Path,
    forecast: Forecast,
    rankings: Sequence[Ranking],
    advice: Sequence[Advice],
    *,
    memo: Memo | None,
    shares: Shares,
    load: float | None,
    more: Mapping[str, bytes],
) -> dict[str, Path]:
    """Return the files by what they hold. `advice` is for the first of the rankings."""
    record = {
        **forecast.run.model_dump(mode="json", exclude={"format", "cells", "seed"}),
        "mix": shares.links or None,
        "shares": shares.model_dump(mode="json"),
        "load": load,
        "handshakes": [
            {"cell": cell.model_dump(mode="json", exclude={"link"}), **asdict(flights)}
            for cell, flights in forecast.flights.items()
        ],
    }
    cells = (_cell(forecast.row(each.cell), each) for each in forecast.predictions)
    contents = {
        **(render(memo) if memo else {}),
        folders.RANKING_FILE: to_csv(_ranks(rankings, advice, memo, load)),
        folders.CELLS_FILE: to_csv(cells),
        **more,
    }
    folders.write(folder, record, contents)
    return {title: folder / name for name, title in _TITLES.items() if contents.get(name)}


def marks(row: Row) -> records.Record:
    return {"plugin": stand_ins.plugin(row) or "", "imitation": stand_ins.is_imitation(row)}


def _cell(row: Row, prediction: Prediction) -> records.Record:
    timing, handshake, link = prediction.timing, prediction.handshake, row.cell.link
    return {
        "algorithm": row.cell.algorithm,
        "delay_ms": link.delay_ms,
        "status": prediction.status,
        "reason": prediction.reason,
        "source": "prediction",
        "median_ms": timing and timing.median_ms,
        "p5_ms": timing and timing.p5_ms,
        "p95_ms": timing and timing.p95_ms,
        "handshake_ms": handshake and handshake.median_ms,
        "bytes_received": timing and timing.bytes_received,
        "spare_bytes": prediction.spare_bytes,
        "draws": timing and timing.draws,
        **marks(row),
        **records.place(row),
        "cpu": row.host.cpu,
        "implementation": implementations.implementation(row) if timing else None,
        "server_cpu_ms": prediction.server_cpu_ms,
        "standing": cell_standing(row.cell),
    }


def _ranks(
    rankings: Sequence[Ranking], advice: Sequence[Advice], memo: Memo | None, load: float | None
) -> Iterator[records.Record]:
    for ranking, own in itertools.zip_longest(rankings, advice):
        for rank, each in enumerate(ranking.candidates, start=1):
            yield (
                _rank(ranking, each, load)
                | {"rank": rank, "recommended": own and each is own.recommended}
                | _over_pages(own.against_present.get(each) if own else None)
            )
    for outcome in memo.remedies.outcomes if memo else ():
        yield (
            _rank(rankings[0], outcome.candidate, load)
            | {"remedy": outcome.remedy.name, "apply_with": outcome.remedy.line}
            | _over_pages(outcome.comparison)
        )


def _rank(ranking: Ranking, each: Candidate, load: float | None) -> records.Record:
    median, p95 = each.times.median, each.times.p95
    return {
        "setting": ranking.setting,
        "rank": None,
        "candidate": each.label,
        "present": each is ranking.present,
        "predicted_ms": median.value,
        "change_percent": ranking.change(each),
        "spare_bytes": each.spare_bytes,
        "category": each.row.category,
        **marks(each.row),
        "standing": each.standing,
        "group_standing": group_standing(each.cell.group),
        "recommended": False,
        "ruled_out": each.objection,
        "predicted_ms_low": median.low,
        "predicted_ms_high": median.high,
        "p95_ms": p95.value,
        "p95_ms_low": p95.low,
        "p95_ms_high": p95.high,
        "server_cpu_ms": each.server_cpu_ms,
        "server_cores": ranking.cores(each, load),
        "remedy": "",
        "apply_with": "",
    }


def _over_pages(comparison: Comparison | None) -> records.Record:
    return {
        "pages_least_percent": comparison and 100 * comparison.least,
        "pages_most_percent": comparison and 100 * comparison.most,
        "gain": comparison and comparison.is_gain,
    }
