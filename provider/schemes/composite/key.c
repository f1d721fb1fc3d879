/* Making, loading and checking a pair of keys. */
#include "schemes/composite/pair.h"

/* NULL after an error. */
static struct pair *start_pair(struct key *key)
{
    struct pair *pair = OPENSSL_zalloc(sizeof *pair);

    if (pair == NULL) {
        (void)FAIL_MEMORY(key->algorithm);
        return NULL;
    }
    key->state = pair;
    pair->post_quantum = key_new(pairing_of(key)->post_quantum);
    return pair->post_quantum != NULL ? pair : NULL;
}

void pair_free_state(struct key *key)
{
    struct pair *pair = key->state;

    key_free(pair->post_quantum);
    EVP_PKEY_free(pair->classical);
    OPENSSL_free(pair);
}

static bool adopt_public(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    size_t length = key->algorithm->public_key.most;
    uint8_t *whole = OPENSSL_malloc(length);
    struct buffer classical = {NULL, 0};
    bool ok = whole != NULL
                  ? classical_write_public(&pairing->classical, pair->classical, &classical)
                  : FAIL_MEMORY(key->algorithm);

    if (ok) {
        pair_join(pairing, (struct parts){key_public(pair->post_quantum), BYTES_OF(classical)},
                  whole);
        ok = key_adopt_public(key, (struct bytes){whole, length});
    }
    OPENSSL_free(classical.data);
    OPENSSL_free(whole);
    return ok;
}

/* Always in the form that the layout prescribes, whichever was read. */
static bool keep_secret(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    struct buffer classical = {NULL, 0};
    bool ok = classical_write_secret(&pairing->classical, pair->classical, &classical);
    const struct parts parts = {key_secret(pair->post_quantum), BYTES_OF(classical)};

    OPENSSL_secure_clear_free(key->secret_key.data, key->secret_key.length);
    key->secret_key = (struct buffer){NULL, 0};
    ok = ok && key_allocate_secret(key, pair_joined_length(pairing, parts));
    if (ok)
        pair_join(pairing, parts, key->secret_key.data);
    OPENSSL_clear_free(classical.data, classical.length);
    return ok;
}

bool pair_generate(struct key *key, const OSSL_PARAM options[])
{
    const struct pairing *pairing = pairing_of(key);
    struct pair *pair = start_pair(key);

    if (pair == NULL ||
        !pair_relay(key, pairing->post_quantum->scheme->generate(pair->post_quantum, options)))
        return false;
    pair->classical = classical_generate(&pairing->classical);
    return pair->classical != NULL && keep_secret(key) && adopt_public(key);
}

bool pair_prepare_secret(struct key *key, struct bytes post_quantum_public)
{
    const struct pairing *pairing = pairing_of(key);
    struct pair *pair = start_pair(key);
    struct parts secret;

    if (pair == NULL || !pair_split(key->algorithm, "private key", key_secret(key),
                                    pairing->post_quantum->secret_key, &secret))
        return false;
    pair->classical = classical_read_secret(&pairing->classical, secret.classical);
    return pair->classical != NULL &&
           pair_relay(key,
                      key_fill(pair->post_quantum, secret.post_quantum, post_quantum_public)) &&
           keep_secret(key) && (pair->post_quantum->public_key.data == NULL || adopt_public(key));
}

bool pair_prepare(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    struct parts given = {NO_BYTES, NO_BYTES};

    if (key->public_key.data != NULL && !pair_split(key->algorithm, "public key", key_public(key),
                                                    pairing->post_quantum->public_key, &given))
        return false;
    if (key->secret_key.data != NULL)
        return pair_prepare_secret(key, given.post_quantum);

    struct pair *pair = start_pair(key);
    if (pair == NULL)
        return false;
    pair->classical = classical_read_public(&pairing->classical, given.classical);
    return pair->classical != NULL &&
           pair_relay(key, key_fill(pair->post_quantum, NO_BYTES, given.post_quantum));
}

bool pair_check(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;

    return classical_check(&pairing->classical, pair->classical) &&
           pair_relay(key, pairing->post_quantum->scheme->check(pair->post_quantum));
}
