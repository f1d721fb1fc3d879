"""A plan's own schemes. Each becomes one more provider: provider/plugin, with its settings."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.catalog.libraries import Findings, examine
from crosstls.measure.catalog.offer import MAX_HANDSHAKE_SIGNATURE, Trial
from crosstls.measure.endpoints.side import PLUGIN_MODULE
from crosstls.plan.sampling import Stack
from crosstls.plan.schemes import Scheme
from crosstls.results import Algorithm, Cell

# A scheme's place in its plan is added to both. The OIDs are under the enterprise number that is
# set aside for examples. The code points are for private use, and below all of cross.so's.
_OID_ARC = "1.3.6.1.4.1.32473.3"
_FIRST_CODE_POINT = 0xFE20


class Plugins:
    """The schemes that `used` names. A library that does not work is loaded by no cell."""

    def __init__(
        self,
        schemes: Mapping[str, Scheme],
        used: Iterable[str],
        timeout: float,
        absent: Mapping[str, str] | None = None,
    ) -> None:
        """`absent` gives the reason for each library that is not to be looked for."""
        names = set(used)
        self._places = {name: place for place, name in enumerate(schemes)}
        self._schemes = {name: scheme for name, scheme in schemes.items() if name in names}
        self._faults = dict(absent or {})
        self.findings: dict[str, Findings] = {}
        for name, scheme in self._schemes.items():
            if scheme.library is None or name in self._faults:
                continue
            if not Path(scheme.library).is_file():
                raise CrosstlsError(f"the library of {name}, {scheme.library}, is not a file")
            try:
                self.findings[name] = examine(Path(scheme.library), timeout)
            except ProbeError as error:
                self._faults[name] = f"cannot use the library of {name}, {scheme.library}: {error}"

    def fault(self, cell: Cell) -> str | None:
        return next((self._faults[name] for name in cell.chain if name in self._faults), None)

    def trials(self) -> dict[str, Trial]:
        return {name: self._trial(name) for name in self._schemes}

    def added_to(self, stack: Stack) -> Stack:
        working = (name for name in self._schemes if name not in self._faults)
        added = {f"plugin-{self._places[name]}": self._settings(name) for name in working}
        return stack.model_copy(update={"providers": stack.providers | added})

    def _trial(self, name: str) -> Trial:
        scheme = self._schemes[name]
        sizes = self.findings.get(name, scheme)
        facts = Algorithm(
            name=name,
            family="plug-in",
            category=scheme.category,
            provider="plugin-scheme",
            public_key_bytes=sizes.public_key,
            signature_bytes=sizes.signature,
            signs_handshakes=sizes.signature and sizes.signature <= MAX_HANDSHAKE_SIGNATURE,
            plugin="library" if scheme.library else "made-up",
        )
        return Trial(facts, name, (scheme.sign or 0) / 1000)

    def _settings(self, name: str) -> dict[str, str]:
        scheme, place = self._schemes[name], self._places[name]
        settings: dict[str, object] = {
            "module": PLUGIN_MODULE,
            "algorithm": name,
            "oid": f"{_OID_ARC}.{place}",
            "code_point": _FIRST_CODE_POINT + place,
        }
        if found := self.findings.get(name):
            settings |= dataclasses.asdict(found) | {"library": scheme.library}
            if found.varies:  # The largest signature that was seen need not be the largest.
                settings["signature"] = found.signature + found.signature // 4
        else:
            settings |= {
                "public_key": scheme.public_key,
                "signature": scheme.signature,
                "sign_ns": round((scheme.sign or 0) * 1e6),
                "verify_ns": round((scheme.verify or 0) * 1e6),
            }
        return {key: str(value) for key, value in settings.items()}
