#!/usr/bin/env bash
# Usage: openssl-newer.sh SERIES
# Prints a prefix with an unpatched OpenSSL of that series: program, libraries, headers.
# 4.1 is built from the crate openssl-src. The others (3.6, 4.0) are conda-forge's.
# Exits with status 3, and the reason, where one of those is asked for and there is no micromamba.

# shellcheck source=scripts/lib/conda.sh
source "$(dirname "$0")/lib/conda.sh"
# shellcheck source=scripts/lib/crate.sh
source "$(dirname "$0")/lib/crate.sh"

readonly CRATE_VERSION=400.1.1+4.1.1
readonly CRATE_SHA256=3d7dbf75536463b8819db223632b7feac23407bdb4297487b19973883726e4de
# Nothing is timed on it, so -O1 saves time. LMS is there because it has the OID of our HSS.
readonly OPTIONS=(shared no-docs no-tests no-module no-makedepend enable-lms -O1)

install_from_crate() {
    local prefix=$1
    unpack_crate . openssl-src "$CRATE_VERSION" "$CRATE_SHA256" openssl
    perl Configure "--prefix=$prefix" "--openssldir=$prefix/ssl" --libdir=lib "${OPTIONS[@]}" \
        "-Wl,-rpath,'\$\$ORIGIN/../lib'"
    unset MAKEFLAGS # the variables given to our Makefile mean other things to this one
    # `make install_sw` would compile everything a second time, for static libraries.
    make -j "$JOBS" build_generated
    # The crate lacks the program that lists the exported symbols, so all of them are.
    echo 'OPENSSL_4.0.0 { global: *; };' | tee libcrypto.ld >libssl.ld
    make -j "$JOBS" --old-file=lib{crypto,ssl}.ld libcrypto.so libssl.so apps/openssl
    install -D -t "$prefix/bin" apps/openssl
    install -D -m 644 -t "$prefix/include/openssl" include/openssl/*.h
    mkdir "$prefix/lib"
    cp --no-dereference lib{crypto,ssl}.so* "$prefix/lib"
    "$prefix/bin/openssl" version
}

[[ $* =~ ^[0-9]+\.[0-9]+$ ]] || die "usage: openssl-newer.sh SERIES, such as 3.6, 4.0 or 4.1"
if [[ $1 == 4.1 ]]; then
    key=$(cache_key "$CRATE_SHA256" "${OPTIONS[@]}" "$(compiler_identity)")
    cache_entry openssl-4.1 "$key" install_from_crate
elif have micromamba; then
    conda_prefix "conda-openssl-$1" "openssl=$1"
else
    say "no OpenSSL $1: install micromamba"
    exit 3
fi
