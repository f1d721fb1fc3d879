/* BIKE 5.1's sets. A board's public header reads this too. */
#ifndef BIKE_ROWS_H
#define BIKE_ROWS_H

/* The category, r, d and t. Then the threshold's terms: T0 in 10^-4, T1 in 10^-8, and its least. */
#define BIKE_ROW_bikel1 1, 12323, 71, 134, 135300, 697220, 36
#define BIKE_ROW_bikel3 3, 24659, 103, 199, 152588, 526500, 52
#define BIKE_ROW_bikel5 5, 40973, 137, 264, 178785, 402312, 69

/* clang-format off */
#define BIKE_ELEMENT_BYTES(r) (((r) + 7) / 8)
/* clang-format on */
#define BIKE_HASH_BYTES 32
#define BIKE_RANDOM_BYTES 64
#define BIKE_CIPHERTEXT_BYTES(r) (BIKE_ELEMENT_BYTES(r) + BIKE_HASH_BYTES)
/* Two lists of d numbers, h0, h1, the public key and sigma. */
#define BIKE_SECRET_KEY_BYTES(r, d) (8 * (d) + 3 * BIKE_ELEMENT_BYTES(r) + BIKE_HASH_BYTES)

#endif
