/* Signatures and verdicts do not depend on the number of threads, or on the order of their tasks.
 *
 * Usage: threads [SET]... (default: all) */
#include <string.h>

#include "check.h"

typedef struct pool {
    cross_parallel_for *run;
    size_t threads, calls;
} pool;

static void counted_for(void *context, size_t count, void (*task)(void *, size_t), void *argument)
{
    pool *it = context;
    CHECK(count >= 2 && count <= it->threads);
    it->calls++;
    it->run(NULL, count, task, argument);
}

static void check_pool(example *it, pool workers)
{
    const size_t size = it->set->signature_bytes;
    const cross_key_options options = {
        .threads = workers.threads, .parallel_for = counted_for, .context = &workers};
    cross_key *key = expand_example(it, &options);
    uint8_t *signature = random_bytes(size);
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_of(it->set, digest, it->message, sizeof it->message);

    CHECK_OK(cross_sign_digest(key, signature, digest, it->randomness));
    CHECK(workers.calls > 0 && memcmp(signature, it->signature, size) == 0);
    workers.calls = 0;
    CHECK_OK(cross_verify_digest(key, signature, size, digest));
    CHECK(workers.calls > 0);
    signature[next_random() % size] ^= 1;
    CHECK(cross_verify_digest(key, signature, size, digest) == CROSS_ERROR_SIGNATURE);

    cross_prepared *prepared = NULL;
    workers.calls = 0;
    CHECK_OK(cross_prepared_new(&prepared, key));
    CHECK_OK(cross_prepare_from(prepared, it->randomness));
    CHECK(workers.calls == 0);
    CHECK_OK(cross_finish(prepared, signature, digest));
    CHECK(memcmp(signature, it->signature, size) == 0);
    cross_prepared_free(prepared);
    cross_key_free(key);
    free(signature);
}

static void check_set(const cross_set *set)
{
    example it = make_example(set);
    check_pool(&it, (pool){run_in_threads, 2, 0});
    check_pool(&it, (pool){run_in_threads, SIZE_MAX, 0});
    check_pool(&it, (pool){run_backwards, 3, 0});
    free_example(&it);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        check_set(cross_set_by_name(argv[i]));
    for (size_t i = 0; argc == 1 && i < CROSS_SET_COUNT; i++)
        check_set(cross_set_at(i));
    return 0;
}
