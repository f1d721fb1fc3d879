/* The table of back ends, and the choice among them. */
#include "backend.h"

#include <stdatomic.h>

#include "cross.h"
#include "hash/cpu.h"
#include "hash/system.h"
#include "rounds.h"

#define DECLARE_ROUNDS(shape, isa) extern const cross_rounds cross_rounds_##isa##_##shape;
#define POINT_AT_ROUNDS(shape, isa) &cross_rounds_##isa##_##shape,

EACH_SHAPE(DECLARE_ROUNDS, portable)
const cross_backend cross_backend_portable = {
    "portable", 0, &cthash_keccak_portable, {EACH_SHAPE(POINT_AT_ROUNDS, portable)}};

#ifdef CROSS_HAVE_AVX2
EACH_SHAPE(DECLARE_ROUNDS, avx2)
static const cross_backend avx2 = {
    "avx2", CPU_AVX2, &cthash_keccak_avx2, {EACH_SHAPE(POINT_AT_ROUNDS, avx2)}};

EACH_SHAPE(DECLARE_ROUNDS, avx512)
static const cross_backend avx512 = {"avx512",
                                     CPU_AVX2 | CPU_AVX512 | CPU_AVX512_BYTES,
                                     &cthash_keccak_avx512,
                                     {EACH_SHAPE(POINT_AT_ROUNDS, avx512)}};
/* For Skylake and Cascade Lake, whose AVX-512 has no permutations of bytes. */
static const cross_backend avx2_avx512 = {
    "avx2-avx512", CPU_AVX2, &cthash_keccak_avx512, {EACH_SHAPE(POINT_AT_ROUNDS, avx2)}};
#endif

#ifdef CROSS_HAVE_NEON
EACH_SHAPE(DECLARE_ROUNDS, neon)
static const cross_backend neon = {
    "neon", CPU_NEON, &cthash_keccak_neon, {EACH_SHAPE(POINT_AT_ROUNDS, neon)}};
#endif
#ifdef CTHASH_HAVE_NEON_SHA3
static const cross_backend neon_sha3 = {
    "neon-sha3", CPU_NEON, &cthash_keccak_neon_sha3, {EACH_SHAPE(POINT_AT_ROUNDS, neon)}};
#endif

static const cross_backend *const by_preference[] = {
#ifdef CROSS_HAVE_AVX2
    &avx512,
    &avx2_avx512,
    &avx2,
#endif
#ifdef CTHASH_HAVE_NEON_SHA3
    &neon_sha3,
#endif
#ifdef CROSS_HAVE_NEON
    &neon,
#endif
    &cross_backend_portable,
    NULL,
};

static bool runs_here(const cross_backend *backend)
{
    return cthash_cpu_has(backend->needs | backend->keccak->needs);
}

const cross_backend *cross_backend_named(const char *name)
{
#ifdef CROSS_HAVE_AVX2
    /* "avx512" gives as much of AVX-512 as the CPU has. */
    if (name != NULL && strcmp(name, avx512.name) == 0 && !runs_here(&avx512))
        name = avx2_avx512.name;
#endif
    for (const cross_backend *const *backend = by_preference; *backend != NULL; backend++) {
        const bool wanted = !name || name[0] == '\0' || strcmp(name, (*backend)->name) == 0;
        if (wanted && runs_here(*backend))
            return *backend;
    }
    return NULL;
}

const cross_backend *cross_backend_select(void)
{
    static const cross_backend undecided;
    static _Atomic(const cross_backend *) chosen = &undecided;
    const cross_backend *expected = &undecided;
    if (chosen == expected)
        atomic_compare_exchange_strong(&chosen, &expected,
                                       cross_backend_named(cthash_setting("CROSS_BACKEND")));
    return chosen;
}

const char *cross_backend_name(void)
{
    const cross_backend *backend = cross_backend_select();
    return backend ? backend->name : NULL;
}

const char *cross_backend_at(size_t index)
{
    for (const cross_backend *const *backend = by_preference; *backend != NULL; backend++) {
        if (runs_here(*backend) && index-- == 0)
            return (*backend)->name;
    }
    return NULL;
}
