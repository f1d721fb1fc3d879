/* SHA-512 with the instructions of ARMv8.2, which keep two words of one message in a register. */
#include <arm_neon.h>

#include "constants.h"
#include "functions.h"

enum { LANES = 4, STREAMS = 2 };

typedef uint32_t lane_word __attribute__((may_alias));

/* The variables are a b, c d, e f and g h. */
INLINE void two_rounds(uint64x2_t v[4], uint64x2_t input)
{
    const uint64x2_t early = vaddq_u64(vextq_u64(input, input, 1), v[3]);
    const uint64x2_t t1 = vsha512hq_u64(early, vextq_u64(v[2], v[3], 1), vextq_u64(v[1], v[2], 1));
    const uint64x2_t first = vsha512h2q_u64(t1, v[1], v[0]);
    v[3] = v[2];
    v[2] = vaddq_u64(v[1], t1);
    v[1] = v[0];
    v[0] = first;
}

INLINE uint64x2_t next_words(const uint64x2_t w[8], size_t t)
{
    return vsha512su1q_u64(vsha512su0q_u64(w[t], w[(t + 1) % 8]), w[(t + 7) % 8],
                           vextq_u64(w[(t + 4) % 8], w[(t + 5) % 8], 1));
}

/* Compresses `count` blocks into as many states, interleaved. */
INLINE void compress(uint64_t *states, const uint64_t *blocks, size_t count)
{
    uint64x2_t v[STREAMS][4];
    uint64x2_t w[STREAMS][8];
    memcpy(v, states, count * sizeof v[0]);
    memcpy(w, blocks, count * sizeof w[0]);
    for (size_t done = 0; done < 80; done += 16) {
        UNROLL
        for (size_t t = 0; t < 8; t++) {
            UNROLL
            for (size_t s = 0; s < count; s++) {
                two_rounds(v[s], vaddq_u64(w[s][t], vld1q_u64(sha512_constants + done + 2 * t)));
                if (done < 64)
                    w[s][t] = next_words(w[s], t);
            }
        }
    }
    UNROLL
    for (size_t i = 0; i < 4 * count; i++)
        vst1q_u64(states + 2 * i, vaddq_u64(vld1q_u64(states + 2 * i), v[i / 4][i % 4]));
}

void cthash_sha512_blocks_armv8(uint64_t state[8], const uint8_t *blocks, size_t count)
{
    for (; count > 0; count--, blocks += 128) {
        uint64_t w[16];
        for (size_t i = 0; i < 16; i++)
            w[i] = load_be64(blocks + 8 * i);
        compress(state, w, 1);
    }
}

INLINE void join_halves(uint64_t *joined, const lane_word *halves, size_t words)
{
    for (size_t i = 0; i < words; i++)
        joined[i] = (uint64_t)halves[2 * i * LANES] << 32 | halves[(2 * i + 1) * LANES];
}

void cthash_sha512_lanes_armv8(void *state, const void *block, size_t used)
{
    for (size_t lane = 0; lane < used; lane += STREAMS) {
        lane_word *halves = (lane_word *)state + lane;
        uint64_t states[8 * STREAMS];
        uint64_t blocks[16 * STREAMS];
        for (size_t s = 0; s < STREAMS; s++) {
            join_halves(states + 8 * s, halves + s, 8);
            join_halves(blocks + 16 * s, (const lane_word *)block + lane + s, 16);
        }
        compress(states, blocks, STREAMS);
        for (size_t s = 0; s < STREAMS; s++) {
            for (size_t i = 0; i < 16; i++)
                halves[i * LANES + s] = (uint32_t)(states[8 * s + i / 2] >> (i % 2 ? 0 : 32));
        }
    }
}
