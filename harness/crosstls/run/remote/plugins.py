"""A bundle's plug-in schemes at the client, which must name its own copy of each library."""

from collections.abc import Mapping
from pathlib import Path

from crosstls.base.errors import CrosstlsError
from crosstls.measure.catalog.plugins import Plugins, names_in
from crosstls.plan.bundle import Bundle


def client_plugins(bundle: Bundle, libraries: Mapping[str, Path]) -> Plugins:
    wanted = [name for name, scheme in bundle.schemes.items() if scheme.library]
    for name in libraries.keys() - wanted:
        has = ", ".join(wanted) or "none"
        raise CrosstlsError(f"the bundle has no library scheme {name!r}; it has {has}")
    schemes = bundle.schemes | {
        name: bundle.schemes[name].model_copy(update={"library": str(path.absolute())})
        for name, path in libraries.items()
    }
    used = names_in(service.cell for service in bundle.services)
    absent = {
        name: f"{name} needs its library, {bundle.schemes[name].library}: add --library {name}=PATH"
        for name in wanted
        if name not in libraries
    }
    return Plugins(schemes, used, bundle.sampling.timeout, absent)
