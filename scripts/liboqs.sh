#!/usr/bin/env bash
# Usage: liboqs.sh [--sweep]
# Prints the prefix of stock liboqs (static, with the families that we serve or time), building it if need be.
# With --sweep, what the default plan needs is enough, unless all are built already.
# LIBOQS_PREFIX names an installed liboqs to use instead.

# shellcheck source=scripts/lib/liboqs.sh
source "$(dirname "$0")/lib/liboqs.sh"

# All that a ClientHello offers under `tls_algorithms = usual`, so that both builds send the same.
readonly SWEEP_ALGORITHMS=(SIG_{falcon_{,padded_}{512,1024},mayo_{1,3,5}})

if [[ -n ${LIBOQS_PREFIX:-} ]]; then
    [[ -f $LIBOQS_PREFIX/include/oqs/oqs.h ]] ||
        die "LIBOQS_PREFIX=$LIBOQS_PREFIX has no include/oqs/oqs.h; name liboqs's install prefix"
    require_recent_liboqs "LIBOQS_PREFIX=$LIBOQS_PREFIX" "$LIBOQS_PREFIX/include/oqs/oqsconfig.h"
    realpath "$LIBOQS_PREFIX"
    exit
fi

tree=$(liboqs_source)
families=$(liboqs_only_families "$tree" CROSS FALCON SPHINCS MAYO UOV SNOVA FRODOKEM BIKE)
mapfile -t options <<<"$families"
options+=("${LIBOQS_OPTIONS[@]}" -DBUILD_SHARED_LIBS=OFF)
key=$(cache_key "$LIBOQS_CRATE_SHA256" "${options[@]}" "${LIBOQS_STATEFUL[@]}" "$(compiler_identity)")
name=liboqs-$LIBOQS_VERSION
if [[ $* == --sweep ]] && ! is_cached "$name" "$key"; then
    options+=("-DOQS_MINIMAL_BUILD=$(IFS=';' && echo "${SWEEP_ALGORITHMS[*]}")")
    name=liboqs-sweep-$LIBOQS_VERSION key=$(cache_key "$key" "${SWEEP_ALGORITHMS[@]}")
else
    options+=("${LIBOQS_STATEFUL[@]}")
fi
cache_entry "$name" "$key" cmake_install "$tree" "${options[@]}"
