/* BIKE's three operations, in the specification's names. */
#include "element.h"
#include "hash/secrets.h"
/* clang-format off */
#include "product.h"
#include "division.h"
#include "sample.h"
#include "rotation.h"
#include "decoder.h"
/* clang-format on */

enum { SHA3_384_RATE = 104, SLACK_WORDS = 3 }; /* set_bits writes that many past its end */

#define DERIVE_WORDS(r) (3 * WORDS(r) + SLACK_WORDS + DIVISION_WORDS(r))
#define ENCAPSULATE_WORDS(r) (4 * WORDS(r) + SLACK_WORDS + PRODUCT_WORDS(r))
#define DECAPSULATE_WORDS(r, d) (2 * WORDS(r) + DECODER_WORDS(r, d))

static void open_stream(const bike_job *job, cthash_sponge *stream, const uint8_t *seed)
{
    cthash_init(stream, job->keccak, SHAKE256_RATE);
    cthash_absorb(stream, seed, BIKE_HASH_BYTES);
    cthash_finish(stream, SHAKE_SUFFIX);
}

/* L and K: SHA3-384 of two parts, cut short. */
static void hash(const bike_job *job, uint8_t *digest, const void *first, size_t first_bytes,
                 const void *second, size_t second_bytes)
{
    cthash_sponge sponge;
    cthash_init(&sponge, job->keccak, SHA3_384_RATE);
    cthash_absorb(&sponge, first, first_bytes);
    cthash_absorb(&sponge, second, second_bytes);
    cthash_finish(&sponge, SHA3_SUFFIX);
    cthash_squeeze(&sponge, digest, BIKE_HASH_BYTES);
}

/* (e0, e1) = H(m) */
static NOINLINE void draw_error(const bike_job *job, word *e, const uint8_t *m, word *list)
{
    const uint32_t r = (uint32_t)PARAMS_OF(job)->r, t = (uint32_t)PARAMS_OF(job)->t;
    cthash_sponge stream;
    open_stream(job, &stream, m);
    sample(list, &stream, t, 2 * r);
    for (size_t i = 0; i < t; i++)
        lanes_of(list)[i] += (WORDS(r) * WORD_BITS - r) & (is_below(lanes_of(list)[i], r) - 1);
    set_bits(e, 2 * WORDS(r), lanes_of(list), t);
}

/* `out` = `in` xor L(e0, e1) */
static void mask_message(const bike_job *job, uint8_t *out, const uint8_t *in, word *e)
{
    const size_t r = PARAMS_OF(job)->r;
    uint8_t mask[BIKE_HASH_BYTES];
    swap_byte_order(e, 2 * WORDS(r));
    hash(job, mask, e, BIKE_ELEMENT_BYTES(r), e + WORDS(r), BIKE_ELEMENT_BYTES(r));
    swap_byte_order(e, 2 * WORDS(r));
    for (size_t i = 0; i < BIKE_HASH_BYTES; i++)
        out[i] = in[i] ^ mask[i];
}

static NOINLINE void derive(const bike_job *job, uint8_t *secret_key, const uint8_t *seed)
{
    const bike_params *params = PARAMS_OF(job);
    const size_t r = params->r, d = params->d, n = WORDS(r);
    word *h0 = job->memory, *h1 = h0 + n, *h = h1 + n, *scratch = h + n + SLACK_WORDS;
    cthash_sponge stream;
    open_stream(job, &stream, seed);
    memmove(secret_key + sigma_at(params), seed + BIKE_HASH_BYTES, BIKE_HASH_BYTES);
    for (size_t half = 0; half < 2; half++) {
        sample(scratch, &stream, (uint32_t)d, (uint32_t)r);
        set_bits(h0 + half * n, n, lanes_of(scratch), d);
        swap_byte_order(scratch, LIST_WORDS(d));
        memcpy(secret_key + 4 * half * d, scratch, 4 * d);
    }
    divide(h, h1, h0, (uint32_t)r, scratch);
    for (size_t i = 0; i < 3; i++)
        store_element(secret_key + h0_at(params) + i * BIKE_ELEMENT_BYTES(r), h0 + i * n, r);
    /* h is the public key. */
    ct_declassify(secret_key + public_key_at(params), BIKE_ELEMENT_BYTES(r));
}

