"""The report as one HTML page that needs no other file."""

import base64
import json
import shlex
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from crosstls.report import axes
from crosstls.report.doubts import NOISY_MARGIN
from crosstls.report.figures.sheet import Sheet
from crosstls.report.rows import Row, without_numbers
from crosstls.report.summary import Summary
from crosstls.report.wording import significant
from crosstls.stats import RESAMPLES

_AGREED = ("group", "signature", "cipher")


def render_page(summary: Summary, pictures: Sequence[Sheet], timelines: Sequence[Sheet]) -> bytes:
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shell"] = shlex.join
    environment.filters["public"] = without_numbers
    environment.filters["json"] = lambda plan: json.dumps(plan, indent=2, ensure_ascii=False)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    measured = summary.study.measured
    page = environment.get_template("report.html.j2").render(
        runs=summary.study.runs,
        **vars(summary),
        handshakes=sum(row.stats.handshakes for row in measured),
        pictures=pictures,
        timelines=timelines,
        measured=measured,
        machines=_machines(measured or summary.study.rows),
        links=_links(measured),
        servers=list(dict.fromkeys(row.software.server for row in measured if row.software.server)),
        counted_only=any(row.stats.samples is None for row in measured),
        resamples=RESAMPLES,
        noisy_percent=round(100 * NOISY_MARGIN),
    )
    return page.encode(errors="replace")


def _machines(rows: Sequence[Row]) -> list[Row]:
    """One row for each pair of a host and a build."""
    return list({(row.host, row.site, row.software.build): row for row in rows}.values())


def _links(rows: Sequence[Row]) -> list[dict[str, str]]:
    """What was asked of each link, and the round trip that it gave."""
    links = []
    for own in axes.split(rows, (axes.SITE, axes.EMULATOR, *axes.LINK)).values():
        first = own[0]
        rtts = sorted(row.rtt_ms for row in own if row.rtt_ms is not None)
        agreed = (row.negotiated.get(key) for row in own for key in _AGREED)
        ends = dict.fromkeys(map(significant, rtts[:1] + rtts[-1:]))
        link = {
            "Link": first.site or axes.describe(first, axes.LINK),
            "Shaped by": axes.EMULATOR.describe(first),
            "Testbed": first.testbed,
            "Measured RTT ms": " to ".join(ends),
        }
        if any(row.site for row in rows):  # A testbed's cells negotiate what the plan says.
            link["Negotiated"] = ", ".join(dict.fromkeys(str(each) for each in agreed if each))
        links.append(link)
    return links
