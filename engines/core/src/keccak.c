/* Puts together the implementations of Keccak from the files in keccak/. */
#include "hash/keccak.h"

extern const keccak_lanes cthash_lanes_portable, cthash_lanes_bmi, cthash_lanes_avx2,
    cthash_lanes_avx512vl, cthash_lanes_avx512, cthash_lanes_neon, cthash_lanes_neon_sha3;
void cthash_permute_portable(uint64_t state[KECCAK_WORDS]);
void cthash_permute_bmi(uint64_t state[KECCAK_WORDS]);
void cthash_permute_avx512vl(uint64_t state[KECCAK_WORDS]);
void cthash_absorb_avx512vl(uint64_t state[KECCAK_WORDS], size_t rate, const uint8_t *input,
                            size_t blocks);

const cthash_keccak cthash_keccak_portable = {
    .permute = cthash_permute_portable,
    .wide = &cthash_lanes_portable,
    .narrow = &cthash_lanes_portable,
};
#ifdef CTHASH_HAVE_AVX2
const cthash_keccak cthash_keccak_avx2 = {
    .permute = cthash_permute_bmi,
    .wide = &cthash_lanes_avx2,
    .narrow = &cthash_lanes_bmi,
};
const cthash_keccak cthash_keccak_avx512 = {
    .permute = cthash_permute_avx512vl,
    .wide = &cthash_lanes_avx512,
    .narrow = &cthash_lanes_avx512vl,
    .absorb = cthash_absorb_avx512vl,
};
#endif
#ifdef CTHASH_HAVE_NEON
const cthash_keccak cthash_keccak_neon = {
    .permute = cthash_permute_portable,
    .wide = &cthash_lanes_neon,
    .narrow = &cthash_lanes_portable,
};
#endif
#ifdef CTHASH_HAVE_NEON_SHA3
const cthash_keccak cthash_keccak_neon_sha3 = {
    .permute = cthash_permute_portable,
    .wide = &cthash_lanes_neon_sha3,
    .narrow = &cthash_lanes_portable,
};
#endif
