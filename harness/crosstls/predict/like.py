"""Take a plan's chain, group and page from a real server."""

from collections.abc import Iterator
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import expand_home
from crosstls.run.remote.address import names_a_server, parse_address
from crosstls.run.remote.survey import Survey, look_at, read_survey


def survey_of(
    typed: str, *, ca: str | None, name: str | None, path: str | None, needs_page: bool
) -> Survey:
    """`typed` is HOST:PORT, a URL, or a folder that `connect` wrote."""
    if names_a_server(typed):
        page = path or parse_address(typed).path
        try:
            return look_at(typed, ca=ca, name=name, path=page or "/")
        except CrosstlsError as error:
            if page or "answered" not in str(error):
                raise
            if needs_page:
                raise CrosstlsError(
                    f"{error}; name a page with --path, or give --response"
                ) from None
            return look_at(typed, ca=ca, name=name)
    folder = expand_home(typed)
    if not folder.is_dir():
        hint = "--certificates takes a chain's file" if folder.exists() else f"try {typed}:443"
        raise CrosstlsError(
            f"--like: {typed} is neither HOST:PORT nor a folder of `connect`; {hint}"
        )
    if (ca, name, path) != (None, None, None):
        raise CrosstlsError(f"--ca, --name and --path are for a server, and {typed} is a folder")
    return read_survey(folder)


def has_chain(survey: Survey) -> bool:
    """A certificate that is trusted by itself is no chain, and 0.1.0's folders kept none."""
    return bool(survey.pem) and (len(survey.chain) > 1 or survey.certificates_sent > 1)


def options_from(survey: Survey, chain_file: Path) -> dict[str, str]:
    """The values of the command line's options that describe this server."""
    options = {"groups": survey.group, "certificates": str(chain_file)}
    if not has_chain(survey):
        options |= {"certificates": "webpki", "baseline": "/".join(survey.chain)}
    if survey.page_bytes is not None:
        options |= {"response": str(survey.page_bytes), "until": "last-byte"}
    if survey.staple_bytes:
        options["staple"] = "true"
    if (survey.software or "").startswith("nginx"):
        options["server"] = "nginx"  # It would not compress a post-quantum leaf's chain.
    elif survey.compression != "none" and not survey.staple_bytes:
        options["compression"] = survey.compression
    return options


def choices_of(survey: Survey) -> dict[str, object]:
    """The axes of the present cell. libssl cannot both staple and compress."""
    staple = bool(survey.staple_bytes)
    stand_in = {} if has_chain(survey) else {"certificates": "webpki"}
    return {"staple": staple, "compression": "none" if staple else survey.compression, **stand_in}


def notes_on(survey: Survey) -> Iterator[str]:
    """Where the prediction differs from the server that was seen."""
    if not has_chain(survey):
        cause = "stands alone" if survey.pem else "is not in the folder"
        yield f"The server's certificate {cause}, so a public CA's chain stands in for it."
    if survey.hello_retry:
        yield (
            "The server asked for a second ClientHello. That costs such clients a round trip, "
            "which is in no figure here."
        )
    if survey.staple_bytes and survey.compression != "none":
        yield "The server compresses its chain and staples. Only the staple is modelled."
    if survey.certificate_requested:
        yield "The server asks for a client's certificate. --mutual true counts one."
    if survey.resumes:
        yield "The server already resumes sessions. --resumption gives the share of such visits."
    elif survey.resumes is False:
        yield "The server does not resume sessions."
