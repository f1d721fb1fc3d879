#!/usr/bin/env bash
# Prints the prefix of ngtcp2, static and with its back end for our OpenSSL, building it if need be.
# NGTCP2_TARBALL names a release tarball (1.12 or later) to use in place of Debian's.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/debian.sh
source "$(dirname "$0")/lib/debian.sh"

readonly VERSION=1.22.1
readonly SHA256=dfd2c68bd64b89847c611425b9487105c46e8447b5c21e6aeb00642c8fbe2ca8
readonly OPTIONS=(
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON
    -DENABLE_LIB_ONLY=ON -DENABLE_SHARED_LIB=OFF -DENABLE_OPENSSL=ON -DBUILD_TESTING=OFF
)

fetch_ngtcp2() {
    debian_release "$DEBIAN_SUITE-backports" ngtcp2 "$VERSION" 1 ||
        die "cannot download ngtcp2 from a Debian mirror; set NGTCP2_TARBALL to a release tarball"
    check_release ngtcp2 "$VERSION" "$SHA256"
    mv ngtcp2_*.orig.tar.?z "$1/ngtcp2.tar"
}

install_ngtcp2() {
    local prefix=$1 tarball=$2 openssl=$3
    tar -xf "$tarball" --no-same-owner --strip-components=1
    [[ -d crypto/ossl ]] || die "$tarball is not the source of ngtcp2 1.12 or later"
    cmake_install "$prefix" . "-DOPENSSL_ROOT_DIR=$openssl" "${OPTIONS[@]}"
    [[ -f $prefix/lib/libngtcp2_crypto_ossl.a ]] || die "ngtcp2 built no back end for $openssl"
}

if [[ -n ${NGTCP2_TARBALL:-} ]]; then
    [[ -f $NGTCP2_TARBALL ]] || die "NGTCP2_TARBALL=$NGTCP2_TARBALL is not a file"
    tarball=$(realpath "$NGTCP2_TARBALL")
else
    tarball=$(cache_entry ngtcp2-source "${SHA256:0:16}" fetch_ngtcp2)/ngtcp2.tar
fi
openssl=$("$SOURCE_DIR/scripts/openssl.sh")
# The archives depend only on the interface of OpenSSL 3.5, so its own key is no part of theirs.
key=$(cache_key "$(sha256_of "$tarball")" "${OPTIONS[@]}" "$(compiler_identity)")
cache_entry ngtcp2 "$key" install_ngtcp2 "$tarball" "$openssl"
