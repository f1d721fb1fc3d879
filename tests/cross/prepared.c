/* A prepared commitment is finished at most once: by one call, one thread and one process. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { RACERS = 4, RACES = 20 };

static example it;
static cross_key *key;
static uint8_t digest[CROSS_MAX_DIGEST_BYTES];
static uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];

/* The linker's --wrap lets a test take away either guard against forks, and find the pages. */
static enum { OBEY, IGNORE, REFUSE } kernel;
static bool same_process_id;
static const uint8_t *pages;
static size_t page_bytes;

int __real_madvise(void *memory, size_t length, int advice);
pid_t __real_getpid(void);

int __wrap_madvise(void *memory, size_t length, int advice)
{
    pages = memory;
    page_bytes = length;
    errno = EINVAL;
    return kernel == OBEY ? __real_madvise(memory, length, advice) : kernel == IGNORE ? 0 : -1;
}

pid_t __wrap_getpid(void)
{
    return same_process_id ? 1 : __real_getpid();
}

static bool pages_are_zero(void)
{
    return pages[0] == 0 && memcmp(pages, pages + 1, page_bytes - 1) == 0;
}

static cross_prepared *new_prepared(void)
{
    cross_prepared *prepared = NULL;
    CHECK_OK(cross_prepared_new(&prepared, key));
    return prepared;
}

static void check_empty(cross_prepared *prepared)
{
    static const uint8_t zeros[CROSS_MAX_SIGNATURE_BYTES];
    memset(signature, 0, sizeof signature);
    CHECK(cross_finish(prepared, signature, digest) == CROSS_ERROR_NOT_PREPARED);
    CHECK(memcmp(signature, zeros, sizeof signature) == 0);
}

/* Returns whether the signature is the one that the example's randomness gives. */
static bool finish(cross_prepared *prepared)
{
    CHECK_OK(cross_finish(prepared, signature, digest));
    CHECK_OK(cross_verify_digest(key, signature, it.set->signature_bytes, digest));
    return memcmp(signature, it.signature, it.set->signature_bytes) == 0;
}

static void check_life_cycle(void)
{
    cross_prepared *prepared = new_prepared();
    check_empty(prepared);
    CHECK(cross_prepare_from(prepared, NULL) == CROSS_ERROR_ARGUMENT);
    for (int use = 0; use < 2; use++) {
        CHECK_OK(cross_prepare(prepared));
        CHECK_OK(cross_prepare_from(prepared, it.randomness));
        CHECK(cross_finish(prepared, NULL, digest) == CROSS_ERROR_ARGUMENT);
        CHECK(cross_finish(prepared, signature, NULL) == CROSS_ERROR_ARGUMENT);
        CHECK(!pages_are_zero() && finish(prepared) && pages_are_zero());
        check_empty(prepared);
    }
    cross_prepared_free(prepared);
}

static void check_fork(void)
{
    cross_prepared *prepared = new_prepared();
    CHECK_OK(cross_prepare_from(prepared, it.randomness));
    const pid_t child = fork();
    if (child == 0) {
        CHECK(pages_are_zero() == (kernel == OBEY));
        check_empty(prepared);
        CHECK_OK(cross_prepare(prepared));
        CHECK(!finish(prepared));
        cross_prepared_free(prepared);
        _exit(0);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK(finish(prepared));
    cross_prepared_free(prepared);
}

static atomic_size_t winners;

static void race(void *prepared, size_t index)
{
    static uint8_t signatures[RACERS][CROSS_MAX_SIGNATURE_BYTES];
    const cross_status status = cross_finish(prepared, signatures[index], digest);
    CHECK(status == CROSS_OK || status == CROSS_ERROR_IN_USE || status == CROSS_ERROR_NOT_PREPARED);
    if (status == CROSS_OK) {
        CHECK_OK(cross_verify_digest(key, signatures[index], it.set->signature_bytes, digest));
        winners++;
    }
}

static void check_races(void)
{
    cross_prepared *prepared = new_prepared();
    for (size_t races = 1; races <= RACES; races++) {
        CHECK_OK(cross_prepare(prepared));
        run_in_threads(NULL, RACERS, race, prepared);
        CHECK(winners == races);
    }
    cross_prepared_free(prepared);
}

/* Runs in the middle of a finish. */
static void interfere(void *context, size_t count, void (*task)(void *, size_t), void *argument)
{
    cross_prepared *prepared = *(cross_prepared **)context;
    CHECK(cross_finish(prepared, signature, digest) == CROSS_ERROR_IN_USE);
    CHECK(cross_prepare(prepared) == CROSS_ERROR_IN_USE);
    run_backwards(NULL, count, task, argument);
}

static void check_in_use(void)
{
    cross_prepared *prepared = NULL;
    const cross_key_options options = {
        .threads = 2, .parallel_for = interfere, .context = &prepared};
    cross_key *interfering = expand_example(&it, &options);
    CHECK_OK(cross_prepared_new(&prepared, interfering));
    CHECK_OK(cross_prepare_from(prepared, it.randomness));
    CHECK(finish(prepared));
    CHECK_OK(cross_prepare(prepared));
    cross_key_free(interfering);
    cross_prepared_free(prepared);
}

int main(void)
{
    it = make_example(cross_set_by_name("CROSSrsdpg128balanced"));
    key = expand_example(&it, NULL);
    digest_of(it.set, digest, it.message, sizeof it.message);

    check_life_cycle();
    check_in_use();
    check_fork();
    same_process_id = true;
    check_fork();
    same_process_id = false;
    kernel = IGNORE;
    check_fork();
    check_races();

    cross_prepared *prepared = NULL;
    kernel = REFUSE;
    CHECK(cross_prepared_new(&prepared, key) == CROSS_ERROR_UNSUPPORTED && prepared == NULL);
    cross_key_free(key);
    free_example(&it);
    return 0;
}
