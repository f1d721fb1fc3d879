#include "message.h"

#include "hash/masked.h"
#include "hash/secrets.h"

size_t slhdsa_digest_bytes(slhdsa_encoding encoding)
{
    static const uint8_t lengths[SLHDSA_INTERNAL] = {0,  32, 48, 64, 28, 28, 32,
                                                     28, 32, 48, 64, 32, 64};
    return (unsigned)encoding < SLHDSA_INTERNAL ? lengths[encoding] : 0;
}

slhdsa_status slhdsa_check_message(const slhdsa_set *set, const slhdsa_message *message)
{
    if (message == NULL || (unsigned)message->encoding > SLHDSA_INTERNAL ||
        (message->bytes == NULL && message->length > 0) ||
        (message->context == NULL && message->context_length > 0))
        return SLHDSA_ERROR_ARGUMENT;
    const size_t digest_bytes = slhdsa_digest_bytes(message->encoding);
    const bool bare = set->sphincs || message->encoding == SLHDSA_INTERNAL;
    if (bare && (message->context_length > 0 || digest_bytes > 0))
        return SLHDSA_ERROR_ENCODING;
    if (message->context_length > SLHDSA_MAX_CONTEXT_BYTES)
        return SLHDSA_ERROR_CONTEXT_LENGTH;
    if (digest_bytes > 0 && message->length != digest_bytes)
        return SLHDSA_ERROR_DIGEST_LENGTH;
    return SLHDSA_OK;
}

slhdsa_status slhdsa_check_source(const slhdsa_set *set, const slhdsa_message *message,
                                  const slhdsa_source *source)
{
    if (message == NULL || source == NULL || source->piece == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    return slhdsa_digest_bytes(message->encoding) > 0 ? SLHDSA_ERROR_ENCODING
                                                      : slhdsa_check_message(set, message);
}

static void hash_source(slhdsa_hash *hash, const slhdsa_hasher *hasher)
{
    slhdsa_reading *reading = hasher->reading;
    for (uint64_t offset = 0; reading != NULL && !reading->failed;) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        reading->failed =
            !reading->source->piece(reading->source->context, offset, &bytes, &length);
        if (reading->failed || length == 0)
            return;
        slhdsa_hash_update(hash, bytes, length);
        offset += length;
    }
}

/* Adds M'. */
static void hash_message(slhdsa_hash *hash, const slhdsa_hasher *hasher,
                         const slhdsa_message *message)
{
    if (!PARAMS(hash)->set.sphincs && message->encoding != SLHDSA_INTERNAL) {
        const bool prehash = message->encoding != SLHDSA_PURE;
        const uint8_t prefix[] = {prehash, (uint8_t)message->context_length};
        const uint8_t oid[] = {
            6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, (uint8_t)message->encoding};
        slhdsa_hash_update(hash, prefix, sizeof prefix);
        slhdsa_hash_update(hash, message->context, message->context_length);
        slhdsa_hash_update(hash, oid, prehash ? sizeof oid : 0);
    }
    slhdsa_hash_update(hash, message->bytes, message->length);
    hash_source(hash, hasher);
}

#if __STDC_HOSTED__
/* An ordinary sponge takes the public input into the first share, and calls back to permute. */
typedef struct masked_hash {
    slhdsa_hash hash;
    masked_state state;
} masked_hash;

static void permute_both_shares(uint64_t *first)
{
    masked_hash *masked = (masked_hash *)((char *)first - offsetof(masked_hash, hash.sponge.state));
    memcpy(masked->state.shares[0], first, sizeof masked->state.shares[0]);
    cthash_masked_permute(&masked->state);
    memcpy(first, masked->state.shares[0], sizeof masked->state.shares[0]);
}

static NOINLINE void randomize_masked(const slhdsa_hasher *hasher, uint8_t *r,
                                      const slhdsa_message *message, const uint8_t *randomness)
{
    static const cthash_keccak keccak = {.permute = permute_both_shares};
    const size_t n = PARAMS(hasher)->n;
    masked_hash masked = {.hash.params = PARAMS(hasher)};
    cthash_masked_refresh(&masked.state, hasher->masks);
    cthash_init(&masked.hash.sponge, &keccak, SHAKE256_RATE);
    memcpy(masked.hash.sponge.state, masked.state.shares[0], sizeof masked.state.shares[0]);
    slhdsa_hash_update(&masked.hash, hasher->secret + n, n);
    for (size_t i = 0; i < n / 8; i++)
        masked.state.shares[1][i] ^= load_le64(hasher->secret + 3 * n + 8 * i);
    slhdsa_hash_update(&masked.hash, randomness, n);
    hash_message(&masked.hash, hasher, message);
    slhdsa_hash_final(&masked.hash, r, n);
    for (size_t i = 0; i < n / 8; i++)
        store_le64(r + 8 * i, load_le64(r + 8 * i) ^ masked.state.shares[1][i][0]);
}
#else
#define randomize_masked(...) ((void)0)
#endif

