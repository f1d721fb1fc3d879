/* For Valgrind and MemorySanitizer: makes keys and signatures from secrets that are marked
 * undefined, so that any branch or address that depends on them is an error. Prints the back end.
 *
 * Usage: constant_time [SET]... (default: all) */
#include "check.h"
#include "hash/secrets.h"

static void sign_in_secret(const cross_set *set, operation signing)
{
    uint8_t digest[CROSS_MAX_DIGEST_BYTES] = {1};
    example it = blank_example(set);
    ct_classify(it.secret_key, set->secret_key_bytes);
    ct_classify(it.randomness, set->randomness_bytes);

    CHECK_OK(run_example(&it, signing > VERIFY ? STREAM_KEYGEN : KEYGEN));
    cross_key *key = expand_example(&it, NULL);
    CHECK_OK(cross_hedge(key, it.randomness, digest));
    cross_key_free(key);
    CHECK_OK(cross_hedge_stream(set, it.randomness, digest, it.secret_key, set->secret_key_bytes));
    CHECK_OK(run_example(&it, signing));

    /* Both are published. Under Valgrind, verifying also shows that no undefined byte is used. */
    ct_declassify(it.public_key, set->public_key_bytes);
    ct_declassify(it.signature, set->signature_bytes);
    CHECK_OK(verify_example(&it));
    free_example(&it);
}

/* The ways to sign that only cross.h has differ with the kind of tree, but not with the size of the
 * set. The streams have code for each shape, too. */
static void check_set(const cross_set *set)
{
    for (operation signing = SIGN; set->category == 1 && signing <= SIGN_IN_PIECES; signing++)
        sign_in_secret(set, signing);
    if (operations_to_run() > STREAM_SIGN && strstr(set->name, "fast"))
        sign_in_secret(set, STREAM_SIGN_FASTER);
    if (operations_to_run() > STREAM_SIGN && strstr(set->name, "g128balanced"))
        sign_in_secret(set, STREAM_SIGN);
}

int main(int argc, char **argv)
{
#if defined(CT_CHECK_VALGRIND)
    CHECK(RUNNING_ON_VALGRIND);
#elif !defined(CT_CHECK_MSAN)
    CHECK(!"this build marks no secret");
#endif
    for (int i = 1; i < argc; i++)
        check_set(cross_set_by_name(argv[i]));
    for (size_t i = 0; argc == 1 && i < CROSS_SET_COUNT; i++)
        check_set(cross_set_at(i));
    puts(cross_backend_name());
    return 0;
}