static NOINLINE void encapsulate(const bike_job *job, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *public_key, const uint8_t *m)
{
    const size_t r = PARAMS_OF(job)->r, n = WORDS(r);
    word *e = job->memory, *c0 = e + 2 * n, *scratch = c0 + n + SLACK_WORDS;
    draw_error(job, e, m, scratch);
    load_element(c0, public_key, r);
    multiply(c0, c0, e + n, r, scratch);
    add_words(c0, e, n);
    store_element(ciphertext, c0, r);
    mask_message(job, ciphertext + BIKE_ELEMENT_BYTES(r), m, e);
    /* It is sent. */
    ct_declassify(ciphertext, BIKE_CIPHERTEXT_BYTES(r));
    hash(job, shared_secret, m, BIKE_HASH_BYTES, ciphertext, BIKE_CIPHERTEXT_BYTES(r));
}

static NOINLINE void decapsulate(const bike_job *job, uint8_t *shared_secret,
                                 const uint8_t *ciphertext, const uint8_t *secret_key)
{
    const bike_params *params = PARAMS_OF(job);
    const size_t r = params->r, n = WORDS(r);
    word *e = job->memory, *again = e + 2 * n;
    uint8_t m[BIKE_HASH_BYTES];
    decode(params, e, ciphertext, secret_key, again);
    mask_message(job, m, ciphertext + BIKE_ELEMENT_BYTES(r), e);
    draw_error(job, again, m, again + 2 * n + SLACK_WORDS);
    add_words(again, e, 2 * n);
    const uint8_t rejected = (uint8_t)-is_below(0, weight_of(again, 2 * n));
    for (size_t i = 0; i < BIKE_HASH_BYTES; i++)
        m[i] ^= (m[i] ^ secret_key[sigma_at(params) + i]) & rejected;
    hash(job, shared_secret, m, BIKE_HASH_BYTES, ciphertext, BIKE_CIPHERTEXT_BYTES(r));
}

#ifdef BIKE_ISA
/* Each list has d different numbers below r, h0 and h1 have those bits, and h h0 = h1. */
static bool check(const bike_job *job, const uint8_t *secret_key)
{
    const bike_params *params = PARAMS_OF(job);
    const size_t r = params->r, d = params->d, n = WORDS(r);
    word *h0 = job->memory, *h1 = h0 + n, *h = h1 + n, *listed = h + n;
    word *scratch = listed + n + SLACK_WORDS;
    for (size_t i = 0; i < 3; i++)
        load_element(h0 + i * n, secret_key + h0_at(params) + i * BIKE_ELEMENT_BYTES(r), r);
    word unused = (h0[n - 1] | h1[n - 1] | h[n - 1]) & ~last_bits(r);
    uint32_t faults = weight_of(&unused, 1);
    for (size_t half = 0; half < 2; half++) {
        for (size_t i = 0; i < d; i++)
            lanes_of(scratch)[i] = load_le32(secret_key + 4 * (half * d + i));
        set_bits(listed, n, lanes_of(scratch), d);
        faults |= weight_of(listed, n) ^ (uint32_t)d;
        add_words(listed, h0 + half * n, n);
        faults |= weight_of(listed, n);
    }
    multiply(h, h, h0, r, scratch);
    add_words(h, h1, n);
    uint32_t valid = is_below(faults | weight_of(h, n), 1);
    /* The caller is told. */
    ct_declassify(&valid, sizeof valid);
    return valid;
}

static size_t memory_bytes(const bike_params *params, bike_task task)
{
    const size_t r = params->r;
    return sizeof(word) * (task == BIKE_DERIVE        ? DERIVE_WORDS(r)
                           : task == BIKE_ENCAPSULATE ? ENCAPSULATE_WORDS(r)
                                                      : DECAPSULATE_WORDS(r, params->d));
}

const bike_kem CONCAT(bike_kem_, BIKE_ISA) = {memory_bytes, derive, check, encapsulate,
                                              decapsulate};
#endif
