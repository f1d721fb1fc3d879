"""The manual's tables that come from the code, or from stored runs.

Run this file, in a built checkout, to rewrite them. Each follows a line `<!-- generated: NAME -->`.
"""

import itertools
import json
import re
import sys
import tomllib
from functools import partial
from pathlib import Path

import click

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from commands import run_tool
from crosstls import cli
from crosstls.plan.sampling import Sampling
from crosstls.results.axis import axes_of
from crosstls.results.cell import AXES, Cell
from crosstls.results.link import LinkProfile
from docs import figures, pages

_GENERATED = re.compile(r"^(<!-- generated: ([a-z ]+) -->\n)(?:\|.*\n)*", re.MULTILINE)
_PROBLEMS = ("rsdp", "rsdpg")
# A row of the table of algorithms each, with braces as in a shell.
ALGORITHMS = (
    "Ed25519",
    "ECDSA-P256",
    "RSA-2048",
    *(f"ML-DSA-{size}" for size in (44, 65, 87)),
    *(f"SLH-DSA-SHA2-{bits}{{s,f}}" for bits in (128, 192, 256)),
    "HSS-H10W4-H10W4",
    "XMSS-SHA2_10_256",
    "XMSSMT-SHA2_20_2_256",
    "MLDSA65-ECDSA-P256-SHA512",
    "falcon{512,1024}",
    "mayo{1,3,5}",
    "OV_Is_pkc",
    *(f"CROSS{p}{bits}{{fast,balanced,small}}" for bits in (128, 192, 256) for p in _PROBLEMS),
)


def table(headings, rows):
    lines = [f"| {' | '.join(row)} |".replace("  ", " ") for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:], ""])


def sentence(text):
    return " ".join(text.split()).removesuffix(".")


def value(default):
    if default is None:
        return "none"
    if type(default) is float:
        return f"`{default:g}`"
    return f"`{str(default).lower() if type(default) is bool else default}`"


def bounds(field):
    limits = {
        kind: getattr(each, kind)
        for each in field.metadata
        for kind in ("ge", "gt", "le")
        if hasattr(each, kind)
    }
    if "le" not in limits:
        return ""
    return (
        f"{limits['ge']:,} to {limits['le']:,}" if limits.get("ge") else f"up to {limits['le']:,}"
    )


def command(name):
    return cli.main.get_command(click.Context(cli.main), name)


def flags(name):
    """A command's own options: not those of an axis or of sampling, nor those shared with `run`."""
    axes = (*AXES.values(), *axes_of(LinkProfile).values())
    keys = {axis.flag for axis in axes} | {
        f"--{key}".replace("_", "-") for key in Sampling.model_fields
    }
    of_run = {(each.opts[0], getattr(each, "help", "")) for each in command("run").params}
    context = click.Context(command(name), **command(name).context_settings)
    rows = []
    for option in command(name).params:
        if not isinstance(option, click.Option) or option.hidden:
            continue
        shared = (option.opts[0], option.help) in of_run
        if shared and (name != "run" or option.opts[0] in keys):
            continue
        usage, meaning = option.get_help_record(context)
        rows.append([cell.replace("|", r"\|") for cell in (f"`{usage}`", sentence(meaning))])
    return table(("Option", "Effect"), rows)


def axes():
    def row(name, axis):
        limits = bounds(Cell.model_fields[name])
        meaning = sentence(axis.help) + (f"; {limits}" if limits not in axis.help else "")
        return f"`{axis.key}`", value(axis.default), meaning

    rows = (row(name, axis) for name, axis in AXES.items() if axis.help)
    return table(("Key", "Default", "Meaning"), rows)


def links():
    def row(name, axis):
        keys = f"`{axis.key}`, `{axis.flag}`" if axis.help else f"`{axis.key}`"
        return keys, value(axis.default), bounds(LinkProfile.model_fields[name])

    rows = (row(*each) for each in axes_of(LinkProfile).items())
    return table(("Key and flag", "Default", "Range"), rows)


def profiles():
    keys = ("delay", "jitter", "loss", "rate", "mtu")
    defined = tomllib.loads((pages.ROOT / "netem/profiles.toml").read_text())
    rows = (
        (f"`{name}`", *(str(link.get(key, "")) for key in keys)) for name, link in defined.items()
    )
    return table(("Profile", *(f"`{key}`" for key in keys)), rows)


def sampling():
    fields = Sampling.model_fields.items()
    rows = ((f"`{key}`", value(field.default), bounds(field)) for key, field in fields)
    return table(("In `[sampling]`", "Default", "Range"), rows)


def expanded(pattern):
    parts = (part.split(",") for part in re.split("[{}]", pattern))
    return ["".join(name) for name in itertools.product(*parts)]


def algorithms():
    names = (name for pattern in ALGORITHMS for name in expanded(pattern))
    listed = run_tool(pages.ROOT / "build/bin/crosstls", "algorithms", "--json", *names)
    offered = {each["name"]: each for each in json.loads(listed)}

    def row(pattern):
        sets = [offered[name] for name in expanded(pattern)]
        yield f"`{pattern}`"
        for key in ("category", "public_key_bytes", "signature_bytes", "standing"):
            values = dict.fromkeys(each[key] for each in sets)
            yield "; ".join(each if key == "standing" else f"{each:,}" for each in values)

    return table(("Name", "Category", "Public key", "Signature", "Standing"), map(row, ALGORITHMS))


def measured(rows):
    headings, *rest = rows()
    return table(headings, rest)


TABLES = {each.__name__: each for each in (axes, links, profiles, sampling, algorithms)} | {
    f"flags of {name}": partial(flags, name)
    for name in ("run", "predict", "connect", "serve", "report", "compare")
}
TABLES |= {f"results of {each.__name__}": partial(measured, each) for each in figures.ROWS}


def named_in(page):
    return [name for _, name in _GENERATED.findall(pages.PAGES[page].read_text())]


def rewritten(text):
    return _GENERATED.sub(lambda match: match[1] + TABLES[match[2]](), text)


if __name__ == "__main__":
    for page in filter(named_in, pages.PAGES):
        pages.PAGES[page].write_text(rewritten(pages.PAGES[page].read_text()))
