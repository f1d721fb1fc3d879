"""What a server that is not ours sends: seen now, or as a folder of `connect` keeps it."""

import base64
import ssl
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crosstls.base.errors import CrosstlsError
from crosstls.measure.endpoints import configure
from crosstls.measure.endpoints.peer import Reply
from crosstls.plan.names.known import canonical_name
from crosstls.plan.sampling import Sampling, Stack
from crosstls.results import iter_results, load_run
from crosstls.results.cell import Compression
from crosstls.results.model import Record
from crosstls.run.remote.visitor import RedirectError, Visit, greeted, visit_to
from crosstls.system.testbed.local import this_host

_MOST_REDIRECTS = 10
# Three connections in all burden no server.
_LOOKING_RATE = 10.0


class Survey(Record):
    """The defaults are for a folder of release 0.1.0, which kept less."""

    address: str
    name: str
    path: str | None
    rtt_ms: float
    chain: tuple[str, ...]
    """The algorithms of the chain that was verified, from the trusted certificate to the leaf."""
    pem: str = ""
    """The certificates as they were sent."""
    certificates_sent: int
    certificate_bytes: int
    """The Certificate message with its staple, uncompressed."""
    flight_bytes: int
    """All that was received, up to the server's Finished."""
    group: str
    signature: str
    hello_retry: bool
    certificate_requested: bool = False
    staple_bytes: int = 0
    compression: Compression
    resumes: bool | None = None
    """Whether it issued a ticket, and then took it."""
    page_bytes: int | None = None
    """The body, as it crossed the network."""
    encoding: str | None = None
    software: str | None = None
    """The reply's Content-Encoding and Server headers: printable ASCII of the server's choice."""


def look_at(
    address: str, *, ca: str | None = None, name: str | None = None, path: str | None = None
) -> Survey:
    """The arguments are as they were typed. Redirects within the server are followed."""
    visit = replace(visit_to(address, ca, name, path), rate=_LOOKING_RATE)
    with this_host() as host:
        side = configure(host, Stack())
        for _ in range(_MOST_REDIRECTS):
            try:
                with greeted(side, visit, Sampling().timeout) as (_, seen):
                    return survey_of(visit, seen)
            except RedirectError as moved:
                visit = replace(visit, path=moved.path)
    raise CrosstlsError(f"{visit.address} redirects over {_MOST_REDIRECTS} times; give --path")


def read_survey(folder: Path) -> Survey:
    run = load_run(folder)
    if "offer" not in run.plan:
        raise CrosstlsError(f"{folder} is a run, but not one of `crosstls connect HOST:PORT`")
    result = next(iter_results(folder, run), None)
    if result is None or result.status != "ok":
        why = result.reason if result else "it was cut short, and the same `connect` resumes it"
        raise CrosstlsError(f"{folder} has no measurement: {why}")
    try:
        return _survey(result.negotiated | run.plan["server"] | {"rtt_ms": result.rtt_ms})
    except (ValidationError, KeyError, TypeError):
        raise CrosstlsError(f"{folder} is damaged: it does not say what the server sent") from None


def lasting_facts(seen: Reply) -> dict[str, Any]:
    """What a look shows and a timed handshake does not, for the cell's file."""
    certificates = (base64.b64decode(each["der"]) for each in seen["sent"])
    return {
        "pem": "".join(map(ssl.DER_cert_to_PEM_cert, certificates)),
        "resumes": seen["resumes"],
        "software": seen["software"] or None,
        "encoding": seen["encoding"] or None,
    }


def survey_of(visit: Visit, seen: Reply) -> Survey:
    where = {"address": str(visit.address), "name": visit.name, "path": visit.path}
    rtt = {"rtt_ms": seen["connect_us"] / 1000}
    return _survey(seen | seen["negotiated"] | lasting_facts(seen) | where | rtt)


def _survey(facts: dict[str, Any]) -> Survey:
    chain = [canonical_name(name) or name for name in facts["chain"]]
    page = facts.get("response_bytes", 0) if facts["path"] else None
    return Survey.model_validate(facts | {"chain": chain, "page_bytes": page})
