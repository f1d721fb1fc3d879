/* For Valgrind and MemorySanitizer: stores and loads the cache of a seed that is marked undefined,
 * so that any branch or address that depends on it is an error. Prints the back end. Usage:
 * constant_time SET... */
#include "example.h"
#include "hash/secrets.h"

static void sign_in_secret(const char *name)
{
    const stateful_options options = {
        .cached_height = 4, .threads = 2, .parallel_for = run_backwards};
    example it = blank_example(name);
    ct_classify(it.seed, it.params.seed_bytes);
    it.signer = new_signer(&it, &options);
    CHECK_OK(stateful_public_key(it.signer, it.public_key));
    sign_example(&it, 0);

    const blob cache = export_cache(it.signer);
    CHECK_OK(stateful_cache_import(it.signer, cache.bytes, cache.length));
    free(cache.bytes);
    /* This also shows that the library has declassified all that it publishes. */
    CHECK_OK(verify_example(&it));
    free_example(&it);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        sign_in_secret(argv[i]);
    puts(stateful_backend_name());
    return 0;
}
