/* Two key exchanges side by side. Keys, ciphertexts and secrets are those of the first part and
 * then of the second, with no lengths and no KDF: TLS hashes the secret with the transcript. */
#include "schemes/groups/parts.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/native.h"
#include "schemes/oqs_encoding.h"

#include <stdio.h>
#include <string.h>

enum { PARTS = 2, VARIANT_BYTES = 32 };

struct parts {
    struct algorithm of[PARTS];
    char variants[PARTS][VARIANT_BYTES];
};

/* The parts have the row's name, so that errors do. */
static bool open_part(struct algorithm *part, const struct algorithm *row, const char *variant)
{
    static const struct scheme *const schemes[] = {&ecdh_scheme, &mlkem_scheme, &native_scheme,
                                                   &liboqs_kem_scheme};

    *part = (struct algorithm){.name = row->name,
                               .oid_text = row->oid_text,
                               .variant = variant,
                               .category = row->category,
                               .provider = row->provider};
    for (size_t index = 0; index < sizeof schemes / sizeof(const struct scheme *); index++)
        if (algorithm_open_as(part, schemes[index]))
            return algorithm_exchanges_keys(part);
    part->scheme = NULL;
    return false;
}

static void close_parts(struct algorithm *algorithm)
{
    struct parts *parts = algorithm->detail;

    for (struct algorithm *part = parts->of; part < parts->of + PARTS; part++)
        if (part->scheme != NULL && part->scheme->close != NULL)
            part->scheme->close(part);
    OPENSSL_free(parts);
}

static bool open_parts(struct algorithm *algorithm)
{
    struct parts *parts = OPENSSL_zalloc(sizeof *parts);

    if (parts == NULL)
        return false;
    algorithm->detail = parts;
    _Static_assert(VARIANT_BYTES == 31 + 1 && ALIAS_BYTES == 31 + 1, "the widths below");
    (void)sscanf(algorithm->variant, "%31[^+]+%31s %31s", parts->variants[0], parts->variants[1],
                 algorithm->alias);

    struct algorithm *first = &parts->of[0];
    struct algorithm *second = &parts->of[1];
    if (!open_part(first, algorithm, parts->variants[0]) ||
        !open_part(second, algorithm, parts->variants[1])) {
        close_parts(algorithm);
        return false;
    }
    algorithm->public_key = EXACTLY(first->public_key.most + second->public_key.most);
    algorithm->secret_key = EXACTLY(first->secret_key.most + second->secret_key.most);
    algorithm->ciphertext_bytes = first->ciphertext_bytes + second->ciphertext_bytes;
    algorithm->shared_secret_bytes = first->shared_secret_bytes + second->shared_secret_bytes;
    if (*second->alias != '\0') /* FrodoKEM's, which is always second */
        memcpy(algorithm->alias, second->alias, ALIAS_BYTES);
    return true;
}

struct keys {
    struct key *first;
    struct key *second;
};

/* NULL after an error. */
static struct keys *new_keys(struct key *key)
{
    const struct parts *parts = key->algorithm->detail;
    struct keys *keys = OPENSSL_malloc(sizeof *keys);

    if (keys == NULL) {
        (void)FAIL_MEMORY(key->algorithm);
        return NULL;
    }
    key->state = keys;
    *keys = (struct keys){key_new(&parts->of[0]), key_new(&parts->of[1])};
    return keys->first != NULL && keys->second != NULL ? keys : NULL;
}

static void free_state(struct key *key)
{
    struct keys *keys = key->state;

    key_free(keys->first);
    key_free(keys->second);
    OPENSSL_free(keys);
}

static bool join(struct buffer out, struct bytes first, struct bytes second)
{
    memcpy(mempcpy(out.data, first.data, first.length), second.data, second.length);
    return true;
}

static bool join_public(struct key *key, const struct keys *keys)
{
    return key_allocate_public(key, key->algorithm->public_key.most) &&
           join(key->public_key, key_public(keys->first), key_public(keys->second));
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const struct keys *keys = new_keys(key);

    return keys != NULL && keys->first->algorithm->scheme->generate(keys->first, options) &&
           keys->second->algorithm->scheme->generate(keys->second, options) &&
           join_public(key, keys) && key_allocate_secret(key, key->algorithm->secret_key.most) &&
           join(key->secret_key, key_secret(keys->first), key_secret(keys->second));
}

/* Cuts the next piece off a half, which may be absent. */
static struct bytes cut(struct bytes *rest, struct lengths piece)
{
    if (rest->data == NULL)
        return NO_BYTES;
    rest->data += piece.most;
    return (struct bytes){rest->data - piece.most, piece.most};
}

static bool fill_part(struct key *part, struct bytes *secret_key, struct bytes *public_key)
{
    return key_fill(part, cut(secret_key, part->algorithm->secret_key),
                    cut(public_key, part->algorithm->public_key));
}

static bool prepare(struct key *key)
{
    const struct keys *keys = new_keys(key);
    struct bytes secret_key = key_secret(key);
    struct bytes public_key = key_public(key);

    if (keys == NULL || !fill_part(keys->first, &secret_key, &public_key) ||
        !fill_part(keys->second, &secret_key, &public_key))
        return false;

    bool derived = keys->first->public_key.data != NULL && keys->second->public_key.data != NULL;
    return key->public_key.data != NULL || !derived || join_public(key, keys);
}

/* Half a secret must not be taken for a whole one. */
static bool wipe_unless(bool ok, const struct key *key, uint8_t *shared_secret)
{
    if (!ok)
        OPENSSL_cleanse(shared_secret, key->algorithm->shared_secret_bytes);
    return ok;
}

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    const struct keys *keys = key->state;
    const struct algorithm *first = keys->first->algorithm;
    bool ok = first->scheme->encapsulate(keys->first, ciphertext, shared_secret) &&
              keys->second->algorithm->scheme->encapsulate(
                  keys->second, ciphertext + first->ciphertext_bytes,
                  shared_secret + first->shared_secret_bytes);

    return wipe_unless(ok, key, shared_secret);
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    const struct keys *keys = key->state;
    const struct algorithm *first = keys->first->algorithm;
    bool ok = first->scheme->decapsulate(keys->first, ciphertext, shared_secret) &&
              keys->second->algorithm->scheme->decapsulate(
                  keys->second, ciphertext + first->ciphertext_bytes,
                  shared_secret + first->shared_secret_bytes);

    return wipe_unless(ok, key, shared_secret);
}

const struct scheme group_hybrid_scheme = {
    .open = open_parts,
    .close = close_parts,
    .generate = generate,
    .prepare = prepare,
    .check = key_check_by_exchange,
    .free_state = free_state,
    .encode_private = oqs_encode_private,
    .decode_private = oqs_decode_private,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
