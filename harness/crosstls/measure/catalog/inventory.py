"""What one stack of providers offers, as the probe reports it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import metadata

from crosstls.base.errors import ProbeError
from crosstls.base.spelling import choices, fold
from crosstls.measure.endpoints.side import START_TIMEOUT_S, Side
from crosstls.plan.names.known import known_algorithms
from crosstls.plan.names.stateful import DEFAULT_SETS, key_type
from crosstls.plan.sampling import Stack
from crosstls.results import Software

_BUILT_IN_FAMILIES = ("RSA", "ECDSA")
_OPENSSL_SETTINGS = ("activate", "identity", "module", "soft_load")


@dataclass(frozen=True)
class Inventory:
    software: Software
    algorithms: tuple[str, ...]
    groups: tuple[str, ...]
    compressions: tuple[str, ...]
    settings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The settings of each provider that lists them."""
    providers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Those that have each key type, by its folded name."""

    def offers(self, name: str) -> bool:
        """`algorithms` has one set of each stateful scheme, which stands for all."""
        return DEFAULT_SETS.get(key_type(name) or "", name) in self.algorithms

    def providers_of(self, name: str) -> Sequence[str]:
        return self.providers.get(fold(key_type(name) or name), ())

    def check_settings(self, stack: Stack) -> None:
        """OpenSSL passes over a misspelt setting, and the wrong thing would be measured."""
        for name, given in stack.providers.items():
            if known := self.settings.get(given.get("identity", name)):
                for key in sorted(given.keys() - {*known, *_OPENSSL_SETTINGS}):
                    raise ProbeError(f"provider {name} has no setting {key}; {choices(key, known)}")


def take_inventory(side: Side) -> Inventory:
    required = [word for pair in side.modules.items() for word in pair]
    with side.probe("probe", ["inventory", "--", *required]) as peer:
        reply = peer.receive(START_TIMEOUT_S)
    providers = {
        each["name"]: each["build"]
        if each["version"] in each["build"]
        else f"{each['version']} {each['build']}".strip()
        for each in reply["providers"]
    }
    software = Software(
        crosstls=metadata.version("crosstls"),
        openssl=reply["openssl"],
        providers=providers,
        backend=_backend(providers.get("cross", "")),
        build=reply["build"],
    )
    algorithms = _algorithms(reply["signers"])
    settings = {each["name"]: list(each["settings"] or ()) for each in reply["providers"]}
    groups, compressions = tuple(reply["groups"]), tuple(reply["compressions"])
    holders: dict[str, list[str]] = {}
    for signer in reply["signers"]:
        holders.setdefault(fold(signer["name"].removeprefix("id-")), []).append(signer["provider"])
    return Inventory(software, algorithms, groups, compressions, settings, holders)


def _backend(build: str) -> str | None:
    settings = dict(re.findall(r"(\w+)=([\w.-]+)", build))
    return "liboqs" if settings.get("engine") == "liboqs" else settings.get("backend")


def _algorithms(signers: list[dict[str, str]]) -> tuple[str, ...]:
    """The known algorithms in their order, then the others of any provider but the default.

    The default provider's unknown ones are MACs, and keys that TLS 1.3 does not use.
    """
    # A provider may go by the short name of an algorithm's OID, such as id-ml-dsa-44.
    offered = {fold(signer["name"].removeprefix("id-")): signer for signer in signers}
    known = [
        name
        for name, facts in known_algorithms().items()
        if offered.pop(fold(name), None) or facts.family in _BUILT_IN_FAMILIES
    ]
    others = (each["name"] for each in offered.values() if each["provider"] != "default")
    return (*known, *(DEFAULT_SETS.get(name, name) for name in others))
