#!/usr/bin/env bash
# Prints the folder of a virtual environment with all that pyproject.toml asks for, but not the
# package itself, so that checkouts can share it. PYTHON names the interpreter.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"

readonly PYTHON=${PYTHON:-python3}

list_requirements() {
    "$PYTHON" - "$SOURCE_DIR/pyproject.toml" <<'PY'
import sys, tomllib

with open(sys.argv[1], "rb") as file:
    settings = tomllib.load(file)
groups = [
    settings["build-system"]["requires"],
    settings["project"]["dependencies"],
    *settings["project"]["optional-dependencies"].values(),
    *settings["dependency-groups"].values(),
]
print(*sorted(requirement for group in groups for requirement in group), sep="\n")
PY
}

install_venv() {
    "$PYTHON" -m venv "$1"
    printf '%s\n' "$2" >requirements.txt
    "$1/bin/python" -m pip install --no-compile --requirement requirements.txt
}

interpreter=$("$PYTHON" -c 'import sys; print(sys.base_prefix, sys.version)')
requirements=$(list_requirements)
cache_entry venv "$(cache_key "$interpreter" "$requirements")" install_venv "$requirements"
