/* The digits of WOTS+ (FIPS 205, algorithm 7, steps 1 to 7). */
#include "hash/secrets.h"
#include "kernels.h"

void slhdsa_split_digits(uint8_t digits[MAX_CHAINS], const uint8_t *message, size_t n)
{
    unsigned checksum = 2 * (unsigned)n * LAST_DIGIT;
    for (size_t i = 0; i < n; i++) {
        digits[2 * i] = message[i] >> 4;
        digits[2 * i + 1] = message[i] & 15;
        checksum -= (message[i] >> 4) + (message[i] & 15);
    }
    digits[2 * n] = (uint8_t)(checksum >> 8);
    digits[2 * n + 1] = checksum >> 4 & 15;
    digits[2 * n + 2] = checksum & 15;
    /* The message is a root, which every verifier computes from the signature. */
    ct_declassify(digits, 2 * n + 3);
}

void slhdsa_list_chains(slhdsa_chain *chains, const slhdsa_params *params, const uint8_t *messages,
                        size_t trees, size_t first, size_t count)
{
    const size_t n = params->n;
    uint8_t digits[MAX_CHAINS] = {0};
    uint16_t next[LAST_DIGIT + 2] = {0};
    for (size_t tree = 0; tree < trees; tree++) {
        slhdsa_split_digits(digits, messages + tree * n, n);
        for (size_t i = first; i < first + count; i++)
            next[digits[i] + 1]++;
    }
    for (size_t digit = 0; digit < LAST_DIGIT; digit++)
        next[digit + 1] += next[digit];
    for (size_t tree = 0; tree < trees; tree++) {
        if (trees > 1)
            slhdsa_split_digits(digits, messages + tree * n, n);
        size_t offset = tree * layer_bytes(params);
        for (size_t i = first; i < first + count; i++, offset += n)
            chains[next[digits[i]]++] =
                (slhdsa_chain){(uint16_t)offset, (uint8_t)tree, (uint8_t)i, digits[i]};
    }
}
