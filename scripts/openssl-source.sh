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

# Debian's source packages hold the release tarball unchanged. apt checks it against the signed
# index, which is all that vouches for another 3.5 release once ours has left the archive.
fetch_from_debian() {
    local mirror listed version
    mirror=$(debian_mirror)
    [[ -n $mirror && -r $DEBIAN_KEYRING ]] || return 1
    mkdir -p lists/partial cache parts
    echo "deb-src [signed-by=$DEBIAN_KEYRING] $mirror $DEBIAN_SUITE main" >sources.list
    local private=(
        -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache"
    )
    apt-get "${private[@]}" update || return 1
    listed=$(apt-cache "${private[@]}" showsrc --only-source openssl |
        sed -n 's/^Version: \(3\.5\..*\)/\1/p' | sort --version-sort --reverse)
    for version in $(grep "^$VERSION-" <<<"$listed") $(grep -v "^$VERSION-" <<<"$listed"); do
        if apt-get "${private[@]}" source --download-only --only-source "openssl=$version"; then
            mv "openssl_${version%%-*}.orig.tar.gz" "openssl-${version%%-*}.tar.gz"
            return
        fi
    done
    return 1
}

fetch_openssl() {
    fetch_from_debian ||
        curl --fail --location --silent --show-error --remote-name "$RELEASE_URL" ||
        die "cannot download OpenSSL $VERSION; set OPENSSL_TARBALL to a 3.5 release tarball"
    if [[ -f openssl-$VERSION.tar.gz && $(sha256_of "openssl-$VERSION.tar.gz") != "$SHA256" ]]; then
        die "the download of OpenSSL $VERSION does not have SHA-256 $SHA256"
    fi
    mv openssl-3.5.*.tar.gz "$1/openssl.tar.gz"
}

if [[ -n ${OPENSSL_TARBALL:-} ]]; then
    [[ -f $OPENSSL_TARBALL ]] || die "OPENSSL_TARBALL=$OPENSSL_TARBALL is not a file"
    realpath "$OPENSSL_TARBALL"
else
    entry=$(cache_entry openssl-source "${SHA256:0:16}" fetch_openssl)
    echo "$entry/openssl.tar.gz"
fi
