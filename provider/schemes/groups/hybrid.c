/* Two key exchanges side by side. Keys, ciphertexts and secrets are those of the first part and
 * then of the second, with no lengths and no KDF: TLS hashes the secret with the transcript. */
#include "schemes/classical/classical.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/native.h"
#include "schemes/oqs_encoding.h"
#include "schemes/pair.h"

#include <stdio.h>
#include <string.h>

static bool open_part(struct algorithm *part)
{
    return (algorithm_open_as(part, &classical_scheme) || algorithm_open_as(part, &mlkem_scheme) ||
            algorithm_open_as(part, &native_scheme) ||
            algorithm_open_as(part, &liboqs_kem_scheme)) &&
           algorithm_exchanges_keys(part);
}

static bool open_parts(struct algorithm *algorithm, struct pairing *pairing)
{
    struct algorithm *second = &pairing->own[SECOND];

    _Static_assert(WORD_BYTES == 39 + 1 && ALIAS_BYTES == 31 + 1, "the widths below");
    (void)sscanf(algorithm->variant, "%39[^+]+%39s %31s", pairing->words.variants[FIRST],
                 pairing->words.variants[SECOND], algorithm->alias);
    if (!open_part(&pairing->own[FIRST]) || !open_part(second))
        return false;
    if (*second->alias != '\0') /* FrodoKEM's, which is always second */
        memcpy(algorithm->alias, second->alias, ALIAS_BYTES);
    return true;
}

static bool open_row(struct algorithm *algorithm)
{
    return pair_open(algorithm, LAYOUT_PLAIN, open_parts);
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
    const struct algorithm *first = pairing_of(key)->of[FIRST];
    const struct algorithm *second = pairing_of(key)->of[SECOND];
    bool ok =
        first->scheme->encapsulate(pair_part(key, FIRST), ciphertext, shared_secret) &&
        second->scheme->encapsulate(pair_part(key, SECOND), ciphertext + first->ciphertext_bytes,
                                    shared_secret + first->shared_secret_bytes);

    return wipe_unless(ok, key, shared_secret);
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    const struct algorithm *first = pairing_of(key)->of[FIRST];
    const struct algorithm *second = pairing_of(key)->of[SECOND];
    bool ok =
        first->scheme->decapsulate(pair_part(key, FIRST), ciphertext, shared_secret) &&
        second->scheme->decapsulate(pair_part(key, SECOND), ciphertext + first->ciphertext_bytes,
                                    shared_secret + first->shared_secret_bytes);

    return wipe_unless(ok, key, shared_secret);
}

const struct scheme group_hybrid_scheme = {
    .open = open_row,
    .close = pair_close,
    .generate = pair_generate,
    .prepare = pair_prepare,
    .check = key_check_by_exchange,
    .free_state = pair_free_state,
    .encode_private = oqs_encode_private,
    .decode_private = oqs_decode_private,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
