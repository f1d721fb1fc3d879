/* Signs records from standard input, so that one test can drive any CPU, compiler or back end.
 *
 * Usage: sign_records SET
 * In:  secret key, randomness, message length (two bytes, low first), message.
 * Out: public key, signature. The exit status is not 0 if a signature does not verify. */
#include <stdio.h>

#include "check.h"

static void read_exactly(uint8_t *buffer, size_t length)
{
    CHECK(fread(buffer, 1, length, stdin) == length);
}

int main(int argc, char **argv)
{
    static uint8_t message[1 << 16];
    static uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];

    CHECK(argc == 2);
    const cross_set *set = cross_set_by_name(argv[1]);
    CHECK(set != NULL);
    while (fread(secret_key, set->secret_key_bytes, 1, stdin) == 1) {
        uint8_t prefix[2];
        read_exactly(randomness, set->randomness_bytes);
        read_exactly(prefix, sizeof prefix);
        const size_t length = prefix[0] | (size_t)prefix[1] << 8;
        read_exactly(message, length);

        CHECK_OK(cross_derive_public_key(set, public_key, secret_key, set->secret_key_bytes));
        CHECK_OK(cross_sign(set, signature, message, length, secret_key, set->secret_key_bytes,
                            randomness));
        CHECK_OK(cross_verify(set, signature, set->signature_bytes, message, length, public_key,
                              set->public_key_bytes));
        CHECK(fwrite(public_key, set->public_key_bytes, 1, stdout) == 1);
        CHECK(fwrite(signature, set->signature_bytes, 1, stdout) == 1);
    }
    return 0;
}