void slhdsa_randomize(const slhdsa_hasher *hasher, uint8_t *r, const slhdsa_message *message,
                      const uint8_t *randomness)
{
    const slhdsa_params *params = PARAMS(hasher);
    const size_t n = params->n;
    const uint8_t *key = hasher->secret + n;
    slhdsa_hash hash = {.params = params};
    if (randomness == NULL)
        randomness = hasher->public_key;
    if (hasher->masks != NULL) {
        randomize_masked(hasher, r, message, randomness);
    } else if (params->set.shake) {
        slhdsa_hash_init(&hash, hasher);
        slhdsa_hash_update(&hash, key, n);
        slhdsa_hash_update(&hash, randomness, n);
        hash_message(&hash, hasher, message);
        slhdsa_hash_final(&hash, r, n);
    } else {
        cthash_hmac_init(&hash.sha2, hasher->backend, wide_sha2(params), key, n);
        slhdsa_hash_update(&hash, randomness, n);
        hash_message(&hash, hasher, message);
        cthash_hmac_final(&hash.sha2, key, n, r, n);
    }
    /* R is the start of the signature. */
    ct_declassify(r, n);
}

static NOINLINE void digest_message(const slhdsa_hasher *hasher, uint8_t *digest, size_t length,
                                    const uint8_t *r, const slhdsa_message *message)
{
    const size_t n = PARAMS(hasher)->n;
    slhdsa_hash hash;
    slhdsa_hash_init(&hash, hasher);
    slhdsa_hash_update(&hash, r, n);
    slhdsa_hash_update(&hash, hasher->public_key, 2 * n);
    hash_message(&hash, hasher, message);
    if (PARAMS(hasher)->set.shake) {
        slhdsa_hash_final(&hash, digest, length);
        return;
    }

    /* MGF1. Its counter follows the inner digest. */
    const size_t size = wide_sha2(PARAMS(hasher));
    uint8_t inner[WIDEST_SHA2 + 4];
    slhdsa_hash_final(&hash, inner, size);
    for (size_t done = 0; done < length; done += size) {
        store_be32(inner + size, (uint32_t)(done / size));
        slhdsa_hash_init(&hash, hasher);
        slhdsa_hash_update(&hash, r, n);
        slhdsa_hash_update(&hash, hasher->public_key, n);
        slhdsa_hash_update(&hash, inner, size + 4);
        slhdsa_hash_final(&hash, digest + done, MIN(size, ROUND_UP(length - done, 4)));
    }
}

/* The low 1 to 64 `bits` of the big-endian number in the fewest bytes that hold them. */
static uint64_t read_number(const uint8_t *bytes, size_t bits)
{
    uint64_t number = 0;
    for (size_t i = 0; i < CEIL_DIV(bits, 8); i++)
        number = number << 8 | bytes[i];
    return bits < 64 ? number & ((UINT64_C(1) << bits) - 1) : number;
}

void slhdsa_choose(const slhdsa_hasher *hasher, slhdsa_choice *choice, const uint8_t *r,
                   const slhdsa_message *message)
{
    const slhdsa_params *params = PARAMS(hasher);
    const size_t tree_bits = (params->layers - 1) * params->xmss_height;
    const size_t tree_at = CEIL_DIV(params->fors_trees * params->fors_height, 8);
    const size_t leaf_at = tree_at + CEIL_DIV(tree_bits, 8);
    digest_message(hasher, choice->digest, leaf_at + CEIL_DIV(params->xmss_height, 8), r, message);
    choice->place = (slhdsa_place){
        .tree = read_number(choice->digest + tree_at, tree_bits),
        .leaf = (uint32_t)read_number(choice->digest + leaf_at, params->xmss_height),
    };
}

uint32_t slhdsa_fors_leaf(const slhdsa_params *params, const slhdsa_choice *choice, size_t number)
{
    /* An index has at most 14 bits, so three bytes hold it. The digest goes on past the last. */
    const size_t bits = params->fors_height;
    const size_t skip = number * bits % 8;
    const uint8_t *at = choice->digest + number * bits / 8;
    const uint32_t chosen = params->set.sphincs
                                ? (at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16) >> skip
                                : load_be32(at) >> (32 - skip - bits);
    return chosen & ((UINT32_C(1) << bits) - 1);
}
