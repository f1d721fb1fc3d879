/* SHA-256 with the instructions made for it, which keep one message's words in a register.
 *
 * One stream waits for each round's result, so two run interleaved. Words in lanes are transposed
 * on the way in and out, four lanes at a time. Before including this, include quad.h, and define
 *
 *   NAME(function)                      stream pack(halves)       halves unpack(stream)
 *   stream four_rounds(stream, K + W)   quad next_words(w[t-16], w[t-12], w[t-8], w[t-4])
 *   quad pick(quad, quad_bytes)         the bytes at those indices, and zero for an index of 128 up
 *   quad zip32(a, b, high)              quad zip64(a, b, high) */
#ifndef HASH_SHA2_STREAMS_H
#define HASH_SHA2_STREAMS_H

#include "constants.h"
#include "functions.h"

enum { STREAMS = 2, MOST_LANES = 16 };

INLINE quad load_quad(const void *from)
{
    quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE stream add_streams(stream a, stream b)
{
    return (stream){a.first + b.first, a.second + b.second};
}

/* Rounds 4 * `first` to 63 of `count` streams. Overwrites the blocks. */
INLINE void run_rounds(stream *v, quad w[][4], size_t count, size_t first)
{
    UNROLL_FULLY
    for (size_t t = first; t < 16; t++) {
        const quad constants = load_quad(sha256_constants + 4 * t);
        UNROLL
        for (size_t s = 0; s < count; s++) {
            if (t >= 4)
                w[s][t % 4] = next_words(w[s][t % 4], w[s][(t + 1) % 4], w[s][(t + 2) % 4],
                                         w[s][(t + 3) % 4]);
            v[s] = four_rounds(v[s], w[s][t % 4] + constants);
        }
    }
}

void NAME(cthash_sha256_blocks)(uint32_t state[8], const uint8_t *blocks, size_t count)
{
#define BIG_ENDIAN_BYTE(i) ((i) ^ 3)
    const quad_bytes swap = {SIXTEEN(BIG_ENDIAN_BYTE)};
    stream sum = pack((halves){load_quad(state), load_quad(state + 4)});
    for (; count > 0; count--, blocks += 64) {
        stream v = sum;
        quad w[1][4];
        UNROLL
        for (size_t i = 0; i < 4; i++)
            w[0][i] = pick(load_quad(blocks + 16 * i), swap);
        run_rounds(&v, w, 1, 0);
        sum = add_streams(sum, v);
    }
    const halves result = unpack(sum);
    memcpy(state, &result, sizeof result);
}

INLINE void transpose(quad *out, size_t stride, quad a, quad b, quad c, quad d)
{
    UNROLL
    for (size_t i = 0; i < 4; i++)
        out[i * stride] = zip64(zip32(a, b, i / 2), zip32(c, d, i / 2), i % 2);
}

/* Gives each of the first `used` lanes its words `first` to `first` + 3. */
INLINE void from_lanes(quad *out, const void *words, size_t first, size_t used, size_t lanes)
{
    const size_t stride = lanes / 4;
    const quad *in = (const quad *)words + first * stride;
    for (size_t lane = 0; lane < used; lane += 4, in++)
        transpose(out + lane, 1, in[0], in[stride], in[2 * stride], in[3 * stride]);
}

INLINE void to_lanes(void *words, const quad *in, size_t first, size_t used, size_t lanes)
{
    const size_t stride = lanes / 4;
    quad *out = (quad *)words + first * stride;
    for (size_t lane = 0; lane < used; lane += 4, in += 4)
        transpose(out++, stride, in[0], in[1], in[2], in[3]);
}

void NAME(cthash_sha256_streams)(void *state, const void *block, size_t used, size_t lanes)
{
    quad digests[2][MOST_LANES];
    quad blocks[4][MOST_LANES];
    for (size_t i = 0; i < 2; i++)
        from_lanes(digests[i], state, 4 * i, used, lanes);
    for (size_t i = 0; i < 4; i++)
        from_lanes(blocks[i], block, 4 * i, used, lanes);
    for (size_t lane = 0; lane < used; lane += STREAMS) {
        stream v[STREAMS];
        quad w[STREAMS][4];
        UNROLL
        for (size_t s = 0; s < STREAMS; s++) {
            v[s] = pack((halves){digests[0][lane + s], digests[1][lane + s]});
            UNROLL
            for (size_t i = 0; i < 4; i++)
                w[s][i] = blocks[i][lane + s];
        }
        run_rounds(v, w, STREAMS, 0);
        UNROLL
        for (size_t s = 0; s < STREAMS; s++) {
            const halves result = unpack(v[s]);
            digests[0][lane + s] += result.first;
            digests[1][lane + s] += result.second;
        }
    }
    for (size_t i = 0; i < 2; i++)
        to_lanes(state, digests[i], 4 * i, used, lanes);
}

/* How a digest becomes the next block. Each half of it straddles two quads of the block. */
typedef struct chain_layout {
    quad_bytes head, tail; /* for pick: a half's bytes in the first quad, and in the next */
    quad keep;             /* the words of the second half that count */
    quad padding[2];       /* of the block's last two quads */
    quad step;
} chain_layout;

INLINE chain_layout lay_out(const sha256_chain *chain)
{
    const unsigned shift = 8 * (chain->header_bytes % 4);
    const uint32_t words = chain->value_bytes / 4;
    const quad_bytes offsets =
        (quad_bytes){SIXTEEN(BIG_ENDIAN_BYTE)} - (uint8_t)(chain->header_bytes - 16);
    const quad third = {8, 9, 10, 11};
    const uint32_t marker = UINT32_C(0x80000000) >> shift;
    return (chain_layout){
        .head = offsets ^ 3,
        .tail = offsets ^ (0xf0 | 3),
        .keep = (quad)(third - 4 < words),
        .padding = {(quad)(third == words + 5) & marker,
                    ((quad)(third + 4 == words + 5) & marker) |
                        (quad){0, 0, 0, 8 * chain->message_bytes}},
        .step = {0, UINT32_C(1) << (32 - shift), 0, 0},
    };
}

void NAME(cthash_sha256_stream_chain)(void *value, const void *header, const sha256_chain *chain,
                                      size_t steps, size_t used, size_t lanes)
{
    const chain_layout layout = lay_out(chain);
    quad digests[2][MOST_LANES];
    quad headers[2][MOST_LANES];
    quad starts[2][MOST_LANES];
    stream start[MOST_LANES], early[MOST_LANES];
    for (size_t i = 0; chain->starts != NULL && i < 2; i++)
        from_lanes(starts[i], chain->starts, 4 * i, used, lanes);
    from_lanes(digests[0], value, 0, used, lanes);
    from_lanes(digests[1], value, 4, used, lanes);
    from_lanes(headers[0], header, 0, used, lanes);
    /* The header has only six words, so take the last four and drop two. */
    from_lanes(headers[1], header, 2, used, lanes);
    for (size_t lane = 0; lane < ROUND_UP(used, STREAMS); lane++) {
        headers[1][lane] = zip64(headers[1][lane], (quad){0}, true);
        start[lane] = pack(chain->starts != NULL
                               ? (halves){starts[0][lane], starts[1][lane]}
                               : (halves){load_quad(chain->start), load_quad(chain->start + 4)});
        early[lane] = four_rounds(start[lane], headers[0][lane] + load_quad(sha256_constants));
    }

    /* Steps are the outer loop, so that a pair of streams never waits for its own last result. */
    for (; steps > 0; steps--) {
        for (size_t lane = 0; lane < used; lane += STREAMS) {
            stream v[STREAMS];
            quad w[STREAMS][4];
            UNROLL
            for (size_t s = 0; s < STREAMS; s++) {
                const quad first = digests[0][lane + s];
                const quad second = digests[1][lane + s] & layout.keep;
                v[s] = early[lane + s];
                w[s][0] = headers[0][lane + s];
                w[s][1] = headers[1][lane + s] | pick(first, layout.head);
                w[s][2] = pick(first, layout.tail) | pick(second, layout.head) | layout.padding[0];
                w[s][3] = pick(second, layout.tail) | layout.padding[1];
                headers[1][lane + s] += layout.step;
            }
            run_rounds(v, w, STREAMS, 1);
            UNROLL
            for (size_t s = 0; s < STREAMS; s++) {
                const halves result = unpack(add_streams(v[s], start[lane + s]));
                digests[0][lane + s] = result.first;
                digests[1][lane + s] = result.second;
            }
        }
    }
    to_lanes(value, digests[0], 0, used, lanes);
    to_lanes(value, digests[1], 4, used, lanes);
}

#endif
