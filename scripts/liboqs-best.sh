#!/usr/bin/env bash
# Prints the path of a liboqs.so that is built for this CPU, on our OpenSSL's SHA-2 and AES, building
# it if need be. `crosstls bench` compares with the faster of this and the linked one.

# shellcheck source=scripts/lib/liboqs.sh
source "$(dirname "$0")/lib/liboqs.sh"

# liboqs's test for VPCLMULQDQ lacks a header, and so always fails. Only that test is changed.
install_best() {
    cp --recursive --link "$2" source
    sed -i 's/if(CAN_COMPILE_VPCLMUL)/if(TRUE)/' source/src/kem/bike/CMakeLists.txt
    install_liboqs "$1" source "${@:3}"
}

tree=$(liboqs_source)
openssl=$("$SOURCE_DIR/scripts/openssl.sh")
families=$(liboqs_only_families "$tree" CROSS SPHINCS BIKE)
mapfile -t options <<<"$families"
options+=("${LIBOQS_OPTIONS[@]}" "${LIBOQS_STATEFUL[@]}" -DOQS_BUILD_ONLY_LIB=ON -DBUILD_SHARED_LIBS=ON
    -DOQS_DIST_BUILD=OFF -DOQS_OPT_TARGET=auto -DOQS_USE_OPENSSL=ON "-DOPENSSL_ROOT_DIR=$openssl")
key=$(cache_key "$LIBOQS_CRATE_SHA256" "${options[@]}" "$(compiler_identity)" \
    "$(grep -m 1 -E '^(flags|Features)' /proc/cpuinfo)")
prefix=$(cache_entry "liboqs-best-$LIBOQS_VERSION" "$key" install_best "$tree" "${options[@]}")
printf '%s\n' "$prefix/lib/liboqs.so"
