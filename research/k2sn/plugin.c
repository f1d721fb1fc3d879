/* K2SN-MSS behind NIST's signature API, with the paper's sizes.
 *
 * That API has no state, and a sweep cannot wait minutes for a key. So a key has only the first
 * leaves of its tree, each process builds them once, and it signs with them over and over. */
#include "k2sn.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum {
    HEIGHT = K2SN_MAX_HEIGHT,
    BUILT_HEIGHT = 4,
    SIGNATURE_BYTES = K2SN_SIGNATURE_BYTES(HEIGHT),
};

/* The keys that this process has used. They stay until it ends. */
static struct known_key {
    struct known_key *next;
    k2sn_tree *tree;
    uint32_t signatures;
} * known_keys;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct known_key *find_or_add(const k2sn_seeds *seeds, const uint8_t *seed)
{
    for (struct known_key *key = known_keys; key != NULL; key = key->next)
        if (memcmp(&key->tree->public_key.seeds, seeds, sizeof *seeds) == 0)
            return key;

    k2sn_tree *tree = k2sn_generate(swifft_backend_at(0), seed, HEIGHT, BUILT_HEIGHT);
    struct known_key *key = tree != NULL ? malloc(sizeof *key) : NULL;
    if (key == NULL) {
        free(tree);
        return NULL;
    }
    *key = (struct known_key){known_keys, tree, 0};
    return known_keys = key;
}

static const k2sn_tree *take_leaf(const uint8_t *seed, uint32_t *leaf)
{
    k2sn_seeds seeds;

    if (!k2sn_derive_seeds(&seeds, seed))
        return NULL;
    pthread_mutex_lock(&lock);
    struct known_key *key = find_or_add(&seeds, seed);
    if (key != NULL)
        *leaf = key->signatures++ % (1U << BUILT_HEIGHT);
    pthread_mutex_unlock(&lock);
    return key != NULL ? key->tree : NULL;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
    k2sn_tree *tree = getentropy(sk, K2SN_SEED_BYTES) == 0
                          ? k2sn_generate(swifft_backend_at(0), sk, HEIGHT, BUILT_HEIGHT)
                          : NULL;

    if (tree == NULL)
        return -1;
    memcpy(pk, &tree->public_key, sizeof tree->public_key);
    free(tree);
    return 0;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk)
{
    uint32_t leaf = 0;
    const k2sn_tree *tree = take_leaf(sk, &leaf);

    memmove(sm + SIGNATURE_BYTES, m, mlen);
    if (tree == NULL || !k2sn_sign(sm, tree, sk, leaf, sm + SIGNATURE_BYTES, mlen))
        return -1;
    *smlen = SIGNATURE_BYTES + mlen;
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk)
{
    if (smlen < SIGNATURE_BYTES ||
        !k2sn_verify(swifft_backend_at(0), (const k2sn_public_key *)pk, HEIGHT, sm, SIGNATURE_BYTES,
                     sm + SIGNATURE_BYTES, smlen - SIGNATURE_BYTES))
        return -1;
    *mlen = smlen - SIGNATURE_BYTES;
    memmove(m, sm + SIGNATURE_BYTES, *mlen);
    return 0;
}
