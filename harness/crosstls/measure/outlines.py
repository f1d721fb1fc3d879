"""What a user's own chain is like, and how a cell's algorithms fill its levels."""

import subprocess

from pydantic import BaseModel, ConfigDict

from crosstls.base.errors import CrosstlsError
from crosstls.results import Cell
from crosstls.system import toolchain


class Outline(BaseModel):
    model_config = ConfigDict(frozen=True)

    host: str
    """A name that the leaf is valid for."""
    levels: int
    """With the root, whether the file has it or not."""
    scts: int
    pem: str
    """The certificates that a server sends, in order."""

    def fit(self, cell: Cell) -> Cell:
        """The cell at this depth. One whose CAs leave no single way to do that stays as it is."""
        root, *middle, leaf = cell.chain
        kinds = set(middle or [root])
        if len(kinds) > 1 or (self.levels == 2 and kinds != {root}):
            return cell
        chain = (root, *[kinds.pop()] * (self.levels - 2), leaf)
        return cell.model_copy(update={"chain": chain})


def outline(name: str, text: str) -> Outline:
    """Raises `CrosstlsError` with the cause, if the text of the file `name` is no chain."""
    command = [str(toolchain.locate().build / "bin" / "crosstls-certify"), "outline", "/dev/stdin"]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise CrosstlsError(done.stderr.strip().replace("/dev/stdin", name))
    *heading, pem = done.stdout.split("\n", 3)
    return Outline.model_validate(dict(line.split(": ", 1) for line in heading) | {"pem": pem})
