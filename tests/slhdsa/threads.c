/* Threads share one key while its cache fills, and each of their signatures has threads of its own.
 *
 * Usage: threads SET... */
#include "example.h"

enum { SIGNERS = 3, ROUNDS = 3 };

typedef struct shared_key {
    example it;
    slhdsa_key *key;
} shared_key;

static void sign_rounds(void *argument, size_t signer)
{
    const shared_key *shared = argument;
    const size_t length = shared->it.set->signature_bytes;
    uint8_t *signature = random_bytes(length);
    for (size_t round = 0; round < ROUNDS; round++) {
        if (signer == 0 && round == 1)
            CHECK_OK(slhdsa_key_warm(shared->key));
        CHECK_OK(slhdsa_key_sign_with(shared->key, signature, &shared->it.message,
                                      shared->it.randomness));
        CHECK(memcmp(signature, shared->it.signature, length) == 0);
    }
    free(signature);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        shared_key shared = {signed_example(slhdsa_set_by_name(argv[i])), NULL};
        shared.key = key_of(&shared.it, &(slhdsa_key_options){.threads = 3,
                                                              .parallel_for = run_in_threads,
                                                              .cache_bytes = 2000,
                                                              .verify_after_sign = true});
        run_in_threads(NULL, SIGNERS, sign_rounds, &shared);
        slhdsa_key_free(shared.key);
        free_example(&shared.it);
    }
    return 0;
}
