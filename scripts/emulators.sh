#!/usr/bin/env bash
# Prints a folder with qemu-system-arm and qemu-system-riscv32: the system's own where it has both,
# and otherwise Debian 13's.
# Exits with status 3, and the reason, where there is neither.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/qemu.sh
source "$(dirname "$0")/lib/qemu.sh"

readonly PROGRAMS=(qemu-system-arm qemu-system-riscv32)

unpack_emulators() {
    local program
    debian_index deb "$DEBIAN_SUITE"
    unpack_qemu "$1" qemu-system-arm qemu-system-riscv
    for program in "${PROGRAMS[@]}"; do
        launch_qemu "$1/$program" "$program"
    done
}

if found=$(type -P "${PROGRAMS[0]}") && [[ -x ${found%/*}/${PROGRAMS[1]} ]]; then
    echo "${found%/*}"
elif can_unpack_qemu; then
    cache_entry emulators "$(cache_key "$DEBIAN_SUITE" "$(qemu_script "${PROGRAMS[*]}")")" unpack_emulators
else
    say "the microcontrollers need ${PROGRAMS[*]} on PATH"
    exit 3
fi
