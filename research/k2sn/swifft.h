/* SWIFFT and gSWIFFT at n = 64, m = 16, p = 257 (the paper's equations 5, 6 and 8):
 *
 *   y[j] = sum over i of a_i(w) z_i(w), where w = 42^(2j + 1)
 *
 * No input steers a branch or an address. */
#ifndef K2SN_SWIFFT_H
#define K2SN_SWIFFT_H

#include <stddef.h>
#include <stdint.h>

enum {
    SWIFFT_DEGREE = 64,
    SWIFFT_POLYNOMIALS = 16,
    SWIFFT_MODULUS = 257,
    /* Entry 64i + k is coefficient k of z_i. As bits, each byte starts with its lowest. */
    SWIFFT_ENTRIES = SWIFFT_POLYNOMIALS * SWIFFT_DEGREE,
    SWIFFT_INPUT_BYTES = SWIFFT_ENTRIES / 8,
    /* Byte 16j + i is a_i(w): keys are drawn already transformed. */
    SWIFFT_KEY_BYTES = SWIFFT_ENTRIES,
    /* The low byte of each y[j], and then their ninth bits. */
    SWIFFT_OUTPUT_BYTES = SWIFFT_DEGREE + SWIFFT_DEGREE / 8,
};

struct swifft {
    const char *name;
    void (*binary)(uint8_t *output, const uint8_t *key, const uint8_t *bits);
    /* gSWIFFT. Entries are from 0 to 256. */
    void (*general)(uint8_t *output, const uint8_t *key, const uint16_t *entries);
};

/* The back ends that run on this CPU, the fastest first; NULL past the last. */
const struct swifft *swifft_backend_at(size_t index);

/* Writes y, whose values are from 0 to 256, as an output. */
void swifft_pack(uint8_t *output, const uint32_t y[SWIFFT_DEGREE]);

#endif
