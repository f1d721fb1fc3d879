/* The one table of back ends, and the one choice among them. */
#ifndef ENGINE_BACKEND_H
#define ENGINE_BACKEND_H

#include "hash/keccak.h"

/* An engine compiles its kernels once for each of these, and picks by this index. */
typedef enum cthash_width {
    WIDTH_PORTABLE, /* one lane */
    WIDTH_NEON,     /* 4 lanes of 32 bits, or 2 of 64 */
    WIDTH_AVX2,     /* 8 or 4 */
    WIDTH_AVX512,   /* 16 or 8; for arithmetic, with the instructions on bytes and words */
    WIDTH_COUNT,
} cthash_width;

/* EACH_WIDTH(X) is X(name, index) for each that this build has, for a table of kernels. */
#ifdef CTHASH_HAVE_NEON
#define ARM_WIDTHS(X) X(neon, WIDTH_NEON)
#else
#define ARM_WIDTHS(X)
#endif
#ifdef CTHASH_HAVE_AVX2
#define X86_WIDTHS(X) X(avx2, WIDTH_AVX2) X(avx512, WIDTH_AVX512)
#else
#define X86_WIDTHS(X)
#endif
#define EACH_WIDTH(X) X(portable, WIDTH_PORTABLE) ARM_WIDTHS(X) X86_WIDTHS(X)

/* The fastest first. */
typedef enum backend_id {
    BACKEND_AVX512_SHANI,
    BACKEND_AVX512,
    BACKEND_AVX2_AVX512,
    BACKEND_AVX2_SHANI,
    BACKEND_AVX2,
    BACKEND_SHANI,
    BACKEND_NEON_SHA3,
    BACKEND_NEON_SHA2,
    BACKEND_NEON,
    BACKEND_PORTABLE,
    BACKEND_COUNT,
} backend_id;

/* What an engine needs besides Keccak. Back ends that differ only in the other are one to it. */
typedef enum engine_work { WORK_SHA2 = 1, WORK_ARITHMETIC = 2 } engine_work;

typedef struct engine_backend {
    const char *name;
    backend_id id;
    unsigned works; /* those that it is listed for */
    unsigned needs; /* for cthash_cpu_has */
    cthash_width arithmetic;
    const cthash_keccak *keccak;
} engine_backend;

/* The back ends that run on this CPU, the fastest first; NULL past the last. */
const engine_backend *engine_backend_for(engine_work work, size_t index);
/* The fastest for NULL or "". NULL if there is no such back end, or if it does not run here. One
 * that is not listed for this work gives the fastest with its Keccak that is. */
const engine_backend *engine_backend_named(engine_work work, const char *name);

typedef struct engine_choice {
    engine_work work;
    const char *variable; /* NULL, or one that comes before CROSSTLS_BACKEND */
    _Atomic(const engine_backend *) chosen;
} engine_choice;

/* Reads the variables on the first call only. A freestanding build has just the portable one. */
const engine_backend *engine_backend_chosen(engine_choice *choice);

INLINE const char *backend_name(const engine_backend *backend)
{
    return backend != NULL ? backend->name : NULL;
}

#endif
