/* Where SIMDe emulates the instructions, every back end runs wherever AVX2 does. */
#include "hash/cpu.h"

bool __real_cthash_cpu_has(unsigned features);

bool __wrap_cthash_cpu_has(unsigned features)
{
    return __real_cthash_cpu_has(features ? CPU_AVX2 : 0);
}
