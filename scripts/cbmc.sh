#!/usr/bin/env bash
# Prints the path of CBMC, the model checker: the system's, or else Debian 13's with its libraries,
# since Debian 12 has none. Exits with status 3, and the reason, where there is neither.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/debian.sh
source "$(dirname "$0")/lib/debian.sh"

readonly PACKAGES=(cbmc minisat libc6 libstdc++6 libgcc-s1 zlib1g)

unpack_cbmc() {
    local package libraries
    debian_index deb "$DEBIAN_SUITE"
    debian_apt apt-get download "${PACKAGES[@]}"
    for package in *.deb; do
        dpkg-deb --extract "$package" "$1"
    done
    libraries=$(echo "$1"/usr/lib/*-linux-gnu)
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
        "$libraries"/ld-linux*.so.? "$libraries:$1/usr/lib" "$1/usr/bin/cbmc" >"$1/cbmc"
    chmod +x "$1/cbmc"
    "$1/cbmc" --version
}

if have cbmc; then
    command -v cbmc
elif [[ -n $(debian_mirror) ]]; then
    entry=$(cache_entry cbmc "$(cache_key "$DEBIAN_SUITE" "${PACKAGES[@]}")" unpack_cbmc)
    echo "$entry/cbmc"
else
    say "no CBMC: install it"
    exit 3
fi
