/* The cache changes no signature, and in rising order no index builds more than its share. Work is
 * counted in leaves, not timed. Usage: schedule pace|threads */
#include "example.h"
#include "slice.h"

static uint64_t leaves_built;

void __real_stateful_slice_grow(slice *s, uint32_t leaves, const secret_key *key, unsigned level,
                                const engine_options *options);

void __wrap_stateful_slice_grow(slice *s, uint32_t leaves, const secret_key *key, unsigned level,
                                const engine_options *options)
{
    leaves_built += leaves - s->built;
    __real_stateful_slice_grow(s, leaves, key, level, options);
}

static uint64_t leaves_to_sign(example *it, uint64_t index)
{
    const uint64_t before = leaves_built;
    sign_example(it, index);
    return leaves_built - before;
}

static void check_same_signature(const example *it, stateful_signer *other, uint64_t index)
{
    static uint8_t signature[STATEFUL_MAX_SIGNATURE_BYTES];
    CHECK_OK(stateful_hazardous_sign_at(other, index, signature, it->message, sizeof it->message));
    CHECK(memcmp(signature, it->signature, it->params.signature_bytes) == 0);
}

/* As when each signature is made by a new process, which has only the last one's export. */
static void hand_over(example *it, const stateful_options *options)
{
    const blob cache = export_cache(it->signer);
    CHECK(!stateful_cache_worth_storing(it->signer));
    stateful_signer_free(it->signer);
    it->signer = new_signer(it, options);
    CHECK_OK(stateful_cache_import(it->signer, cache.bytes, cache.length));
    free(cache.bytes);
}

static void check_pace(const char *name, unsigned cached_height, uint64_t first, uint64_t count,
                       uint64_t most_leaves)
{
    const stateful_options options = {.cached_height = cached_height};
    example it = make_example(name, &options);
    CHECK_OK(stateful_prepare(it.signer, first));
    uint64_t most = 0;
    for (uint64_t index = first; index - first < count; index++) {
        if (index % 3 == 0)
            hand_over(&it, &options);
        const uint64_t leaves = leaves_to_sign(&it, index);
        most = MAX(most, leaves);
        CHECK_OK(verify_example(&it));
    }
    CHECK(most == most_leaves);
    free_example(&it);
}

static void check_any_order(const char *name)
{
    example it = make_example(name, NULL);
    stateful_signer *small = new_signer(&it, &(stateful_options){.cached_height = 1});
    uint64_t index = 0;
    for (unsigned i = 0; i < 24; i++) {
        /* A jump, a step back, or a gap. */
        index += i % 6 == 0 ? next_random() : next_random() % 80 - 30;
        index %= it.params.signatures;
        sign_example(&it, index);
        CHECK_OK(verify_example(&it));
        check_same_signature(&it, small, index);
    }
    stateful_signer_free(small);
    free_example(&it);
}

/* A process that signs once, and stores the cache only when told to, redoes a bounded amount. */
static void check_storing_when_worth_it(void)
{
    enum { SIGNATURES = 100 };
    example it = make_example("H5/W4,H10/W4", NULL);
    CHECK_OK(stateful_prepare(it.signer, 0));
    CHECK(stateful_cache_worth_storing(it.signer));
    blob stored = export_cache(it.signer);
    unsigned stores = 0;
    for (uint64_t index = 0; index < SIGNATURES; index++) {
        CHECK_OK(stateful_cache_import(it.signer, stored.bytes, stored.length));
        CHECK(leaves_to_sign(&it, index) < SIGNATURES / 2);
        if (stateful_cache_worth_storing(it.signer)) {
            free(stored.bytes);
            stored = export_cache(it.signer);
            stores++;
        }
    }
    CHECK(stores > 0 && stores < SIGNATURES / 10);
    free(stored.bytes);
    free_example(&it);
}

static size_t tasks_run;

static void count_tasks(void *context, size_t count, void (*task)(void *, size_t), void *argument)
{
    tasks_run += count;
    (context == NULL ? run_in_threads : run_backwards)(NULL, count, task, argument);
}

/* The gaps start and end the next tree's growth within a task's share. */
static void check_threads(const char *name, stateful_options options)
{
    static const uint64_t indexes[] = {7, 207, 1030};
    example it = make_example(name, &(stateful_options){.cached_height = options.cached_height});
    options.parallel_for = count_tasks;
    stateful_signer *threaded = new_signer(&it, &options);
    tasks_run = 0;
    for (size_t i = 0; i < COUNT_OF(indexes); i++) {
        sign_example(&it, indexes[i]);
        check_same_signature(&it, threaded, indexes[i]);
        const blob one = export_cache(it.signer), other = export_cache(threaded);
        CHECK(one.length == other.length && memcmp(one.bytes, other.bytes, one.length) == 0);
        free(one.bytes);
        free(other.bytes);
    }
    CHECK(tasks_run > 0);
    stateful_signer_free(threaded);
    free_example(&it);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    if (strcmp(argv[1], "threads") == 0) {
        const char *tall = "SHA256-192:H5/W1,H10/W1";
        check_threads(tall, (stateful_options){.threads = 3});
        check_threads(tall, (stateful_options){.threads = 2, .cached_height = 1});
        check_threads(tall, (stateful_options){.threads = 99, .context = &tasks_run});
        check_threads("XMSSMT-SHA2_20/4_256", (stateful_options){.threads = 4});
        return 0;
    }
    /* The lowest level builds a leaf at each index, and one upper level at most builds another.
     * With twigs, each builds two. */
    check_pace("H10/W1", 0, 0, 1024, 0);
    check_pace("H10/W1", 7, 0, 1024, 1);
    check_pace("H5/W1,H5/W1", 0, 0, 1024, 1);
    check_pace("H5/W1,H10/W1", 1, 900, 1200, 3);
    check_pace("H5/W1,H5/W1,H5/W1", 0, 1000, 1100, 2);
    check_pace("H5/W1,H5/W1,H5/W1", 1, 1000, 1100, 4);
    check_pace("XMSSMT-SHA2_60/12_256", 0, (UINT64_C(1) << 59) - 40, 80, 2);
    check_pace("XMSSMT-SHA2_20/4_256", 1, (1 << 20) - 70, 70, 2);
    check_pace("H10/W1,H10/W1,H10/W1,H10/W1,H10/W1,H10/W1,H5/W1,H5/W1", 0, UINT64_MAX - 70, 70, 1);
    check_any_order("H5/W2,H10/W1,H5/W1");
    check_any_order("XMSSMT-SHA2_20/4_256");
    check_storing_when_worth_it();
    return 0;
}
