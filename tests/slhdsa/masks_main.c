/* Runs masks.c for each back end of this CPU. */
#include "hash/backend.h"

typedef void check(const cthash_backend *backend);
check check_masking_portable, check_masking_neon, check_masking_avx2, check_masking_avx512;

static check *const checks[WIDTH_COUNT] = {
    [WIDTH_PORTABLE] = check_masking_portable,
#ifdef CTHASH_HAVE_NEON
    [WIDTH_NEON] = check_masking_neon,
#endif
#ifdef CTHASH_HAVE_AVX2
    [WIDTH_AVX2] = check_masking_avx2,
    [WIDTH_AVX512] = check_masking_avx512,
#endif
};

int main(void)
{
    for (size_t i = 0; engine_backend_for(WORK_SHA2, i) != NULL; i++) {
        const cthash_backend *backend = cthash_hashing(engine_backend_for(WORK_SHA2, i));
        checks[backend->width](backend);
    }
    return 0;
}
