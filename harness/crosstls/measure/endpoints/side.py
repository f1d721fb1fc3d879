"""A host with a stack of providers set up on it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from crosstls.base.errors import CrosstlsError
from crosstls.measure.endpoints.peer import Peer
from crosstls.plan.sampling import OUR_PROVIDER, Stack
from crosstls.system import toolchain
from crosstls.system.scratch import scratch_folder
from crosstls.system.testbed import Host
from crosstls.system.testbed.local import LocalHost

START_TIMEOUT_S = 120.0
# In the OPENSSL_MODULES of every host, so it needs no path.
PLUGIN_MODULE = "plugin-scheme.so"
# Through this variable, one openssl.cnf gives each process the signatures that its cell needs.
_LEAVES = "CROSSTLS_TLS_LEAVES"
# Stock OpenSSL does not know the command, and without diagnostics passes over it.
_LONG_CHAINS = """\
.include {base}
[default]
config_diagnostics = 0
[init]
ssl_conf = ssl
[ssl]
system_default = tls
[tls]
MaxCertList = 16777215
"""


@dataclass(frozen=True)
class Side:
    host: Host
    environment: Mapping[str, str]
    modules: Mapping[str, str]
    """The module of each provider that must load: a path, or a name in OPENSSL_MODULES."""

    def with_leaves(self, *names: str) -> "Side":
        """This side, with `names` switched on in TLS, where our provider has them.

        A cell names only its own leaf, so its ClientHello does not depend on the rest of the plan.
        """
        optional = " ".join(f"?{name}" for name in names)
        return replace(self, environment={**self.environment, _LEAVES: optional})

    def with_long_chains(self) -> "Side":
        """For s_time and nginx: accept any chain that TLS can carry, as the probe itself does."""
        base = self.environment["OPENSSL_CONF"]
        config = put_text(self.host, "long-chains.cnf", _LONG_CHAINS.format(base=quoted(base)))
        return replace(self, environment={**self.environment, "OPENSSL_CONF": str(config)})

    def provider_options(self) -> list[str]:
        """Each algorithm is to be served by the first provider of the stack that has it.

        OpenSSL's key decoders pass over the configuration's preference, so the probe is told too.
        """
        if not self.modules:
            return []
        preferred = next(iter(self.modules))
        return [f"--properties=?provider='{preferred}'", f"--providers={' '.join(self.modules)}"]

    @contextmanager
    def probe(self, role: str, arguments: Sequence[str], transport: str = "tcp") -> Iterator[Peer]:
        program = "crosstls-probe"
        if transport == "quic":
            toolchain.locate().require_quic()
            program += "-quic"
        with self.host.start([program, *arguments], self.environment) as process:
            yield Peer(role, process)


def configure(host: Host, stack: Stack) -> Side:
    """Give `host` the stack's modules, and an openssl.cnf that loads them.

    Unless the stack says otherwise, every scheme gets the fastest code that we have.
    """
    providers = {name: dict(own) for name, own in stack.accelerated("all").providers.items()}
    for name, settings in providers.items():
        key = "library" if settings.get("module") == PLUGIN_MODULE else "module"
        if key in settings:
            code = Path(settings[key])
            if not code.is_file():
                raise CrosstlsError(f"the {key} of provider {name}, {code}, is not a file")
            # Where it can, a module stays beside the libraries that it finds through $ORIGIN.
            if not isinstance(host, LocalHost):
                settings[key] = str(host.put(code) / code.name)
    modules = {
        settings.get("identity", name): settings.get("module", name)
        for name, settings in providers.items()
    }
    config = put_text(
        host, "openssl.cnf", _config(providers, preferred=next(iter(modules), "default"))
    )
    return Side(host, {"OPENSSL_CONF": str(config), _LEAVES: ""}, modules)


def put_text(host: Host, name: str, text: str) -> PurePosixPath:
    with scratch_folder() as folder:
        (folder / name).write_text(text, encoding="utf-8")
        return host.put(folder / name) / name


def _config(providers: Mapping[str, Mapping[str, str]], preferred: str) -> str:
    """Without a preference, OpenSSL's own ML-DSA would stand in for another provider's.

    And libssl would drop the TLS signature schemes that a provider declares for SLH-DSA.
    """
    providers = {"default": {}, **providers}
    lines = [
        f"{_LEAVES} =",  # For a process without the variable.
        "openssl_conf = init",
        "config_diagnostics = 1",
        "[init]",
        "providers = providers",
        "alg_section = algorithms",
        "[algorithms]",
        "default_properties = " + quoted(f"?provider='{preferred}'"),
        "[providers]",
        *(f"{name} = provider_{index}" for index, name in enumerate(providers)),
    ]
    for index, (name, settings) in enumerate(providers.items()):
        values = {key: quoted(value) for key, value in settings.items()}
        if settings.get("identity", name) == OUR_PROVIDER:
            usual = values.get("tls_algorithms", "usual")
            values["tls_algorithms"] = f"{usual} $ENV::{_LEAVES}"
        lines += [f"[provider_{index}]", "activate = 1"]
        lines += [f"{key} = {value}" for key, value in values.items()]
    return "\n".join(lines) + "\n"


def quoted(value: object) -> str:
    """A value as openssl.cnf and nginx.conf both read it, whatever characters it has."""
    return '"' + re.sub(r'(["\\])', r"\\\1", str(value)) + '"'
