/* For Valgrind: makes keys and signatures from secrets that are marked undefined, so that any
 * branch or address that depends on them is an error. Prints the back end.
 *
 * Usage: constant_time [SET]... (default: all) */
#include <valgrind/memcheck.h>

#include "check.h"

static void sign_in_secret(const cross_set *set)
{
    uint8_t digest[CROSS_MAX_DIGEST_BYTES] = {0};
    cross_key *key = NULL;
    example it = make_example(set);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(it.secret_key, set->secret_key_bytes);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(it.randomness, set->randomness_bytes);

    CHECK_OK(run_example(&it, KEYGEN));
    CHECK_OK(cross_key_from_secret(&key, set, it.secret_key, set->secret_key_bytes));
    CHECK_OK(cross_hedge(key, it.randomness, digest));
    cross_key_free(key);
    CHECK_OK(run_example(&it, SIGN));

    /* Both are published. Verifying them also shows that no undefined byte is ever used. */
    (void)VALGRIND_MAKE_MEM_DEFINED(it.public_key, set->public_key_bytes);
    (void)VALGRIND_MAKE_MEM_DEFINED(it.signature, set->signature_bytes);
    CHECK_OK(verify_example(&it));
    free_example(&it);
}

int main(int argc, char **argv)
{
    CHECK(RUNNING_ON_VALGRIND);
    for (int i = 1; i < argc; i++)
        sign_in_secret(cross_set_by_name(argv[i]));
    for (size_t i = 0; argc == 1 && i < CROSS_SET_COUNT; i++)
        sign_in_secret(cross_set_at(i));
    puts(cross_backend_name());
    return 0;
}
