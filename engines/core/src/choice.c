#include "engine/backend.h"
#include "hash/cpu.h"

enum { BOTH = WORK_SHA2 | WORK_ARITHMETIC, X512 = CPU_AVX2 | CPU_AVX512 };
enum { ARM_SHA3 = CPU_NEON | CPU_NEON_SHA3 | CPU_NEON_SHA256 | CPU_NEON_SHA512 };

/* clang-format off */
static const engine_backend table[] = {
#ifdef CTHASH_HAVE_AVX2
    {"avx512-shani", BACKEND_AVX512_SHANI, WORK_SHA2,       X512 | CPU_SHA_NI,     WIDTH_AVX512, &cthash_keccak_avx512},
    {"avx512",       BACKEND_AVX512,       BOTH,            X512,                  WIDTH_AVX512, &cthash_keccak_avx512},
    /* For Skylake and Cascade Lake, whose AVX-512 has no permutations of bytes. */
    {"avx2-avx512",  BACKEND_AVX2_AVX512,  WORK_ARITHMETIC, X512,                  WIDTH_AVX2,   &cthash_keccak_avx512},
    {"avx2-shani",   BACKEND_AVX2_SHANI,   WORK_SHA2,       CPU_AVX2 | CPU_SHA_NI, WIDTH_AVX2,   &cthash_keccak_avx2},
    {"avx2",         BACKEND_AVX2,         BOTH,            CPU_AVX2,              WIDTH_AVX2,   &cthash_keccak_avx2},
    /* For Atoms and their kin, which have no AVX. */
    {"shani",        BACKEND_SHANI,        WORK_SHA2,       CPU_SHA_NI,            WIDTH_PORTABLE, &cthash_keccak_portable},
#endif
#ifdef CTHASH_HAVE_NEON_SHA3
    {"neon-sha3", BACKEND_NEON_SHA3, BOTH,      ARM_SHA3,                   WIDTH_NEON, &cthash_keccak_neon_sha3},
#endif
#ifdef CTHASH_HAVE_NEON
    {"neon-sha2", BACKEND_NEON_SHA2, WORK_SHA2, CPU_NEON | CPU_NEON_SHA256, WIDTH_NEON, &cthash_keccak_neon},
    {"neon",      BACKEND_NEON,      BOTH,      CPU_NEON,                   WIDTH_NEON, &cthash_keccak_neon},
#endif
    {"portable",  BACKEND_PORTABLE,  BOTH,      0,                          WIDTH_PORTABLE, &cthash_keccak_portable},
};
/* clang-format on */

enum { ROWS = sizeof table / sizeof *table };

static bool serves(const engine_backend *backend, engine_work work)
{
    const bool bytes = work == WORK_ARITHMETIC && backend->arithmetic == WIDTH_AVX512;
    return backend->works & work && cthash_cpu_has(backend->needs | (bytes ? CPU_AVX512_BYTES : 0));
}

const engine_backend *engine_backend_for(engine_work work, size_t index)
{
    for (size_t row = 0; row < ROWS; row++) {
        if (serves(&table[row], work) && index-- == 0)
            return &table[row];
    }
    return NULL;
}

const engine_backend *engine_backend_named(engine_work work, const char *name)
{
    if (name == NULL || name[0] == '\0')
        return engine_backend_for(work, 0);
    const engine_backend *named = table;
    while (named < table + ROWS && strcmp(name, named->name) != 0)
        named++;
    if (named == table + ROWS || !cthash_cpu_has(named->needs))
        return NULL;
    if (serves(named, work))
        return named;
    for (size_t row = 0; row < ROWS; row++) {
        if (table[row].keccak == named->keccak && serves(&table[row], work))
            return &table[row];
    }
    return NULL;
}

#if __STDC_HOSTED__
#include <stdatomic.h>

#include "hash/system.h"

const engine_backend *engine_backend_chosen(engine_choice *choice)
{
    static const engine_backend none;
    const engine_backend *chosen = choice->chosen;
    if (chosen == NULL) {
        const char *name = choice->variable != NULL ? cthash_setting(choice->variable) : NULL;
        if (name == NULL || name[0] == '\0')
            name = cthash_setting("CROSSTLS_BACKEND");
        const engine_backend *named = engine_backend_named(choice->work, name);
        atomic_compare_exchange_strong(&choice->chosen, &chosen, named != NULL ? named : &none);
        chosen = choice->chosen;
    }
    return chosen == &none ? NULL : chosen;
}
#else
const engine_backend *engine_backend_chosen(engine_choice *choice)
{
    (void)choice;
    return table;
}
#endif
