"""`crosstls keys`."""

import json
import sys
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from crosstls.base.errors import CrosstlsError
from crosstls.keys import changes
from crosstls.keys.inventory import Key, find_keys, find_overlaps, read_key
from crosstls.keys.openssl import ALGORITHMS, Passphrase, Unlock

EXAMPLES = """\b
Examples:
  crosstls keys generate root.key --algorithm HSS --parameters H10/W4,H5/W8
  crosstls keys split root.key backup.key --signatures 1000
  crosstls keys remaining root.key
  crosstls keys list
"""
_UNWRAPPED_WIDTH = 10_000
_ASK = "ask"
_PATH = click.Path(path_type=Path, readable=False)


def _check_source(
    _context: click.Context, _option: click.Parameter, source: str | None
) -> str | None:
    """openssl reads it more than once, which rules out stdin and fd:N."""
    if source is None or source == _ASK or source.startswith(("env:", "file:", "pass:")):
        return source
    raise click.BadParameter("give ask, env:VARIABLE, file:PATH or pass:TEXT")


key_argument = click.argument("path", metavar="KEY", type=_PATH)
pass_option = click.option(
    "--pass",
    "source",
    metavar="SOURCE",
    callback=_check_source,
    help="The key's passphrase: ask, env:VARIABLE, file:PATH or pass:TEXT.",
)
state_option = click.option(
    "--state", type=_PATH, help="The state file to create.  [default: the new key's name + .state]"
)
tpm_option = click.option(
    "--tpm",
    metavar="TPM",
    help="Anchor the new state in this TPM 2.0: device:/PATH or swtpm:path=/SOCKET.",
)


def _passphrase(source: str, path: Path, *, new: bool = False) -> Passphrase:
    if source.startswith("pass:"):  # It need not stand in further command lines.
        return Passphrase(text=source.removeprefix("pass:"))
    if source != _ASK:
        return Passphrase(source)
    prompt = f"Passphrase of {click.format_filename(path)}"
    return Passphrase(text=click.prompt(prompt, hide_input=True, confirmation_prompt=new, err=True))


def _unlock(source: str | None, *, may_ask: bool = True) -> Unlock:
    def unlock(path: Path) -> Passphrase:
        if source is None and not (may_ask and sys.stdin.isatty()):
            raise CrosstlsError(f"{path} is encrypted; give its passphrase with --pass")
        return _passphrase(source or _ASK, path)

    return unlock


def _shown(value: object) -> Text:
    text = click.format_filename(str(value))
    return Text("".join(each if each.isprintable() else "?" for each in text))


