"""The builds of the provider that tests/provider uses."""

import base64
import json

import pytest

from provider.conftest import (  # noqa: F401
    base,
    builder,
    built,
    each_build,
    fixed_addresses,
    plain,
    sanitized_base,
    without_liboqs,
)


@pytest.fixture(scope="session")
def vectors(shared):
    """The draft's cases by name, each with the message `m` and the context `ctx`."""
    document = json.loads((shared / "composite/vectors.json").read_text())
    common = {field: document[field] for field in ("m", "ctx")}
    return {
        case.pop("tcId").removeprefix("id-"): {
            field: base64.b64decode(value) for field, value in (case | common).items()
        }
        for case in document["tests"]
    }
