# shellcheck shell=bash
# Strict mode, locations and messages. Every script sources this first.
# Messages go to standard error, because a script's standard output is its result.

set -euo pipefail
# Before anything that needs a recent bash or GNU's tools.
if [[ $(uname -s) != Linux ]]; then
    echo "crosstls: this system is $(uname -s), and the build needs Linux." \
        "Use Docker, as docs/install.md shows." >&2
    exit 1
fi
shopt -s inherit_errexit

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD_DIR=$(realpath -ms "${CROSSTLS_BUILD:-$SOURCE_DIR/build}")
CACHE_DIR=$(realpath -ms "${XDG_CACHE_HOME:-$HOME/.cache}/crosstls")
JOBS=${JOBS:-$(nproc)}
CC=${CC:-cc}
# shellcheck disable=SC2034 # read by the scripts that source this file
readonly SOURCE_DIR BUILD_DIR CACHE_DIR

say() {
    printf 'crosstls: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

have_header() {
    printf '#include <%s>\n' "$1" | "$CC" -E - >/dev/null 2>&1
}

sha256_of() {
    sha256sum <"$1" | cut -d ' ' -f 1
}

# Prints what tells this compiler's output from another's, for cache keys.
compiler_identity() {
    "$CC" -dumpmachine
    "$CC" --version | sed -n 1p
}

# Prints the folder of the Python environment that has the run-time libraries, CMake and Ninja.
python_environment() {
    if [[ -n ${CROSSTLS_VENV:-} ]]; then
        printf '%s\n' "$CROSSTLS_VENV"
    else
        "$SOURCE_DIR/scripts/venv.sh" run
    fi
}
