# shellcheck shell=bash
# Programs from conda-forge, which the tests meet as peers.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "${BASH_SOURCE[0]}")/cache.sh"

# conda_prefix NAME PACKAGE...: prints a prefix that has the packages, installing them if need be.
conda_prefix() {
    cache_entry "$1" "$(cache_key "${@:2}")" install_from_conda "${@:2}"
}

install_from_conda() {
    # micromamba refuses a folder that it did not make.
    rmdir "$1"
    micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}
