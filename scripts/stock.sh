#!/usr/bin/env bash
# Prints a prefix whose bin/ has an unpatched OpenSSL 3.5, and curl, nginx and python3 linked to it.
# They are the system's own where it has them all, and otherwise conda-forge's.
# Exits with status 3, and the reason, where there is neither.

# shellcheck source=scripts/lib/conda.sh
source "$(dirname "$0")/lib/conda.sh"

readonly SYSTEM_PROGRAMS=(/usr/bin/{openssl,curl,python3} /usr/sbin/nginx)
readonly CONDA_PACKAGES=(openssl=3.5 curl nginx python=3.13)

system_has_all() {
    local program
    for program in "${SYSTEM_PROGRAMS[@]}"; do
        [[ -x $program ]] || return 1
    done
    [[ $(/usr/bin/openssl version) == "OpenSSL 3.5."* ]]
}

link_system() {
    mkdir "$1/bin"
    ln -s "${SYSTEM_PROGRAMS[@]}" "$1/bin"
}

if system_has_all; then
    cache_entry stock "$(cache_key "${SYSTEM_PROGRAMS[@]}")" link_system
elif have micromamba; then
    conda_prefix stock "${CONDA_PACKAGES[@]}"
else
    say "no stock OpenSSL 3.5: install micromamba, or on Debian 13 openssl, curl, nginx and python3"
    exit 3
fi
