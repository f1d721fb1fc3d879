#!/usr/bin/env bash
# Prints a folder with unpatched Mbed TLS for the Cortex-M4, configured for research/mceliece/tls.
# Exits with status 3, and the reason, where there is no Debian mirror to take its source from.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/debian.sh
source "$(dirname "$0")/lib/debian.sh"

readonly VERSION=3.6.6
readonly SHA256=8fb65fae8dcae5840f793c0a334860a411f884cc537ea290ce1c52bb64ca007a
readonly CONFIG=$SOURCE_DIR/research/mceliece/tls/config.h
readonly COMPILE=(
    arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb --specs=picolibc.specs -Os -ffunction-sections -fdata-sections
)

fetch_mbedtls() {
    debian_release "$DEBIAN_SUITE" mbedtls "$VERSION" 3.6 || die "cannot download Mbed TLS from a Debian mirror"
    check_release mbedtls "$VERSION" "$SHA256"
    tar -xf mbedtls_*.orig.tar.*[z2] --no-same-owner --strip-components=1
    mv include library "$1"
}

install_mbedtls() {
    local prefix=$1 tree=$2
    cp -r "$tree/include" "$prefix"
    cp "$CONFIG" "$prefix/include/mbedtls/mbedtls_config.h"
    printf '%s\0' "$tree"/library/*.c | xargs -0 -n 8 -P "$JOBS" "${COMPILE[@]}" -I "$prefix/include" -c
    arm-none-eabi-ar rcs "$prefix/libmbedtls.a" ./*.o
}

if ! is_cached mbedtls-source "${SHA256:0:16}" && [[ -z $(debian_mirror) || ! -r $DEBIAN_KEYRING ]]; then
    say "Mbed TLS's source comes from a Debian mirror, and needs debian-archive-keyring"
    exit 3
fi
tree=$(cache_entry mbedtls-source "${SHA256:0:16}" fetch_mbedtls)
key=$(cache_key "$SHA256" "$(sha256_of "$CONFIG")" "${COMPILE[@]}" "$("${COMPILE[0]}" -dumpversion)")
cache_entry mbedtls "$key" install_mbedtls "$tree"
