# shellcheck shell=bash
# Debian 13's system emulators, unpacked and not installed: no root is needed, and they cannot
# conflict with a part of QEMU that the host has.

# shellcheck source=scripts/lib/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

can_unpack_qemu() {
    [[ $(uname -m) == x86_64 && -n $(debian_mirror) && -r $DEBIAN_KEYRING ]]
}

# qemu_script PROGRAM: it runs on the libraries that came with it, the C library included.
qemu_script() {
    sed "s/PROGRAM/$1/" <<'QEMU'
#!/bin/sh
usr=$(dirname "$0")/emulator/usr
lib=$usr/lib/x86_64-linux-gnu
QEMU_MODULE_DIR=$lib/qemu exec "$lib/ld-linux-x86-64.so.2" --library-path "$lib" \
    "$usr/bin/PROGRAM" -L "$usr/share/qemu" -L "$usr/share/seabios" "$@"
QEMU
}

# unpack_qemu FOLDER PACKAGE...: needs debian_index in the working directory.
unpack_qemu() {
    local package
    debian_apt apt-get install --yes --download-only --no-install-recommends -o Debug::NoLocking=1 "${@:2}"
    for package in cache/archives/*.deb; do
        dpkg-deb --extract "$package" "$1/emulator"
    done
}

# launch_qemu FILE PROGRAM: FILE is in the folder that unpack_qemu filled.
launch_qemu() {
    qemu_script "$2" >"$1"
    chmod +x "$1"
    "$1" --version
}
