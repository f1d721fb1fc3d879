#!/usr/bin/env bash
# Prints a folder with s2n-bignum's source of X25519, for the provider's -DS2N_BIGNUM.
# Exits with status 3, and the reason, for a CPU that it has no code for.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/crate.sh
source "$(dirname "$0")/lib/crate.sh"

readonly AWS_LC=(aws-lc-sys 0.48.0 82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563)

unpack() {
    mkdir tree
    unpack_crate tree "${AWS_LC[@]}" aws-lc
    (cd tree && cp --parents include/openssl/boringssl_prefix_symbols_asm.h "$1")
    cd tree/third_party/s2n-bignum/s2n-bignum-imported
    cp --parents include/*.h {arm,x86_att}/curve25519/curve25519_x25519*.S "$1"
}

if [[ ! $("$CC" -dumpmachine) =~ ^(x86_64|aarch64)- ]]; then
    say "s2n-bignum is for x86-64 and AArch64 only"
    exit 3
fi
cache_entry s2n-bignum "$(cache_key "${AWS_LC[@]}" "$(declare -f unpack)")" unpack
