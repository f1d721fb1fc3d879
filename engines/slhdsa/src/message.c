#include "message.h"

#include "engine/message.h"
#include "hash/masked.h"
#include "hash/secrets.h"

size_t slhdsa_digest_bytes(slhdsa_encoding encoding)
{
    return (unsigned)encoding < SLHDSA_INTERNAL ? prehash_bytes[encoding] : 0;
}

slhdsa_status slhdsa_check_message(const slhdsa_set *set, const slhdsa_message *message)
{
    if (message == NULL || (unsigned)message->encoding > SLHDSA_INTERNAL)
        return SLHDSA_ERROR_ARGUMENT;
    const unsigned features =
        ENGINE_UNENCODED | (set->sphincs ? 0 : ENGINE_CONTEXT | ENGINE_PREHASH);
    const engine_message whole = whole_message(message, NULL);
    return (slhdsa_status)engine_check_message(features, 0, &whole);
}

slhdsa_status slhdsa_check_source(const slhdsa_set *set, const slhdsa_message *message,
                                  const slhdsa_source *source)
{
    if (message == NULL || source == NULL || source->piece == NULL)
        return SLHDSA_ERROR_ARGUMENT;
    return slhdsa_digest_bytes(message->encoding) > 0 ? SLHDSA_ERROR_ENCODING
                                                      : slhdsa_check_message(set, message);
}

static void add_piece(void *hash, const uint8_t *piece, size_t length)
{
    slhdsa_hash_update(hash, piece, length);
}

/* Adds M'. False if the source failed. */
static bool hash_message(slhdsa_hash *hash, const engine_message *message)
{
    if (!PARAMS(hash)->set.sphincs && message->encoding != ENGINE_INTERNAL) {
        const bool prehash = message->encoding != ENGINE_PURE;
        const uint8_t prefix[] = {prehash, (uint8_t)message->context_length};
        const uint8_t oid[] = {
            6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, (uint8_t)message->encoding};
        slhdsa_hash_update(hash, prefix, sizeof prefix);
        slhdsa_hash_update(hash, message->context, message->context_length);
        slhdsa_hash_update(hash, oid, prehash ? sizeof oid : 0);
    }
    slhdsa_hash_update(hash, message->bytes, message->length);
    return message->source == NULL || each_piece(message, add_piece, hash);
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

static NOINLINE bool randomize_masked(const slhdsa_hasher *hasher, uint8_t *r,
                                      const engine_message *message, const uint8_t *randomness)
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
    const bool was_read = hash_message(&masked.hash, message);
    slhdsa_hash_final(&masked.hash, r, n);
    for (size_t i = 0; i < n / 8; i++)
        store_le64(r + 8 * i, load_le64(r + 8 * i) ^ masked.state.shares[1][i][0]);
    return was_read;
}
#else
#define randomize_masked(...) false
#endif

bool slhdsa_randomize(const slhdsa_hasher *hasher, uint8_t *r, const engine_message *message,
                      const uint8_t *randomness)
{
    const slhdsa_params *params = PARAMS(hasher);
    const size_t n = params->n;
    const uint8_t *key = hasher->secret + n;
    slhdsa_hash hash = {.params = params};
    if (randomness == NULL)
        randomness = hasher->public_key;
    bool was_read;
    if (hasher->masks != NULL) {
        was_read = randomize_masked(hasher, r, message, randomness);
    } else if (params->set.shake) {
        slhdsa_hash_init(&hash, hasher);
        slhdsa_hash_update(&hash, key, n);
        slhdsa_hash_update(&hash, randomness, n);
        was_read = hash_message(&hash, message);
        slhdsa_hash_final(&hash, r, n);
    } else {
        cthash_hmac_init(&hash.sha2, hasher->backend, wide_sha2(params), key, n);
        slhdsa_hash_update(&hash, randomness, n);
        was_read = hash_message(&hash, message);
        cthash_hmac_final(&hash.sha2, key, n, r, n);
    }
    /* R is the start of the signature. */
    ct_declassify(r, n);
    return was_read;
}

static NOINLINE bool digest_message(const slhdsa_hasher *hasher, uint8_t *digest, size_t length,
                                    const uint8_t *r, const engine_message *message)
{
    const size_t n = PARAMS(hasher)->n;
    slhdsa_hash hash;
    slhdsa_hash_init(&hash, hasher);
    slhdsa_hash_update(&hash, r, n);
    slhdsa_hash_update(&hash, hasher->public_key, 2 * n);
    if (!hash_message(&hash, message))
        return false;
    if (PARAMS(hasher)->set.shake) {
        slhdsa_hash_final(&hash, digest, length);
        return true;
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
    return true;
}

/* The low 1 to 64 `bits` of the big-endian number in the fewest bytes that hold them. */
static uint64_t read_number(const uint8_t *bytes, size_t bits)
{
    uint64_t number = 0;
    for (size_t i = 0; i < CEIL_DIV(bits, 8); i++)
        number = number << 8 | bytes[i];
    return bits < 64 ? number & ((UINT64_C(1) << bits) - 1) : number;
}

bool slhdsa_choose(const slhdsa_hasher *hasher, slhdsa_choice *choice, const uint8_t *r,
                   const engine_message *message)
{
    const slhdsa_params *params = PARAMS(hasher);
    const size_t tree_bits = (params->layers - 1) * params->xmss_height;
    const size_t tree_at = CEIL_DIV(params->fors_trees * params->fors_height, 8);
    const size_t leaf_at = tree_at + CEIL_DIV(tree_bits, 8);
    const size_t length = leaf_at + CEIL_DIV(params->xmss_height, 8);
    if (!digest_message(hasher, choice->digest, length, r, message))
        return false;
    choice->place = (slhdsa_place){
        .tree = read_number(choice->digest + tree_at, tree_bits),
        .leaf = (uint32_t)read_number(choice->digest + leaf_at, params->xmss_height),
    };
    return true;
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
