/* CROSSrsdp128balanced and the other 17 sets. */
#ifndef FIXED_CROSS_SET_H
#define FIXED_CROSS_SET_H

#include "../src/rows.h"

/* The bytes of a seed, a public key, a response and the stored matrices. */
#define FIXED_SIZES_rsdp128 16, 77, 160, 3922
#define FIXED_SIZES_rsdp192 24, 115, 235, 8498
#define FIXED_SIZES_rsdp256 32, 153, 315, 15228
#define FIXED_SIZES_rsdpg128 16, 54, 84, 2169
#define FIXED_SIZES_rsdpg192 24, 83, 124, 4603
#define FIXED_SIZES_rsdpg256 32, 106, 162, 7973

#define FIXED_ROW FIXED_PASTE(CROSS_ROW_, FIXED_NAME)
#define FIXED_ROUNDS FIXED_ITEM(2, FIXED_ROW)
#if !FIXED_ROUNDS
#error "ENGINE_SET names no set of CROSS. Examples: CROSSrsdp128balanced, CROSSrsdpg256fast"
#endif

#define FIXED_SHAPE FIXED_ITEM(0, FIXED_ROW)
#define FIXED_SIZES FIXED_PASTE(FIXED_SIZES_, FIXED_SHAPE)
#define FIXED_N FIXED_ITEM(0, FIXED_SIZES)

#define FIXED_HASHES FIXED_KECCAK
#define FIXED_FEATURES ENGINE_PIECES
#define FIXED_PUBLIC_KEY_BYTES FIXED_ITEM(1, FIXED_SIZES)
#define FIXED_EXPANDED_BYTES FIXED_ITEM(3, FIXED_SIZES)
#define FIXED_SECRET_KEY_BYTES (2 * FIXED_N)
#define FIXED_SEED_BYTES (2 * FIXED_N)
#define FIXED_RANDOMNESS_BYTES (3 * FIXED_N)
#define FIXED_SIGNATURE_BYTES                                                                      \
    CROSS_SIGNATURE_BYTES(FIXED_N, FIXED_ITEM(2, FIXED_SIZES), FIXED_ROUNDS,                       \
                          FIXED_ITEM(3, FIXED_ROW), FIXED_ITEM(4, FIXED_ROW))

#endif
