/* A plan's scheme as the operations see it. Its private key is the public key, then any secret. */
#include "plugin.h"

#include <stdio.h>
#include <string.h>

/* crosstls-examine sees only the bytes that key generation writes. A library may read on into a
 * part that it left blank, so it gets a copy of the key, in `state`, with zeros after it. */
enum { BLANK_BYTES = 256 };

bool engines_open(struct provider *provider)
{
    provider->backend = "none";
    return true;
}

void engines_describe(struct provider *provider)
{
    (void)snprintf(provider->build_info, sizeof provider->build_info, PROVIDER_VERSION);
}

static bool prepare(struct key *key)
{
    const struct bytes whole = key->secret_key.data != NULL ? key_secret(key) : key_public(key);
    key->state = OPENSSL_zalloc(whole.length + BLANK_BYTES);
    if (key->state == NULL)
        return FAIL_MEMORY(key->algorithm);
    memcpy(key->state, whole.data, whole.length);
    return key->secret_key.data == NULL ||
           key_adopt_public(key, (struct bytes){whole.data, key->algorithm->public_key.most});
}

static void free_state(struct key *key)
{
    OPENSSL_clear_free(key->state, key->secret_key.length);
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const struct plugin *plugin = PLUGIN_OF(key->algorithm);
    const size_t size = key->algorithm->secret_key.most;
    uint8_t *both = OPENSSL_zalloc(size + BLANK_BYTES);
    (void)options;
    if (both == NULL)
        return FAIL_MEMORY(key->algorithm);
    struct call call = {&plugin->library, KEYPAIR, .out = both,
                        .secret_out = both + plugin->public_size};
    bool ok = plugin->path == NULL
                  ? made_up_keypair(key->algorithm, both)
                  : library_call(&call) || FAIL(key->algorithm, ERR_R_OPERATION_FAIL, "%s failed",
                                                library_keypair_name(&plugin->library));
    ok = ok && key_fill(key, (struct bytes){both, size}, NO_BYTES);
    OPENSSL_clear_free(both, size);
    return ok;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const struct plugin *plugin = PLUGIN_OF(key->algorithm);
    const struct bytes text = input.message;
    *length = plugin->signature_size;
    return library_sign(&plugin->library, signature, length, text.data, text.length,
                        (uint8_t *)key->state + plugin->public_size) ||
           FAIL(key->algorithm, ERR_R_OPERATION_FAIL, "crypto_sign failed, or gave over %zu bytes",
                plugin->signature_size);
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    const struct plugin *plugin = PLUGIN_OF(key->algorithm);
    const struct bytes text = input.message;
    return (plugin->path == NULL
                ? made_up_verify(key, text, signature)
                : library_verify(&plugin->library, signature.data, signature.length, text.data,
                                 text.length, key->state)) ||
           FAIL(key->algorithm, PROV_R_INVALID_DATA, "the signature does not verify");
}

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared)
{
    const struct plugin *plugin = PLUGIN_OF(key->algorithm);
    /* The library was tried on zeroed memory, and may leave gaps. */
    memset(ciphertext, 0, plugin->ciphertext_size);
    memset(shared, 0, plugin->shared_size);
    struct call call = {&plugin->library, ENCAPSULATE, .out = ciphertext, .secret_out = shared,
                        .key = key->state};
    return library_call(&call) ||
           FAIL(key->algorithm, ERR_R_OPERATION_FAIL, "crypto_kem_enc failed");
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared)
{
    const struct plugin *plugin = PLUGIN_OF(key->algorithm);
    uint8_t *padded = OPENSSL_zalloc(plugin->ciphertext_size + BLANK_BYTES);
    if (padded == NULL)
        return FAIL_MEMORY(key->algorithm);
    memcpy(padded, ciphertext, plugin->ciphertext_size);
    memset(shared, 0, plugin->shared_size);
    struct call call = {&plugin->library, DECAPSULATE, .secret_out = shared, .in = padded,
                        .key = (uint8_t *)key->state + plugin->public_size};
    const bool done = library_call(&call);
    OPENSSL_free(padded);
    return done || FAIL(key->algorithm, ERR_R_OPERATION_FAIL, "crypto_kem_dec failed");
}

static bool open_row(struct algorithm *algorithm)
{
    struct plugin *plugin = algorithm->provider->settings.own;
    const bool made_up = plugin->path == NULL;
    algorithm->name = plugin->name;
    algorithm->oid_text = plugin->oid;
    algorithm->code_point = (unsigned)plugin->code_point;
    algorithm->key_bits = 8 * (unsigned)plugin->public_size;
    algorithm->public_key = EXACTLY(plugin->public_size);
    algorithm->secret_key = EXACTLY(plugin->public_size + plugin->secret_size);
    algorithm->ciphertext_bytes = plugin->ciphertext_size;
    algorithm->shared_secret_bytes = plugin->shared_size;
    plugin->scheme = *algorithm->scheme;
    algorithm->scheme = &plugin->scheme;
    if (plugin->ciphertext_size != 0) {
        plugin->scheme.check = key_check_by_exchange;
        plugin->scheme.encapsulate = made_up ? made_up_encapsulate : encapsulate;
        plugin->scheme.decapsulate = made_up ? made_up_decapsulate : decapsulate;
    } else {
        algorithm->signature = (struct lengths){1, plugin->signature_size};
        plugin->scheme.check = key_check_by_signing;
        plugin->scheme.refuses_digest = true;
        plugin->scheme.sign = made_up ? made_up_sign : sign;
        plugin->scheme.verify = verify;
    }
    return true;
}

const struct scheme plugin_scheme = {
    .open = open_row,
    .generate = generate,
    .prepare = prepare,
    .free_state = free_state,
};
