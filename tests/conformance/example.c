#include "example.h"

#include "hash/secrets.h"

_Thread_local random_source source;

void rewind_source(const uint8_t *bytes, size_t length)
{
    source.bytes = bytes;
    source.length = length;
    source.position = 0;
}

static bool draw(void *context, uint8_t *bytes, size_t length)
{
    (void)context;
    CHECK(length > 0 && length <= ENGINE_MAX_RANDOM_BYTES);
    /* A byte at a time, so that no register keeps a secret for the search of the stack to find. */
    for (volatile uint8_t *next = bytes; next < bytes + length; source.position++) {
        const uint64_t at = source.position;
        *next++ = at < source.length ? source.bytes[at] : (uint8_t)(mixed(at) >> 32);
    }
    ct_classify(bytes, length);
    return ++source.draws != source.failing;
}

static engine_status produce(example *it, bool drawn)
{
    rewind_source(it->randomness, it->set.randomness_bytes);
    if (has(it, ENGINE_STATEFUL))
        return engine_sign_with(it->key, it->output, &it->message,
                                &(engine_signing){.hazardous_index = &it->index});
    if (drawn || it->set.randomness_bytes == 0)
        return is_kem(it) ? engine_encapsulate(it->key, it->output, it->sent)
                          : engine_sign(it->key, it->output, &it->message);
    if (is_kem(it))
        return engine_encapsulate_with(it->key, it->output, it->sent, it->randomness);
    return engine_sign_with(it->key, it->output, &it->message,
                            &(engine_signing){.hazardous_randomness = it->randomness});
}

static engine_status decapsulate(example *it, uint8_t change)
{
    if (!is_kem(it))
        return ENGINE_OK;
    it->output[0] ^= change;
    const engine_status status =
        engine_decapsulate(it->key, it->received, it->output, it->output_bytes);
    it->output[0] ^= change;
    return change != 0 && status == ENGINE_ERROR_CIPHERTEXT ? ENGINE_OK : status;
}

engine_status take_step(example *it, step which)
{
    const engine_set *set = &it->set;
    rewind_source(it->seed, which == GENERATE ? set->seed_bytes : 0);
    switch (which) {
    case GENERATE:
        return engine_generate(&it->key, set, &it->options);
    case LOAD_SEED:
        return engine_key_from_seed(&it->key, set, it->seed, set->seed_bytes, &it->options);
    case EXPORT:
        return engine_key_export(it->key, it->secret_key);
    case LOAD_SECRET:
        return engine_key_from_secret(&it->key, set, it->secret_key, set->secret_key_bytes,
                                      &it->options);
    case CHECK_KEY:
        return engine_key_check(it->key);
    case PRODUCE_DRAWN:
    case PRODUCE:
        return produce(it, which == PRODUCE_DRAWN);
    case DECAPSULATE:
    case REJECT:
        return decapsulate(it, which == REJECT);
    case LOAD_PUBLIC:
        return engine_key_from_public(&it->key, set, it->public_key, set->public_key_bytes,
                                      &it->options);
    default:
        return is_kem(it) ? produce(it, false)
                          : engine_verify(it->key, it->output, it->output_bytes, &it->message);
    }
}

void drop_key(example *it)
{
    engine_key_free(it->key);
    it->key = NULL;
}

void note_public_key(example *it)
{
    size_t length = 0;
    const uint8_t *bytes = engine_key_public(it->key, &length);
    CHECK(bytes != NULL && length == it->set.public_key_bytes);
    memcpy(it->public_key, bytes, length);
}

void advance(example *it, step which)
{
    if (makes_key(which))
        drop_key(it);
    CHECK_OK(take_step(it, which));
    if (makes_key(which))
        note_public_key(it);
}

example fork_example(const example *it)
{
    example copy = *it;
    copy.output = random_bytes(it->output_bytes);
    copy.sent = random_bytes(it->set.shared_secret_bytes);
    copy.received = random_bytes(it->set.shared_secret_bytes);
    return copy;
}

example blank_example(const char *name)
{
    example it = {.options.random = draw, .index = 1, .text = random_bytes(TEXT_BYTES)};
    CHECK_OK(engine_set_named(&it.set, name, NULL));
    it.seed = random_bytes(it.set.seed_bytes);
    it.secret_key = random_bytes(it.set.secret_key_bytes);
    it.public_key = random_bytes(it.set.public_key_bytes);
    it.randomness = random_bytes(it.set.randomness_bytes);
    it.output_bytes = it.set.signature_bytes + it.set.ciphertext_bytes;
    it.message = (engine_message){.bytes = it.text, .length = TEXT_BYTES};
    return fork_example(&it);
}

example make_example(const char *name)
{
    example it = blank_example(name);
    advance(&it, LOAD_SEED);
    advance(&it, EXPORT);
    advance(&it, PRODUCE);
    return it;
}

void free_outputs(example *it)
{
    free(it->output);
    free(it->sent);
    free(it->received);
}

void free_example(example *it)
{
    drop_key(it);
    free_outputs(it);
    free(it->seed);
    free(it->secret_key);
    free(it->public_key);
    free(it->randomness);
    free(it->text);
}

bool same_outputs(const example *one, const example *other)
{
    return memcmp(one->output, other->output, one->output_bytes) == 0 &&
           memcmp(one->sent, other->sent, one->set.shared_secret_bytes) == 0;
}

engine_status verdict(const example *it, const engine_key *key, const uint8_t *output,
                      size_t length)
{
    if (!is_kem(it))
        return engine_verify(key, output, length, &it->message);
    const size_t bytes = it->set.shared_secret_bytes;
    const engine_status status = engine_decapsulate(key, it->received, output, length);
    CHECK(is_zeros(it->received, bytes) == (status != ENGINE_OK));
    return status == ENGINE_OK && memcmp(it->received, it->sent, bytes) != 0
               ? ENGINE_ERROR_SIGNATURE
               : status;
}

bool family_of(engine_set *family, const example *it)
{
    char name[ENGINE_MAX_NAME_BYTES] = "";
    memcpy(name, it->set.name, strcspn(it->set.name, "-"));
    return engine_set_named(family, name, NULL) == ENGINE_OK &&
           family->features & ENGINE_ANY_OF_FAMILY;
}

uint8_t *resized(const uint8_t *bytes, size_t length, size_t new_length)
{
    uint8_t *copy = calloc(MAX(new_length, 1U), 1);
    CHECK(copy != NULL);
    return memcpy(copy, bytes, MIN(length, new_length));
}

bool is_zeros(const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (((const uint8_t *)bytes)[i] != 0)
            return false;
    }
    return true;
}
