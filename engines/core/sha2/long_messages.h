/* SHA-2 of one long message. A block's schedule does not depend on the state, so vectors make those
 * of the next few blocks while general registers run the rounds of these. Include after rounds.h.
 */
#ifndef HASH_SHA2_LONG_MESSAGES_H
#define HASH_SHA2_LONG_MESSAGES_H

#include <stdbool.h>

/* More than any input that holds a key, so the schedules need no wiping. */
enum { LONG_MESSAGE_BYTES = 4096 };

/* Keeps the order of a round's sums, in which the slowest term comes last. */
#ifdef CT_CHECK_MSAN /* It reports any secret that assembly touches. */
#define IN_ORDER(sum) ((void)0)
#else
#define IN_ORDER(sum) __asm__("" : "+r"(sum))
#endif

/* Defines name_long(state, blocks, count), which returns how many blocks it took: none of a short
 * input, and otherwise all but a few. */
#define DEFINE_LONG(name, NAME, load, rounds)                                                      \
    typedef name##_word name##_lanes __attribute__((vector_size(32)));                             \
    enum { NAME##_LANES = 32 / sizeof(name##_word), NAME##_BLOCK = 16 * sizeof(name##_word) };     \
                                                                                                   \
    /* The schedules of a group of blocks, one in each lane. */                                    \
    typedef struct name##_plan {                                                                   \
        name##_lanes w[rounds];                                                                    \
        name##_lanes inputs[rounds]; /* K + W */                                                   \
    } name##_plan;                                                                                 \
                                                                                                   \
    /* `loads` is t < 16, which the callers know when they are compiled. */                        \
    INLINE void name##_plan_word(name##_plan *plan, const uint8_t *blocks, size_t t, bool loads)   \
    {                                                                                              \
        name##_lanes *w = plan->w + t;                                                             \
        name##_lanes word = {0};                                                                   \
        if (loads) {                                                                               \
            UNROLL                                                                                 \
            for (size_t lane = 0; lane < NAME##_LANES; lane++)                                     \
                word[lane] = load(blocks + lane * NAME##_BLOCK + t * sizeof(name##_word));         \
        } else {                                                                                   \
            word = w[-16] + NAME##_SMALL0(w[-15]) + w[-7] + NAME##_SMALL1(w[-2]);                  \
        }                                                                                          \
        *w = word;                                                                                 \
        plan->inputs[t] = word + name##_constants[t];                                              \
    }                                                                                              \
                                                                                                   \
    /* Eight rounds of the block in `lane`, and as large a share of `next`, from its word `at`. */ \
    INLINE void name##_eight_rounds(name##_word v[8], const name##_lanes *inputs, size_t lane,     \
                                    name##_plan *next, const uint8_t *blocks, size_t at,           \
                                    bool loads)                                                    \
    {                                                                                              \
        UNROLL_ROUNDS                                                                              \
        for (size_t t = 0; t < 8; t++) {                                                           \
            if (t % NAME##_LANES == 0)                                                             \
                name##_plan_word(next, blocks, at + t / NAME##_LANES, loads);                      \
            name##_word t1 = v[7] + inputs[t][lane];                                               \
            IN_ORDER(t1);                                                                          \
            t1 += CHOOSE(v[4], v[5], v[6]);                                                        \
            IN_ORDER(t1);                                                                          \
            t1 += NAME##_BIG1(v[4]);                                                               \
            IN_ORDER(t1);                                                                          \
            name##_word a = t1 + MAJORITY(v[0], v[1], v[2]);                                       \
            IN_ORDER(a);                                                                           \
            a += NAME##_BIG0(v[0]);                                                                \
            v[7] = v[6], v[6] = v[5], v[5] = v[4], v[4] = v[3] + t1;                               \
            v[3] = v[2], v[2] = v[1], v[1] = v[0], v[0] = a;                                       \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE void name##_follow(name##_word state[8], const name##_plan *plan, size_t lane,          \
                              name##_plan *next, const uint8_t *blocks)                            \
    {                                                                                              \
        name##_word v[8];                                                                          \
        size_t done = 0;                                                                           \
        size_t at = lane * (rounds) / NAME##_LANES;                                                \
        UNROLL                                                                                     \
        for (size_t i = 0; i < 8; i++)                                                             \
            v[i] = state[i];                                                                       \
        for (; done < (rounds) && at < 16; done += 8, at += 8 / NAME##_LANES)                      \
            name##_eight_rounds(v, plan->inputs + done, lane, next, blocks, at, true);             \
        for (; done < (rounds); done += 8, at += 8 / NAME##_LANES)                                 \
            name##_eight_rounds(v, plan->inputs + done, lane, next, blocks, at, false);            \
        UNROLL                                                                                     \
        for (size_t i = 0; i < 8; i++)                                                             \
            state[i] += v[i];                                                                      \
    }                                                                                              \
                                                                                                   \
    static NOINLINE void name##_groups(name##_word state[8], const uint8_t *blocks, size_t groups) \
    {                                                                                              \
        name##_plan plans[2];                                                                      \
        for (size_t t = 0; t < (rounds); t++)                                                      \
            name##_plan_word(plans, blocks, t, t < 16);                                            \
        for (size_t group = 0; group < groups; group++) {                                          \
            /* The last group plans itself again, having no next. */                               \
            blocks += group + 1 < groups ? NAME##_LANES * NAME##_BLOCK : 0;                        \
            for (size_t lane = 0; lane < NAME##_LANES; lane++)                                     \
                name##_follow(state, plans + group % 2, lane, plans + (group + 1) % 2, blocks);    \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    INLINE size_t name##_long(name##_word state[8], const uint8_t *blocks, size_t count)           \
    {                                                                                              \
        if (count < LONG_MESSAGE_BYTES / NAME##_BLOCK)                                             \
            return 0;                                                                              \
        name##_groups(state, blocks, count / NAME##_LANES);                                        \
        return count - count % NAME##_LANES;                                                       \
    }

typedef uint32_t sha256_word;
typedef uint64_t sha512_word;

DEFINE_LONG(sha256, SHA256, load_be32, 64)
DEFINE_LONG(sha512, SHA512, load_be64, 80)

#endif
