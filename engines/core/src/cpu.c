/* This file is compiled for the baseline CPU, so its checks always run. */
#include "hash/cpu.h"

#if !__STDC_HOSTED__
#define detect() 0
#elif defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>

#define HAS __builtin_cpu_supports

/* Not every compiler's built-in knows this one. */
static bool has_sha(void)
{
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_SHA;
}

static unsigned ask(void)
{
    __builtin_cpu_init();
    const bool avx2 = HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt") && HAS("pclmul");
    const bool avx512 = HAS("avx512f") && HAS("avx512vl");
    const bool bytes = HAS("avx512bw") && HAS("avx512vbmi") && HAS("avx512vbmi2") &&
                       HAS("avx512vnni") && HAS("vpclmulqdq");
    return (avx2 ? CPU_AVX2 : 0) | (avx512 ? CPU_AVX512 : 0) | (bytes ? CPU_AVX512_BYTES : 0) |
           (HAS("sse4.1") && has_sha() ? CPU_SHA_NI : 0);
}

/* Every key asks, and a virtual machine takes long over cpuid. */
static unsigned detect(void)
{
    enum { ASKED = 1 << 30 };
    static _Atomic unsigned known;
    if (known == 0)
        known = ask() | ASKED;
    return known;
}
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

static unsigned detect(void)
{
    const unsigned long has = getauxval(AT_HWCAP);
    return CPU_NEON | (has & HWCAP_SHA3 ? CPU_NEON_SHA3 : 0) |
           (has & HWCAP_SHA2 ? CPU_NEON_SHA256 : 0) | (has & HWCAP_SHA512 ? CPU_NEON_SHA512 : 0);
}
#elif defined(__aarch64__)
#define detect() CPU_NEON
#else
#define detect() 0
#endif

bool cthash_cpu_has(unsigned features)
{
    return (detect() & features) == features;
}
