/* SHA-256 with x86's SHA extensions. They have no VEX form, and some CPUs are slow to change
 * between the two, so this file is compiled without AVX. */
#include <immintrin.h>

#include "quad.h"

#define NAME(function) function##_sha_ni
#define SELECT(a, b, words) ((quad)_mm_shuffle_ps((__m128)(a), (__m128)(b), words))

enum { LOW_SWAPPED = _MM_SHUFFLE(0, 1, 0, 1), HIGH_SWAPPED = _MM_SHUFFLE(2, 3, 2, 3) };

/* A stream is f, e, b, a and h, g, d, c. */
INLINE stream pack(halves it)
{
    return (stream){SELECT(it.second, it.first, LOW_SWAPPED),
                    SELECT(it.second, it.first, HIGH_SWAPPED)};
}

INLINE halves unpack(stream it)
{
    return (halves){SELECT(it.first, it.second, HIGH_SWAPPED),
                    SELECT(it.first, it.second, LOW_SWAPPED)};
}

INLINE stream four_rounds(stream it, quad input)
{
    const __m128i later = _mm_shuffle_epi32((__m128i)input, _MM_SHUFFLE(3, 2, 3, 2));
    const __m128i between =
        _mm_sha256rnds2_epu32((__m128i)it.second, (__m128i)it.first, (__m128i)input);
    return (stream){(quad)_mm_sha256rnds2_epu32((__m128i)it.first, between, later), (quad)between};
}

INLINE quad next_words(quad oldest, quad older, quad newer, quad newest)
{
    const __m128i sum = _mm_add_epi32(_mm_sha256msg1_epu32((__m128i)oldest, (__m128i)older),
                                      _mm_alignr_epi8((__m128i)newest, (__m128i)newer, 4));
    return (quad)_mm_sha256msg2_epu32(sum, (__m128i)newest);
}

INLINE quad pick(quad from, quad_bytes indices)
{
    return (quad)_mm_shuffle_epi8((__m128i)from, (__m128i)indices);
}

INLINE quad zip32(quad a, quad b, bool high)
{
    return (quad)(high ? _mm_unpackhi_epi32((__m128i)a, (__m128i)b)
                       : _mm_unpacklo_epi32((__m128i)a, (__m128i)b));
}

INLINE quad zip64(quad a, quad b, bool high)
{
    return (quad)(high ? _mm_unpackhi_epi64((__m128i)a, (__m128i)b)
                       : _mm_unpacklo_epi64((__m128i)a, (__m128i)b));
}

#include "streams.h"

/* With one lane, which stands for all four of a quad. */

INLINE void spread(quad *to, const uint32_t *from, size_t words)
{
    for (size_t i = 0; i < words; i++)
        to[i] = (quad){0} + from[i];
}

INLINE void take_first(uint32_t to[8], const quad from[8])
{
    for (size_t i = 0; i < 8; i++)
        to[i] = from[i][0];
}

void cthash_sha256_lanes_sha_ni(void *state, const void *block, size_t used)
{
    quad states[8], blocks[16];
    spread(states, state, 8);
    spread(blocks, block, 16);
    cthash_sha256_streams_sha_ni(states, blocks, used, 4);
    take_first(state, states);
}

void cthash_sha256_chain_sha_ni(void *value, const void *header, const sha256_chain *chain,
                                size_t steps, size_t used)
{
    quad values[8], headers[6];
    spread(values, value, 8);
    spread(headers, header, 6);
    cthash_sha256_stream_chain_sha_ni(values, headers, chain, steps, used, 4);
    take_first(value, values);
}
