"""Keeps the import paths of release 0.1 working. New code uses the paths on the right."""

from importlib import import_module, util
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each new home is searched in turn. A package's modules moved with it.
_HOMES = {
    **{name: f"system.{name}" for name in ("host", "scratch", "testbed", "toolchain")},
    **{name: f"measure.{name}" for name in ("catalog", "chains", "endpoints", "turns")},
    **{name: f"schedule.{name}" for name in ("estimate", "skips")},
    **{name: f"run.{name}" for name in ("cluster", "doctor", "progress", "remote")},
    **{f"primitives.{n}": f"bench.{n}" for n in ("figure", "sampler", "samples", "tables")},
    "errors": "base.errors",
    "link": "plan.links results.link",
    "link.profile": "plan.links results.link",
    "link.units": "base.quantities",
    "names": "plan.names",
    "remote.bundle": "plan.bundle",
    "report.compare": "compare",
    "report.slow_start": "results.link",
    "report.statistics": "stats",
    "runner": "run.conduct",
    "unit": "measure.unit plan.sampling",
    "values": "plan.values base.quantities",
}


class MovedModules(Loader):
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for old in sorted(_HOMES, reverse=True):
            if f"{name}.".startswith(f"crosstls.{old}."):
                rest = name.removeprefix(f"crosstls.{old}")
                homes = [f"crosstls.{new}{rest}" for new in _HOMES[old].split()]
                if util.find_spec(homes[0]):
                    return ModuleSpec(name, self, loader_state=homes, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        for home in map(import_module, reversed(module.__spec__.loader_state)):
            vars(module).update({k: v for k, v in vars(home).items() if not k.startswith("__")})
