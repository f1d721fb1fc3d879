"""`python -m crosstls`."""

from crosstls.cli import main

main(prog_name="crosstls")
