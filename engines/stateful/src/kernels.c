#include "kernels.h"

#define DECLARE(width)                                                                             \
    extern const kernels stateful_lms_##width;                                                     \
    extern const xmss_kernels stateful_xmss_##width
DECLARE(portable);
DECLARE(neon);
DECLARE(avx2);
DECLARE(avx512);

static const struct {
    const kernels *lms;
    const xmss_kernels *xmss;
} widths[WIDTH_COUNT] = {
    [WIDTH_PORTABLE] = {&stateful_lms_portable, &stateful_xmss_portable},
#ifdef CTHASH_HAVE_NEON
    [WIDTH_NEON] = {&stateful_lms_neon, &stateful_xmss_neon},
#endif
#ifdef CTHASH_HAVE_AVX2
    [WIDTH_AVX2] = {&stateful_lms_avx2, &stateful_xmss_avx2},
#endif
#ifdef CTHASH_HAVE_AVX512
    [WIDTH_AVX512] = {&stateful_lms_avx512, &stateful_xmss_avx512},
#endif
};

const kernels *stateful_lms_kernels(const cthash_backend *backend)
{
    return widths[backend->width].lms;
}

const xmss_kernels *stateful_xmss_kernels(const cthash_backend *backend)
{
    return widths[backend->width].xmss;
}

engine_choice stateful_choice = {.work = WORK_SHA2, .variable = "STATEFUL_BACKEND"};

const cthash_backend *stateful_default_backend(void)
{
    return cthash_hashing(engine_backend_chosen(&stateful_choice));
}

const char *stateful_backend_name(void)
{
    return backend_name(engine_backend_chosen(&stateful_choice));
}

const char *stateful_backend_at(size_t index)
{
    return backend_name(engine_backend_for(WORK_SHA2, index));
}
