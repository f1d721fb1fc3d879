"""Many hosts: the workers of a Dask cluster measure a plan's units."""

from importlib.util import find_spec
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.plan import Plan
from crosstls.system import toolchain


def run_on_cluster(plan: Plan, testbed: str, address: str, out: Path | None) -> int:
    """Conduct a run whose measuring the workers at `address` do, and return the exit status."""
    toolchain.locate().complete()
    if find_spec("distributed") is None:
        raise CrosstlsError(
            "--cluster needs Dask: install crosstls with its extra, crosstls[cluster]"
        )
    from crosstls.run.cluster.driver import drive  # Only now is Dask known to be there.

    return drive(plan, testbed, address, out)
