/* SHA-2 of one message, in general registers. Compiled with and without BMI's rotations. */
#include "functions.h"

typedef uint32_t word32;
typedef uint64_t word64;

#include "rounds.h"

#ifdef CTHASH_WITH_BMI
#define NAME(function) function##_bmi
#else
#define NAME(function) function##_portable

NOINLINE void cthash_sha256_words(uint32_t state[8], uint32_t block[16])
{
    sha256_compress(state, block);
}

NOINLINE void cthash_sha512_words(uint64_t state[8], uint64_t block[16])
{
    sha512_compress(state, block);
}

#define sha256_compress cthash_sha256_words
#define sha512_compress cthash_sha512_words
#endif

void NAME(cthash_sha256_blocks)(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    for (; count > 0; count--, blocks += 64) {
        uint32_t w[16];
        for (size_t i = 0; i < 16; i++)
            w[i] = load_be32(blocks + 4 * i);
        sha256_compress(state, w);
    }
}

#ifdef CTHASH_WITH_BMI
/* A block's schedule does not depend on the state. So in a long message, vector registers make the
 * schedules of the next four blocks while the general ones run the rounds of these four. */
enum { GROUP = 4, GROUP_BYTES = GROUP * 128, ROUNDS = 80 };
typedef uint64_t group_word __attribute__((vector_size(8 * GROUP)));

/* W, and K + W, side by side so that one register addresses both. */
typedef struct step {
    group_word word, input;
} step;

/* Left to itself, gcc overlaps the rounds until the variables no longer fit the registers. */
#define SETTLE(value) __asm__ volatile("" : "+r"(value))

INLINE void set_step(step *to, group_word word, const uint64_t *constant)
{
    *to = (step){word, word + *constant};
}

INLINE void load_steps(step *to, const uint8_t *blocks)
{
    for (size_t t = 0; t < 16; t++, blocks += 8)
        set_step(to + t,
                 (group_word){load_be64(blocks), load_be64(blocks + 128), load_be64(blocks + 256),
                              load_be64(blocks + 384)},
                 sha512_constants + t);
}

INLINE void extend(step *w, const uint64_t *constant)
{
    set_step(w, w[-16].word + SHA512_SMALL0(w[-15].word) + w[-7].word + SHA512_SMALL1(w[-2].word),
             constant);
}

INLINE void lean_round(uint64_t v[8], uint64_t input)
{
    uint64_t t1 = v[7] + input;
    SETTLE(t1);
    t1 += CHOOSE(v[4], v[5], v[6]);
    SETTLE(t1);
    t1 += SHA512_BIG1(v[4]);
    SETTLE(t1);
    uint64_t e = v[3] + t1;
    SETTLE(e);
    t1 += MAJORITY(v[0], v[1], v[2]);
    SETTLE(t1);
    t1 += SHA512_BIG0(v[0]);
    SETTLE(t1);
    v[7] = v[6], v[6] = v[5], v[5] = v[4], v[4] = e;
    v[3] = v[2], v[2] = v[1], v[1] = v[0], v[0] = t1;
}

/* Compresses one block of a group, and adds 16 steps to the next group's schedule. `inputs` is the
 * block's lane of the first step. */
static NOINLINE void compress_and_extend(uint64_t state[8], const uint8_t *inputs, step *next,
                                         const uint64_t *constants)
{
    uint64_t v[8];
    UNROLL
    for (size_t i = 0; i < 8; i++)
        v[i] = state[i];
    UNROLL_ROUNDS
    for (size_t t = 0; t < 16; t++) {
        extend(next + t, constants + t);
        UNROLL_ROUNDS
        for (size_t i = 0; i < ROUNDS / 16; i++, inputs += sizeof(step))
            lean_round(v, load_le64(inputs));
    }
    UNROLL
    for (size_t i = 0; i < 8; i++)
        state[i] += v[i];
}

static NOINLINE void compress_groups(uint64_t state[8], const uint8_t *blocks, size_t groups)
{
    step schedules[2][ROUNDS];
    load_steps(schedules[0], blocks);
    for (size_t t = 16; t < ROUNDS; t++)
        extend(schedules[0] + t, sha512_constants + t);
    for (size_t group = 0; group < groups; group++) {
        const uint8_t *inputs = (const uint8_t *)schedules[group % 2] + offsetof(step, input);
        step *next = schedules[(group + 1) % 2];
        /* The last group has no successor, and schedules itself again in vain. */
        blocks += group + 1 < groups ? GROUP_BYTES : 0;
        load_steps(next, blocks);
        for (size_t lane = 0, t = 16; lane < GROUP; lane++, t += 16)
            compress_and_extend(state, inputs + 8 * lane, next + t, sha512_constants + t);
    }
}
#endif

void NAME(cthash_sha512_blocks)(uint64_t state[8], const uint8_t *blocks, size_t count)
{
#ifdef CTHASH_WITH_BMI
    if (count >= 4 * GROUP) {
        compress_groups(state, blocks, count / GROUP);
        blocks += count / GROUP * GROUP_BYTES;
        count %= GROUP;
    }
#endif
    for (; count > 0; count--, blocks += 128) {
        uint64_t w[16];
        for (size_t i = 0; i < 16; i++)
            w[i] = load_be64(blocks + 8 * i);
        sha512_compress(state, w);
    }
}
