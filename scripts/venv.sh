#!/usr/bin/env bash
# Usage: venv.sh run|dev
# Prints the folder of a virtual environment with the versions in requirements/run.txt or dev.txt.
# It lacks the package itself, so that checkouts can share it. PYTHON names the interpreter.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"

readonly PYTHON=${PYTHON:-python3} LOCK=$SOURCE_DIR/requirements/${1-}.txt

# pip installs, not uv, since a mirror or a proxy is usually set in pip's configuration alone.
install_venv() {
    "$PYTHON" -m venv "$1"
    "$1/bin/python" -m pip install --no-compile --no-deps --requirement "$LOCK"
}

[[ -f $LOCK ]] || die "usage: venv.sh run|dev"
interpreter=$("$PYTHON" -c 'import sys; print(sys.base_prefix, sys.version)')
cache_entry "venv-$1" "$(cache_key "$interpreter" "$(sha256_of "$LOCK")")" install_venv
