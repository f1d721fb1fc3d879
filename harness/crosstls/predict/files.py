"""A prediction's folder. Nothing in it can be taken for a run, and it replaces no run."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import UNFINISHED, write_file
from crosstls.predict.forecast import Forecast, Prediction
from crosstls.predict.mix import Mix
from crosstls.predict.ranking import Ranking
from crosstls.report import implementations, records, stand_ins
from crosstls.report.rows import Row
from crosstls.report.spreadsheet import to_csv

FORMAT = 1
RECORD_FILE = "prediction.json"
ACCURACY_TABLE, ACCURACY_FIGURE = "accuracy.csv", "accuracy.png"
_RANKING_FILE = "ranking.csv"


def require_free(folder: Path) -> None:
    if not folder.exists() or (folder / RECORD_FILE).is_file():
        return
    if any(not each.name.endswith((UNFINISHED, "lost+found")) for each in folder.iterdir()):
        raise CrosstlsError(f"{folder} has files but holds no prediction; give another --out")


def write(
    folder: Path, forecast: Forecast, rankings: Sequence[Ranking], mix: Mix | None
) -> dict[str, Path]:
    """Replace what an earlier prediction left, and return the files by what they hold."""
    run = forecast.run
    record = {
        "format": FORMAT,
        "source": "prediction",
        **run.model_dump(mode="json", exclude={"format", "cells", "seed"}),
        "mix": mix,
        "handshakes": [
            {"cell": cell.model_dump(mode="json", exclude={"link"}), **asdict(flights)}
            for cell, flights in forecast.flights.items()
        ],
    }
    inputs = write_file(folder / RECORD_FILE, json.dumps(record, indent=1).encode())
    for name in (ACCURACY_TABLE, ACCURACY_FIGURE):
        (folder / name).unlink(missing_ok=True)
    cells = (_cell(forecast.row(each.cell), each) for each in forecast.predictions)
    ranks = (line for ranking in rankings for line in _ranks(ranking))
    return {
        "Predicted cells": write_file(folder / "results.csv", to_csv(cells)),
        "Ranking": write_file(folder / _RANKING_FILE, to_csv(ranks)),
        "Model's inputs": inputs,
    }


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
    }


def _ranks(ranking: Ranking) -> Iterator[records.Record]:
    for rank, each in enumerate(ranking.candidates, start=1):
        yield {
            "setting": ranking.setting,
            "rank": rank,
            "candidate": each.label,
            "present": each is ranking.present,
            "predicted_ms": each.median_ms,
            "change_percent": ranking.change(each),
            "spare_bytes": each.spare_bytes,
            "category": each.row.category,
            **marks(each.row),
        }
