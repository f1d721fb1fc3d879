#!/usr/bin/env bash
# Usage: liboqs-baseline.sh KIND
# Prints the path of a liboqs.so to compare with, building it if need be. The kinds are:
#   best      built for this CPU, on our OpenSSL's SHA-2 and AES. `crosstls bench` compares with the
#             faster of this and the linked one
#   portable  without CPU-specific code: the baseline of the portable back end
#   mceliece  only its portable Classic McEliece: the tests' oracle

# shellcheck source=scripts/lib/liboqs.sh
source "$(dirname "$0")/lib/liboqs.sh"

# liboqs's test for VPCLMULQDQ lacks a header, and so always fails. Only that test is changed.
install_best() {
    cp --recursive --link "$2" source
    sed -i 's/if(CAN_COMPILE_VPCLMUL)/if(TRUE)/' source/src/kem/bike/CMakeLists.txt
    cmake_install "$1" source "${@:3}"
}

families=(CROSS SPHINCS BIKE) stateful=("${LIBOQS_STATEFUL[@]}") tuning=(-DOQS_OPT_TARGET=generic)
install=cmake_install cpu=
case $* in
best)
    openssl=$("$SOURCE_DIR/scripts/openssl.sh")
    tuning=(-DOQS_OPT_TARGET=auto -DOQS_USE_OPENSSL=ON "-DOPENSSL_ROOT_DIR=$openssl")
    install=install_best cpu=$(grep -m 1 -E '^(flags|Features)' /proc/cpuinfo || true)
    ;;
portable) ;;
mceliece) families=(CLASSIC_MCELIECE) stateful=() ;;
*) die "usage: liboqs-baseline.sh best|portable|mceliece" ;;
esac
tree=$(liboqs_source)
others=$(liboqs_only_families "$tree" "${families[@]}")
mapfile -t options <<<"$others"
options+=("${LIBOQS_OPTIONS[@]}" "${stateful[@]}" -DBUILD_SHARED_LIBS=ON -DOQS_DIST_BUILD=OFF "${tuning[@]}")
key=$(cache_key "$LIBOQS_CRATE_SHA256" "${options[@]}" "$(compiler_identity)" "$cpu")
prefix=$(cache_entry "liboqs-$1-$LIBOQS_VERSION" "$key" "$install" "$tree" "${options[@]}")
printf '%s\n' "$prefix/lib/liboqs.so"
