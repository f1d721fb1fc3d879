/* Classic McEliece (round 4) with a streamed public key. It claims no security category.
 *
 * These calls need no heap and no system. Each wipes its `work`, and the stack that it used. */
#ifndef MCELIECE_H
#define MCELIECE_H

#include "crosstls/engine.h"
#include "hash/keccak.h"

typedef struct mceliece_set {
    const char *name;
    size_t m, n, t;
    bool semi_systematic; /* an `f` set */
    /* The extension field's modulus is y^t + constant + y^power for each power that is not 0. */
    uint8_t constant, powers[3];
} mceliece_set;

enum { MCELIECE_SETS = 10, MCELIECE_SEED_BYTES = 32, MCELIECE_SHARED_BYTES = 32 };
enum { MCELIECE_MAX_M = 13, MCELIECE_MAX_N = 8192, MCELIECE_MAX_T = 128 };

extern const mceliece_set mceliece_sets[MCELIECE_SETS];
/* NULL unless the name is exactly a set's, such as "mceliece348864f". */
const mceliece_set *mceliece_set_named(const char *name);

#define MCELIECE_ROW_BYTES(m, n, t) CEIL_DIV((n) - (m) * (t), 8)
#define MCELIECE_PUBLIC_KEY_BYTES(m, n, t) (MCELIECE_ROW_BYTES(m, n, t) * (m) * (t))
#define MCELIECE_CONTROL_BYTES(m) (((m) + (m) - (size_t)1) << (m) >> 4)
#define MCELIECE_SECRET_KEY_BYTES(m, n, t) (40 + 2 * (t) + MCELIECE_CONTROL_BYTES(m) + (n) / 8)
#define MCELIECE_CIPHERTEXT_BYTES(m, t) CEIL_DIV((m) * (t), 8)
/* S has room for the 32 more columns among which an `f` set finds its pivots. */
#define MCELIECE_STRIDE_WORDS(m, t) (CEIL_DIV((m) * (t), 32) + 1)
#define MCELIECE_INVERSE_WORDS(m, t) (MCELIECE_STRIDE_WORDS(m, t) * (m) * (t))
#define MCELIECE_WORK_WORDS(m) ((size_t)5 << (m) >> 1)

/* The receiver */

/* Makes the standard secret key, and in place of the public key the matrix S: the inverse of the
 * parity-check matrix's left square. S is secret too. The key's first 32 bytes, as a seed, give
 * both again. */
void mceliece_generate(const mceliece_set *set, const cthash_keccak *keccak, uint8_t *secret_key,
                       uint32_t *inverse, uint32_t *work, const uint8_t seed[MCELIECE_SEED_BYTES]);

/* Takes the next row of the standard public key, or returns false and is not called again. */
typedef bool mceliece_writer(void *context, const uint8_t *row, size_t length);

/* ENGINE_ERROR_STREAM if `write` failed. ENGINE_ERROR_KEY if a row of S is not this key's: that row
 * is withheld, since it could reveal secrets. */
ENGINE_CHECKED engine_status mceliece_give_rows(const mceliece_set *set, const uint8_t *secret_key,
                                                const uint32_t *inverse, uint32_t *work,
                                                mceliece_writer *write, void *context);

/* A changed ciphertext gives another secret, in the same time. One with an unused bit set gives
 * ENGINE_ERROR_CIPHERTEXT, and zeros. */
ENGINE_CHECKED engine_status mceliece_decapsulate(const mceliece_set *set,
                                                  const cthash_keccak *keccak,
                                                  const uint8_t *secret_key, uint32_t *work,
                                                  uint8_t shared_secret[MCELIECE_SHARED_BYTES],
                                                  const uint8_t *ciphertext);

/* The sender. The first error wipes its secrets, and every later call returns that error. */

typedef struct mceliece_sender {
    const mceliece_set *set;
    engine_status status;
    size_t row, column; /* of the next byte */
    struct {
        uint8_t error[MCELIECE_MAX_N / 8 + 1];
        uint8_t syndrome[MCELIECE_CIPHERTEXT_BYTES(MCELIECE_MAX_M, MCELIECE_MAX_T)];
        uint8_t sum; /* its parity is that of the row so far */
    } secret;
} mceliece_sender;

typedef bool mceliece_random(void *context, uint8_t *bytes, size_t length);

/* ENGINE_ERROR_RANDOMNESS if `random` fails, or is stuck. */
engine_status mceliece_sender_start(mceliece_sender *sender, const mceliece_set *set,
                                    mceliece_random *random, void *context);
/* Takes the key's next bytes, any number of them. ENGINE_ERROR_KEY for an unused bit that is set,
 * and ENGINE_ERROR_KEY_LENGTH for a byte too many. */
engine_status mceliece_sender_add(mceliece_sender *sender, const uint8_t *piece, size_t length);
/* Wipes the sender, which is then spent. ENGINE_ERROR_KEY_LENGTH if the key was cut short. After an
 * error, both outputs are zeros. */
ENGINE_CHECKED engine_status mceliece_sender_finish(mceliece_sender *sender,
                                                    const cthash_keccak *keccak,
                                                    uint8_t *ciphertext,
                                                    uint8_t shared_secret[MCELIECE_SHARED_BYTES]);

#endif