def _print_table(keys: list[Key]) -> None:
    numbers = (Column(title, justify="right") for title in ("Next index", "Remaining"))
    columns: list[Column | str] = ["Key", "Algorithm", "Parameters", "Public key", *numbers]
    table = Table(*columns, "State", "TPM", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for key in keys:
        counts = ("?" if each is None else f"{each:,}" for each in (key.next_index, key.remaining))
        names = (key.path, key.algorithm, key.parameters, f"..{key.public_key[-8:]}")
        table.add_row(*map(_shown, (*names, *counts, key.state, key.tpm or "none")))
    Console(width=_UNWRAPPED_WIDTH).print(table)


def _as_json(key: Key) -> dict[str, object]:
    names = ("algorithm", "parameters", "capacity", "next_index", "remaining", "tpm", "problem")
    paths = {"key": str(key.path), "state": str(key.state)}
    return paths | {name: getattr(key, name) for name in names}


@click.group("keys", epilog=EXAMPLES)
def command() -> None:
    """Manage stateful signing keys: HSS, XMSS and XMSSMT.

    Each signature spends an index, which the key's state file records. Never copy or restore a
    state file: split the key instead.
    """


@command.command("list")
@click.argument("places", metavar="[KEY|FOLDER]...", nargs=-1, type=_PATH)
@pass_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of a table.")
def list_keys(places: tuple[Path, ...], source: str | None, as_json: bool) -> None:
    """Show keys, and how many signatures each has left.

    Folders are searched with all below them; the default is the current one. The exit status is 1
    if a key or its state cannot be read, or if two states hold the same index.
    """
    unlock = _unlock(source, may_ask=False)
    found = [each for place in places or (Path(),) for each in find_keys(place, unlock)]
    keys = [each for each in found if isinstance(each, Key)]
    if as_json:
        click.echo(json.dumps(list(map(_as_json, keys)), indent=2))
    elif keys:
        _print_table(keys)
    elif not found:
        click.echo("No stateful key was found.")
    problems = [f"{key.path} cannot sign: {key.problem}" for key in keys if key.problem]
    problems += [str(each) for each in found if not isinstance(each, Key)]
    problems += [
        f"{one.path} and {other.path} hold the same indexes: a state was restored or cloned. "
        "Signing with the older one allows forgery"
        for one, other in find_overlaps(keys)
    ]
    for problem in problems:
        click.echo(f"crosstls: {_shown(problem)}", err=True)
    if problems:
        raise SystemExit(1)


@command.command()
@key_argument
@click.option(
    "--algorithm",
    type=click.Choice(ALGORITHMS, case_sensitive=False),
    default="HSS",
    show_default=True,
)
@click.option(
    "--parameters",
    metavar="SET",
    help="Such as H10/W4,H10/W4 for HSS, SHA2_10_256 for XMSS, or SHA2_20/2_256 for XMSSMT, "
    "which are the defaults.",
)
@state_option
@tpm_option
@pass_option
def generate(
    path: Path,
    algorithm: str,
    parameters: str | None,
    state: Path | None,
    tpm: str | None,
    source: str | None,
) -> None:
    """Make a key and its state. With --pass, the key is encrypted."""
    passphrase = _passphrase(source, path, new=True) if source else None
    state = state or changes.state_beside(path)
    changes.generate(path, algorithm, parameters, state, tpm, passphrase)
    _print_table([read_key(path, lambda _: passphrase or Passphrase())])


@command.command()
@key_argument
@pass_option
def remaining(path: Path, source: str | None) -> None:
    """Print how many signatures a key has left."""
    key = read_key(path, _unlock(source))
    if key.remaining is None:
        raise CrosstlsError(f"{path} cannot sign: {key.problem}")
    click.echo(key.remaining)


@command.command()
@key_argument
@click.argument("new", type=_PATH)
@click.option("--signatures", metavar="N|all", required=True, help="How many move to NEW.")
@state_option
@tpm_option
@pass_option
def split(
    path: Path, new: Path, signatures: str, state: Path | None, tpm: str | None, source: str | None
) -> None:
    """Move some of a key's signatures to a second signer or a backup.

    NEW has the same public key and passphrase as KEY, and a state of its own.
    """
    key = read_key(path, _unlock(source))
    changes.split(key, new, signatures, state or changes.state_beside(new), tpm)
    _print_table([read_key(each, lambda _: key.passphrase) for each in (path, new)])


@command.command()
@key_argument
@click.argument("state", type=_PATH, required=False)
@pass_option
def relocate(path: Path, state: Path | None, source: str | None) -> None:
    """Tell a key where its state was moved to.

    STATE is by default KEY.state, or else the file of the old name beside KEY. It must be the
    only copy, and no backup.
    """
    key = read_key(path, _unlock(source))
    changes.relocate(key, state or changes.moved_state(key))
    _print_table([read_key(path, lambda _: key.passphrase)])


@command.command()
@key_argument
@click.option("--state", type=_PATH, help="Where the state is, if it was moved as well.")
@pass_option
def repair(path: Path, state: Path | None, source: str | None) -> None:
    """Restore a damaged state from its intact record."""
    key = read_key(path, _unlock(source))
    changes.repair(key, state)
    click.echo(f"Repaired {_shown(state or key.state)}.")


@command.command()
@key_argument
@click.option("--keep-state", is_flag=True, help="Delete only this copy of the key file.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@pass_option
def delete(path: Path, keep_state: bool, yes: bool, source: str | None) -> None:
    """Delete a key with its state, its cache, and its counter in a TPM.

    No copy of the key file can sign afterwards. Keys that were split from it still can.
    """
    key = read_key(path, _unlock(source))
    what = _shown(path if keep_state else f"{path} and its state {key.state}")
    left = (
        "" if keep_state or key.remaining is None else f", with {key.remaining:,} signatures left"
    )
    if not yes and not click.confirm(f"Delete {what}{left}?"):
        raise CrosstlsError("nothing was deleted")
    changes.delete(key, with_state=not keep_state)
    click.echo(f"Deleted {what}.")
