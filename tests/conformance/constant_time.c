/* For Valgrind and MemorySanitizer. The seed, the secret key and all randomness are marked as
 * undefined, so a branch or an address that depends on them is an error. Under MemorySanitizer, so
 * is freeing memory that still depends on them. Prints the back end. The setting is one of:
 *
 *   key      only makes a key
 *   all      goes on through the key's life
 *   options  does so in tasks, with verify_after_sign, and masked if the set can be
 *
 * LEAK plants a table look-up by a secret, to show that the checker has followed it through the
 * engine's kernels. It takes a value just before that is declassified:
 *
 *   key      one that key generation has computed
 *   output   a large part of a signature or a ciphertext
 *   shared   a decapsulated secret
 *   heap     none: the seed is freed unwiped */
#define _GNU_SOURCE
#include "checks.h"
#include "hash/secrets.h"
#include "heap.h"

#if defined(CT_CHECK_VALGRIND) || defined(CT_CHECK_MSAN)
static size_t least_leaked = SIZE_MAX;
static const uint8_t *plain_seed;
static size_t seed_bytes;

static bool is_part_of_seed(const void *memory, size_t length)
{
    uint8_t copy[ENGINE_MAX_RANDOM_BYTES];
    if (length > seed_bytes)
        return false;
    memcpy(copy, memory, length);
    CT_MARK_PUBLIC(copy, length);
    return memmem(plain_seed, seed_bytes, copy, length) != NULL;
}

/* The second half only: a signature may begin with its randomness as it was drawn. */
void ct_watch(const void *memory, size_t length)
{
    static volatile uint8_t table[256];
    if (length < least_leaked || is_part_of_seed(memory, length))
        return;
    for (size_t i = length / 2; i < length; i++)
        table[((const uint8_t *)memory)[i]]++;
}

static void publish(const uint8_t *bytes, size_t length)
{
    ct_watch(bytes, length);
    CT_MARK_PUBLIC(bytes, length);
}

static bool leaks(const char *kind)
{
    const char *wanted = getenv("LEAK");
    return wanted != NULL && strcmp(wanted, kind) == 0;
}

static void step_in_secret(example *it, step which)
{
    const engine_set *set = &it->set;
    ct_classify(it->seed, set->seed_bytes);
    ct_classify(it->secret_key, set->secret_key_bytes);
    ct_classify(it->randomness, set->randomness_bytes);
    least_leaked = which == LOAD_SEED && leaks("key")          ? 16
                   : which == PRODUCE_DRAWN && leaks("output") ? MAX(it->output_bytes / 16, 16U)
                   : which == DECAPSULATE && leaks("shared")   ? set->shared_secret_bytes
                                                               : SIZE_MAX;
    advance(it, which);
    /* These are published, or are the caller's. */
    publish(it->public_key, set->public_key_bytes);
    publish(it->output, it->output_bytes);
    publish(it->sent, set->shared_secret_bytes);
    publish(it->received, set->shared_secret_bytes);
    if (which == DECAPSULATE)
        CHECK(memcmp(it->received, it->sent, set->shared_secret_bytes) == 0);
}

#ifdef CT_CHECK_MSAN
static void check_wiped(const uint8_t *block, size_t length)
{
    __msan_check_mem_is_initialized(block, length);
}
#endif

void check_constant_time(const char *setting, const char *set)
{
    example it = blank_example(set);
    uint8_t *copy = resized(it.seed, it.set.seed_bytes, it.set.seed_bytes);
    plain_seed = copy;
    seed_bytes = it.set.seed_bytes;
#ifdef CT_CHECK_MSAN
    heap.inspect = check_wiped;
#else
    CHECK(RUNNING_ON_VALGRIND);
#endif
    if (strcmp(setting, "options") == 0) {
        it.options.threads = 2;
        it.options.parallel_for = run_backwards;
        it.options.verify_after_sign = true;
        it.options.masked = has(&it, ENGINE_MASKING);
    }
    const step last = strcmp(setting, "key") == 0 ? LOAD_SEED : USE_PUBLIC;
    for (step which = LOAD_SEED; which <= last; which++) {
        if (which != PRODUCE)
            step_in_secret(&it, which);
    }
    puts(it.key->backend->name);

    engine_wipe(it.seed, leaks("heap") ? 0 : it.set.seed_bytes);
    engine_wipe(it.secret_key, it.set.secret_key_bytes);
    engine_wipe(it.randomness, it.set.randomness_bytes);
    free_example(&it);
    free(copy);
}
#else
void check_constant_time(const char *setting, const char *set)
{
    (void)setting, (void)set;
    CHECK(!"this build marks no secret");
}
#endif
