"""Measures the provider in TLS 1.3 on loopback: `build/venv/bin/python provider/bench`."""

import argparse
import sys
import tempfile
from pathlib import Path

import rates
import soak

from crosstls.errors import CrosstlsError

PARTS = ("engines", "classical", "nginx")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number of 1 or more, not {text!r}")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="provider/bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="run one of the three measurements")
    parser.add_argument(
        "--turns", type=positive, default=30, help="batches per side and start (default: 30)"
    )
    parser.add_argument(
        "--handshakes", type=positive, default=20000, help="against nginx (default: 20000)"
    )
    options = parser.parse_args()
    parts = [options.only] if options.only else PARTS
    try:
        stock = soak.stock_prefix() if "nginx" in parts else None
        with tempfile.TemporaryDirectory() as folder:
            if "engines" in parts:
                rates.compare_engines(Path(folder), options.turns)
            if "classical" in parts:
                rates.compare_classical(Path(folder), options.turns)
            if stock:
                soak.load_nginx(stock, Path(folder), options.handshakes)
    except CrosstlsError as error:
        sys.exit(f"provider/bench: {error}")


if __name__ == "__main__":
    main()
