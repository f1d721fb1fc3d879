/* This file is compiled for the baseline CPU, so its checks always run. */
#include "hash/cpu.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define HAS __builtin_cpu_supports

static unsigned detect(void)
{
    __builtin_cpu_init();
    const bool avx2 = HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt");
    const bool avx512 = HAS("avx512f") && HAS("avx512vl");
    const bool bytes =
        HAS("avx512bw") && HAS("avx512vbmi") && HAS("avx512vbmi2") && HAS("avx512vnni");
    return (avx2 ? CPU_AVX2 : 0) | (avx512 ? CPU_AVX512 : 0) | (bytes ? CPU_AVX512_BYTES : 0);
}
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>

static unsigned detect(void)
{
    return CPU_NEON | (getauxval(AT_HWCAP) & HWCAP_SHA3 ? CPU_NEON_SHA3 : 0);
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
