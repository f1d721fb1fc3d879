/* XMSS-SHA2_10_256, XMSSMT-SHAKE256_40/8_192 and so on. */
#ifndef FIXED_XMSS_SET_H
#define FIXED_XMSS_SET_H

#define FIXED_SINGLE_xmss 1
#define FIXED_MULTI_xmssmt 1

/* Type codes count from 1, through every shape of one hash and then those of the next. */
#define FIXED_FUNCTION_sha2256 1
#define FIXED_FUNCTION_sha2512 2
#define FIXED_FUNCTION_shake256 3
#define FIXED_FUNCTION_shake512 4
#define FIXED_FUNCTION_sha2192 5
#define FIXED_FUNCTION_shake256256 6
#define FIXED_FUNCTION_shake256192 7
#define FIXED_SHAPE_10 1
#define FIXED_SHAPE_16 2
#define FIXED_SHAPE_20 3
#define FIXED_MT_SHAPE_202 1
#define FIXED_MT_SHAPE_204 2
#define FIXED_MT_SHAPE_402 3
#define FIXED_MT_SHAPE_404 4
#define FIXED_MT_SHAPE_408 5
#define FIXED_MT_SHAPE_603 6
#define FIXED_MT_SHAPE_606 7
#define FIXED_MT_SHAPE_6012 8

#define FIXED_HEIGHT FIXED_ITEM(2, ENGINE_SET)
#if FIXED_WORD(FIXED_SINGLE_, 0) && FIXED_ENDS_AT(4)
#define FIXED_LEVELS 1
#define FIXED_BITS FIXED_ITEM(3, ENGINE_SET)
#define FIXED_SHAPE FIXED_WORD(FIXED_SHAPE_, 2)
#define FIXED_TYPE (3 * (FIXED_FUNCTION - 1) + FIXED_SHAPE)
#elif FIXED_WORD(FIXED_MULTI_, 0) && FIXED_ENDS_AT(5)
#define FIXED_LEVELS FIXED_ITEM(3, ENGINE_SET)
#define FIXED_BITS FIXED_ITEM(4, ENGINE_SET)
#define FIXED_SHAPE FIXED_PASTE(FIXED_MT_SHAPE_, FIXED_PASTE(FIXED_HEIGHT, FIXED_LEVELS))
#define FIXED_TYPE (8 * (FIXED_FUNCTION - 1) + FIXED_SHAPE)
#endif
#define FIXED_FUNCTION                                                                             \
    FIXED_PASTE(FIXED_FUNCTION_, FIXED_PASTE(FIXED_ITEM(1, ENGINE_SET), FIXED_BITS))

#if !FIXED_SHAPE || !FIXED_FUNCTION
#error "ENGINE_SET names no set of XMSS. Examples: XMSS-SHA2_10_256, XMSSMT-SHAKE256_40/8_192"
#endif

#define FIXED_N (FIXED_BITS / 8)
#if FIXED_FUNCTION == 1 || FIXED_FUNCTION == 5
#define FIXED_HASHES FIXED_SHA256
#elif FIXED_FUNCTION == 2
#define FIXED_HASHES FIXED_SHA512
#else
#define FIXED_HASHES FIXED_KECCAK
#endif

#define FIXED_FEATURES ENGINE_PIECES
#define FIXED_PUBLIC_KEY_BYTES (4 + 2 * FIXED_N)
#define FIXED_SIGNATURE_BYTES                                                                      \
    ((FIXED_LEVELS == 1 ? 4 : (FIXED_HEIGHT + 7) / 8) +                                            \
     FIXED_N * (1 + FIXED_LEVELS * (2 * FIXED_N + 3) + FIXED_HEIGHT))

#endif
