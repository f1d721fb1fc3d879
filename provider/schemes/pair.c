#include "schemes/pair.h"

#include <openssl/byteorder.h>
#include <string.h>

enum { OQS_LENGTH_BYTES = 4 };

/* Layouts */

static size_t header_bytes(const struct pairing *pairing)
{
    return pairing->layout == LAYOUT_OQS ? OQS_LENGTH_BYTES : 0;
}

static struct lengths joined(const struct pairing *pairing, struct lengths one,
                             struct lengths other)
{
    return (struct lengths){header_bytes(pairing) + one.least + other.least,
                            header_bytes(pairing) + one.most + other.most};
}

bool pair_split(const struct algorithm *algorithm, const char *what, struct bytes whole,
                struct lengths first, struct parts *parts)
{
    const struct pairing *pairing = algorithm->detail;
    uint32_t stated = 0;

    if (whole.length <= header_bytes(pairing) + first.least)
        return FAIL(algorithm, PROV_R_BAD_LENGTH, "the %s has only %zu bytes", what, whole.length);
    if (pairing->layout == LAYOUT_PLAIN) {
        parts->of[FIRST] = (struct bytes){whole.data, first.least};
        parts->of[SECOND] = (struct bytes){whole.data + first.least, whole.length - first.least};
        return true;
    }

    const uint8_t *body = OPENSSL_load_u32_be(&stated, whole.data);
    size_t room = whole.length - OQS_LENGTH_BYTES;
    if (stated > room - first.least || room - stated > first.most)
        return FAIL(
            algorithm, PROV_R_BAD_LENGTH,
            "the %s has %zu bytes, so its classical half cannot have the %lu that it states", what,
            whole.length, (unsigned long)stated);
    parts->of[SECOND] = (struct bytes){body, stated};
    parts->of[FIRST] = (struct bytes){body + stated, room - stated};
    return true;
}

size_t pair_joined_length(const struct pairing *pairing, struct parts parts)
{
    return header_bytes(pairing) + parts.of[FIRST].length + parts.of[SECOND].length;
}

void pair_join(const struct pairing *pairing, struct parts parts, uint8_t *out)
{
    struct bytes front = parts.of[pairing->layout == LAYOUT_OQS ? SECOND : FIRST];
    struct bytes back = parts.of[pairing->layout == LAYOUT_OQS ? FIRST : SECOND];

    if (pairing->layout == LAYOUT_OQS)
        out = OPENSSL_store_u32_be(out, (uint32_t)front.length);
    memcpy(mempcpy(out, front.data, front.length), back.data, back.length);
}

/* Rows */

bool pair_open(struct algorithm *algorithm, enum layout layout,
               bool (*open_parts)(struct algorithm *algorithm, struct pairing *pairing))
{
    struct pairing *pairing = algorithm->detail = OPENSSL_zalloc(sizeof *pairing);

    if (pairing == NULL)
        return false;
    pairing->layout = layout;
    for (size_t part = 0; part < PARTS; part++) {
        pairing->own[part] = (struct algorithm){.name = algorithm->name,
                                                .oid_text = algorithm->oid_text,
                                                .variant = pairing->words.variants[part],
                                                .category = algorithm->category,
                                                .provider = algorithm->provider};
        pairing->of[part] = &pairing->own[part];
    }
    if (!open_parts(algorithm, pairing)) {
        pair_close(algorithm);
        return false;
    }

    const struct algorithm *first = pairing->of[FIRST];
    const struct algorithm *second = pairing->of[SECOND];
    algorithm->public_key = joined(pairing, first->public_key, second->public_key);
    algorithm->secret_key = joined(pairing, first->secret_key, second->secret_key);
    algorithm->signature = joined(pairing, first->signature, second->signature);
    algorithm->ciphertext_bytes = first->ciphertext_bytes + second->ciphertext_bytes;
    algorithm->shared_secret_bytes = first->shared_secret_bytes + second->shared_secret_bytes;
    return true;
}

void pair_close(struct algorithm *algorithm)
{
    struct pairing *pairing = algorithm->detail;

    algorithm_close(&pairing->own[FIRST]);
    algorithm_close(&pairing->own[SECOND]);
    OPENSSL_free(pairing);
}

/* Keys */

bool pair_relay(const struct key *key, size_t part, bool succeeded)
{
    const char *cause = "";

    if (succeeded || pairing_of(key)->of[part]->name == key->algorithm->name)
        return succeeded;

    int reason = ERR_GET_REASON(ERR_peek_last_error_data(&cause, NULL));
    return FAIL(key->algorithm, reason, "%s", cause);
}

static bool make_empty_parts(struct key *key)
{
    key->state = key_new(pairing_of(key)->of[FIRST]);
    key->more_state = key->state != NULL ? key_new(pairing_of(key)->of[SECOND]) : NULL;
    return key->more_state != NULL;
}

void pair_free_state(struct key *key)
{
    key_free(pair_part(key, FIRST));
    key_free(pair_part(key, SECOND));
}

/* A part may have rewritten its secret half in the prescribed form. A public half that the key was
 * given stays, since the parts have compared it with what they derive. */
static bool take_halves_of_parts(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    const struct key *first = pair_part(key, FIRST);
    const struct key *second = pair_part(key, SECOND);
    const struct parts secret_key = {{key_secret(first), key_secret(second)}};
    const struct parts public_key = {{key_public(first), key_public(second)}};

    if (!key_allocate_secret(key, pair_joined_length(pairing, secret_key)))
        return false;
    pair_join(pairing, secret_key, key->secret_key.data);
    if (key->public_key.data != NULL || first->public_key.data == NULL ||
        second->public_key.data == NULL)
        return true;
    if (!key_allocate_public(key, pair_joined_length(pairing, public_key)))
        return false;
    pair_join(pairing, public_key, key->public_key.data);
    return true;
}

bool pair_generate(struct key *key, const OSSL_PARAM options[])
{
    if (!make_empty_parts(key))
        return false;
    for (size_t part = 0; part < PARTS; part++) {
        struct key *empty = pair_part(key, part);

        if (!pair_relay(key, part, empty->algorithm->scheme->generate(empty, options)))
            return false;
    }
    return take_halves_of_parts(key);
}

bool pair_prepare_with(struct key *key, struct parts public_key)
{
    const bool has_secret = key->secret_key.data != NULL;
    struct parts secret_key = {{NO_BYTES, NO_BYTES}};

    if (!make_empty_parts(key) ||
        (has_secret && !pair_split(key->algorithm, "private key", key_secret(key),
                                   pairing_of(key)->of[FIRST]->secret_key, &secret_key)))
        return false;
    for (size_t part = 0; part < PARTS; part++)
        if (!pair_relay(key, part,
                        key_fill(pair_part(key, part), secret_key.of[part], public_key.of[part])))
            return false;
    return !has_secret || take_halves_of_parts(key);
}

bool pair_prepare(struct key *key)
{
    struct parts public_key = {{NO_BYTES, NO_BYTES}};

    return (key->public_key.data == NULL ||
            pair_split(key->algorithm, "public key", key_public(key),
                       pairing_of(key)->of[FIRST]->public_key, &public_key)) &&
           pair_prepare_with(key, public_key);
}
