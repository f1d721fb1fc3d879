/* Diffie-Hellman: a shared secret from one's own key and a peer's. */
#include "core/provider.h"
#include "scheme.h"

/* Both are held. */
struct exchange {
    struct key *own;
    struct key *peer;
};

static void *new_context(void *provider)
{
    (void)provider;
    return OPENSSL_zalloc(sizeof(struct exchange));
}

static void *duplicate_context(void *context)
{
    struct exchange *copy = OPENSSL_memdup(context, sizeof *copy);

    if (copy != NULL)
        *copy = (struct exchange){key_hold(copy->own), key_hold(copy->peer)};
    return copy;
}

static void free_context(void *context)
{
    struct exchange *exchange = context;

    key_free(exchange->own);
    key_free(exchange->peer);
    OPENSSL_free(exchange);
}

static int start(void *context, void *key, const OSSL_PARAM params[])
{
    (void)params;
    key_replace(&((struct exchange *)context)->own, key);
    return 1;
}

static int set_peer(void *context, void *key)
{
    key_replace(&((struct exchange *)context)->peer, key);
    return 1;
}

static int derive(void *context, uint8_t *secret, size_t *length, size_t room)
{
    const struct exchange *exchange = context;
    const struct algorithm *algorithm = exchange->own->algorithm;
    size_t needed = algorithm->shared_secret_bytes;

    if (exchange->own->secret_key.data == NULL)
        return FAIL(algorithm, PROV_R_MISSING_KEY, "the key has no private half");
    if (exchange->peer == NULL || exchange->peer->algorithm != algorithm)
        return FAIL(algorithm, PROV_R_MISSING_KEY, "the peer's public key is missing");
    if (secret != NULL && room < needed)
        return FAIL(algorithm, PROV_R_OUTPUT_BUFFER_TOO_SMALL,
                    "the shared secret needs %zu bytes, and the buffer has %zu", needed, room);
    if (secret != NULL && exchange->peer->public_key.data == NULL)
        return FAIL(algorithm, PROV_R_FAILED_DURING_DERIVATION, "the peer's key is empty");
    if (secret != NULL &&
        !algorithm->scheme->derive(exchange->own, exchange->peer->public_key.data, secret))
        return 0;
    *length = needed;
    return 1;
}

static bool serves(const struct algorithm *algorithm)
{
    return algorithm->scheme->derive != NULL;
}

static const OSSL_DISPATCH functions[] = {
    FUNCTION(KEYEXCH_NEWCTX, new_context),
    FUNCTION(KEYEXCH_DUPCTX, duplicate_context),
    FUNCTION(KEYEXCH_FREECTX, free_context),
    FUNCTION(KEYEXCH_INIT, start),
    FUNCTION(KEYEXCH_SET_PEER, set_peer),
    FUNCTION(KEYEXCH_DERIVE, derive),
    OSSL_DISPATCH_END,
};

static const OSSL_ALGORITHM entries[] = {ENTRY("", functions)};

const struct operation exchange_operation = {
    .id = OSSL_OP_KEYEXCH, .serves = serves, .per_row = 1, .entries = entries};
