#!/usr/bin/env bash
# Prints a folder with the fastest other ML-KEM and ML-DSA for x86-64, to race against:
# wolfssl-avx512.so, wolfssl-avx2.so and aws-lc-avx2.so. engines/bench/peers/peer.h says what they
# export. wolfSSL is under the GPL, so these files are for measuring, and must not be shipped.
# Exits with status 3, and the reason, on another CPU.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/lib/cache.sh"
# shellcheck source=scripts/lib/crate.sh
source "$(dirname "$0")/lib/crate.sh"

# wolfSSL 5.9.4, and AWS-LC 5.16.0 with mlkem-native and mldsa-native.
readonly WOLFSSL=(wolfssl-sys 5.3.0 e04fb531435ec8ba1852ee9df66ab351cdb1e3aec1da4013787ae93efa3adac6)
readonly AWS_LC=(aws-lc-sys 0.48.0 82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563)

readonly ENGINES=$SOURCE_DIR/engines
readonly FLAGS=(-O3 -march=x86-64-v3 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections)
# Its assembly, and every cache of an expanded key.
readonly WOLFSSL_OPTIONS=(
    WOLFCRYPT_ONLY WOLFSSL_X86_64_BUILD USE_INTEL_SPEEDUP WOLFSSL_SHA3 WOLFSSL_SHAKE128
    WOLFSSL_SHAKE256 WOLFSSL_HAVE_MLKEM WOLFSSL_HAVE_MLDSA WOLFSSL_MLDSA_NO_ASN1 WC_NO_HARDEN
    WOLFSSL_MLKEM_CACHE_A WC_MLDSA_CACHE_MATRIX_A WC_MLDSA_CACHE_PRIV_VECTORS
    WC_MLDSA_CACHE_PUB_VECTORS
)

# compile FOLDER ARGUMENT...: leaves an object in FOLDER for each source among the arguments.
compile() (
    mkdir -p "$1"
    cd "$1"
    "$CC" "${FLAGS[@]}" -c "${@:2}"
)

# compile_wolfssl FOLDER [OPTION...]
compile_wolfssl() {
    local tree=${1%/*}/wolfssl
    compile "$1" -I"$tree" "${WOLFSSL_OPTIONS[@]/#/-D}" "${@:2}" \
        "$tree"/wolfcrypt/src/{cpuid,memory,sha3,wc_mldsa,wc_mlkem,wc_mlkem_poly,wc_port}.c \
        "$tree"/wolfcrypt/src/{sha3,wc_mldsa,wc_mlkem}_asm.S
}

compile_aws_lc() {
    local tree=${1%/*}/aws-lc
    local module=$tree/crypto/fipsmodule bignum=$tree/third_party/s2n-bignum/s2n-bignum-imported
    local options=(-I"$tree/include" -I"$bignum/include" -DBORINGSSL_IMPLEMENTATION -DS2N_BN_HIDE_SYMBOLS)
    # AWS-LC compiles these as one file, in which they share their headers.
    printf '#include "%s"\n' "$tree/crypto/internal.h" "$module/service_indicator/internal.h" \
        "$module"/{cpucap/{cpucap,cpu_intel},sha/{keccak1600,sha3},ml_kem/ml_kem,ml_dsa/ml_dsa}.c >module.c
    compile "$1" "${options[@]}" "$PWD/module.c" "$tree"/crypto/{crypto,mem}.c \
        "$module"/ml_*/ml*/native/x86_64/src/*.S \
        "$bignum"/x86_att/sha3/sha3_keccak{_f1600,4_f1600_alt}.S
}

build_libraries() {
    mkdir "$1"/{wolfssl,aws-lc}
    unpack_crate "$1/wolfssl" "${WOLFSSL[@]}" wolfssl-src
    unpack_crate "$1/aws-lc" "${AWS_LC[@]}" aws-lc
    compile_wolfssl "$1/wolfssl-avx512"
    compile_wolfssl "$1/wolfssl-avx2" -DNO_AVX512_SUPPORT
    compile_aws_lc "$1/aws-lc-avx2"
}

# link_peer FOLDER LIBRARIES NAME ADAPTER OPTION...
link_peer() {
    echo '{ global: engine_peer; local: *; };' >exports
    "$CC" "${FLAGS[@]}" -shared -o "$1/$3.so" -DPEER_NAME="\"$3\"" "${@:5}" \
        -I"$ENGINES/core/include" -I"$ENGINES/core/contract/include" \
        "$ENGINES"/bench/peers/{sets,"$4"}.c "$2/$3"/*.o \
        -Wl,--gc-sections,--version-script=exports,--no-undefined,-z,noexecstack
}

build_adapters() {
    local wolfssl=(wolfssl -I"$2/wolfssl" "${WOLFSSL_OPTIONS[@]/#/-D}")
    link_peer "$1" "$2" wolfssl-avx512 "${wolfssl[@]}"
    link_peer "$1" "$2" wolfssl-avx2 "${wolfssl[@]}" -DNO_AVX512_SUPPORT
    link_peer "$1" "$2" aws-lc-avx2 aws_lc -I"$2/aws-lc" -I"$2/aws-lc/include"
}

if [[ $(uname -m) != x86_64 ]]; then
    say "the peers are built for x86-64 only"
    exit 3
fi
key=$(cache_key "$(compiler_identity)" "${WOLFSSL[@]}" "${AWS_LC[@]}" "${FLAGS[@]}" \
    "${WOLFSSL_OPTIONS[@]}" "$(declare -f compile_wolfssl compile_aws_lc build_libraries)")
libraries=$(cache_entry peer-libraries "$key" build_libraries)
# The adapters see the contract's records, so they follow its headers.
sources=$(cat "$0" "$ENGINES"/bench/peers/*.[ch] "$ENGINES"/core/{,contract/}include/*/*.h | sha256sum)
cache_entry peers "$(cache_key "$key" "$sources")" build_adapters "$libraries"
