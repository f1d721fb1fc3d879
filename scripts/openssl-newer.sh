#!/usr/bin/env bash
# Usage: openssl-newer.sh SERIES
# Prints a prefix with conda-forge's OpenSSL of that series (3.6, 4.0): program, libraries, headers.
# Exits with status 3, and the reason, where there is no micromamba.

# shellcheck source=scripts/lib/conda.sh
source "$(dirname "$0")/lib/conda.sh"

[[ $* =~ ^[0-9]+\.[0-9]+$ ]] || die "usage: openssl-newer.sh SERIES, such as 3.6 or 4.0"
if ! have micromamba; then
    say "no OpenSSL $1: install micromamba"
    exit 3
fi
conda_prefix "conda-openssl-$1" "openssl=$1"
