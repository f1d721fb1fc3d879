/* The provider's own threads: `threads = 3` and `precompute = 4`, as test_background.py sets them.
 */
#define OPENSSL_SUPPRESS_DEPRECATED /* RAND_set_rand_method */

#include "support.h"

#include <glob.h>
#include <openssl/provider.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 2, COMMITMENTS = 4, SALT_BYTES = 32 };

/* Counts the threads whose line in /proc has these words, such as "(cross-pool) S" if asleep. */
static size_t threads_with(const char *words)
{
    glob_t found;
    size_t count = 0;

    CHECK(glob("/proc/self/task/*/stat", 0, NULL, &found) == 0);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        FILE *file = fopen(found.gl_pathv[index], "r");
        char line[100];

        if (file == NULL)
            continue; /* it has just ended */
        count += fgets(line, sizeof line, file) != NULL && strstr(line, words) != NULL;
        CHECK(fclose(file) == 0);
    }
    globfree(&found);
    return count;
}

static void await_threads(size_t count, const char *words)
{
    for (int waited_ms = 0; threads_with(words) != count; waited_ms++) {
        CHECK(waited_ms < 60000);
        usleep(1000);
    }
}

static pid_t start_child(void (*work)(EVP_PKEY *key), EVP_PKEY *key)
{
#ifdef __SANITIZE_ADDRESS__
    /* Unlike libc's, this allocator stays locked in a child if another thread was inside it. */
    await_threads(1, ") R ");
#endif
    pid_t child = fork();

    CHECK(child >= 0);
    if (child == 0) {
        work(key);
        _exit(EXIT_SUCCESS);
    }
    return child;
}

static void await_child(pid_t child)
{
    int status = -1;

    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

/* For comparing between settings. */
static void print_fixed_signature(EVP_PKEY *unused)
{
    (void)unused;
    CHECK(RAND_set_rand_method(&stuck_randomness));

    EVP_PKEY *key = new_key();
    struct blob signature = sign(key, TEXT("message"));
    char *text = OPENSSL_buf2hexstr(signature.data, (long)signature.length);
    CHECK(RAND_set_rand_method(NULL) && verifies(key, signature, TEXT("message")));
    CHECK(text != NULL && puts(text) >= 0);
    OPENSSL_free(text);
    free(signature.data);
    EVP_PKEY_free(key);
}

static void starts_no_thread(EVP_PKEY *key)
{
    CHECK(signs_for(key, key) && threads_with("(cross-") == 0);
}

static void use_pool(EVP_PKEY *key)
{
    CHECK(signs_for(key, key));
    await_threads(WORKERS, "(cross-pool) S"); /* idle workers take no CPU */
    CHECK(signs_for(key, key) && threads_with("(cross-pool)") == WORKERS);
}

/* However the caller is confined, its workers are too. */
static void workers_stay_on_the_callers_cores(EVP_PKEY *key)
{
    cpu_set_t allowed;
    glob_t threads;

    CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0 && signs_for(key, key));
    CHECK(glob("/proc/self/task/*", 0, NULL, &threads) == 0 && threads.gl_pathc == 1 + WORKERS);
    for (size_t index = 0; index < threads.gl_pathc; index++) {
        pid_t thread = (pid_t)strtol(strrchr(threads.gl_pathv[index], '/') + 1, NULL, 10);
        int avoided = thread != getpid() && CPU_COUNT(&allowed) > 1;
        cpu_set_t own;

        CHECK(sched_getaffinity(thread, sizeof own, &own) == 0);
        CHECK(CPU_COUNT(&own) == CPU_COUNT(&allowed) - avoided);
        CPU_OR(&own, &own, &allowed);
        CHECK(CPU_EQUAL(&own, &allowed));
    }
    globfree(&threads);
}

static void pool_survives_fork(EVP_PKEY *key)
{
    use_pool(key);
    await_child(start_child(use_pool, key));
    use_pool(key);
}

/* With OpenSSL's randomness stuck, signatures repeat unless a prepared commitment, which takes the
 * system's too, made them. A new copy of the key has none ready. */
static bool signs_from_reserve(EVP_PKEY *key)
{
    EVP_PKEY *copy = EVP_PKEY_dup(key);

    CHECK(copy != NULL && RAND_set_rand_method(&stuck_randomness));

    struct blob made = sign(key, TEXT("m"));
    struct blob afresh = sign(copy, TEXT("m"));
    bool prepared = !same(made, afresh);
    CHECK(RAND_set_rand_method(NULL) && verifies(key, made, TEXT("m")));
    EVP_PKEY_free(copy);
    free(made.data);
    free(afresh.data);
    return prepared;
}

static void spend_full_reserve(EVP_PKEY *key)
{
    await_threads(1, "(cross-prepare) S");
    for (int left = COMMITMENTS; left > 0; left--)
        CHECK(signs_from_reserve(key));
}

static void start_with_empty_reserve(EVP_PKEY *key)
{
    CHECK(threads_with("(cross-prepare)") == 0 && !signs_from_reserve(key));
    spend_full_reserve(key);
}

