#!/usr/bin/env bash
# Prints the path of an OpenSSL 3.5 release tarball, fetching it if need be.
# OPENSSL_TARBALL names one to use instead.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/debian.sh
source "$(dirname "$0")/lib/debian.sh"

readonly VERSION=3.5.7
readonly SHA256=a8c0d28a529ca480f9f36cf5792e2cd21984552a3c8e4aa11a24aa31aeac98e8
readonly RELEASE_URL=https://www.openssl.org/source/openssl-$VERSION.tar.gz

fetch_openssl() {
    local ours=openssl_$VERSION.orig.tar.gz
    debian_release "$DEBIAN_SUITE" openssl "$VERSION" 3.5 ||
        curl --fail --location --silent --show-error --output "$ours" "$RELEASE_URL" ||
        die "cannot download OpenSSL $VERSION; set OPENSSL_TARBALL to a 3.5 release tarball"
    check_release openssl "$VERSION" "$SHA256"
    mv openssl_3.5.*.orig.tar.gz "$1/openssl.tar.gz"
}

if [[ -n ${OPENSSL_TARBALL:-} ]]; then
    [[ -f $OPENSSL_TARBALL ]] || die "OPENSSL_TARBALL=$OPENSSL_TARBALL is not a file"
    realpath "$OPENSSL_TARBALL"
else
    entry=$(cache_entry openssl-source "${SHA256:0:16}" fetch_openssl)
    echo "$entry/openssl.tar.gz"
fi
