#include "hash/sponge.h"

void cthash_init(cthash_sponge *sponge, const cthash_keccak *keccak, size_t rate)
{
    clear_bytes(sponge->state, sizeof sponge->state);
    sponge->keccak = keccak;
    sponge->rate = rate;
    sponge->position = 0;
}

/* Returns how many of `length` bytes the current block takes, after opening a new one if needed. */
static inline size_t next_span(cthash_sponge *sponge, size_t length)
{
    if (sponge->position == sponge->rate) {
        sponge->keccak->permute(sponge->state);
        sponge->position = 0;
    }
    return MIN(length, (size_t)sponge->rate - sponge->position);
}

#if defined(ENGINE_SET) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
/* A small CPU is slow to shift 64 bits, and its bytes are in Keccak's order already. */
INLINE void add_span(uint64_t *state, size_t at, size_t end, const uint8_t *input)
{
    xor_bytes((uint8_t *)state + at, input, end - at);
}

INLINE void read_span(const uint64_t *state, size_t at, size_t end, uint8_t *output)
{
    copy_bytes(output, (const uint8_t *)state + at, end - at);
}

#define xor_byte(state, position, byte) (((uint8_t *)(state))[position] ^= (byte))
#else
static void xor_byte(uint64_t *state, size_t position, uint8_t byte)
{
    state[position / 8] ^= (uint64_t)byte << (8 * (position % 8));
}

static uint8_t read_byte(const uint64_t *state, size_t position)
{
    return (uint8_t)(state[position / 8] >> (8 * (position % 8)));
}

INLINE void add_span(uint64_t *state, size_t at, size_t end, const uint8_t *input)
{
    for (; at < end && at % 8 != 0; at++)
        xor_byte(state, at, *input++);
    for (; at + 8 <= end; at += 8, input += 8)
        state[at / 8] ^= load_le64(input);
    for (; at < end; at++)
        xor_byte(state, at, *input++);
}

INLINE void read_span(const uint64_t *state, size_t at, size_t end, uint8_t *output)
{
    for (; at < end && at % 8 != 0; at++)
        *output++ = read_byte(state, at);
    for (; at + 8 <= end; at += 8, output += 8)
        store_le64(output, state[at / 8]);
    for (; at < end; at++)
        *output++ = read_byte(state, at);
}
#endif

void cthash_absorb(cthash_sponge *sponge, const uint8_t *input, size_t length)
{
    while (length > 0) {
#if __STDC_HOSTED__
        const size_t rate = sponge->rate;
        if (sponge->keccak->absorb != NULL && sponge->position == rate && length >= rate) {
            const size_t blocks = length / rate; /* NOLINT(*DivideZero): no rate is zero */
            sponge->keccak->absorb(sponge->state, rate / 8, input, blocks);
            input += blocks * rate;
            length -= blocks * rate;
            continue;
        }
        if (length >= rate)
            keccak_prefetch(input, rate);
#endif
        const size_t span = next_span(sponge, length);
        const size_t end = sponge->position + span;
        add_span(sponge->state, sponge->position, end, input);
        sponge->position = end;
        input += span;
        length -= span;
    }
}

void cthash_finish(cthash_sponge *sponge, uint8_t suffix)
{
    next_span(sponge, 1);
    xor_byte(sponge->state, sponge->position, suffix);
    sponge->state[sponge->rate / 8 - 1] ^= KECCAK_LAST_PADDING;
    sponge->position = sponge->rate;
}

void cthash_squeeze(cthash_sponge *sponge, uint8_t *output, size_t length)
{
    while (length > 0) {
        const size_t span = next_span(sponge, length);
        const size_t end = sponge->position + span;
        read_span(sponge->state, sponge->position, end, output);
        sponge->position = end;
        output += span;
        length -= span;
    }
}
