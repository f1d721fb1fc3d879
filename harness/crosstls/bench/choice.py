"""From what the user typed to what is timed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import expand_home
from crosstls.bench.sampler import engines_of
from crosstls.measure.catalog.offer import Trial, open_catalogs
from crosstls.measure.endpoints import configure
from crosstls.plan.loader import load_plan
from crosstls.plan.names.resolve import resolve_algorithms
from crosstls.plan.sampling import Stack
from crosstls.schedule.inputs import plugins_of
from crosstls.system.testbed.local import this_host


def sets(spellings: str, engine: str | None = None) -> tuple[list[str], str]:
    """The sets that names and globs mean, and the one engine that has them."""
    offered = {name: owner for name, owner in engines_of().items() if engine in (None, owner)}
    if not (names := _among(spellings, list(offered))):
        raise CrosstlsError("--sets names no set")
    if len(owners := sorted({offered[name] for name in names})) > 1:
        raise CrosstlsError(f"these sets are of {' and '.join(owners)}; time one engine at a time")
    return names, owners[0]


def sets_of_any(spellings: str) -> list[str]:
    """Likewise, among all engines whose keys need no state."""
    return _among(spellings, [name for name, owner in engines_of().items() if owner != "stateful"])


def schemes(spellings: str) -> dict[str, Trial]:
    """Likewise, among all that the providers offer."""
    with open_catalogs({"default": Stack()}) as catalogs:
        catalog = catalogs["default"]
        names = _among(spellings, catalog.inventory.algorithms)
        catalog.try_out(names)
        return {name: trial for name in names if (trial := catalog.trial(name))}


@contextmanager
def with_plan(words: Sequence[str]) -> Iterator[tuple[list[str], Mapping[str, str]]]:
    """The words with a plan's own schemes in place of its file, and variables that load them."""
    if not (files := [word for word in words if word.lower().endswith(".toml")]):
        yield list(words), {}
        return
    plan = load_plan(str(expand_home(files[0])))
    if len(files) > 1 or not plan.schemes:
        raise CrosstlsError(f"name one plan, which has a [schemes.NAME] table, not {files[-1]}")
    plugins = plugins_of(plan, list(plan.schemes))
    if plugins.faults:
        raise CrosstlsError("; ".join(plugins.faults.values()))
    unnamed = [name for name in plan.schemes if name not in words]
    names = [name for word in words for name in (unnamed if word in files else [word])]
    with this_host() as host:
        yield names, configure(host, plugins.added_to(Stack())).environment


def _among(spellings: str, offered: Sequence[str]) -> list[str]:
    typed = filter(None, map(str.strip, spellings.split(",")))
    names = [name for each in typed for name in resolve_algorithms(each, offered)]
    if missing := [name for name in names if name not in offered]:
        raise CrosstlsError(f"this benchmark cannot time {', '.join(missing)}")
    return list(dict.fromkeys(names))
