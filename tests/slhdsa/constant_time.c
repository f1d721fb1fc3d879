/* For Valgrind and MemorySanitizer: makes keys and signatures from secrets that are marked
 * undefined, so that any branch or address that depends on them is an error. Prints the back end.
 *
 * Usage: constant_time (WAY SET)...    WAY is key, sign, stream, or masked */
#include "example.h"
#include "hash/secrets.h"

static void work_in_secret(const char *way, const slhdsa_set *set)
{
    example it = blank_example(set);
    ct_classify(it.seed, 2 * set->randomness_bytes);
    ct_classify(it.randomness, set->randomness_bytes);
    CHECK_OK(derive_example(&it));
    if (strcmp(way, "key") != 0) {
        const slhdsa_key_options options = {.masked = strcmp(way, "masked") == 0};
        CHECK_OK(strcmp(way, "stream") == 0 ? stream_out(&it, set->signature_bytes)
                                            : sign_example(&it, &options));
        ct_declassify(it.signature, set->signature_bytes);
        CHECK_OK(verify_example(&it));
    }
    free_example(&it);
}

int main(int argc, char **argv)
{
#if defined(CT_CHECK_VALGRIND)
    CHECK(RUNNING_ON_VALGRIND);
#elif !defined(CT_CHECK_MSAN)
    CHECK(!"this build marks no secret");
#endif
    for (int i = 1; i + 1 < argc; i += 2)
        work_in_secret(argv[i], slhdsa_set_by_name(argv[i + 1]));
    puts(slhdsa_backend_name());
    return 0;
}
