/* The contract for making, loading and exporting keys, and for their options. */
#include "checks.h"

typedef engine_status loader(engine_key **key, const engine_set *set, const uint8_t *bytes,
                             size_t length, const engine_options *options);

#define NO_KEY(call, why)                                                                          \
    do {                                                                                           \
        engine_key *key = it->key;                                                                 \
        REFUSED(call, why);                                                                        \
        CHECK(key == NULL);                                                                        \
    } while (0)

static bool system_fails;

int __real_getentropy(void *bytes, size_t length);

int __wrap_getentropy(void *bytes, size_t length)
{
    return system_fails ? -1 : __real_getentropy(bytes, length);
}

static void *never_alloc(void *context, size_t length)
{
    (void)context, (void)length;
    abort();
}

static void never_free(void *context, void *memory, size_t length)
{
    (void)context, (void)memory, (void)length;
    abort();
}

static const engine_options bad_options[] = {
    {.threads = 2},          {.secret_alloc = never_alloc}, {.secret_free = never_free},
    {.reserved = {[0] = 1}}, {.reserved = {[7] = 1}},
};

static void check_loader(const example *it, loader *load, const uint8_t *bytes, size_t length)
{
    const engine_set *set = &it->set;
    const size_t wrong[] = {0, 1, length - 1, length + 1, 2 * length};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        uint8_t *copy = resized(bytes, length, wrong[i]);
        NO_KEY(load(&key, set, copy, wrong[i], NULL), KEY_LENGTH);
        free(copy);
    }
    NO_KEY(load(&key, set, bytes, SIZE_MAX, NULL), KEY_LENGTH);
    NO_KEY(load(&key, set, NULL, 0, NULL), KEY_LENGTH);
    NO_KEY(load(&key, set, NULL, length, NULL), ARGUMENT);
    NO_KEY(load(&key, NULL, bytes, length, NULL), ARGUMENT);
    REFUSED(load(NULL, set, bytes, length, NULL), ARGUMENT);
    for (size_t i = 0; i < COUNT_OF(bad_options); i++)
        NO_KEY(load(&key, set, bytes, length, &bad_options[i]), ARGUMENT);
    NO_KEY(load(&key, set, bytes, length, &(engine_options){.backend = "abacus"}), BACKEND);
    if (load != engine_key_from_public && !has(it, ENGINE_MASKING))
        NO_KEY(load(&key, set, bytes, length, &(engine_options){.masked = true}), UNSUPPORTED);
}

/* The key depends on nothing that the caller gave it: all of that is spoilt before its first use.
 */
static void check_same_key(const example *it, loader *load, const uint8_t *bytes, size_t length,
                           engine_options options)
{
    example other = fork_example(it);
    engine_set set = it->set;
    char backend[32];
    (void)snprintf(backend, sizeof backend, "%s", engine_backend_name(&set));
    options.backend = backend;
    uint8_t *copy = resized(bytes, length, length);
    CHECK_OK(load(&other.key, &set, copy, length, &options));
    memset(copy, 0xff, length);
    engine_wipe(&set, sizeof set);
    engine_wipe(backend, sizeof backend);
    engine_wipe(&options, sizeof options);

    CHECK(strcmp(engine_key_set(other.key)->name, it->set.name) == 0);
    CHECK(!memcmp(engine_key_public(other.key, NULL), it->public_key, it->set.public_key_bytes));
    if (load != engine_key_from_public || is_kem(it)) {
        advance(&other, PRODUCE);
        CHECK(same_outputs(it, &other));
    }
    if (load != engine_key_from_public || !is_kem(it))
        CHECK_OK(verdict(it, other.key, it->output, it->output_bytes));
    CHECK(engine_key_native(other.key) != NULL);
    CHECK(engine_key_native(other.key) == engine_key_native(other.key));

    const size_t secret_bytes = it->set.secret_key_bytes;
    uint8_t *exported = random_bytes(secret_bytes);
    if (load == engine_key_from_public) {
        ZEROED(exported, secret_bytes, engine_key_export(other.key, exported), NO_SECRET);
        REFUSED(engine_key_check(other.key), NO_SECRET);
    } else {
        CHECK_OK(engine_key_check(other.key));
        CHECK_OK(engine_key_export(other.key, exported));
        CHECK(memcmp(exported, it->secret_key, secret_bytes) == 0);
    }
    free(exported);
    free(copy);
    drop_key(&other);
    free_outputs(&other);
}

