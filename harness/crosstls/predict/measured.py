"""A run's samples, weighed by the shares of a prediction, to set the two side by side."""

from pathlib import Path

import numpy as np

from crosstls.plan.names.standing import chain_standing
from crosstls.plan.shares import Shares
from crosstls.predict.population import times_of
from crosstls.predict.ranking import settings
from crosstls.predict.wording import with_interval
from crosstls.report.table import Column
from crosstls.report.terminal import print_columns, say
from crosstls.results.reader import iter_results, load_run

_FEWEST_FOR_P95 = 20


def print_populations(folder: Path, shares: Shares) -> None:
    run = load_run(folder)
    samples = {
        result.cell: np.array(durations) / 1000
        for result in iter_results(folder, run)
        if (durations := [us for b in result.batches if not b.pilot for us in b.duration_us])
    }
    for setting, labels in settings(run, shares):
        times = {
            population: times_of([(samples[cell], share) for cell, share in population])
            for population in labels
            if all(cell in samples for cell, _ in population)
        }
        if not (rows := sorted(times, key=lambda each: times[each].median.value)):
            continue
        tails = [
            with_interval(times[each].p95)
            if all(len(samples[cell]) >= _FEWEST_FOR_P95 for cell, _ in each)
            else "too few samples"
            for each in rows
        ]
        columns = [
            Column("Chain", [labels[each] for each in rows], numeric=False),
            Column("Standing", [chain_standing(each[0][0]) for each in rows], numeric=False),
            Column("Median ms", [with_interval(times[each].median) for each in rows]),
            Column("p95 ms", tails),
        ]
        say()
        say(f"Measured, for all visits: {setting}", "bold")
        print_columns(columns)
