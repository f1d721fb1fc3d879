/* HSS-H10/W4, HSS-SHAKE256-192:H10/W4,H5/W8 and so on. Without levels, as in HSS or HSS-SHA256-192,
 * the set is any key of that hash, and the signature's size is a maximum. */
#ifndef FIXED_HSS_SET_H
#define FIXED_HSS_SET_H

#define FIXED_HSS_hss 1
#define FIXED_HASH_sha256 FIXED_SHA256
#define FIXED_HASH_shake256 FIXED_KECCAK
#define FIXED_SHORT_192 1

#if !FIXED_WORD(FIXED_HASH_, 1)
#define FIXED_HASHES FIXED_SHA256
#define FIXED_N 32
#define FIXED_LEVEL_WORDS(scheme, ...) __VA_ARGS__
#elif FIXED_WORD(FIXED_SHORT_, 2)
#define FIXED_HASHES FIXED_WORD(FIXED_HASH_, 1)
#define FIXED_N 24
#define FIXED_LEVEL_WORDS(scheme, hash, bits, ...) __VA_ARGS__
#else
#define FIXED_HASHES FIXED_WORD(FIXED_HASH_, 1)
#define FIXED_N 32
#define FIXED_LEVEL_WORDS(scheme, hash, ...) __VA_ARGS__
#endif

#define FIXED_HEIGHT_none 0
#define FIXED_HEIGHT_h5 5
#define FIXED_HEIGHT_h10 10
#define FIXED_HEIGHT_h15 15
#define FIXED_HEIGHT_h20 20
#define FIXED_HEIGHT_h25 25
#define FIXED_CHAINS_none 0
#define FIXED_CHAINS_w1 (8 * FIXED_N + FIXED_N / 8 + 5)
#define FIXED_CHAINS_w2 (4 * FIXED_N + 5)
#define FIXED_CHAINS_w4 (2 * FIXED_N + 3)
#define FIXED_CHAINS_w8 (FIXED_N + 2)

/* The sum of f(height, width) over the eight levels that there can be. */
#define FIXED_FOUR_NONE none, none, none, none
#define FIXED_PADDED_WORDS                                                                         \
    FIXED_APPLY(FIXED_LEVEL_WORDS, ENGINE_SET, FIXED_FOUR_NONE, FIXED_FOUR_NONE, FIXED_FOUR_NONE,  \
                FIXED_FOUR_NONE, FIXED_FOUR_NONE)
#define FIXED_SUM(...) FIXED_SUM_(__VA_ARGS__)
#define FIXED_SUM_(f, h1, w1, h2, w2, h3, w3, h4, w4, h5, w5, h6, w6, h7, w7, h8, w8, ...)         \
    (f(h1, w1) + f(h2, w2) + f(h3, w3) + f(h4, w4) + f(h5, w5) + f(h6, w6) + f(h7, w7) + f(h8, w8))
#define FIXED_IS_LEVEL(h, w) (FIXED_HEIGHT_##h > 0 && FIXED_CHAINS_##w > 0)
#define FIXED_IS_ABSENT(h, w) (FIXED_END_##h && FIXED_END_##w)
#define FIXED_NODES(h, w) (FIXED_HEIGHT_##h + FIXED_CHAINS_##w)
#define FIXED_NINTH(...) FIXED_NINTH_(__VA_ARGS__)
#define FIXED_NINTH_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) FIXED_END_##q

#define FIXED_LEVELS FIXED_SUM(FIXED_IS_LEVEL, FIXED_PADDED_WORDS)
#if !FIXED_WORD(FIXED_HSS_, 0) || !FIXED_NINTH(FIXED_PADDED_WORDS) ||                              \
    FIXED_LEVELS + FIXED_SUM(FIXED_IS_ABSENT, FIXED_PADDED_WORDS) != 8
#error "ENGINE_SET names no set of HSS. Examples: HSS-H10/W4, HSS-SHAKE256-192:H10/W4,H5/W8, HSS"
#endif

/* Each level has a signature, and each but the top a public key. */
#define FIXED_HSS_BYTES(levels, nodes)                                                             \
    (4 + (levels) * (36 + 2 * FIXED_N) + FIXED_N * (nodes) - (24 + FIXED_N))
#define FIXED_PUBLIC_KEY_BYTES (28 + FIXED_N)
#if FIXED_LEVELS
#define FIXED_FEATURES ENGINE_PIECES
#define FIXED_SIGNATURE_BYTES                                                                      \
    FIXED_HSS_BYTES(FIXED_LEVELS, FIXED_SUM(FIXED_NODES, FIXED_PADDED_WORDS))
#else
#define FIXED_FEATURES (ENGINE_PIECES | ENGINE_ANY_OF_FAMILY)
#define FIXED_SIGNATURE_BYTES FIXED_HSS_BYTES(8, 8 * FIXED_NODES(h25, w1))
#endif

#endif
