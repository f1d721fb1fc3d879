# shellcheck shell=bash
# The liboqs source, and the way that every variant of it is configured.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "${BASH_SOURCE[0]}")/cache.sh"
# shellcheck source=scripts/lib/crate.sh
source "$(dirname "${BASH_SOURCE[0]}")/crate.sh"

readonly LIBOQS_VERSION=0.13.0
readonly LIBOQS_CRATE_VERSION=0.11.0
readonly LIBOQS_CRATE_SHA256=ac6d66ee528a895ce5cc08851698d109c5d7ee5d7a0b3b40d61550eda91e414f

# liboqs's release build with run-time CPU dispatch. It does without OpenSSL, which it would call
# in the default library context, from inside our provider.
# shellcheck disable=SC2034 # read by the scripts that source this file
readonly LIBOQS_OPTIONS=(
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DOQS_DIST_BUILD=ON -DOQS_USE_OPENSSL=OFF
    -DOQS_BUILD_ONLY_LIB=ON
)
# A baseline for the benchmark and the tests. The provider never links this code.
# shellcheck disable=SC2034
readonly LIBOQS_STATEFUL=(
    -DOQS_ENABLE_SIG_STFL_LMS=ON -DOQS_ENABLE_SIG_STFL_XMSS=ON
    -DOQS_HAZARDOUS_EXPERIMENTAL_ENABLE_SIG_STFL_KEY_SIG_GEN=ON
)

# require_recent_liboqs SETTING FILE: FILE is an oqsconfig.h or a CMakeLists.txt of liboqs.
# Releases before 0.13 link, but have earlier versions of CROSS and MAYO under the same names.
require_recent_liboqs() {
    local old
    if old=$(grep -m 1 -oP 'OQS_VERSION_TEXT "\K0\.(\d|1[0-2])\.[^"]*' "$2"); then
        die "$1 has liboqs $old, whose CROSS and MAYO are earlier versions; use 0.13 or later"
    fi
}

# Prints the folder of the pristine source tree. Copy it before patching it.
liboqs_source() {
    cache_entry "liboqs-source-$LIBOQS_VERSION" "${LIBOQS_CRATE_SHA256:0:16}" unpack_crate \
        oqs-sys "$LIBOQS_CRATE_VERSION+liboqs-$LIBOQS_VERSION" "$LIBOQS_CRATE_SHA256" liboqs
}

# liboqs_only_families TREE FAMILY...: prints, one a line, the CMake options that switch off every
# family of signatures and KEMs but those named (CROSS, BIKE...).
liboqs_only_families() {
    local tree=$1 option
    shift
    grep -ohE '^(cmake_dependent_)?option\(OQS_ENABLE_(KEM|SIG)_[A-Z_]+ ' \
        "$tree/.CMake/alg_support.cmake" | grep -oE 'OQS_\w+' |
        while read -r option; do
            [[ " $* " == *" ${option#OQS_ENABLE_???_} "* ]] || printf -- '-D%s=OFF\n' "$option"
        done
}
