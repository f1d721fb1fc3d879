/* Encapsulation, while the public key arrives. */
#include "internal.h"

/* A draw succeeds at least 29% of the time, so a sound source fails them all with odds of 2^-126.
 */
enum { MOST_DRAWS = 256 };
enum { SENDER_STACK_BYTES = FIXED_OR(768, 8192), PIECE_STACK_BYTES = FIXED_OR(64, 256) };

static engine_status fail(mceliece_sender *sender, engine_status status)
{
    cthash_wipe(&sender->secret, sizeof sender->secret);
    return sender->status = status;
}

/* Moves the first t numbers below n to the front. False if there are fewer, or two are equal. */
static bool keep_places(const mceliece_set *set, element *places, size_t drawn)
{
    size_t kept = 0;
    for (size_t i = 0; i < drawn && kept < set->t; i++) {
        const uint32_t place = load_le16((const uint8_t *)&places[i]) & ((1U << set->m) - 1);
        uint32_t fits = (place - (uint32_t)set->n) >> 31;
        /* Which numbers are discarded says nothing about the others. */
        ct_declassify(&fits, sizeof fits);
        if (fits)
            places[kept++] = (element)place;
    }
    uint32_t equal = 0;
    for (size_t i = 0; i < kept; i++) {
        for (size_t j = 0; j < i; j++)
            equal |= zero_mask(places[i] ^ places[j]);
    }
    /* Such a draw is discarded whole. */
    ct_declassify(&equal, sizeof equal);
    return kept == set->t && !equal;
}

static NOINLINE bool choose_error(const mceliece_set *set, uint8_t *error, mceliece_random *random,
                                  void *context)
{
    const size_t drawn = set->n == (size_t)1 << set->m ? set->t : 2 * set->t;
    element places[2 * MCELIECE_MAX_T];
    size_t draws = 0;
    do {
        if (draws++ == MOST_DRAWS || !random(context, (uint8_t *)places, drawn * sizeof *places))
            return false;
    } while (!keep_places(set, places, drawn));
    for (uint32_t at = 0; at < set->n / 8; at++) {
        for (size_t i = 0; i < set->t; i++)
            error[at] |= (uint8_t)((zero_mask(at ^ places[i] / 8U) & 1) << places[i] % 8);
    }
    return true;
}

engine_status mceliece_sender_start(mceliece_sender *sender, const mceliece_set *set,
                                    mceliece_random *random, void *context)
{
    memset(sender, 0, sizeof *sender);
    sender->set = set;
    const bool chosen = choose_error(set, sender->secret.error, random, context);
    cthash_wipe_stack_bytes(SENDER_STACK_BYTES);
    return chosen ? ENGINE_OK : fail(sender, ENGINE_ERROR_RANDOMNESS);
}

static NOINLINE engine_status add(mceliece_sender *sender, const uint8_t *piece, size_t length)
{
    const mceliece_set *set = sender->set;
    const size_t rows = set->m * set->t, row_bytes = MCELIECE_ROW_BYTES(set->m, set->n, set->t);
    while (length > 0) {
        const size_t row = sender->row, span = MIN(length, row_bytes - sender->column);
        if (row == rows)
            return ENGINE_ERROR_KEY_LENGTH;
        const uint8_t *error = sender->secret.error + rows / 8 + sender->column;
        uint32_t sum = sender->secret.sum;
        for (size_t i = 0; i < span; i++)
            sum ^= piece[i] & load_le16(error + i) >> rows % 8;
        piece += span;
        length -= span;
        sender->column += span;
        if (sender->column == row_bytes) {
            if (unused_bits(piece[-1], set->n - rows))
                return ENGINE_ERROR_KEY;
            const uint32_t bit = parity(sum) ^ (sender->secret.error[row / 8] >> row % 8 & 1U);
            sender->secret.syndrome[row / 8] |= (uint8_t)(bit << row % 8);
            sender->row++;
            sender->column = 0;
            sum = 0;
        }
        sender->secret.sum = (uint8_t)sum;
    }
    return ENGINE_OK;
}

engine_status mceliece_sender_add(mceliece_sender *sender, const uint8_t *piece, size_t length)
{
    if (sender->status != ENGINE_OK)
        return sender->status;
    const engine_status status = add(sender, piece, length);
    cthash_wipe_stack_bytes(PIECE_STACK_BYTES);
    return status == ENGINE_OK ? status : fail(sender, status);
}

NOINLINE void mceliece_session_key(const mceliece_set *set, const cthash_keccak *keccak,
                                   uint8_t *shared_secret, uint8_t accepted, const uint8_t *vector,
                                   const uint8_t *ciphertext)
{
    cthash_sponge sponge;
    cthash_init(&sponge, keccak, SHAKE256_RATE);
    cthash_absorb(&sponge, &accepted, 1);
    cthash_absorb(&sponge, vector, set->n / 8);
    cthash_absorb(&sponge, ciphertext, MCELIECE_CIPHERTEXT_BYTES(set->m, set->t));
    cthash_finish(&sponge, SHAKE_SUFFIX);
    cthash_squeeze(&sponge, shared_secret, MCELIECE_SHARED_BYTES);
}

engine_status mceliece_sender_finish(mceliece_sender *sender, const cthash_keccak *keccak,
                                     uint8_t *ciphertext,
                                     uint8_t shared_secret[MCELIECE_SHARED_BYTES])
{
    const mceliece_set *set = sender->set;
    const size_t length = MCELIECE_CIPHERTEXT_BYTES(set->m, set->t);
    if (sender->status == ENGINE_OK && sender->row != set->m * set->t)
        fail(sender, ENGINE_ERROR_KEY_LENGTH);
    memcpy(ciphertext, sender->secret.syndrome, length);
    memset(shared_secret, 0, MCELIECE_SHARED_BYTES);
    if (sender->status != ENGINE_OK)
        return sender->status;
    mceliece_session_key(set, keccak, shared_secret, 1, sender->secret.error, ciphertext);
    /* It is sent in the clear. */
    ct_declassify(ciphertext, length);
    cthash_wipe_stack_bytes(SENDER_STACK_BYTES);
    fail(sender, ENGINE_ERROR_ARGUMENT);
    return ENGINE_OK;
}
