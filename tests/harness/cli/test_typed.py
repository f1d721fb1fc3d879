"""What was typed is read as it was meant, or refused."""

import pytest
from click.testing import CliRunner

from crosstls.cli import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --response 50.000 --dry-run", "write thousands without a point"),
        ("run --min-handshakes 1.000 --dry-run", "write thousands without a point"),
        ("serve --advertise localhost:20000", "without a port"),
        ("connect localhost", "write localhost:443"),
        ("connect localhost:1 --ca=", "--ca is empty"),
        ("connect https://localhost:1/a --path /b", "names the page /a, and --path /b"),
        ("bench --seconds nan", "is not a number"),
        ("bench engines --sets CROSSrsdp128fast --set precompte=8", "did you mean precompute"),
    ],
)
def test_a_slip_is_refused(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(main, arguments.split())
    assert (done.exit_code, message in done.output) == (2, True), done.output
    assert not any(tmp_path.iterdir())
