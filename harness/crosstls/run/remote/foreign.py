"""Measures a TLS 1.3 server that is not ours. A first look at it says what the cell is."""

import hashlib
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.measure.catalog.offer import Catalog, open_catalogs
from crosstls.measure.endpoints import configure
from crosstls.measure.target import Station, one_by_one
from crosstls.measure.unit import Unit
from crosstls.plan.names.known import canonical_name
from crosstls.plan.sampling import Sampling, Stack
from crosstls.report.met import sentences
from crosstls.results import Algorithm, Cell, Run, load_run
from crosstls.results.store import default_folder
from crosstls.run.conduct import RESULTS_FOLDER, conduct, plain_console
from crosstls.run.remote.client import blank_result, site_plan
from crosstls.run.remote.server import REAL_LINK
from crosstls.run.remote.survey import Survey, lasting_facts, survey_of
from crosstls.run.remote.visitor import Visit, greeted, same_page
from crosstls.schedule import Schedule, new_run
from crosstls.system.testbed.local import this_host

DEFAULT_HANDSHAKES = 24


def measure_foreign(
    visit: Visit, sampling: Sampling, site: str, stack: Stack, out: Path | None
) -> int:
    """Return the exit status. A server that cannot be measured at all is an error."""
    with this_host() as host, open_catalogs({"client": stack}) as catalogs:
        leaves = filter(catalogs["client"].inventory.offers, _algorithms(visit.signatures))
        side = configure(host, stack).with_leaves(*leaves)
        visit = replace(visit, signatures=_schemes(visit.signatures, catalogs["client"]))
        with greeted(side, visit, sampling.timeout) as (visitor, seen):
            survey = survey_of(visit, seen)
            visitor.notes |= lasting_facts(seen)
            facts = seen | seen["negotiated"] | visitor.notes
            said = sentences(str(visit.address), survey.chain, facts)
            plain_console(stderr=True).print(" ".join(said))
            run = _run(visit, sampling, site, stack, _cell(survey), catalogs["client"])
            run = next(_interrupted(run, out), run)
            (cell,) = run.cells
            blank = blank_result(run, survey.rtt_ms, cell)
            station: Station = (lambda _: nullcontext(visitor), lambda _: blank)
            unit = Unit(cells=(cell,), sampling=sampling, stacks={}, seed=run.seed)
            each_s = max(1 / visit.rate, seen["duration_us"] / 1e6)
            schedule = Schedule(run, (unit,), (), {cell.id: sampling.min_handshakes * each_s})
            return conduct(schedule, out, partial(one_by_one, lambda *_: nullcontext(station)))


def _interrupted(run: Run, out: Path | None) -> Iterator[Run]:
    """`run` with the cell of a folder that it can resume, though the page's size has moved."""
    (cell,) = run.cells
    stem = default_folder(RESULTS_FOLDER, run).name.rsplit("-", 2)[0]
    for folder in [out] if out else sorted(RESULTS_FOLDER.glob(f"{stem}-*"), reverse=True):
        with suppress(CrosstlsError, IndexError):
            size = load_run(folder).cells[0].response
            again = run.model_copy(update={"cells": (cell.model_copy(update={"response": size}),)})
            if same_page(size, cell.response) and folder == (
                out or default_folder(RESULTS_FOLDER, again)
            ):
                yield again


def _algorithms(signatures: tuple[str, ...]) -> list[str]:
    return [canonical_name(name) or name for name in signatures]


def _schemes(names: tuple[str, ...], catalog: Catalog) -> tuple[str, ...]:
    """An algorithm, as a plan names it, stands for its TLS scheme. libssl reads the other names."""
    trials = dict(zip(names, map(catalog.trial, _algorithms(names)), strict=True))
    return tuple(dict.fromkeys((trial and trial.scheme) or name for name, trial in trials.items()))


def _cell(survey: Survey) -> Cell:
    return Cell(
        chain=survey.chain,
        link=REAL_LINK,
        group=survey.group,
        compression=survey.compression,
        until="last-byte" if survey.path else "handshake",
        response=survey.page_bytes or 0,
    )


def _run(
    visit: Visit, sampling: Sampling, site: str, stack: Stack, cell: Cell, catalog: Catalog
) -> Run:
    trials = {name: catalog.trial(name) for name in cell.chain}
    plan = {
        "server": {"address": str(visit.address), "name": visit.name, "path": visit.path},
        "roots": hashlib.sha256(visit.roots.encode()).hexdigest(),
        "offer": {"groups": list(visit.groups), "signatures": list(visit.signatures)},
        "rate": visit.rate,
    }
    return new_run(
        plan=site_plan(site, sampling, stack, **plan),
        software=catalog.inventory.software,
        name=str(visit.address),
        description=f"{visit.name}{visit.path or ''} at {visit.address}, measured from {site}",
        algorithms={
            name: trial.facts if trial else Algorithm(name=name, family=name)
            for name, trial in trials.items()
        },
        cells=(cell,),
    )
