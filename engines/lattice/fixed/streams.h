/* What the two streaming front ends share: one sponge at a time, packed fields, and wiping. */
#ifndef LATTICE_STREAMS_H
#define LATTICE_STREAMS_H

#include "../../core/fixed/assembly.h"
#include "../kernels/reduce.h"
#include "../src/key.h"

/* The portable packers touch at most this many bytes after their last field. */
enum { OVERRUN_BYTES = 4 };

#if ENGINE_FAST
#define UNROLL_IF_FAST UNROLL
#else
#define UNROLL_IF_FAST
#endif

/* Coefficient `at` + `n` is field n of `bytes`, which this advances. Eight fields fill whole bytes,
 * so in the fast build every shift is a constant. */
#define EACH_FIELD(at, n, bytes, bits)                                                             \
    for (size_t at = 0; (at) < N; (at) += 8, (bytes) += (bits))                                    \
    UNROLL_IF_FAST for (size_t n = 0; (n) < 8; (n)++)

/* Both matrices are sampled three bytes at a time. */
INLINE int32_t load24(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16;
}

static void start(cthash_sponge *sponge, size_t rate, const uint8_t *input, size_t length)
{
    cthash_init(sponge, &cthash_keccak_portable, rate);
    cthash_absorb(sponge, input, length);
}

/* Ends a SHAKE's input with the low `length` <= 2 bytes of `index`. */
static void end_with(cthash_sponge *sponge, size_t index, size_t length)
{
    const uint8_t bytes[] = {(uint8_t)index, (uint8_t)(index >> 8)};
    cthash_absorb(sponge, bytes, length);
    cthash_finish(sponge, SHAKE_SUFFIX);
}

static void finish(cthash_sponge *sponge, uint8_t suffix, uint8_t *output, size_t length)
{
    cthash_finish(sponge, suffix);
    cthash_squeeze(sponge, output, length);
}

INLINE void start_entry(cthash_sponge *sponge, const uint8_t *rho, size_t row, size_t column)
{
    start(sponge, SHAKE128_RATE, rho, SEED_BYTES);
    end_with(sponge, column | row << 8, 2);
}

/* More than the frames below an operation's buffers. Tests look for what is left on both boards. */
#if defined(ASSEMBLY_THUMB2) || defined(ASSEMBLY_RV32)
enum { FRAMES_BYTES = ENGINE_FAST ? 896 : 640 };
#else
enum { FRAMES_BYTES = 512 * sizeof(size_t) };
#endif

/* Wipes a caller's buffers, and the frames of the NOINLINE function that used them. */
INLINE void wipe(void *buffers, size_t length)
{
    clear_bytes(buffers, length);
    __asm__ volatile("" : : "r"(buffers) : "memory");
    cthash_wipe_stack_bytes(FRAMES_BYTES);
}

#endif
