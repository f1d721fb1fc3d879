#!/usr/bin/env bash
# Prints the prefix of stock liboqs (static, signatures only), building it if need be.
# LIBOQS_PREFIX names an installed liboqs to use instead.

# shellcheck source=scripts/lib/liboqs.sh
source "$(dirname "$0")/lib/liboqs.sh"

if [[ -n ${LIBOQS_PREFIX:-} ]]; then
    [[ -f $LIBOQS_PREFIX/include/oqs/oqs.h ]] ||
        die "LIBOQS_PREFIX=$LIBOQS_PREFIX has no include/oqs/oqs.h; name liboqs's install prefix"
    realpath "$LIBOQS_PREFIX"
    exit
fi

tree=$(liboqs_source)
families=$(liboqs_only_families "$tree" CROSS FALCON SPHINCS MAYO UOV SNOVA)
mapfile -t options <<<"$families"
options+=("${LIBOQS_OPTIONS[@]}" -DOQS_BUILD_ONLY_LIB=ON -DBUILD_SHARED_LIBS=OFF)
key=$(cache_key "$LIBOQS_CRATE_SHA256" "${options[@]}" "$(compiler_identity)")
cache_entry "liboqs-$LIBOQS_VERSION" "$key" install_liboqs "$tree" "${options[@]}"
