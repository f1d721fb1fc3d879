"""A plan's own schemes. Each becomes one more provider: provider/plugin, with its settings."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.catalog.libraries import Findings, examine
from crosstls.measure.catalog.offer import MAX_HANDSHAKE_SIGNATURE, Trial
from crosstls.measure.endpoints.side import PLUGIN_MODULE
from crosstls.plan.sampling import Stack
from crosstls.plan.schemes import Scheme, share_obstacle
from crosstls.results import Algorithm, Cell

# A scheme's place in its plan is added to each. The OIDs are under the enterprise number that is
# set aside for examples. The code points are for private use: below all of cross.so's signatures,
# and above all of its groups in that range.
_OID_ARC = "1.3.6.1.4.1.32473.3"
_FIRST_SIGNATURE, _FIRST_GROUP = 0xFE20, 0xFE80
_MADE_UP_SECRET_BYTES = 32
_TIMES = ("sign", "verify", "keygen", "encapsulate", "decapsulate")


def names_in(cells: Iterable[Cell]) -> set[str]:
    """All that may be a plan's own schemes."""
    return {name for cell in cells for name in (*cell.chain, cell.group)}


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
        self.faults = dict(absent or {})
        self.findings: dict[str, Findings] = {}
        for name, scheme in self._schemes.items():
            if scheme.library is None or name in self.faults:
                continue
            if not Path(scheme.library).is_file():
                raise CrosstlsError(f"the library of {name}, {scheme.library}, is not a file")
            try:
                self.findings[name] = examine(Path(scheme.library), timeout)
            except ProbeError as error:
                self.faults[name] = f"cannot use the library of {name}, {scheme.library}: {error}"

    def fault(self, cell: Cell) -> str | None:
        found = self.findings.get(cell.group)
        if found and (obstacle := share_obstacle(found.public_key, found.ciphertext)):
            return f"{cell.group} cannot be a group: {obstacle}"
        return next(filter(None, map(self.faults.get, (*cell.chain, cell.group))), None)

    def trials(self) -> tuple[dict[str, Trial], dict[str, Trial]]:
        """The signatures, and the groups. A library that does not work may be either."""
        trials = {name: self._trial(name) for name in self._schemes}
        return (
            {name: each for name, each in trials.items() if not self._is_kem(name)},
            {
                name: each
                for name, each in trials.items()
                if self._is_kem(name) or name in self.faults
            },
        )

    def added_to(self, stack: Stack) -> Stack:
        working = (name for name in self._schemes if name not in self.faults)
        added = {f"plugin-{self._places[name]}": self._settings(name) for name in working}
        return stack.model_copy(update={"providers": stack.providers | added})

    def _is_kem(self, name: str) -> bool:
        return bool(self.findings.get(name, self._schemes[name]).ciphertext)

    def _trial(self, name: str) -> Trial:
        scheme = self._schemes[name]
        sizes = self.findings.get(name, scheme)
        signature = sizes.signature or None
        facts = Algorithm(
            name=name,
            family="plug-in",
            category=scheme.category,
            provider="plugin-scheme",
            public_key_bytes=sizes.public_key,
            signature_bytes=signature,
            signs_handshakes=signature and signature <= MAX_HANDSHAKE_SIGNATURE,
            plugin="library" if scheme.library else "made-up",
        )
        times = (scheme.sign, scheme.keygen, scheme.encapsulate, scheme.decapsulate)
        return Trial(facts, name, sum(filter(None, times)) / 1000)

    def _settings(self, name: str) -> dict[str, str]:
        scheme, place = self._schemes[name], self._places[name]
        settings: dict[str, object] = {
            "module": PLUGIN_MODULE,
            "algorithm": name,
            "oid": f"{_OID_ARC}.{place}",
            "code_point": (_FIRST_GROUP if self._is_kem(name) else _FIRST_SIGNATURE) + place,
        }
        if found := self.findings.get(name):
            settings |= dataclasses.asdict(found) | {"library": scheme.library}
            if found.varies:  # The largest signature that was seen need not be the largest.
                settings["signature"] = found.signature + found.signature // 4
        else:
            settings |= {
                "public_key": scheme.public_key,
                "signature": scheme.signature,
                "ciphertext": scheme.ciphertext,
                "shared_secret": _MADE_UP_SECRET_BYTES,
            } | {f"{key}_ns": round((getattr(scheme, key) or 0) * 1e6) for key in _TIMES}
        if not self._is_kem(name):  # The module tells a KEM by this setting.
            del settings["ciphertext"]
        return {key: str(value) for key, value in settings.items() if value is not None}
