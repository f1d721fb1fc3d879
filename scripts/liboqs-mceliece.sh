#!/usr/bin/env bash
# Prints the prefix of a shared liboqs with only its portable Classic McEliece: the tests' oracle.

# shellcheck source=scripts/lib/liboqs.sh
source "$(dirname "$0")/lib/liboqs.sh"

tree=$(liboqs_source)
families=$(liboqs_only_families "$tree" CLASSIC_MCELIECE)
mapfile -t options <<<"$families"
options+=("${LIBOQS_OPTIONS[@]}" -DOQS_BUILD_ONLY_LIB=ON -DBUILD_SHARED_LIBS=ON)
options+=(-DOQS_DIST_BUILD=OFF -DOQS_OPT_TARGET=generic)
key=$(cache_key "$LIBOQS_CRATE_SHA256" "${options[@]}" "$(compiler_identity)")
cache_entry "liboqs-mceliece-$LIBOQS_VERSION" "$key" install_liboqs "$tree" "${options[@]}"
