/* Usage: sign_at SET INDEX...
 * Reads a seed and a message of 70 bytes. Writes the public key, then a signature for each index.
 * Each must verify, and must not once a bit is changed. */
#include "example.h"

static void put(const uint8_t *bytes, size_t length)
{
    CHECK(fwrite(bytes, 1, length, stdout) == length);
}

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    example it = blank_example(argv[1]);
    CHECK(fread(it.seed, it.params.seed_bytes, 1, stdin) == 1);
    CHECK(fread(it.message, sizeof it.message, 1, stdin) == 1);
    it.signer = new_signer(&it, NULL);
    CHECK_OK(stateful_public_key(it.signer, it.public_key));
    put(it.public_key, it.params.public_key_bytes);
    for (int i = 2; i < argc; i++) {
        sign_example(&it, strtoull(argv[i], NULL, 10));
        put(it.signature, it.params.signature_bytes);
        CHECK_OK(verify_example(&it));
        it.signature[it.params.signature_bytes / 2] ^= 1;
        CHECK(verify_example(&it) == STATEFUL_ERROR_SIGNATURE);
    }
    free_example(&it);
    return 0;
}