static void check_generation(const example *it)
{
    const engine_set *set = &it->set;
    const size_t length = set->public_key_bytes;
    example other = fork_example(it);
    CHECK_OK(take_step(&other, GENERATE));
    CHECK(memcmp(engine_key_public(other.key, NULL), it->public_key, length) == 0);
    drop_key(&other);

    engine_key *first = NULL;
    CHECK_OK(engine_generate(&first, set, NULL));
    CHECK_OK(engine_generate(&other.key, set, &(engine_options){.backend = ""}));
    CHECK(memcmp(engine_key_public(first, NULL), engine_key_public(other.key, NULL), length) != 0);
    engine_key_free(first);

    system_fails = true;
    NO_KEY(engine_generate(&key, set, NULL), RANDOMNESS);
    if (is_kem(it) || set->randomness_bytes > 0)
        ZEROED(other.output, it->output_bytes, take_step(&other, PRODUCE_DRAWN), RANDOMNESS);
    /* A wrong argument is named before anything is drawn. */
    NO_KEY(engine_generate(&key, NULL, NULL), ARGUMENT);
    REFUSED(engine_generate(NULL, set, NULL), ARGUMENT);
    for (size_t i = 0; i < COUNT_OF(bad_options); i++)
        NO_KEY(engine_generate(&key, set, &bad_options[i]), ARGUMENT);
    system_fails = false;
    drop_key(&other);
    free_outputs(&other);
}

static void check_family(const example *it, const engine_set *family)
{
    const size_t length = it->set.public_key_bytes;
    CHECK(length <= family->public_key_bytes && it->output_bytes <= family->signature_bytes);
    NO_KEY(engine_generate(&key, family, &it->options), UNSUPPORTED);
    NO_KEY(engine_key_from_seed(&key, family, it->seed, it->set.seed_bytes, NULL), UNSUPPORTED);
    NO_KEY(engine_key_from_secret(&key, family, it->seed, 0, NULL), UNSUPPORTED);
    NO_KEY(engine_key_from_public(&key, family, it->public_key, 0, NULL), KEY_LENGTH);
    NO_KEY(engine_key_from_public(&key, family, it->public_key, length - 1, NULL), KEY_LENGTH);
    NO_KEY(engine_key_from_public(&key, family, it->public_key, SIZE_MAX, NULL), KEY_LENGTH);

    engine_key *any = NULL;
    size_t kept = 0;
    CHECK_OK(engine_key_from_public(&any, family, it->public_key, length, NULL));
    CHECK(memcmp(engine_key_public(any, &kept), it->public_key, length) == 0 && kept == length);
    CHECK_OK(verdict(it, any, it->output, it->output_bytes));
    REFUSED(verdict(it, any, it->output, it->output_bytes - 1), SIGNATURE);
    REFUSED(verdict(it, any, it->output, 0), LENGTH);
    REFUSED(verdict(it, any, it->output, family->signature_bytes + 1), LENGTH);
    engine_key_free(any);
}

void check_keys(example *it)
{
    const engine_set *set = &it->set;
    check_loader(it, engine_key_from_seed, it->seed, set->seed_bytes);
    check_loader(it, engine_key_from_secret, it->secret_key, set->secret_key_bytes);
    check_loader(it, engine_key_from_public, it->public_key, set->public_key_bytes);

    /* No option changes a result's bytes. */
    engine_options all = it->options;
    all.threads = 3;
    all.parallel_for = run_backwards;
    all.cache_bytes = 1;
    all.verify_after_sign = true;
    all.masked = has(it, ENGINE_MASKING);
    check_same_key(it, engine_key_from_seed, it->seed, set->seed_bytes, all);
    check_same_key(it, engine_key_from_secret, it->secret_key, set->secret_key_bytes, it->options);
    all.masked = true; /* which a public key ignores */
    check_same_key(it, engine_key_from_public, it->public_key, set->public_key_bytes, all);
    check_generation(it);

    engine_set family;
    if (family_of(&family, it))
        check_family(it, &family);

    size_t length = 1;
    CHECK(!engine_key_set(NULL) && !engine_key_native(NULL) && !engine_key_public(NULL, NULL));
    CHECK(engine_key_public(NULL, &length) == NULL && length == 0);
    REFUSED(engine_key_export(NULL, it->secret_key), ARGUMENT);
    REFUSED(engine_key_export(it->key, NULL), ARGUMENT);
    REFUSED(engine_key_check(NULL), ARGUMENT);
    engine_key_free(NULL);
}
