/* Puts together the implementations of Keccak from the files in keccak/. */
#include "hash/keccak.h"

#include "hash/cpu.h"

extern const keccak_lanes cthash_lanes_portable, cthash_lanes_bmi, cthash_lanes_avx2,
    cthash_lanes_avx512vl, cthash_lanes_avx512, cthash_lanes_neon, cthash_lanes_neon_sha3;
void cthash_permute_portable(uint64_t state[KECCAK_WORDS]);
void cthash_permute_bmi(uint64_t state[KECCAK_WORDS]);
void cthash_permute_avx512vl(uint64_t state[KECCAK_WORDS]);

const cthash_keccak cthash_keccak_portable = {"portable", 0, cthash_permute_portable,
                                              &cthash_lanes_portable, &cthash_lanes_portable};
#ifdef CTHASH_HAVE_AVX2
const cthash_keccak cthash_keccak_avx2 = {"avx2", CPU_AVX2, cthash_permute_bmi, &cthash_lanes_avx2,
                                          &cthash_lanes_bmi};
const cthash_keccak cthash_keccak_avx512 = {"avx512", CPU_AVX2 | CPU_AVX512,
                                            cthash_permute_avx512vl, &cthash_lanes_avx512,
                                            &cthash_lanes_avx512vl};
#endif
#ifdef CTHASH_HAVE_NEON
const cthash_keccak cthash_keccak_neon = {"neon", CPU_NEON, cthash_permute_portable,
                                          &cthash_lanes_neon, &cthash_lanes_portable};
#endif
#ifdef CTHASH_HAVE_NEON_SHA3
const cthash_keccak cthash_keccak_neon_sha3 = {"neon-sha3", CPU_NEON | CPU_NEON_SHA3,
                                               cthash_permute_portable, &cthash_lanes_neon_sha3,
                                               &cthash_lanes_portable};
#endif

static const cthash_keccak *const by_preference[] = {
#ifdef CTHASH_HAVE_AVX2
    &cthash_keccak_avx512,    &cthash_keccak_avx2,
#endif
#ifdef CTHASH_HAVE_NEON_SHA3
    &cthash_keccak_neon_sha3,
#endif
#ifdef CTHASH_HAVE_NEON
    &cthash_keccak_neon,
#endif
    &cthash_keccak_portable,  NULL,
};

const cthash_keccak *cthash_keccak_at(size_t index)
{
    for (const cthash_keccak *const *keccak = by_preference; *keccak != NULL; keccak++) {
        if (cthash_cpu_has((*keccak)->needs) && index-- == 0)
            return *keccak;
    }
    return NULL;
}
