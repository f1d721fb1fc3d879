/* The back ends, and their kernels. */
#include "kernels.h"

#define DECLARE(width) extern const slhdsa_kernels slhdsa_sha2_##width, slhdsa_shake_##width
#define BOTH(width)                                                                                \
    {                                                                                              \
        &slhdsa_sha2_##width, &slhdsa_shake_##width                                                \
    }

DECLARE(neon);
DECLARE(avx2);
DECLARE(avx512);

const slhdsa_kernels *const slhdsa_kernels_by_width[WIDTH_COUNT][2] = {
    [WIDTH_PORTABLE] = BOTH(portable),
#ifdef CTHASH_HAVE_NEON
    [WIDTH_NEON] = BOTH(neon),
#endif
#ifdef CTHASH_HAVE_AVX2
    [WIDTH_AVX2] = BOTH(avx2),
    [WIDTH_AVX512] = BOTH(avx512),
#endif
};

engine_choice slhdsa_choice_of_backend = {.work = WORK_SHA2, .variable = "SLHDSA_BACKEND"};

const cthash_backend *slhdsa_default_backend(void)
{
    return cthash_hashing(engine_backend_chosen(&slhdsa_choice_of_backend));
}

const char *slhdsa_backend_name(void)
{
    return backend_name(engine_backend_chosen(&slhdsa_choice_of_backend));
}

const char *slhdsa_backend_at(size_t index)
{
    return backend_name(engine_backend_for(WORK_SHA2, index));
}
