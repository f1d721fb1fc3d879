#!/usr/bin/env bash
# Usage: venv.sh run|dev
# Prints the folder of a virtual environment with the versions that harness/requirements/ locks.
# It lacks the package itself, so that checkouts can share it. PYTHON names the interpreter.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"

readonly PYTHON=${PYTHON:-python3} LOCK=$SOURCE_DIR/harness/requirements/${1-}.txt
readonly OFTEN_USED="chardet, click, jinja2, scipy.special, numpy.random, pydantic.main, rich.progress, \
matplotlib.figure, matplotlib.backends.backend_agg, matplotlib.backends.backend_pdf, \
matplotlib.backends.backend_svg, fontTools.subset"

# pip installs, not uv, since a mirror or a proxy is usually set in pip's configuration alone.
install_venv() {
    "$PYTHON" -m venv "$1"
    "$1/bin/python" -m pip install --no-compile --no-deps --requirement "$LOCK"
    [[ $LOCK == */run.txt ]] || return 0
    # Compiling all of them is slow. These are the modules that every command loads,
    # and would otherwise compile anew wherever Python may not write beside them.
    env -u PYTHONDONTWRITEBYTECODE MPLCONFIGDIR="$PWD" "$1/bin/python" -c "import $OFTEN_USED"
}

[[ -f $LOCK ]] || die "usage: venv.sh run|dev"
interpreter=$("$PYTHON" -c 'import sys; print(sys.base_prefix, sys.version)')
cache_entry "venv-$1" "$(cache_key "$interpreter" "$(sha256_of "$LOCK")")" install_venv
