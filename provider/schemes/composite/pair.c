#include "schemes/composite/pair.h"

#include "core/provider.h"
#include "schemes/composite/mldsa.h"

#include <openssl/byteorder.h>
#include <stdio.h>
#include <string.h>

static const struct algorithm *find_post_quantum(const struct algorithm *algorithm,
                                                 struct pairing *pairing)
{
    const char *name = pairing->words.post_quantum;

    for (const struct algorithm *row = algorithm->provider->algorithms; row < algorithm; row++)
        if (strcmp(row->name, name) == 0)
            return row->scheme != NULL ? row : NULL;
    pairing->mldsa = (struct algorithm){
        .name = name,
        .category = algorithm->category,
        .scheme = pairing->layout == LAYOUT_DRAFT ? &mldsa_seed_scheme : &mldsa_expanded_scheme,
        .provider = algorithm->provider,
    };
    return pairing->mldsa.scheme->open(&pairing->mldsa) ? &pairing->mldsa : NULL;
}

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

bool pair_open(struct algorithm *algorithm, enum layout layout)
{
    struct pairing *pairing = OPENSSL_zalloc(sizeof *pairing);

    if (pairing == NULL)
        return false;
    _Static_assert(WORD_BYTES == 39 + 1, "the widths below leave room for a terminator");
    (void)sscanf(algorithm->variant, "%39s %39s %39s %39s %39s", pairing->words.post_quantum,
                 pairing->words.classical, pairing->words.digest, pairing->words.prehash,
                 pairing->words.label);
    pairing->layout = layout;

    const struct algorithm *post_quantum = find_post_quantum(algorithm, pairing);
    const struct classical_kind *kind = classical_kind_named(pairing->words.classical);
    algorithm->detail = pairing;
    if (post_quantum == NULL || kind == NULL) {
        pair_close(algorithm);
        return false;
    }
    pairing->post_quantum = post_quantum;
    pairing->classical = (struct classical){
        .algorithm = algorithm,
        .kind = kind,
        .digest = strcmp(pairing->words.digest, "-") != 0 ? pairing->words.digest : NULL,
        .secret_holds_public = layout == LAYOUT_OQS,
    };
    algorithm->public_key = joined(pairing, post_quantum->public_key, EXACTLY(kind->public_bytes));
    algorithm->secret_key = joined(pairing, post_quantum->secret_key, kind->secret_key);
    algorithm->signature = joined(pairing, post_quantum->signature, kind->signature);
    return true;
}

void pair_close(struct algorithm *algorithm)
{
    struct pairing *pairing = algorithm->detail;

    if (pairing->mldsa.scheme != NULL && pairing->mldsa.scheme->close != NULL)
        pairing->mldsa.scheme->close(&pairing->mldsa);
    OPENSSL_free(pairing);
}

bool pair_split(const struct algorithm *algorithm, const char *what, struct bytes whole,
                struct lengths post_quantum, struct parts *parts)
{
    const struct pairing *pairing = algorithm->detail;
    uint32_t stated = 0;

    if (whole.length <= header_bytes(pairing) + post_quantum.least)
        return FAIL(algorithm, PROV_R_BAD_LENGTH, "the %s has only %zu bytes", what, whole.length);
    if (pairing->layout == LAYOUT_DRAFT) {
        parts->post_quantum = (struct bytes){whole.data, post_quantum.least};
        parts->classical =
            (struct bytes){whole.data + post_quantum.least, whole.length - post_quantum.least};
        return true;
    }

    const uint8_t *body = OPENSSL_load_u32_be(&stated, whole.data);
    size_t room = whole.length - OQS_LENGTH_BYTES;
    if (stated > room - post_quantum.least || room - stated > post_quantum.most)
        return FAIL(
            algorithm, PROV_R_BAD_LENGTH,
            "the %s has %zu bytes, so its classical half cannot have the %lu that it states", what,
            whole.length, (unsigned long)stated);
    parts->classical = (struct bytes){body, stated};
    parts->post_quantum = (struct bytes){body + stated, room - stated};
    return true;
}

size_t pair_joined_length(const struct pairing *pairing, struct parts parts)
{
    return header_bytes(pairing) + parts.post_quantum.length + parts.classical.length;
}

void pair_join(const struct pairing *pairing, struct parts parts, uint8_t *out)
{
    struct bytes first = pairing->layout == LAYOUT_OQS ? parts.classical : parts.post_quantum;
    struct bytes second = pairing->layout == LAYOUT_OQS ? parts.post_quantum : parts.classical;

    if (pairing->layout == LAYOUT_OQS)
        out = OPENSSL_store_u32_be(out, (uint32_t)first.length);
    memcpy(mempcpy(out, first.data, first.length), second.data, second.length);
}

bool pair_relay(const struct key *key, bool succeeded)
{
    const char *cause = "";

    if (succeeded)
        return true;

    int reason = ERR_GET_REASON(ERR_peek_last_error_data(&cause, NULL));
    return FAIL(key->algorithm, reason, "%s", cause);
}
