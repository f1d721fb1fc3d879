#!/usr/bin/env bash
# Prints the path of a stock liboqs.so that has no CPU-specific code, building it if need be.
# It is the baseline of the portable back end.

# shellcheck source=scripts/lib/liboqs.sh
source "$(dirname "$0")/lib/liboqs.sh"

tree=$(liboqs_source)
families=$(liboqs_only_families "$tree" CROSS SPHINCS BIKE)
mapfile -t options <<<"$families"
options+=("${LIBOQS_OPTIONS[@]}" "${LIBOQS_STATEFUL[@]}" -DOQS_BUILD_ONLY_LIB=ON -DBUILD_SHARED_LIBS=ON
    -DOQS_DIST_BUILD=OFF -DOQS_OPT_TARGET=generic)
key=$(cache_key "$LIBOQS_CRATE_SHA256" "${options[@]}" "$(compiler_identity)")
prefix=$(cache_entry "liboqs-portable-$LIBOQS_VERSION" "$key" install_liboqs "$tree" "${options[@]}")
printf '%s\n' "$prefix/lib/liboqs.so"
