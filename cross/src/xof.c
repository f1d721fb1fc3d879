#include "xof.h"

void cross_xof_init(cross_xof *xof, const cross_params *params, const cross_backend *backend)
{
    *xof = (cross_xof){.params = params, .permute = backend->permute};
}

/* Returns how many of `length` bytes the current block takes, after opening a new one if needed. */
static size_t next_span(cross_xof *xof, size_t length)
{
    if (xof->position == xof->params->rate) {
        xof->permute(xof->state);
        xof->position = 0;
    }
    return MIN(length, xof->params->rate - xof->position);
}

static void xor_byte(uint64_t *state, size_t position, uint8_t byte)
{
    state[position / 8] ^= (uint64_t)byte << (8 * (position % 8));
}

static uint8_t read_byte(const uint64_t *state, size_t position)
{
    return (uint8_t)(state[position / 8] >> (8 * (position % 8)));
}

void cross_xof_absorb(cross_xof *xof, const uint8_t *input, size_t length)
{
    while (length > 0) {
        const size_t span = next_span(xof, length);
        const size_t end = xof->position + span;
        size_t at = xof->position;
        for (; at < end && at % 8 != 0; at++)
            xor_byte(xof->state, at, *input++);
        for (; at + 8 <= end; at += 8, input += 8)
            xof->state[at / 8] ^= load_le64(input);
        for (; at < end; at++)
            xor_byte(xof->state, at, *input++);
        xof->position = end;
        length -= span;
    }
}

void cross_xof_finish(cross_xof *xof, size_t domain)
{
    const uint8_t suffix[] = {(uint8_t)domain, (uint8_t)(domain >> 8), SHAKE_FIRST_PADDING};
    for (size_t i = 0; i < sizeof suffix; i++) {
        next_span(xof, 1);
        xor_byte(xof->state, xof->position++, suffix[i]);
    }
    xof->state[xof->params->rate / 8 - 1] ^= SHAKE_LAST_PADDING;
    xof->position = xof->params->rate;
}

void cross_xof_squeeze(cross_xof *xof, uint8_t *output, size_t length)
{
    while (length > 0) {
        const size_t span = next_span(xof, length);
        const size_t end = xof->position + span;
        size_t at = xof->position;
        for (; at < end && at % 8 != 0; at++)
            *output++ = read_byte(xof->state, at);
        for (; at + 8 <= end; at += 8, output += 8)
            store_le64(output, xof->state[at / 8]);
        for (; at < end; at++)
            *output++ = read_byte(xof->state, at);
        xof->position = end;
        length -= span;
    }
}

void cross_xof_digest(cross_xof *xof, uint8_t *digest)
{
    cross_xof_finish(xof, DOMAIN_HASH);
    cross_xof_squeeze(xof, digest, xof->params->set.digest_bytes);
}

void cross_xof_open(cross_xof *xof, const cross_params *params, const cross_backend *backend,
                    const uint8_t *seed, size_t domain)
{
    cross_xof_init(xof, params, backend);
    cross_xof_absorb(xof, seed, params->set.digest_bytes);
    cross_xof_finish(xof, domain);
}
