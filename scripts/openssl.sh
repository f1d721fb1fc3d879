#!/usr/bin/env bash
# Prints the prefix of OpenSSL 3.5 with openssl-patches/ applied, building it if need be.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"

readonly PATCHES=$SOURCE_DIR/openssl-patches
readonly SHORTCUTS=$SOURCE_DIR/scripts/openssl.mk
readonly LEAST_RELEASE=5 # of the 3.5 series

install_openssl() {
    local prefix=$1 tarball=$2 release
    shift 2
    tar -xf "$tarball" --no-same-owner --strip-components=1
    if ! grep -qsx MAJOR=3 VERSION.dat || ! grep -qsx MINOR=5 VERSION.dat; then
        die "$tarball is not the source of OpenSSL 3.5"
    fi
    release=$(sed -n 's/^PATCH=//p' VERSION.dat)
    ((release >= LEAST_RELEASE)) ||
        die "$tarball is OpenSSL 3.5.$release, and the patches need 3.5.$LEAST_RELEASE or later"
    apply_patch_series "$PATCHES"
    perl Configure "--prefix=$prefix" "--openssldir=$prefix/ssl" --libdir=lib "$@" \
        "-Wl,-rpath,'\$\$ORIGIN/../lib'"
    unset MAKEFLAGS # the variables given to our Makefile mean other things to this one
    # `make install_sw` would compile everything a second time, for static libraries.
    make -j "$JOBS" build_generated
    make -f "$SHORTCUTS" common.h.gch
    make -f "$SHORTCUTS" -j "$JOBS" libcrypto.so libssl.so apps/openssl \
        exporters/{libcrypto,libssl,openssl}.pc
    install -D -t "$prefix/bin" apps/openssl
    install -D -m 644 -t "$prefix/include/openssl" include/openssl/*.h
    install -D -m 644 -t "$prefix/lib/pkgconfig" exporters/*.pc
    install -D -m 644 -t "$prefix/ssl" apps/openssl.cnf
    cp --no-dereference lib{crypto,ssl}.so* "$prefix/lib"
    "$prefix/bin/openssl" version
}

# QUIC stays in, so that programs linked to a distribution's libssl find all their symbols here.
# no-module puts the legacy provider inside libcrypto, where OPENSSL_MODULES cannot hide it.
options=(shared no-docs no-tests no-module no-makedepend enable-zlib)
# Without this, P-384 takes three times as long as in a distribution's build. It needs a
# little-endian CPU with 128-bit integers that tolerates unaligned loads.
case $("$CC" -dumpmachine) in
x86_64-* | aarch64-* | powerpc64le-*) options+=(enable-ec_nistp_64_gcc_128) ;;
esac
if have_header zstd.h; then options+=(enable-zstd); fi
if have_header brotli/encode.h; then options+=(enable-brotli); fi

tarball=$("$SOURCE_DIR/scripts/openssl-source.sh")
key=$(cache_key "$(sha256_of "$tarball")" "$(patch_series_key "$PATCHES")" "${options[@]}" \
    "$(sha256_of "$SHORTCUTS")" "$(compiler_identity)")
cache_entry openssl-3.5 "$key" install_openssl "$tarball" "${options[@]}"
