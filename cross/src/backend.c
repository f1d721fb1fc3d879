/* Chooses a back end. This file is compiled for the baseline CPU, so its checks always run. */
#include "backend.h"

#include <stdlib.h>

#include "cross.h"
#include "rounds.h"

#define DECLARE_ROUNDS(shape, isa) extern const cross_rounds cross_rounds_##isa##_##shape;
#define POINT_AT_ROUNDS(shape, isa) &cross_rounds_##isa##_##shape,

static bool always(void)
{
    return true;
}

EACH_SHAPE(DECLARE_ROUNDS, portable)
extern keccak_permutation cross_permute_portable;
extern const cross_sponges cross_sponges_portable;

const cross_backend cross_backend_portable = {
    .name = "portable",
    .runs_here = always,
    .permute = cross_permute_portable,
    .sponges = &cross_sponges_portable,
    .rounds = {EACH_SHAPE(POINT_AT_ROUNDS, portable)},
};

#ifdef CROSS_HAVE_AVX2
EACH_SHAPE(DECLARE_ROUNDS, avx2)
extern keccak_permutation cross_permute_bmi;
extern const cross_sponges cross_sponges_avx2;

static bool has_avx2(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

static const cross_backend avx2 = {
    .name = "avx2",
    .runs_here = has_avx2,
    .permute = cross_permute_bmi,
    .sponges = &cross_sponges_avx2,
    .rounds = {EACH_SHAPE(POINT_AT_ROUNDS, avx2)},
};

extern const cross_sponges cross_sponges_avx512;

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f");
}

static const cross_backend avx512 = {
    .name = "avx512",
    .runs_here = has_avx512,
    .permute = cross_permute_bmi,
    .sponges = &cross_sponges_avx512,
    .rounds = {EACH_SHAPE(POINT_AT_ROUNDS, avx2)},
};
#endif

#ifdef CROSS_HAVE_NEON
EACH_SHAPE(DECLARE_ROUNDS, neon)
extern const cross_sponges cross_sponges_neon;

static const cross_backend neon = {
    .name = "neon",
    .runs_here = always,
    .permute = cross_permute_portable,
    .sponges = &cross_sponges_neon,
    .rounds = {EACH_SHAPE(POINT_AT_ROUNDS, neon)},
};
#endif

#ifdef CROSS_HAVE_NEON_SHA3
#include <sys/auxv.h>

extern const cross_sponges cross_sponges_neon_sha3;

static bool has_sha3(void)
{
    return (getauxval(AT_HWCAP) & HWCAP_SHA3) != 0;
}

static const cross_backend neon_sha3 = {
    .name = "neon-sha3",
    .runs_here = has_sha3,
    .permute = cross_permute_portable,
    .sponges = &cross_sponges_neon_sha3,
    .rounds = {EACH_SHAPE(POINT_AT_ROUNDS, neon)},
};
#endif

static const cross_backend *const by_preference[] = {
#ifdef CROSS_HAVE_AVX2
    &avx2,
    /* Faster, but used only on request: Valgrind cannot run it, to check it for constant time. */
    &avx512,
#endif
#ifdef CROSS_HAVE_NEON_SHA3
    &neon_sha3,
#endif
#ifdef CROSS_HAVE_NEON
    &neon,
#endif
    &cross_backend_portable,
    NULL,
};

const cross_backend *cross_backend_select(void)
{
    const char *forced = getenv("CROSS_BACKEND");
    for (const cross_backend *const *backend = by_preference; *backend != NULL; backend++) {
        const bool wanted = !forced || forced[0] == '\0' || strcmp(forced, (*backend)->name) == 0;
        if (wanted && (*backend)->runs_here())
            return *backend;
    }
    return NULL;
}

const char *cross_backend_name(void)
{
    const cross_backend *backend = cross_backend_select();
    return backend ? backend->name : NULL;
}

const char *cross_backend_at(size_t index)
{
    for (const cross_backend *const *backend = by_preference; *backend != NULL; backend++) {
        if ((*backend)->runs_here() && index-- == 0)
            return (*backend)->name;
    }
    return NULL;
}
