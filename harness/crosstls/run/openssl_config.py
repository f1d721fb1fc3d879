"""Finds in an openssl.cnf why OpenSSL, which does not say, left our provider out.

OpenSSL decides whether the provider loads. This only explains, so it reads no more than sections,
plain values and includes.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

Sections = dict[str, dict[str, str]]

_SECTION = re.compile(r"\[\s*([^]]*?)\s*]")
_INCLUDE = re.compile(r"\.include[\s=]+(.*)")
_ON = ("1", "yes", "true", "on")


def read(path: Path) -> Sections:
    sections: Sections = {"default": {}}
    current = sections["default"]
    for line in _lines(path, set()):
        if header := _SECTION.match(line):
            current = sections.setdefault(header[1], {})
        elif "=" in line:
            name, _, value = line.partition("=")
            current[name.strip()] = value.strip().strip("\"'")
    return sections


def _lines(path: Path, seen: set[Path]) -> Iterator[str]:
    if path in seen:
        return
    seen.add(path)
    if path.is_dir():
        for file in sorted([*path.glob("*.cnf"), *path.glob("*.conf")]):
            yield from _lines(file, seen)
    elif path.is_file():
        for line in path.read_text(encoding="utf-8-sig", errors="replace").splitlines():
            text = line.partition("#")[0].strip()
            if included := _INCLUDE.match(text):
                yield from _lines(Path(included[1].strip("\"'")), seen)
            else:
                yield text


def our_section(sections: Sections) -> str | None:
    """The name of the section that is meant for our provider, even if a mistake hides it."""
    for name, values in sections.items():
        if "cross" in values:
            return values["cross"]
        if values.get("identity") == "cross" or values.get("module", "").endswith("cross.so"):
            return name
    return "cross_sect" if "cross_sect" in sections else None


def mistake(sections: Sections, ours: str, modules: Path) -> str:
    """Why the section `ours` has no effect, where `modules` is OpenSSL's folder of them."""
    values = sections.get(ours)
    if values is None:
        return f"there is no section [{ours}]"
    for name, value in values.items():
        if value in sections:
            cure = "; write `usual`" * (name == "tls_algorithms")
            return f"OpenSSL takes `{name} = {value}` for the section [{value}]{cure}"
    if values.get("activate", "").lower() not in _ON:
        return f"[{ours}] lacks `activate = 1`"
    if not (module := modules / values.get("module", "cross.so")).is_file():
        return f"there is no {module}; set OPENSSL_MODULES, or `module` in [{ours}]"
    return _broken_link(sections, ours) or "compare it with the file in docs/serve.md"


def _broken_link(sections: Mapping[str, Mapping[str, str]], ours: str) -> str | None:
    start = sections["default"].get("openssl_conf")
    if start is None:
        return "`openssl_conf` is not set before the first section"
    lists = [
        sections.get(value, {})
        for name, value in sections.get(start, {}).items()
        if name.startswith("providers")
    ]
    if not any(ours in each.values() for each in lists):
        return f"no list of `providers` in [{start}] has `cross = {ours}`"
    return None
