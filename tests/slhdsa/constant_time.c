/* For Valgrind and MemorySanitizer: makes a packed key and streams a signature, from secrets that
 * are marked undefined. Prints the back end. Usage: constant_time SET... */
#include "example.h"
#include "hash/secrets.h"

static void stream_in_secret(const slhdsa_set *set)
{
    example it = blank_example(set);
    ct_classify(it.seed, 2 * set->randomness_bytes);
    ct_classify(it.randomness, set->randomness_bytes);
    CHECK_OK(derive_example(&it));
    CHECK_OK(stream_out(&it, set->signature_bytes));
    ct_declassify(it.signature, set->signature_bytes);
    CHECK_OK(verify_example(&it));
    free_example(&it);
}

int main(int argc, char **argv)
{
#if defined(CT_CHECK_VALGRIND)
    CHECK(RUNNING_ON_VALGRIND);
#elif !defined(CT_CHECK_MSAN)
    CHECK(!"this build marks no secret");
#endif
    for (int i = 1; i < argc; i++)
        stream_in_secret(slhdsa_set_by_name(argv[i]));
    puts(slhdsa_backend_name());
    return 0;
}
