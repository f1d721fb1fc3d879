#include "internal.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <string.h>

typedef uint8_t secret_component[SWIFFT_INPUT_BYTES];

/* Block `leaf` of the secret keystream starts with that leaf's seed. */
static void make_key(hasher *it, secret_component secrets[K2SN_COMPONENTS],
                     k2sn_node components[K2SN_COMPONENTS], const uint8_t seed[K2SN_SEED_BYTES],
                     uint32_t leaf)
{
    uint8_t leaf_seed[K2SN_SEED_BYTES];
    uint8_t key[SWIFFT_KEY_BYTES];

    hasher_seek(it, seed, leaf);
    hasher_read(it, leaf_seed, sizeof leaf_seed);
    hasher_seek(it, leaf_seed, 0);
    OPENSSL_cleanse(leaf_seed, sizeof leaf_seed);
    hasher_read(it, secrets, K2SN_COMPONENTS * sizeof *secrets);
    hasher_one_time_key(it, key, leaf);
    for (unsigned c = 0; c < K2SN_COMPONENTS; c++)
        it->swifft->binary(components[c].bytes, key, secrets[c]);
}

k2sn_node one_time_leaf(hasher *it, const uint8_t seed[K2SN_SEED_BYTES], uint32_t leaf)
{
    secret_component secrets[K2SN_COMPONENTS];
    k2sn_node components[K2SN_COMPONENTS];

    make_key(it, secrets, components, seed, leaf);
    OPENSSL_cleanse(secrets, sizeof secrets);
    return hasher_leaf(it, components, leaf);
}

static void choose(hasher *it, bool chosen[K2SN_COMPONENTS], const uint8_t *message, size_t length)
{
    uint8_t digest[K2SN_DIGEST_BYTES] = {0};

    it->failed = it->failed || SHA256(message, length, digest) == NULL;
    k2sn_subset(chosen, digest);
}

void one_time_sign(hasher *it, one_time_signature *signature, const uint8_t seed[K2SN_SEED_BYTES],
                   uint32_t leaf, const uint8_t *message, size_t length)
{
    secret_component secrets[K2SN_COMPONENTS];
    bool chosen[K2SN_COMPONENTS];
    /* By bit and then by byte, an order that compilers can vectorise. A sum is at most 131. */
    uint8_t sums[8][SWIFFT_INPUT_BYTES] = {{0}};

    choose(it, chosen, message, length);
    make_key(it, secrets, signature->components, seed, leaf);
    for (unsigned c = 0; c < K2SN_COMPONENTS; c++)
        for (unsigned bit = 0; chosen[c] && bit < 8; bit++)
            for (unsigned byte = 0; byte < SWIFFT_INPUT_BYTES; byte++)
                sums[bit][byte] += (secrets[c][byte] & (uint8_t)(1 << bit)) != 0;
    OPENSSL_cleanse(secrets, sizeof secrets);
    for (unsigned entry = 0; entry < SWIFFT_ENTRIES; entry++)
        signature->sum[entry] = sums[entry % 8][entry / 8];
}

static void add_component(uint32_t y[SWIFFT_DEGREE], const k2sn_node *component)
{
    for (unsigned j = 0; j < SWIFFT_DEGREE; j++)
        y[j] += component->bytes[j];
    /* One value in 257 has its ninth bit set, and all are public. */
    for (unsigned byte = 0; byte < SWIFFT_DEGREE / 8; byte++)
        for (unsigned bits = component->bytes[SWIFFT_DEGREE + byte], j = 8 * byte; bits; bits /= 2)
            y[j++] += bits % 2 * 256;
}

bool one_time_verify(hasher *it, const one_time_signature *signature, uint32_t leaf,
                     const uint8_t *message, size_t length)
{
    uint16_t entries[SWIFFT_ENTRIES];
    bool chosen[K2SN_COMPONENTS];
    uint32_t y[SWIFFT_DEGREE] = {0};
    uint8_t key[SWIFFT_KEY_BYTES];
    k2sn_node expected;
    k2sn_node found;

    for (unsigned entry = 0; entry < SWIFFT_ENTRIES; entry++) {
        entries[entry] = signature->sum[entry];
        if (entries[entry] > K2SN_CHOSEN)
            return false;
    }
    choose(it, chosen, message, length);
    for (unsigned c = 0; c < K2SN_COMPONENTS; c++)
        if (chosen[c])
            add_component(y, &signature->components[c]);
    for (unsigned j = 0; j < SWIFFT_DEGREE; j++)
        y[j] %= SWIFFT_MODULUS;
    swifft_pack(expected.bytes, y);
    hasher_one_time_key(it, key, leaf);
    it->swifft->general(found.bytes, key, entries);
    return memcmp(&expected, &found, sizeof found) == 0;
}
