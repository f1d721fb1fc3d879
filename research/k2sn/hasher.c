#include "internal.h"

#include <openssl/evp.h>
#include <string.h>

enum { CHACHA_KEY_BYTES = 32, CHACHA_BLOCK_BYTES = 64, COUNTER_BYTES = 8 };

/* Every hash has its own key and pad, numbered by their place in the two keystreams. A leaf has 512
 * numbers: the first for its one-time signature, then 261 for its L-tree. The tree's come last. */
enum { NUMBERS_PER_LEAF = 512 };
#define LEAF_NUMBER(leaf) ((uint64_t)(leaf)*NUMBERS_PER_LEAF)
#define NODE_NUMBER(level, index) (LEAF_NUMBER((level) << K2SN_MAX_HEIGHT) + (index))

hasher hasher_open(const struct swifft *swifft, const k2sn_seeds *seeds)
{
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    const bool ready = cipher && EVP_EncryptInit_ex2(cipher, EVP_chacha20(), NULL, NULL, NULL);

    return (hasher){swifft, seeds, cipher, !ready};
}

bool hasher_close(hasher *it)
{
    EVP_CIPHER_CTX_free(it->cipher);
    return !it->failed;
}

void hasher_seek(hasher *it, const uint8_t seed[K2SN_SEED_BYTES], uint64_t block)
{
    uint8_t start[COUNTER_BYTES + K2SN_SEED_BYTES - CHACHA_KEY_BYTES];

    for (unsigned i = 0; i < COUNTER_BYTES; i++)
        start[i] = (uint8_t)(block >> 8 * i);
    memcpy(start + COUNTER_BYTES, seed + CHACHA_KEY_BYTES, sizeof start - COUNTER_BYTES);
    it->failed = it->failed || !EVP_EncryptInit_ex2(it->cipher, NULL, seed, start, NULL);
    OPENSSL_cleanse(start, sizeof start);
}

void hasher_read(hasher *it, void *out, size_t length)
{
    int written = 0;

    memset(out, 0, length);
    it->failed = it->failed || !EVP_EncryptUpdate(it->cipher, out, &written, out, (int)length);
}

static void seek_key(hasher *it, uint64_t number)
{
    hasher_seek(it, it->seeds->hash_keys, number * (SWIFFT_KEY_BYTES / CHACHA_BLOCK_BYTES));
}

static void seek_pad(hasher *it, uint64_t number)
{
    hasher_seek(it, it->seeds->pads, number * (SWIFFT_INPUT_BYTES / CHACHA_BLOCK_BYTES));
}

void hasher_one_time_key(hasher *it, uint8_t key[SWIFFT_KEY_BYTES], uint32_t leaf)
{
    seek_key(it, LEAF_NUMBER(leaf));
    hasher_read(it, key, SWIFFT_KEY_BYTES);
}

/* SWIFFT(Merge(left, right) xor pad), under the next key of the stream. Merge lets the two overlap
 * by 16 bytes, so that 144 fit in 128. */
static k2sn_node join(hasher *it, const k2sn_node *left, const k2sn_node *right,
                      uint8_t *restrict pad)
{
    uint8_t key[SWIFFT_KEY_BYTES];
    k2sn_node parent;

    for (unsigned i = 0; i < K2SN_NODE_BYTES; i++)
        pad[i] ^= left->bytes[i];
    for (unsigned i = 0; i < K2SN_NODE_BYTES; i++)
        pad[SWIFFT_INPUT_BYTES - K2SN_NODE_BYTES + i] ^= right->bytes[i];
    hasher_read(it, key, sizeof key);
    it->swifft->binary(parent.bytes, key, pad);
    return parent;
}

/* As in XMSS, the last node of an odd row moves up unchanged. */
k2sn_node hasher_leaf(hasher *it, const k2sn_node components[K2SN_COMPONENTS], uint32_t leaf)
{
    uint8_t pads[K2SN_COMPONENTS - 1][SWIFFT_INPUT_BYTES];
    k2sn_node row[(K2SN_COMPONENTS + 1) / 2];
    const k2sn_node *below = components;
    size_t used = 0;

    seek_pad(it, LEAF_NUMBER(leaf) + 1);
    hasher_read(it, pads, sizeof pads);
    seek_key(it, LEAF_NUMBER(leaf) + 1);
    for (size_t count = K2SN_COMPONENTS; count > 1; count = (count + 1) / 2, below = row) {
        for (size_t i = 0; i < count / 2; i++)
            row[i] = join(it, &below[2 * i], &below[2 * i + 1], pads[used++]);
        if (count % 2 != 0)
            row[count / 2] = below[count - 1];
    }
    return row[0];
}

k2sn_node hasher_parent(hasher *it, const k2sn_node *left, const k2sn_node *right, unsigned level,
                        uint32_t index)
{
    uint8_t pad[SWIFFT_INPUT_BYTES];

    seek_pad(it, NODE_NUMBER(level, index));
    hasher_read(it, pad, sizeof pad);
    seek_key(it, NODE_NUMBER(level, index));
    return join(it, left, right, pad);
}

k2sn_node hasher_climb(hasher *it, k2sn_node node, unsigned level, uint32_t index,
                       const k2sn_node *path, unsigned height)
{
    for (; level < height; level++, index /= 2)
        node = index % 2 == 0 ? hasher_parent(it, &node, &path[level], level + 1, index / 2)
                              : hasher_parent(it, &path[level], &node, level + 1, index / 2);
    return node;
}
