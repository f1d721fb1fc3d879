"""Write each kept handshake as a pcap file with its key log, and have its timeline drawn."""

import base64
from pathlib import Path

from crosstls.base.files import write_file
from crosstls.report import axes
from crosstls.report.figures import timeline
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Study
from crosstls.report.wording import evenly
from crosstls.results.reader import CELLS_FOLDER, read_cell

MOST_TIMELINES = 100


def write_captures(study: Study, folder: Path, notes: list[str]) -> list[Sheet]:
    """Return the timelines. The cells are read again, so only one capture is held at a time."""
    rows = [row for row in study.rows if row.captured]
    drawn = set(evenly(range(len(rows)), MOST_TIMELINES))
    if len(drawn) < len(rows):
        notes.append(f"Of {len(rows)} captures, {len(drawn)} have their timeline drawn.")
    names = axes.Grouping(rows, (*axes.SUBJECT, *axes.CONDITION))
    timelines = []
    for index, row in enumerate(rows):
        capture = read_cell(study.folders[row.run] / CELLS_FOLDER, row.cell).capture
        assert capture is not None
        stem = f"{row.cell.id}-{row.run + 1}" if len(study.runs) > 1 else row.cell.id
        write_file(folder / f"{stem}.pcap", base64.b64decode(capture.pcap))
        write_file(folder / f"{stem}.keylog", capture.key_log.encode(errors="replace"))
        if capture.events and index in drawn:
            timelines.append(timeline.draw(stem, names.label(row), row, capture).save(folder))
    return timelines