static void each_process_fills_its_own_reserve(EVP_PKEY *key)
{
    start_with_empty_reserve(key);
    await_threads(1, "(cross-prepare) S");
    await_child(start_child(start_with_empty_reserve, key));
    spend_full_reserve(key);
}

enum { CHILDREN = 4, SIGNERS = 3, EACH = 8, SALTS = (CHILDREN + 1) * SIGNERS * EACH + CHILDREN };

/* Shared by the processes. */
static struct {
    _Atomic size_t count;
    uint8_t salts[SALTS][SALT_BYTES];
} * seen;

static void sign_and_note(EVP_PKEY *key)
{
    struct blob signature = sign(key, TEXT("same"));

    CHECK(verifies(key, signature, TEXT("same")));
    memcpy(seen->salts[seen->count++], signature.data, SALT_BYTES);
    free(signature.data);
}

static void *sign_repeatedly(void *key)
{
    for (int left = EACH; left > 0; left--)
        sign_and_note(key);
    return NULL;
}

static void sign_in_threads(EVP_PKEY *key)
{
    pthread_t threads[SIGNERS];

    for (size_t index = 0; index < SIGNERS; index++)
        CHECK(pthread_create(&threads[index], NULL, sign_repeatedly, key) == 0);
    for (size_t index = 0; index < SIGNERS; index++)
        CHECK(pthread_join(threads[index], NULL) == 0);
}

/* Each fork follows a signature, and so is likely to catch the filler at work. */
static void no_salt_twice(EVP_PKEY *key)
{
    pid_t children[CHILDREN];

    seen = mmap(NULL, sizeof *seen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    CHECK(seen != MAP_FAILED);
    for (size_t index = 0; index < CHILDREN; index++) {
        sign_and_note(key);
        children[index] = start_child(sign_in_threads, key);
    }
    sign_in_threads(key);
    for (size_t index = 0; index < CHILDREN; index++)
        await_child(children[index]);
    CHECK(seen->count == SALTS);
    for (size_t one = 0; one < SALTS; one++)
        for (size_t other = 0; other < one; other++)
            CHECK(memcmp(seen->salts[one], seen->salts[other], SALT_BYTES) != 0);
    munmap(seen, sizeof *seen);
}

static void *verify_with(void *pair)
{
    EVP_PKEY **keys = pair;

    CHECK(signs_for(keys[0], keys[1]));
    return NULL;
}

/* A public key is expanded when it first verifies. */
static void threads_share_a_new_public_key(EVP_PKEY *key)
{
    struct blob raw = key_part(key, "pub");
    EVP_PKEY *pair[] = {key, import_key(EVP_PKEY_PUBLIC_KEY, PARAMS(OCTETS("pub", raw)))};
    pthread_t threads[SIGNERS];

    for (size_t index = 0; index < SIGNERS; index++)
        CHECK(pthread_create(&threads[index], NULL, verify_with, pair) == 0);
    for (size_t index = 0; index < SIGNERS; index++)
        CHECK(pthread_join(threads[index], NULL) == 0);
    EVP_PKEY_free(pair[1]);
    free(raw.data);
}

static bool module_is_mapped(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[1000];
    bool found = false;

    CHECK(maps != NULL);
    while (!found && fgets(line, sizeof line, maps) != NULL)
        found = strstr(line, "/cross.so") != NULL;
    CHECK(fclose(maps) == 0);
    return found;
}

static void do_nothing(EVP_PKEY *key)
{
    (void)key;
}

void unload_while_threads_work(const char *configuration)
{
    for (int round = 0; round < 5; round++) {
        OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();

        CHECK(library != NULL && OSSL_LIB_CTX_load_config(library, configuration));

        EVP_PKEY *key = EVP_PKEY_Q_keygen(library, NULL, algorithm);
        OSSL_LIB_CTX *before = OSSL_LIB_CTX_set0_default(library);
        CHECK(key != NULL && signs_for(key, key));
        CHECK(module_is_mapped() && threads_with("(cross-pool)") == WORKERS);
        (void)OSSL_LIB_CTX_set0_default(before);
        EVP_PKEY_free(key);
        OSSL_LIB_CTX_free(library);
        CHECK(!module_is_mapped());
        await_threads(0, "(cross-"); /* a joined thread stays in /proc for a moment */
        await_child(start_child(do_nothing, NULL));
    }
}

const struct test_case background_cases[] = {
    {"print_fixed_signature", print_fixed_signature},
    {"starts_no_thread", starts_no_thread},
    {"workers_stay_on_the_callers_cores", workers_stay_on_the_callers_cores},
    {"pool_survives_fork", pool_survives_fork},
    {"each_process_fills_its_own_reserve", each_process_fills_its_own_reserve},
    {"no_salt_twice", no_salt_twice},
    {"threads_share_a_new_public_key", threads_share_a_new_public_key},
    {NULL, NULL},
};
