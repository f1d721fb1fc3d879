#include "engine/message.h"
#include "front.h"

static engine_status check_message(const engine_set *set, const engine_message *message)
{
    return engine_check_message(set->features, set->digest_bytes, message);
}

/* Digests. What an engine_digest holds needs no key, so it may outlive the one that it began with.
 */

typedef struct __attribute__((may_alias)) digest_state {
    cthash_sponge sponge;
    const engine_operations *operations; /* NULL in a state that was never started */
    const void *parameters;
    uint32_t bytes;
    engine_status status;
} digest_state;

_Static_assert(sizeof(digest_state) <= sizeof(engine_digest), "the public state must hold ours");

static engine_status start_digest(engine_digest *state, const engine_key *key,
                                  const engine_message *message)
{
    digest_state *it = (digest_state *)state;
    const engine_set *set = &key->set;
    *it = (digest_state){.operations = set->operations,
                         .parameters = set->parameters,
                         .bytes = (uint32_t)set->digest_bytes};
    it->status = set->digest_bytes > 0 ? check_message(set, message) : ENGINE_ERROR_UNSUPPORTED;
    if (it->status == ENGINE_OK)
        it->status = set->operations->digest_start(&it->sponge, key, message);
    return it->status;
}

engine_status engine_digest_start(engine_digest *state, const engine_key *key,
                                  const uint8_t *context, size_t context_length)
{
    if (state != NULL)
        *state = (engine_digest){0};
    if (state == NULL || key == NULL)
        return ENGINE_ERROR_ARGUMENT;
    return start_digest(state, key,
                        &(engine_message){.context = context, .context_length = context_length});
}

void engine_digest_add(engine_digest *state, const uint8_t *piece, size_t length)
{
    digest_state *it = (digest_state *)state;
    if (it == NULL || it->operations == NULL || it->status != ENGINE_OK || length == 0)
        return;
    if (piece != NULL)
        cthash_absorb(&it->sponge, piece, length);
    else
        it->status = ENGINE_ERROR_ARGUMENT;
}

engine_status engine_digest_finish(const engine_digest *state, uint8_t *digest)
{
    if (state == NULL || digest == NULL || ((const digest_state *)state)->operations == NULL)
        return ENGINE_ERROR_ARGUMENT;
    digest_state it = *(const digest_state *)state;
    if (it.status == ENGINE_OK)
        it.operations->digest_finish(&it.sponge, it.parameters, digest);
    return zero_on_error(it.status, digest, it.bytes);
}

/* A message, or its digest if it came from a source and the set starts by hashing it. */
typedef struct gathered {
    engine_message message;
    uint8_t digest[ENGINE_MAX_DIGEST_BYTES];
} gathered;

static void add_piece(void *state, const uint8_t *piece, size_t length)
{
    engine_digest_add(state, piece, length);
}

static engine_status gather(gathered *out, const engine_key *key, const engine_message *message)
{
    const engine_status status = check_message(&key->set, message);
    if (status != ENGINE_OK)
        return status;
    out->message = *message;
    if (message->source == NULL || key->set.digest_bytes == 0)
        return ENGINE_OK;

    engine_digest state;
    if (start_digest(&state, key, message) == ENGINE_OK && !each_piece(message, add_piece, &state))
        return ENGINE_ERROR_STREAM;
    out->message = (engine_message){
        .bytes = out->digest, .length = key->set.digest_bytes, .encoding = ENGINE_DIGEST};
    return engine_digest_finish(&state, out->digest);
}

/* Signing and verifying */

static engine_status check_signing(const engine_set *set, const engine_signing *how)
{
    const bool stateful = set->features & ENGINE_STATEFUL, indexed = how->hazardous_index != NULL;
    if (how->deterministic + (how->hazardous_randomness != NULL) + indexed > 1)
        return ENGINE_ERROR_ARGUMENT;
    return stateful != indexed || (how->deterministic && !(set->features & ENGINE_DETERMINISTIC)) ||
                   (how->hazardous_randomness != NULL && set->randomness_bytes == 0)
               ? ENGINE_ERROR_UNSUPPORTED
               : ENGINE_OK;
}

static engine_status sign(const engine_key *key, uint8_t *signature, const engine_message *message,
                          const engine_signing *how, uint8_t *drawn)
{
    const engine_set *set = &key->set;
    void *native = NULL;
    gathered input;
    engine_status status = engine_open(&native, key, ENGINE_SIGNATURE, true);
    if (status == ENGINE_OK)
        status = how != NULL ? check_signing(set, how) : ENGINE_ERROR_ARGUMENT;
    if (status == ENGINE_OK)
        status = gather(&input, key, message);
    if (status != ENGINE_OK)
        return status;

    engine_coins coins = {.randomness = how->hazardous_randomness,
                          .index = how->hazardous_index ? *how->hazardous_index : 0};
    if (set->randomness_bytes > 0 && coins.randomness == NULL && !how->deterministic) {
        coins = (engine_coins){.randomness = drawn, .drawn = true};
        status = engine_draw(&key->options, drawn, set->randomness_bytes);
    }
    if (status == ENGINE_OK)
        status = set->operations->sign(native, signature, &input.message, &coins);
    /* An engine that reads a source itself also verifies, so as to read it no more often. */
    if (status != ENGINE_OK || !key->options.verify_after_sign ||
        (set->features & ENGINE_PIECES && set->digest_bytes == 0))
        return status;
    ct_declassify(signature, set->signature_bytes); /* It is about to be released. */
    status = set->operations->verify(native, signature, set->signature_bytes, &input.message);
    return status == ENGINE_ERROR_SIGNATURE ? ENGINE_ERROR_FAULT : status;
}

engine_status engine_sign_with(const engine_key *key, uint8_t *signature,
                               const engine_message *message, const engine_signing *how)
{
    if (key == NULL || signature == NULL)
        return ENGINE_ERROR_ARGUMENT;
    uint8_t drawn[ENGINE_MAX_RANDOM_BYTES];
    const engine_status status = sign(key, signature, message, how, drawn);
    cthash_wipe(drawn, key->set.randomness_bytes);
    return zero_on_error(status, signature, key->set.signature_bytes);
}

engine_status engine_sign(const engine_key *key, uint8_t *signature, const engine_message *message)
{
    return engine_sign_with(key, signature, message, &(engine_signing){0});
}

engine_status engine_verify(const engine_key *key, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    if (key == NULL)
        return ENGINE_ERROR_ARGUMENT;
    const engine_set *set = &key->set;
    void *native = NULL;
    gathered input;
    engine_status status = engine_open(&native, key, ENGINE_SIGNATURE, false);
    if (status != ENGINE_OK)
        return status;
    if (set->features & ENGINE_ANY_OF_FAMILY ? length == 0 || length > set->signature_bytes
                                             : length != set->signature_bytes)
        return ENGINE_ERROR_LENGTH;
    status = signature != NULL ? gather(&input, key, message) : ENGINE_ERROR_ARGUMENT;
    return status == ENGINE_OK ? set->operations->verify(native, signature, length, &input.message)
                               : status;
}
