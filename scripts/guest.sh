#!/usr/bin/env bash
# Prints a folder with the tests' guest, which has netem: `kernel`, `initramfs` and the emulator `qemu`.
# All come from Debian 13's packages, unpacked and not installed.
# Exits with status 3, and the reason, on a host that cannot have them.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/qemu.sh
source "$(dirname "$0")/lib/qemu.sh"

# Each comes after those that it needs.
readonly MODULES=(netfs 9pnet 9pnet_virtio 9p veth sch_netem sch_tbf)

# The guest's root is the host's, read-only. It runs the script `job` of the one folder it may write.
init_script() {
    cat <<INIT
#!/busybox sh
set -e
for module in ${MODULES[*]}; do /busybox insmod "/\$module.ko"; done
/busybox mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 root /host
/busybox mount -t proc proc /host/proc
/busybox mount -t sysfs sysfs /host/sys
/busybox mount -t devtmpfs devtmpfs /host/dev
/busybox ln -s /proc/self/fd /host/dev/fd
/busybox mount -t tmpfs tmpfs /host/run
/busybox mkdir /host/run/folder
/busybox mount -t 9p -o trans=virtio folder /host/run/folder
exec /busybox switch_root /host /bin/sh /run/folder/job
INIT
}

unpack_kernel() {
    local guest=$1 kernel package module
    kernel=$(debian_apt apt-cache depends linux-image-amd64 | sed -n 's/^ *Depends: \(linux-image-\)/\1/p')
    debian_apt apt-get download "$kernel" busybox-static
    for package in *.deb; do
        dpkg-deb --extract "$package" unpacked
    done
    mkdir -p initramfs/host
    cp unpacked/usr/bin/busybox initramfs
    for module in "${MODULES[@]}"; do
        initramfs/busybox xzcat "$(find unpacked -name "$module.ko.xz")" >"initramfs/$module.ko"
    done
    init_script >initramfs/init
    chmod +x initramfs/init
    (cd initramfs && find . | ./busybox cpio -o -H newc) >"$guest/initramfs"
    cp unpacked/boot/vmlinuz-* "$guest/kernel"
}

make_guest() {
    debian_index deb "$DEBIAN_SUITE"
    unpack_qemu "$1" qemu-system-x86
    launch_qemu "$1/qemu" qemu-system-x86_64
    unpack_kernel "$1"
}

if ! can_unpack_qemu; then
    say "the netem guest needs an x86-64 host that uses a Debian mirror"
    exit 3
fi
cache_entry guest "$(cache_key "$DEBIAN_SUITE" "$(init_script)" "$(qemu_script qemu-system-x86_64)")" make_guest
