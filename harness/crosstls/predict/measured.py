"""A run's samples, weighed by the shares of a prediction, to set the two side by side."""

from pathlib import Path

import numpy as np
from rich.console import Console

from crosstls.plan.names.standing import chain_standing
from crosstls.plan.shares import Shares
from crosstls.predict.population import times_of
from crosstls.predict.ranking import settings
from crosstls.predict.wording import with_interval
from crosstls.report.table import Column, Entry
from crosstls.report.terminal import print_columns, say
from crosstls.results.reader import iter_results, load_run

_FEWEST_FOR_P95 = 20


def print_populations(folder: Path, shares: Shares) -> None:
    run, console = load_run(folder), Console()
    samples = {
        result.cell: np.array(durations) / 1000
        for result in iter_results(folder, run)
        if (durations := [us for b in result.batches if not b.pilot for us in b.duration_us])
    }
    for setting, labels in settings(run, shares):
        measured = [
            (times_of([(samples[cell], share) for cell, share in population]), population)
            for population in labels
            if all(cell in samples for cell, _ in population)
        ]
        rows = [
            (
                labels[population],
                chain_standing(population[0][0]),
                with_interval(times.median),
                with_interval(times.p95)
                if all(len(samples[cell]) >= _FEWEST_FOR_P95 for cell, _ in population)
                else "too few samples",
            )
            for times, population in sorted(measured, key=lambda each: each[0].median.value)
        ]
        if rows:
            console.print()
            say(console, f"Measured, for all visits: {setting}", "bold")
            titles = ("Chain", "Standing", "Median ms", "p95 ms")
            print_columns(
                console,
                [
                    Column(title, list(map(Entry, texts)), numeric=title.endswith("ms"))
                    for title, texts in zip(titles, zip(*rows, strict=True), strict=True)
                ],
            )
