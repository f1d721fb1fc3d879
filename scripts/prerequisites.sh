#!/usr/bin/env bash
# Usage: prerequisites.sh [--install] GROUP...
# Looks for the system packages that each group needs, and prints the one command that installs the
# missing ones. The tests' groups may stay incomplete: tests then skip.
# --install runs that command, for CI and image builds.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

PATH=$PATH:/usr/sbin:/sbin
missing=()

# need PACKAGE CHECK...: notes the Debian package if the check fails.
need() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

links_with() {
    echo 'int main(void) { return 0; }' | "$@" -x c - -o /dev/null
}

look_for_compiler() {
    need gcc have "$CC"
    need libc6-dev have_header stdio.h
    need make have make
}

look_for_build() {
    look_for_compiler
    need zlib1g-dev have_header zlib.h
    need patch have patch
    need perl perl -MFindBin -MIPC::Cmd -e 1
    need util-linux have flock
    need iproute2 have tc
    if [[ -z ${LIBOQS_PREFIX:-} ]]; then
        need cargo have cargo
    fi
    if [[ -z ${CROSSTLS_VENV:-} ]]; then
        need python3-venv "${PYTHON:-python3}" -c 'import ensurepip, tomllib'
    fi
}

look_for_test() {
    need git have git
    need pkgconf have pkg-config
    need libzstd-dev have_header zstd.h
    need libbrotli-dev have_header brotli/encode.h
}

look_for_test_all() {
    need clang have clang
    need libclang-rt-dev links_with clang -fsanitize=address
    need valgrind have valgrind
    need texlive-latex-base have pdflatex
    need libsimde-dev have_header simde/x86/avx512.h
    need qemu-user have qemu-s390x
    need libtss2-dev have_header tss2/tss2_sys.h
    need bzip2 have bzip2
    need swtpm have swtpm
    need tpm2-tools have tpm2_nvread
    look_for_embedded
    need libnewlib-arm-none-eabi links_with arm-none-eabi-gcc --specs=nano.specs --specs=nosys.specs
    look_for_hardware
    if [[ $(uname -m) == x86_64 ]]; then
        need debian-archive-keyring test -r /usr/share/keyrings/debian-archive-keyring.gpg
        need gcc-aarch64-linux-gnu have aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross links_with aarch64-linux-gnu-gcc
        need gcc-s390x-linux-gnu have s390x-linux-gnu-gcc
        need libc6-dev-s390x-cross links_with s390x-linux-gnu-gcc
    fi
}

look_for_embedded() {
    need gcc-arm-none-eabi have arm-none-eabi-gcc
    need gcc-riscv64-unknown-elf have riscv64-unknown-elf-gcc
    need picolibc-arm-none-eabi links_with arm-none-eabi-gcc --specs=picolibc.specs --oslib=semihost
    need picolibc-riscv64-unknown-elf links_with riscv64-unknown-elf-gcc --specs=picolibc.specs --oslib=semihost
}

look_for_mceliece() {
    look_for_embedded
    need bzip2 have bzip2
    need debian-archive-keyring test -r /usr/share/keyrings/debian-archive-keyring.gpg
}

look_for_tpm() {
    look_for_embedded
    need tpm2-tools have tpm2_send
}

look_for_hardware() {
    need g++ have g++
    need verilator have verilator
    need yosys have yosys
}

look_for_lint() {
    need git have git
    need clang-format have clang-format
    need clang-tidy have clang-tidy
    need shellcheck have shellcheck
    need verilator have verilator
}

look_for_base_image() {
    need mmdebstrap have mmdebstrap
    need debian-archive-keyring test -r /usr/share/keyrings/debian-archive-keyring.gpg
}

look_for_deb() {
    look_for_compiler
    need dpkg-dev have dpkg-shlibdeps
    need cmake have cmake
    need file have file
    need libtss2-dev have_header tss2/tss2_sys.h
    need libssl-dev have_header openssl/core.h
}

look_for() {
    local group
    missing=()
    for group in "$@"; do
        declare -F "look_for_$group" >/dev/null || die "no such group of prerequisites: $group"
        "look_for_$group"
    done
}

install_missing() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "installing ${missing[*]}"
    # An unreachable third-party source fails the update, but not the installation.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install --yes --no-remove --no-install-recommends "${missing[@]}" >&2
}

if [[ ${1-} == --install ]]; then
    shift
    look_for "$@"
    ((${#missing[@]} == 0)) || install_missing
fi
look_for "$@"
((${#missing[@]} > 0)) || exit 0

command="sudo apt-get install ${missing[*]}"
[[ $* == test || $* == "test test_all" ]] || die "system packages are missing. On Debian or Ubuntu, run: $command"
say "some tests will be skipped. To have them all, on Debian or Ubuntu run: $command"
